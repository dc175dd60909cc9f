import evaluate
import pytest

from hf_tabqa.data.finqa import read_records
from hf_tabqa.files import read_json
from hf_tabqa.metrics import finqa
from hf_tabqa.metrics.benchmarks import BENCHMARKS
from hf_tabqa.metrics.finqa_rules import run, same_program, tokenize

TABLE = [["", "a", "b"], ["sales", "$ 1,000", "-4 ( 4 )"], ["rate", "5% ( 5 % )", "n/a"]]


@pytest.mark.parametrize(
    ("program", "result"),
    [
        ("divide(1, 3)", 0.33333),
        ("multiply(5%, const_m1), add(#0, 1,000)", 999.95),
        ("greater(const_2, 1)", "yes"),
        ("table_sum(sales, none)", 996),
        ("table_sum(rate, none)", None),
        ("table_sum(Sales, none)", None),
        ("divide(1, 0)", None),
        ("add(#0, 1)", None),
        ("exp(-8, 0.5)", None),
    ],
)
def test_execution_follows_the_official_rules(program, result):
    assert run(tokenize(program), TABLE) == result


@pytest.mark.parametrize(
    ("predicted", "same"),
    [
        ("add(3, 2), divide(#0, 100)", True),
        ("divide(2, 100), divide(3, 100), add(#0, #1)", True),
        ("add(2, 3), divide(100, #0)", False),
        ("add(2, 3), divide(#0, const_100)", False),
    ],
)
def test_programs_are_compared_symbolically(predicted, same):
    assert same_program(tokenize("add(2, 3), divide(#0, 100)"), tokenize(predicted)) is same


def test_evaluate_loads_the_module_by_path():
    gold = {"program": "add(1, 2)", "answer": "3.0", "table": TABLE}
    predictions = [tokenize("add(2, 1)"), tokenize("multiply(3, 1)"), ["EOF"], []]
    scores = evaluate.load(finqa.__file__).compute(predictions=predictions, references=[gold] * 4)
    assert scores == {"execution_accuracy": 50, "program_accuracy": 25, "count": 4}


def test_every_verdict_equals_the_official_scorers(shared_qa):
    expected = read_json(shared_qa / "parity" / "expected.json")["finqa"]
    submission = BENCHMARKS["finqa"].layout.read(shared_qa / expected["predictions"])
    records = {r["id"]: r for r in read_records(shared_qa / expected["gold"]) if r["id"] in submission}
    for verdict in read_json(shared_qa / expected["verdicts"]):
        tokens, record = submission[verdict["id"]], records[verdict["id"]]
        assert run(tokens, record["table"]) == (
            None if verdict["invalid"] or verdict["result"] == "n/a" else verdict["result"]
        ), verdict
        assert BENCHMARKS["finqa"].is_right(tokens, record) == verdict["execution"], verdict
        assert same_program(tokenize(record["program"]), tokens) == verdict["program"], verdict
    percentages = {name: 100 * expected[name] for name in ("execution_accuracy", "program_accuracy")}
    assert BENCHMARKS["finqa"].score(submission, list(records.values())) == pytest.approx(
        percentages | {"count": expected["count"]}
    )
