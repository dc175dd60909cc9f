import json
import re
import shlex
import sys
from dataclasses import fields

import pytest

from hf_tabqa import Answer
from tests.processes import finished
from tests.samples import RECORDS, REPORT, ROOT


def test_help_imports_no_torch():
    done = finished(sys.executable, "-X", "importtime", "-m", "hf_tabqa", "--help")
    assert "hf_tabqa.cli.main" in done.stderr
    assert not re.search(r"\| +(torch|transformers|numpy)$", done.stderr, re.MULTILINE)


def test_predicting_and_scoring_import_no_torch(answerer, finqa_folder):
    command = ("-m", "hf_tabqa", "evaluate", "--dataset", "finqa", "--data", finqa_folder)
    done = finished(sys.executable, "-X", "importtime", *command)
    assert "execution_accuracy" in done.stdout
    assert not re.search(r"\| +(torch|transformers)$", done.stderr, re.MULTILINE)


def test_the_readmes_question_prints_what_the_readme_shows(run, monkeypatch):
    monkeypatch.chdir(ROOT)
    readme = (ROOT / "README.md").read_text("utf-8")
    status, out, _ = run(*shlex.split(re.search(r"hf-tabqa (ask .*)", readme)[1]))
    assert status == 0
    assert [line for line in out.splitlines() if line not in readme and "Confidence" not in line] == []


def test_json_is_one_object_per_question(run):
    _, out, _ = run("ask", REPORT, "-q", "What was net income in 2024?", "-q", "And in 1999?", "--json")
    first, second = map(json.loads, out.splitlines())
    assert (
        set(first)
        == {field.name for field in fields(Answer)}
        > {"question", "answer", "display", "program", "evidence", "confidence"}
    )
    assert first["evidence"] == [
        {
            "source": str(REPORT),
            "text": "468",
            "table": 2,
            "row": 6,
            "column": 3,
            "row_header": "Net income",
            "column_header": "2024",
        }
    ]
    assert (first["answer"], second["answer"]) == (468, None)


def test_a_document_cannot_send_escape_codes_to_the_terminal(run, tmp_path):
    (tmp_path / "a.csv").write_text("Item,2024\nSales \x1b[2J,5\nCosts,3")
    _, out, _ = run("ask", tmp_path / "a.csv", "-q", "What were sales in 2024?")
    assert "[2J" in out
    assert "\x1b" not in out


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("ask missing.csv -q why", "missing.csv: No such file"),
        ("ask empty.csv -q why", "empty.csv: the file is empty"),
        ("ask finqa -q why", "finqa: Is a directory"),
        ("ask good.csv -q ' '", "the question is empty"),
        ("ask good.csv -q why --model ./no/such/model", "no such folder"),
        ("ask good.csv -q why --model finqa", "finqa: not a TabQA model"),
        ("ask good.csv -q why --top 0", "at least 1"),
        ("ask good.csv -q why --output good.csv", "would overwrite"),
        ("ask good.csv -q why --output a.doc", "cannot write this type"),
        ("ask missing.xlsx -q why", "missing.xlsx: No such file"),
        ("train missing.yaml", "missing.yaml: No such file"),
        ("evaluate --dataset finqa --data bad.json", "bad.json, record 1: 'pre_text'"),
        ("evaluate --dataset finqa --data finqa --predictions bad.json", "bad.json, prediction 1"),
        ("predict --dataset finqa --data finqa --output no/out.json", "existing folder"),
        ("predict --dataset finqa --data finqa --output finqa/dev.json", "would overwrite the data"),
    ],
)
def test_bad_input_gets_one_line_and_a_failing_status(run, finqa_folder, monkeypatch, command, cause):
    monkeypatch.chdir(finqa_folder.parent)
    for name, text in {"empty.csv": "", "good.csv": "a,b\nc,1", "bad.json": "[{}]"}.items():
        (finqa_folder.parent / name).write_text(text)
    status, out, err = run(*shlex.split(command))
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert cause in err


def test_predictions_need_no_gold_fields_and_score_as_the_model_does(run, finqa_folder, tmp_path):
    blind, output = tmp_path / "blind.json", tmp_path / "out.json"
    blind.write_text(
        json.dumps([record | {"qa": {"question": record["qa"]["question"]}} for record in RECORDS])
    )
    run("predict", "--dataset", "finqa", "--data", blind, "--output", output)
    predictions = json.loads(output.read_text())
    assert predictions[1] == {"id": "page-1", "predicted": ["subtract(", "3614", "3670", ")", "EOF"]}
    evaluate = ("evaluate", "--dataset", "finqa", "--data", finqa_folder, "--json")
    assert run(*evaluate, "--predictions", output)[1] == run(*evaluate)[1]
    output.write_text(json.dumps(predictions[1:2]))
    assert json.loads(run(*evaluate, "--predictions", output)[1]) == {
        "execution_accuracy": 12.5,
        "program_accuracy": 12.5,
        "count": 8,
    }


@pytest.mark.parametrize("extra", [(), ("--lora_rank", "4")])
def test_train_writes_a_model_that_answers_and_a_second_run_resumes(
    run, tiny_backbone, finqa_folder, tmp_path, caplog, extra
):
    recipe, output = tmp_path / "recipe.yaml", tmp_path / "run"
    recipe.write_text(
        f"backbone: {tiny_backbone}\ndata: {finqa_folder}\noutput_dir: {output}\nsynthetic_questions: 8"
    )
    status, out, _ = run("train", recipe, "--max_steps", 2, *extra)
    assert (status, out.split(":")[0]) == (0, "eval_execution_accuracy")
    run("train", recipe, "--max_steps", 3, *extra)
    assert "checkpoint-2" in caplog.text
    assert json.loads((output / "checkpoint-3" / "trainer_state.json").read_text())["global_step"] == 3
    assert "different learning_rate" in run("train", recipe, "--learning_rate", 0.1, *extra)[2]
    assert run("ask", REPORT, "-q", "What was net income?", "--model", output / "model")[0] == 0
