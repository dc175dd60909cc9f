"""What a user gets back."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from hf_tabqa.documents.document import Cell, Fragment, Line, Operand, Place, Row, path_text
from hf_tabqa.grounding.links import Link
from hf_tabqa.programs.executor import Result, evaluate
from hf_tabqa.programs.language import Call, Excerpt, Program, Type, references, walk
from hf_tabqa.programs.operators import PAIRINGS, type_of
from hf_tabqa.programs.series import as_series
from hf_tabqa.retrieval.candidates import Retrieved, source_of

MAX_LISTED_CELLS = 50
_NEAREST = 3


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
    sheet: str | None = None
    page: int | None = None

    def __str__(self) -> str:
        table = None if self.sheet else self.table
        numbers = {
            "sheet": self.sheet,
            "page": self.page,
            "table": table,
            "row": self.row,
            "column": self.column,
            "sentence": self.passage,
        }
        place = ", ".join([self.source, *(f"{name} {number}" for name, number in numbers.items() if number)])
        headers = " | ".join(
            header for header in (self.row_header, self.column_header) if header and header != self.text
        )
        return f"{headers}{': ' if headers else ''}{self.text}  [{place}]"


@dataclass(frozen=True, slots=True)
class Answer:
    """
    Args:
        answer: A number in the document's own units, with ratios as fractions; "yes" or "no"; other text; a
            list; or None if the document does not seem to hold the answer.
        display: The answer for people, or the reason why there is none.
        program: The computation for people: `(5,829 − 5,735) / 5,735`.
        expression: The same in the program language: `growth(5829, 5735)`.
        evidence: What the program read or, without an answer, what comes nearest to the question.
        confidence: The chance that the answer is right, from 0 to 1.
        formula: For an answer from a spreadsheet, the computation over its cells: `=(B2-C2)/C2`.
        alternatives: Other readings of the question, likeliest first.
        links: How an ontology tied the question's terms to the document.
    """

    question: str
    answer: Result | None
    display: str
    program: str | None = None
    expression: str | None = None
    evidence: tuple[Evidence, ...] = ()
    confidence: float = 0.0
    formula: str | None = None
    alternatives: tuple["Answer", ...] = ()
    links: tuple[Link, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints. Evidence has only the fields that apply to it."""
        places = [{name: part for name, part in asdict(e).items() if part is not None} for e in self.evidence]
        return asdict(self) | {
            "evidence": places,
            "links": list(map(asdict, self.links)),
            "alternatives": [other.to_dict() for other in self.alternatives],
        }


def evidence_of(program: Program) -> tuple[Evidence, ...]:
    return tuple(dict.fromkeys(_evidence(program)))


def nearest_evidence(retrieved: Sequence[Retrieved]) -> tuple[Evidence, ...]:
    """What the document has that comes closest to a question which it cannot answer."""
    pieces = (source_of(found.candidate) for found in retrieved)
    nearest = (_line(piece, piece.label) if isinstance(piece, Line) else _fragment(piece) for piece in pieces)
    return tuple(dict.fromkeys(nearest))[:_NEAREST]


def _evidence(node: Program) -> Iterator[Evidence]:
    """Of a filtered line, only the cells that pass."""
    if isinstance(node, Operand | Excerpt):
        yield _fragment(node.fragment)
    elif isinstance(node, Line) or (isinstance(node, Call) and type_of(node) == Type.SERIES):
        series = as_series(evaluate(node))
        lines = [piece for piece in references(node) if isinstance(piece, Line)]
        if len(series.picked) > MAX_LISTED_CELLS or not len(series.picked):
            yield from (_line(line, f"{len(series.picked):,} cells") for line in lines[:1])
        else:
            yield from map(_fragment, series.cells())
        for step in (step for step in walk(node) if isinstance(step, Call) and step.operator in PAIRINGS):
            yield from _evidence(step.arguments[1])
    elif isinstance(node, Call):
        for argument in node.arguments:
            yield from _evidence(argument)


def _line(line: Line, text: str) -> Evidence:
    return _placed(text, line.place, *((line.label, "") if isinstance(line, Row) else ("", line.label)))


def _fragment(fragment: Fragment) -> Evidence:
    paths = (fragment.row_path, fragment.column_path) if isinstance(fragment, Cell) else ((), ())
    return _placed(fragment.text, fragment.place, *map(path_text, paths))


def _placed(text: str, place: Place, row: str, column: str) -> Evidence:
    where: dict[str, Any] = place._asdict() | {"sheet": place.sheet or None}
    return Evidence(text=text, row_header=row or None, column_header=column or None, **where)
