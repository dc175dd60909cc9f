from dataclasses import replace

import pandas as pd
import pytest

import hf_tabqa
from hf_tabqa.documents.question import read_question
from hf_tabqa.pipelines.answer import evidence_of
from hf_tabqa.programs.parser import parse
from hf_tabqa.retrieval.conditions import overlooked
from tests.samples import REPORT, ROOT, document

ORDERS = ROOT / "examples" / "orders.csv"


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
        ("Who won the football match?", "does not seem to hold"),
        ("Zebra xylophone?", "none of the question's words"),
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
    question = "What is the total amount for North?"
    assert answerer(parsed, question).answer == 165


@pytest.mark.parametrize(
    ("question", "text", "reason"),
    [
        ("Total amount for North?", 'sum(column("Amount"))', "names 'North'"),
        ("Total amount in March?", 'sum(column("Amount"))', "names 'March'"),
        ("How many units were sold?", 'count(column("Date"))', "asks for 'Units'"),
        ("Total amount in 2025?", 'sum(column("Amount"))', ""),
    ],
)
def test_a_program_that_passes_over_part_of_its_question_is_noticed(answerer, question, text, reason):
    parsed = hf_tabqa.read(ORDERS)
    found = overlooked(parse(text, parsed), answerer.model.processor.query(read_question(question), parsed))
    assert reason in found if reason else not found


@pytest.mark.parametrize(
    ("question", "shown", "formula"),
    [
        ("What was the total amount for North?", "13,715", ...),
        ("How many orders were there in March?", "4", ...),
        ("How many orders had an amount over 2000?", "7", '=COUNTIFS(E2:E13,">2000")'),
        ("What was the average amount for helmets?", "393.75", "=AVERAGEIFS(E2:E13,C2:C13,C3)"),
        ("Total units by region?", "North: 20; South: 18; West: 12", ...),
        ("Which month had the highest total amount?", "April 2025", None),
    ],
)
def test_the_shipped_model_filters_groups_and_counts(answerer, question, shown, formula):
    answer = answerer(ORDERS, question)
    assert answer.display == shown
    assert answer.formula == formula or (formula is ... and "IFS(" in answer.formula)


def test_a_log_gives_the_same_answer_however_it_was_saved(answerer, tmp_path):
    frame = pd.read_csv(ORDERS, parse_dates=["Date"]).assign(Amount=lambda rows: rows.Amount + 0.25)
    european = frame.to_csv(sep=";", decimal=",", index=False, date_format="%d.%m.%Y", lineterminator="\r\n")
    (tmp_path / "a.csv").write_text(
        "Order book\r\n\r\n" + european.replace("\n03", "\n;;;;\r\n03"), newline=""
    )
    frame.to_excel(tmp_path / "a.xlsx", index=False, startrow=2, startcol=1)
    frame.to_html(tmp_path / "a.html", index=False)
    frame.to_json(tmp_path / "a.json", orient="records", date_format="iso")
    frame.to_parquet(tmp_path / "a.parquet")
    frame[:5].to_csv(tmp_path / "first.tsv", sep="\t", index=False)
    frame[5:].to_csv(tmp_path / "second.tsv", sep="\t", index=False)
    for sources in (frame, *tmp_path.glob("a.*"), sorted(tmp_path.glob("*.tsv"))):
        assert answerer(sources, "What was the total amount in February?").answer == 5120.75, sources


@pytest.mark.parametrize(
    "question", ["What was the total amount for Lisbon?", "What was the average discount?"]
)
def test_it_abstains_on_a_missing_item_or_measure_and_shows_what_is_nearest(answerer, question):
    answer = answerer(ORDERS, question)
    assert answer.answer is None
    assert [evidence.source for evidence in answer.evidence] == [str(ORDERS)] * 3


def test_other_readings_are_distinct_and_ever_less_likely(answerer):
    answer = answerer(REPORT, "How did costs change?", top=3)
    readings = [answer, *answer.alternatives]
    confidences = [reading.confidence for reading in readings]
    assert len({reading.display for reading in readings}) == 3
    assert confidences == sorted(confidences, reverse=True)
    assert sum(confidences) <= 1
    assert answerer(REPORT, "How did costs change?") == replace(answer, alternatives=())
