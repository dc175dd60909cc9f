"""What the model is told about a token besides its text. Each column is one categorical feature."""

import math
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from hf_tabqa.documents.document import Cell, Operand
from hf_tabqa.documents.question import Question
from hf_tabqa.documents.totals import ends_in_total


class Segment(IntEnum):
    MARKUP = 0
    QUESTION = 1
    CAPTION = 2
    ROW = 3
    COLUMN = 4
    CELL = 5
    SENTENCE = 6


class Columns(NamedTuple):
    """0 always means "does not apply". New columns go at the end, where stored models ignore them."""

    segment: int = 0
    shared: int = 0  # the word or number is in both the question and the context
    relevance: int = 0
    sign: int = 0
    magnitude: int = 0
    unit: int = 0
    scale: int = 0
    period: int = 0
    total: int = 0
    size_rank: int = 0
    asked_at: int = 0  # how late in the question a shared word stands
    year_order: int = 0  # whether the question names the number's year first, last or between
    likeness: int = 0  # of a word to the nearest on the other side, question or context
    known: int = 0  # of a question's word to the nearest in the whole document
    content: int = 0  # what a column holds; for a row, what its label columns hold
    named: int = 0  # how much of a header or a text cell the question names
    time: int = 0  # part of a question's date, month or year; or of a range of them
    points: int = 0  # a bare figure under "%"
    capital: int = 0  # a word within the question that is written as a name


SIZES = Columns(7, 2, 13, 4, 23, 5, 6, 9, 4, 11, 7, 4, 6, 6, 5, 5, 3, 2, 2)
OFFSETS = np.cumsum([0, *SIZES[:-1]])
COUNT = sum(SIZES)
STORED_COUNTS = {1: sum(SIZES[:12]), 2: COUNT, 3: COUNT}
"""How many of the features a model of each format reads."""


def relevance(score: float | None) -> int:
    """The retriever's log-odds, in steps of 1."""
    return 0 if score is None else 1 + min(max(round(score) + 6, 0), 11)


def grade(likeness: np.ndarray) -> np.ndarray:
    """From 1 for unrelated words to 5 for the same."""
    return 1 + np.searchsorted(np.array((0.15, 0.35, 0.55, 0.95), likeness.dtype), likeness)


def describe(operand: Operand, year: int, question: Question) -> Columns:
    """What a number's placeholder no longer shows."""
    quantity, fragment = operand.quantity, operand.fragment
    if quantity.is_year:
        return Columns(unit=4, period=_period(int(quantity.figure), question.years))
    size = abs(quantity.figure)
    return Columns(
        sign=1 if quantity.figure > 0 else 2 if size else 3,
        magnitude=1 + min(max(math.floor(2 * math.log10(size or 1e-9)) + 3, 0), 21),
        unit=3 if operand.unit == "%" else 2 if operand.unit else 1,
        scale=1 + round(math.log10(operand.scale) / 3),
        period=_period(year, question.years),
        year_order=_year_order(year, question),
        total=ends_in_total(fragment.row_path) + 2 * ends_in_total(fragment.column_path)
        if isinstance(fragment, Cell)
        else 0,
        points=isinstance(fragment, Cell) and fragment.in_percent,
    )


def _year_order(year: int, question: Question) -> int:
    named = list(dict.fromkeys(quantity.figure for quantity in question.quantities if quantity.is_year))
    if len(named) < 2 or year not in named:
        return 0
    return 1 if year == named[0] else 2 if year == named[-1] else 3


def _period(year: int, asked: list[int]) -> int:
    """How a number's year relates to the years that the question names."""
    if not year or not asked:
        return int(year > 0)
    if year in asked:
        return 2 if len(asked) == 1 else 3 if year == asked[-1] else 4 if year == asked[0] else 5
    return 5 if asked[0] < year < asked[-1] else 6 if year == asked[0] - 1 else 7 if year < asked[0] else 8
