import csv
import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hf_tabqa import TabQAError, read, read_examples
from hf_tabqa.data.own.formulas import from_formula
from hf_tabqa.documents.question import read_question
from hf_tabqa.programs.executor import execute
from hf_tabqa.programs.language import UNANSWERABLE, ProgramError
from hf_tabqa.programs.rendering import source
from hf_tabqa.programs.spreadsheets import spreadsheet_formula
from tests.samples import ROOT, STORED

ORDERS, REGIONS = (read(ROOT / "examples" / name) for name in ("orders.csv", "regions.csv"))
QUESTION = read_question("North orders over 500 in March?")
NORTH = 'where_equal(column("Amount"), column("Region"), "North")'


@pytest.fixture
def listing(tmp_path):
    for name in ("orders.csv", "regions.csv", "report.md"):
        shutil.copy(ROOT / "examples" / name, tmp_path)

    def listing(*rows, header=("File", "Question", "Formula", "Answer"), separator=","):
        with (tmp_path / "questions.csv").open("w", newline="") as file:
            csv.writer(file, delimiter=separator).writerows([["My questions"], [], header, *rows])
        return tmp_path / "questions.csv"

    return listing


@pytest.mark.parametrize(
    ("sheet", "formula", "program"),
    [
        (REGIONS, "=(B2-C2)/C2", "growth(2915, 2982)"),
        (REGIONS, "'= $b$2 / sum(b2:b4)", 'divide(2915, sum(column("2025")))'),
        (REGIONS, "=AVERAGE(B2:B3)", "mean(2915, 1982)"),
        (REGIONS, "=(B2+C2)/2", "mean(2915, 2982)"),
        (REGIONS, "=MAX(B3:C3)", 'max(row("Europe"))'),
        (REGIONS, "=B3>C3", "greater(1982, 1836)"),
        (REGIONS, "($2,915 − 2,982) / 2,982 × 100", "growth(2915, 2982)"),
        (ORDERS, '=SUMIF(B:B;"north";E:E)', f"sum({NORTH})"),
        (
            ORDERS,
            '=SUMIFS(E2:E13,B2:B13,B2,E2:E13,">500")',
            f'sum(where_above({NORTH}, column("Amount"), 500))',
        ),
        (ORDERS, '=COUNTIF(D2:D13,"<=2")', 'count(where_at_most(column("Units"), column("Units"), 2))'),
        (
            ORDERS,
            f'sum(during({NORTH}, column("Date"), "march"))',
            f'sum(during({NORTH}, column("Date"), "March"))',
        ),
    ],
)
def test_a_formula_becomes_its_program(sheet, formula, program):
    assert source(from_formula(formula, QUESTION, sheet)) == program


ARITHMETIC = st.recursive(
    st.sampled_from(["B2", "C3", "B4", "7", "SUM(C2:C4)"]),
    lambda inner: st.builds("({}{}{})".format, inner, st.sampled_from("+-*"), inner),
    max_leaves=5,
)


@given(ARITHMETIC)
def test_the_formula_that_we_write_reads_back_with_the_same_result(text):
    program = from_formula(f"=B3-{text}", QUESTION, REGIONS)
    again = from_formula(spreadsheet_formula(program), QUESTION, REGIONS)
    assert execute(again) == pytest.approx(execute(program))


@given(
    st.lists(
        st.sampled_from([*'=()+-*/^,:"<>.%! ', "B2", "C", "12", "SUM", "COUNTIF", "x", "1e3"]), max_size=9
    )
)
def test_any_text_gives_a_program_or_a_program_error(parts):
    try:
        assert source(from_formula("=" + "".join(parts), QUESTION, REGIONS))
    except ProgramError as error:
        assert str(error)


@pytest.mark.parametrize("separator", ",;\t")
def test_programs_are_found_from_answers_as_people_round_them(listing, separator):
    rows = [
        ("report.md", "By what percentage did total revenue grow from 2024 to 2025?", "", "1.6%"),
        (),
        ("orders.csv", "What was the total amount for North?", "", "$13,715"),
        ("orders.csv", "Which region had the highest amount?", "", "north"),
    ]
    assert [source(example.program) for example in read_examples(listing(*rows, separator=separator))] == [
        "growth(5829, 5735)",
        f"sum({NORTH})",
        'argmax(group_sum(column("Amount"), column("Region")))',
    ]


def test_ambiguous_and_impossible_answers_are_reported_and_can_still_be_scored(listing):
    ambiguous, impossible = read_examples(
        listing(("orders.csv", "Which is it?", "", "3"), ("regions.csv", "What was it?", "", "123456.7"))
    )
    assert ambiguous.program is None and ambiguous.problem.startswith("ambiguous")
    assert impossible.problem.startswith("no program") and impossible.is_answered_by(123456.71)


def test_null_in_json_means_unanswerable(listing):
    path = listing().with_name("q.jsonl")
    path.write_text(json.dumps({"file": "regions.csv", "question": "What was profit?", "answer": None}))
    assert read_examples(path)[0].program == UNANSWERABLE


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (("regions.csv", "Why?", "=B2/C2", "5"), "entry 4: divide.* not 5"),
        (("regions.csv", "Why?", "=Z99"), "Z99 is no filled cell"),
        (("regions.csv", "Why?", "=VLOOKUP(B2)"), "VLOOKUP is not supported"),
        (("regions.csv", "Why?"), "neither"),
        (("", "Why?", "=B2"), "no 'file'"),
        (("gone.csv", "Why?", "=B2"), "gone.csv"),
    ],
)
def test_a_bad_row_is_named(listing, row, cause):
    with pytest.raises(TabQAError, match=cause):
        read_examples(listing(row))


def test_the_recipe_trains_on_them_and_reports_the_rest(listing, run, tmp_path, caplog):
    rows = [
        ("regions.csv", f"{name} in {year}?", f"={column}{row}")
        for row, name in ((2, "North America"), (3, "Europe"), (4, "Asia Pacific"))
        for column, year in (("B", 2025), ("C", 2024))
    ]
    options = ["--model", STORED, "--questions", listing(*rows, ("orders.csv", "Which is it?", "", "3"))]
    options += [
        "--output_dir",
        tmp_path / "run",
        "--synthetic_questions",
        0,
        "--max_steps",
        2,
        "--lora_rank",
        2,
    ]
    status, printed, _ = run("train", ROOT / "recipes" / "finetune.yaml", *options, "--held_out_share", 0.55)
    assert status == 0 and "own_questions_before" in printed and "own_questions_after" in printed
    assert "entry 10: ambiguous" in caplog.text
    assert {"model", "adapter"} <= {path.name for path in (tmp_path / "run").iterdir()}
