import csv
import io
import json

import pytest
from openpyxl import load_workbook

from hf_tabqa import Answer, TabQAError
from hf_tabqa.pipelines.answer import Evidence
from hf_tabqa.pipelines.batches import read_questions, writer_for
from tests.samples import REPORT

QUESTIONS = ["What was net income in 2024?", "In 2025, what was total revenue?"]
HOSTILE = ["=HYPERLINK(1)", "+1+1", "-1+1", "@SUM(1)", "\t=1"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("q.txt", "{}\r\n\r\n  {}"),
        ("q.csv", "Question\n{}\n{}\n"),
        ("q.csv", "My questions\n\nid;QUESTION\n1;{}\n;\n2;{}\n"),
        ("q.jsonl", '{{"question": "{}"}}\n"{}"'),
        ("q.json", '["{}", {{"question": "{}"}}]'),
    ],
)
def test_every_file_of_questions_reads_the_same(tmp_path, name, text):
    (tmp_path / name).write_text(text.format(*QUESTIONS))
    assert read_questions(tmp_path / name) == QUESTIONS


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("q.txt", "Why?\n???", "entry 2: the question is empty"),
        ("q.csv", "a,b\n1,2", "headed 'question'"),
        ("q.json", "[1]", "entry 1"),
    ],
)
def test_a_bad_file_of_questions_names_the_cause(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    with pytest.raises(TabQAError, match=cause):
        read_questions(tmp_path / name)


def test_a_batch_a_prompt_and_single_questions_give_the_same_answers(run, tmp_path, monkeypatch):
    (tmp_path / "q.txt").write_text("\n".join(QUESTIONS))
    singles = "".join(run("ask", REPORT, "-q", question, "--json")[1] for question in QUESTIONS)
    assert [json.loads(line)["answer"] for line in singles.splitlines()] == [468, 5829]
    assert run("ask", REPORT, "--questions", tmp_path / "q.txt", "--output", tmp_path / "a.jsonl")[:2] == (
        0,
        "",
    )
    assert (tmp_path / "a.jsonl").read_text() == singles
    monkeypatch.setattr("sys.stdin", io.StringIO("\n???\n".join(QUESTIONS) + "\nquit\nWhy?"))
    status, out, err = run("ask", REPORT, "--json")
    assert (status, out) == (1, singles)
    assert "the question is empty" in err


def test_no_text_becomes_a_formula_and_numbers_stay_numbers(tmp_path):
    answers = [
        Answer(text, text, text, text, evidence=(Evidence("a.csv", text),), formula="=B2") for text in HOSTILE
    ]
    for name in ("a.csv", "a.xlsx"):
        writer_for(tmp_path / name)([*answers, Answer("Change?", -5.0, "−5")])
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file, quoting=csv.QUOTE_NONNUMERIC))
    assert not any(str(text).lstrip().startswith(tuple("=+-@")) for row in rows[:-1] for text in row)
    sheet = load_workbook(tmp_path / "a.xlsx").active
    assert {cell.data_type for row in sheet.iter_rows() for cell in row if cell.value} == {"s", "n"}
    assert [cell.value for cell in sheet["B"][1:]] == [*HOSTILE, rows[-1][1]] == [*HOSTILE, -5]
