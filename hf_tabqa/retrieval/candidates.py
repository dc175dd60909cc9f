"""What can be retrieved, and which candidates a program needs."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple, TypeAlias

from hf_tabqa.documents.document import Cell, Column, Line, Operand, Passage, Row
from hf_tabqa.documents.question import Question
from hf_tabqa.programs.language import Excerpt, Program, Reference, references

Candidate: TypeAlias = Operand | Cell | Row | Column | Passage
"""A number, a cell of text, a row's or a column's headers, or a whole sentence."""


class Kind(IntEnum):
    CELL_NUMBER = 0
    TEXT_NUMBER = 1
    HEADER_NUMBER = 2
    TEXT_CELL = 3
    ROW = 4
    COLUMN = 5
    SENTENCE = 6


class Retrieved(NamedTuple):
    candidate: Candidate
    score: float  # log-odds that the answer needs it


def needed(program: Program, question: Question, candidates: Sequence[Candidate]) -> list[list[int]]:
    """For each piece that a program takes from the document, the candidates of which any one supplies it."""
    stated = {quantity.value for quantity in question.quantities}
    pieces = [
        piece for piece in references(program) if not (isinstance(piece, Operand) and piece.value in stated)
    ]
    return [[index for index, found in enumerate(candidates) if _supplies(found, piece)] for piece in pieces]


def _supplies(candidate: Candidate, piece: Reference) -> bool:
    if isinstance(piece, Operand):
        return isinstance(candidate, Operand) and candidate.value == piece.value
    if isinstance(piece, Excerpt):
        return candidate is piece.fragment or (
            isinstance(candidate, Line) and piece.fragment in candidate.path
        )
    return candidate is piece
