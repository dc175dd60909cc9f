import re

import pytest

from hf_tabqa import read
from hf_tabqa.data.synthetic import synthesize
from hf_tabqa.documents.document import Line
from hf_tabqa.programs.grammar import SYMBOLS, to_tokens
from hf_tabqa.programs.language import UNANSWERABLE, Call, references
from tests.samples import REPORT


@pytest.fixture(scope="module")
def made():
    return synthesize([read(REPORT)], 2000, seed=1)


def test_questions_repeat_with_the_seed_and_leave_no_template_unfilled(made):
    first, second = (synthesize([read(REPORT)], 50, seed=2) for _ in range(2))
    assert [(e.question.text, e.answer) for e in first] == [(e.question.text, e.answer) for e in second]
    assert [e.question.text for e in made if re.search(r"[\[\]|{}\0]", e.question.text)] == []


def test_the_kinds_are_covered_and_some_questions_have_no_answer(made):
    used = {token for example in made for token in to_tokens(example.program) if token in SYMBOLS}
    assert used >= {
        "compound",
        "during",
        "where_equal",
        "where_above",
        "group_sum",
        "count",
        "argmax",
        "list",
    }
    assert 0.1 < sum(example.program == UNANSWERABLE for example in made) / len(made) < 0.3


def test_a_program_points_only_at_its_own_question_and_document(made):
    for example in made:
        lines = [line for table in example.document.tables for line in (*table.rows, *table.all_columns)]
        own = {
            example.question,
            *example.document.fragments(),
            *lines,
            *(cell for line in lines for cell in line.cells),
        }
        assert all((p if isinstance(p, Line) else p.fragment) in own for p in references(example.program))


def test_a_filtered_sum_has_the_answer_that_its_rows_give(made):
    checked = 0
    for example in made:
        match example.program:
            case Call("sum", (Call("where_equal", (Line() as column, Line(), name)),)):
                rows = example.document.tables[0].rows if len(example.document.tables) == 1 else ()
                held = [row for row in rows if name.text in [piece.text for piece in (*row.path, *row.cells)]]
                amounts = [
                    cell.quantities[0].value for row in held for cell in row.cells if cell in column.cells
                ]
                checked += bool(rows)
                assert not rows or example.answer == pytest.approx(sum(amounts))
                assert name.text.lower() in example.question.text.lower() or name.text in ("Yes", "No")
    assert checked > 10
