import pandas as pd
import pytest

import hf_tabqa
from hf_tabqa.pipelines.answer import evidence_of
from hf_tabqa.programs.parser import parse
from tests.samples import REPORT, document


def test_an_answer_comes_with_its_program_and_cells():
    answer = hf_tabqa.ask(REPORT, "By what percentage did total revenue grow from 2024 to 2025?")
    assert answer.answer == pytest.approx(94 / 5735)
    assert (answer.display, answer.program) == ("1.64%", "(5,829 − 5,735) / 5,735")
    assert [(e.text, e.table, e.row, e.column) for e in answer.evidence] == [
        ("$5,829", 1, 6, 2),
        ("$5,735", 1, 6, 3),
    ]
    assert 0.5 < answer.confidence <= 1


@pytest.mark.parametrize(
    ("question", "shown"),
    [
        ("What was net income in 2024?", "$468 million"),
        ("What was the change in advertising costs from 2024 to 2025?", "−$8 million"),
        ("What percentage of total revenue in 2025 came from electric bicycles?", "41.34%"),
        ("Were operating expenses higher in 2025 than in 2024?", "yes"),
    ],
)
def test_the_shipped_model_answers_plain_questions(answerer, question, shown):
    assert answerer(REPORT, question).display == shown


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ("Who won the football match?", "none of the question's words"),
        ("What was net income in 2019?", "mention 2019"),
    ],
)
def test_it_abstains_on_what_the_document_plainly_lacks(answerer, question, reason):
    answer = answerer(REPORT, question)
    assert (answer.answer, answer.program, answer.confidence) == (None, None, 0)
    assert reason in answer.display


def test_a_best_program_that_divides_by_zero_is_passed_over(answerer):
    parsed = document([["", "2024", "2023"], ["Fees", "50", "0"]])
    answer = answerer(parsed, "What was the percentage change in fees from 2023 to 2024?")
    assert answer.answer is None or answer.confidence < 0.5


def test_every_row_of_a_long_table_counts(answerer):
    frame = pd.DataFrame({"Store": [f"Store {n}" for n in range(5000)], "Sales": range(5000), "Staff": 7})
    answer = answerer(frame, "What is the total sales?")
    assert answer.answer == 4999 * 5000 / 2
    assert [(e.text, e.column) for e in answer.evidence] == [("5,000 cells", 2)]


def test_the_evidence_of_a_column_leaves_out_the_total_that_the_sum_skips():
    parsed = document([["", "Sales"], ["Tea", "5"], ["Cocoa", "6"], ["Total", "11"]])
    assert [e.row_header for e in evidence_of(parse('sum(column("Sales"))', parsed))] == ["Tea", "Cocoa"]


@pytest.mark.parametrize("text", ["about 120", "#REF!"])
def test_a_total_does_not_pass_over_a_cell_that_it_cannot_read(answerer, text):
    rows = [["Store", "Sales"], ["Alder", "50"], ["Birch", text], *([f"Store {c}", "71"] for c in "DEFGHIJK")]
    answer = answerer(document(rows), "What is the total sales?")
    assert answer.answer is None
    assert f"'{text}' in sample, row 3, column 2" in answer.display


def test_a_total_over_all_rows_is_not_passed_off_as_one_over_some(answerer):
    rows = [
        ["North", "Tea", "120"],
        ["South", "Cocoa", "80"],
        ["North", "Cocoa", "45"],
        ["East", "Tea", "300"],
    ]
    parsed = document([["Region", "Product", "Amount"], *rows])
    assert answerer(parsed, "What is the total amount?").answer == 545
    assert answerer(parsed, "What is the total amount for North?").answer in (None, 165)
