import json

import pytest

from hf_tabqa import TabQAError
from hf_tabqa.files import read_json
from hf_tabqa.metrics import answers, hitab_rules, multihiertt_rules, tatqa_rules
from hf_tabqa.metrics.benchmarks import BENCHMARKS


@pytest.mark.parametrize(
    ("prediction", "answer", "kind", "scale", "scores"),
    [
        ([["1,500"], "thousand"], 1.5, "arithmetic", "million", (1, 1)),
        ([["0.2342"], ""], 23.42, "arithmetic", "percent", (1, 1)),
        ([["-134"], ""], ["(134)"], "span", "", (1, 1)),
        ([["-1234"], ""], ["(1,234)"], "span", "", (0, 0)),
        ([0, ""], 0, "arithmetic", "", (0, 0)),
        ([["Tea", "the cocoa"], ""], ["Tea", "cocoa."], "multi-span", "", (1, 1)),
        ([["higher prices"], ""], ["higher tea prices"], "span", "", (0, 0.8)),
        (None, ["x"], "span", "", (0, 0)),
    ],
)
def test_tatqa_follows_the_official_rules(prediction, answer, kind, scale, scores):
    verdict = tatqa_rules.judge(
        prediction, {"answer": json.dumps(answer), "answer_type": kind, "scale": scale}
    )
    assert (verdict["exact_match"], verdict["f1"]) == scores


def test_tatqa_scores_equal_the_official_scorers(shared_qa):
    expected, benchmark = read_json(shared_qa / "parity" / "expected.json")["tatqa"], BENCHMARKS["tatqa"]
    scores = benchmark.score(
        benchmark.layout.read(shared_qa / expected["predictions"]),
        benchmark.builder.read(shared_qa / expected["gold"]),
    )
    wanted = {name: 100 * expected[name] for name in ("exact_match", "f1", "scale")}
    assert scores == pytest.approx(wanted | {"count": expected["count"]})


@pytest.mark.parametrize(
    ("prediction", "answer", "right"),
    [
        (["1,234"], [1234.0], True),
        (["12%"], [12], True),
        (["Québec (city)†"], ["quebec"], True),
        ([0.33334], [0.333333], True),
        ([0.3334], [0.333333], False),
        (["a", "b"], ["b", "a"], False),
        ([], [1], False),
    ],
)
def test_hitab_follows_the_official_rules(prediction, answer, right):
    assert hitab_rules.judge(prediction, {"answer": json.dumps(answer)}) == {"accuracy": right}


@pytest.mark.parametrize(
    ("predicted", "tokens", "answer", "program", "scores"),
    [
        (0, ["add(", "-3", "$1,000%", ")", "EOF"], 1003, "add(1000,3)", (1, 1)),
        ("1000.09", [], 1000.0, "add(1,999)", (1, 1)),
        ("1000.2", [], 1000.0, "add(1,999)", (0, 0)),
        (4.0, ["add(", "1", "3", ")", "EOF"], "4", "", (1, 1)),
        ("2007", [], "2007 2008", "", (0, 0.67)),
        ("year 2006", [], "year 2007", "", (0, 0)),
    ],
)
def test_multihiertt_follows_the_official_rules(predicted, tokens, answer, program, scores):
    prediction = {"predicted_ans": predicted, "predicted_program": tokens}
    verdict = multihiertt_rules.judge(prediction, {"answer": json.dumps(answer), "program": program})
    assert tuple(verdict.values()) == scores


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("tatqa", '{"a": ["1"]}', r"\[answer, scale\]"),
        ("hitab", "[]", "an object"),
        ("multihiertt", "[3]", "a 'uid'"),
    ],
)
def test_a_malformed_submission_is_named(tmp_path, name, text, cause):
    (tmp_path / "a.json").write_text(text)
    with pytest.raises(TabQAError, match=cause):
        BENCHMARKS[name].layout.read(tmp_path / "a.json")


@pytest.mark.parametrize(
    ("module", "prediction", "gold", "measure"),
    [
        (
            "TatQAMetric",
            [["7"], ""],
            {"answer": "7", "answer_type": "arithmetic", "scale": ""},
            "exact_match",
        ),
        ("HiTabMetric", [7], {"answer": "[7]"}, "accuracy"),
        (
            "MultiHierttMetric",
            {"predicted_ans": "7", "predicted_program": []},
            {"answer": "7", "program": ""},
            "f1",
        ),
    ],
)
def test_the_evaluate_modules_count_a_missing_prediction_as_wrong(module, prediction, gold, measure):
    metric = getattr(answers, module)(keep_in_memory=True)
    scores = metric.compute(predictions=[json.dumps(prediction), "null"], references=[gold] * 2)
    assert (scores[measure], scores["count"]) == (50, 2)
