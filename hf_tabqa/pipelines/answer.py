"""What a user gets back."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from hf_tabqa.documents.document import Cell, Fragment, Line, Row, path_text
from hf_tabqa.programs.executor import Result
from hf_tabqa.programs.language import Program, references
from hf_tabqa.programs.series import items

MAX_LISTED_CELLS = 50


@dataclass(frozen=True, slots=True)
class Evidence:
    """A cell, header or sentence that a program read, or a whole row or column of many cells."""

    source: str
    text: str
    table: int | None = None
    row: int | None = None
    column: int | None = None
    passage: int | None = None
    row_header: str | None = None
    column_header: str | None = None


@dataclass(frozen=True, slots=True)
class Answer:
    """
    Args:
        answer: A number in the document's own units, with ratios as fractions; "yes" or "no"; other text; a
            list; or None if the document does not seem to hold the answer.
        display: The answer for people, or the reason why there is none.
        program: The computation for people: `(5,829 − 5,735) / 5,735`.
        expression: The same in the program language: `growth(5829, 5735)`.
        confidence: The model's probability for this result, from 0 to 1.
    """

    question: str
    answer: Result | None
    display: str
    program: str | None = None
    expression: str | None = None
    evidence: tuple[Evidence, ...] = ()
    confidence: float = 0.0

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints. Evidence has only the fields that apply to it."""
        places = [{name: part for name, part in asdict(e).items() if part is not None} for e in self.evidence]
        return asdict(self) | {"evidence": places}


def evidence_of(program: Program) -> tuple[Evidence, ...]:
    return tuple(dict.fromkeys(_evidence(program)))


def _evidence(program: Program) -> Iterator[Evidence]:
    for piece in references(program):
        if not isinstance(piece, Line):
            yield _fragment(piece.fragment)
        elif len(cells := [item.cells[0] for item in items(piece)]) <= MAX_LISTED_CELLS:
            yield from map(_fragment, cells)
        else:
            row, column = (piece.label, None) if isinstance(piece, Row) else (None, piece.label)
            yield Evidence(
                text=f"{len(cells):,} cells", row_header=row, column_header=column, **asdict(piece.place)
            )


def _fragment(fragment: Fragment) -> Evidence:
    paths = (fragment.row_path, fragment.column_path) if isinstance(fragment, Cell) else ((), ())
    row, column = (path_text(path) or None for path in paths)
    return Evidence(text=fragment.text, row_header=row, column_header=column, **asdict(fragment.place))
