from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hf_tabqa.documents.document import operands
from hf_tabqa.programs.canonical import canonical
from hf_tabqa.programs.display import display
from hf_tabqa.programs.executor import execute
from hf_tabqa.programs.grammar import (
    START,
    SYMBOLS,
    advance,
    allows_references,
    allows_symbol,
    from_tokens,
    to_tokens,
)
from hf_tabqa.programs.language import ANSWER, Excerpt, ProgramError
from hf_tabqa.programs.operators import type_of
from hf_tabqa.programs.parser import parse
from hf_tabqa.programs.rendering import formula, source
from hf_tabqa.programs.units import aligned
from tests.samples import cells, document

DOCUMENT = document(
    "Sales were 5,829 against 5,735, and tax was 21% of profit.",
    [
        ["Store", "Sales", "Staff", "Region"],
        ["Alder", "110", "13", "North"],
        ["Birch", "250", "14", "South"],
        ["Cedar", "40", "18", "North"],
        ["Total", "400", "45", ""],
    ],
)


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("growth(110, 40)", 1.75),
        ("multiply(400, 21%)", 84),
        ("power(abs(negate(2)), 3)", 8),
        ("greater(110, 250)", False),
        ('sum(column("Sales"))', 400),
        ('mean(column("Staff"))', 15),
        ('argmax(column("Sales"))', "Birch"),
        ("argmin(cells(110, 250))", "Alder"),
        ('labels(top(column("Sales"), 2))', ["Birch", "Alder"]),
        ('sum(where_equal(column("Sales"), column("Region"), "North"))', 150),
        ('count(where_above(column("Sales"), column("Staff"), 13))', 2),
        ('values(where_between(column("Sales"), column("Staff"), 13, 14))', [110, 250]),
        ('values(group_sum(column("Sales"), column("Region")))', [150, 250]),
        ('span("tax", "profit")', "tax was 21% of profit"),
        ('list("Alder", 40)', ["Alder", 40]),
    ],
)
def test_a_program_gives_its_result(text, result):
    assert execute(parse(text, DOCUMENT)) == result


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("divide(1, 0)", "division by zero"),
        ("power(10, 400)", "power"),
        ("add(1)", "takes 2"),
        ('add(1, column("Sales"))', "cannot be of type COLUMN"),
        ('column("Sales")', "not an answer"),
        ('sum(row("Oak"))', "no rows"),
        ("open(1)", "unknown operator"),
        ("add(1, 2", "ends too early"),
        ("abs(" * 500 + "1" + ")" * 500, "nested deeper"),
    ],
)
def test_a_bad_program_names_its_fault(text, cause):
    with pytest.raises(ProgramError, match=cause):
        execute(parse(text, DOCUMENT))


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("growth(5829, 5735)", "(5,829 − 5,735) / 5,735"),
        ("subtract(1, subtract(2, -3))", "1 − (2 − (−3))"),
        ("divide(1, multiply(2, 21%))", "1 / (2 × 21%)"),
        ("mean(110, 250)", "(110 + 250) / 2"),
    ],
)
def test_a_formula_has_the_brackets_it_needs(text, shown):
    assert formula(parse(text, DOCUMENT)) == shown


def test_a_span_that_opens_a_quoted_name_runs_to_its_end():
    parsed = document('Our best seller, "Tea for two", sold "well".')
    assert [
        execute(parse(f'span("{a}", "{b}")', parsed)) for a, b in [("Tea", "Tea"), ("best", "seller")]
    ] == ["Tea for two", "best seller"]


def test_one_computation_has_one_canonical_spelling():
    spellings = ["divide(subtract(110, 40), 40)", "multiply(100, subtract(divide(110, 40), 1))"]
    assert {source(canonical(parse(text, DOCUMENT))) for text in spellings} == {"growth(110, 40)"}


_TABLE = DOCUMENT.tables[0]
_REFERENCES = [
    *operands(cells(DOCUMENT)),
    *_TABLE.rows,
    *_TABLE.all_columns,
    Excerpt(cells(DOCUMENT)[2], 0, 5),
]


@st.composite
def sequences(draw):
    state, tokens = START, []
    while state:
        pointers = [
            r
            for r, allowed in zip(_REFERENCES, allows_references(state, _REFERENCES), strict=True)
            if allowed
        ]
        symbols = [symbol for symbol in SYMBOLS if allows_symbol(state, symbol)]
        closing = ["end"] if "end" in symbols else pointers
        tokens.append(draw(st.sampled_from((len(tokens) > 8 and closing) or symbols + pointers)))
        state = advance(state, tokens[-1])
    return tokens


@given(sequences())
def test_whatever_the_grammar_allows_is_well_typed_and_survives_text(tokens):
    program = from_tokens(tokens)
    assert type_of(program) in ANSWER
    assert to_tokens(program) == tokens
    assert parse(source(program), DOCUMENT) == program
    with suppress(ProgramError):  # the only way to fail
        assert display(execute(program := aligned(program)), program, "")


@given(
    st.lists(
        st.sampled_from(["add(", "sum(", "row(", ")", ",", "1", "5%", '"Alder"', '"', "e", "-"]), max_size=9
    )
)
def test_any_text_parses_to_a_stable_program_or_raises_our_error(pieces):
    with suppress(ProgramError):
        program = parse(" ".join(pieces), DOCUMENT)
        assert parse(source(program), DOCUMENT) == program
