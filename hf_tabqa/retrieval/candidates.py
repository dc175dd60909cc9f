"""What can be retrieved, and which candidates a program needs."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple, TypeAlias

from hf_tabqa.documents.document import Cell, Column, Fragment, Line, Operand, Passage, Row
from hf_tabqa.documents.profiles import category
from hf_tabqa.documents.question import Question
from hf_tabqa.programs.language import Call, Excerpt, Program, Reference, references, walk
from hf_tabqa.programs.operators import CATEGORY_FILTERS


@dataclass(frozen=True, slots=True)
class Category:
    """A text that a column's rows can be filtered by, at its first place."""

    column: Column
    cell: Cell


Candidate: TypeAlias = Operand | Cell | Row | Column | Passage | Category
"""A number, a cell of text, a row's or a column's headers, a whole sentence, or a category."""


class Kind(IntEnum):
    CELL_NUMBER = 0
    TEXT_NUMBER = 1
    HEADER_NUMBER = 2
    TEXT_CELL = 3
    ROW = 4
    COLUMN = 5
    SENTENCE = 6
    KEY = 7
    CATEGORY = 8


class Retrieved(NamedTuple):
    candidate: Candidate
    score: float  # log-odds that the answer needs it


def source_of(candidate: Candidate) -> Fragment | Line:
    if isinstance(candidate, Category):
        return candidate.cell
    return candidate.fragment if isinstance(candidate, Operand) else candidate


def needed(
    program: Program, question: Question, candidates: Sequence[Candidate], *, exact: bool = False
) -> list[list[int]]:
    """For each piece that a program takes from the document, the candidates of which any one supplies it.

    Unless the program's places are `exact`, a number is supplied by each place of its value.
    """
    stated = {quantity.value for quantity in question.quantities}
    filters = [node for node in walk(program) if isinstance(node, Call) and node.operator in CATEGORY_FILTERS]
    categories = {name: node.arguments[1] for node in filters for name in node.arguments[2:]}
    supplying: dict[object, list[int]] = {}
    for at, candidate in enumerate(candidates):
        for supplied in _supplied(candidate, exact):
            supplying.setdefault(supplied, []).append(at)
    return [
        supplying.get(
            (categories[piece], category(piece.text))
            if piece in categories and isinstance(piece, Excerpt)
            else _wanted(piece, exact),
            [],
        )
        for piece in references(program)
        if piece not in categories.values() and not _is_stated(piece, question, set() if exact else stated)
    ]


def _is_stated(piece: Reference, question: Question, values: set[float]) -> bool:
    if isinstance(piece, Line):
        return False
    return piece.fragment is question or (isinstance(piece, Operand) and piece.value in values)


def _wanted(piece: Reference, exact: bool) -> object:
    if isinstance(piece, Operand):
        return piece if exact else piece.value
    return piece.fragment if isinstance(piece, Excerpt) else piece


def _supplied(candidate: Candidate, exact: bool) -> list[object]:
    if isinstance(candidate, Category):
        return [(candidate.column, category(candidate.cell.text))]
    if isinstance(candidate, Line):
        return [candidate, *candidate.path]
    return [candidate if exact or not isinstance(candidate, Operand) else candidate.value]
