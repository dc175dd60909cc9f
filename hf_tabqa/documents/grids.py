"""A grid of strings as rows of cleaned text and numbers."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from typing import NamedTuple

from hf_tabqa.documents.document import Place
from hf_tabqa.documents.quantities import DecimalMark, Quantity, parse_number

DASH = re.compile(r"[$€£¥]? ?[-−–—]{1,3} ?%?")
MISSING = {"", "n/a", "n.a.", "na", "nm", "n/m", "n.m.", "nan", "#n/a", "*", "..", "..."}
SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]")
_FULL_WIDTH = {code: code - 0xFEE0 for code in (*range(0xFF10, 0xFF1A), 0xFF05, 0xFF0C, 0xFF0D, 0xFF0E)}
_LETTERED, _CODE = re.compile(r"\d+[A-Za-z]"), re.compile(r"\d+(?![kmbxKMBX])[A-Za-z]")
_SAMPLE = 1000  # rows
_INVISIBLE = dict.fromkeys([0x200B, 0xFEFF, 0xAD])


class Region(NamedTuple):
    """Merged cells, by their indices in the grid. Both ends are included."""

    top: int
    left: int
    bottom: int
    right: int


@dataclass(frozen=True, slots=True)
class Shape:
    """What a source says about a grid, besides its text.

    Args:
        header_rows: How many rows the source marks as headers; more may follow. Such a grid is one table.
        label_columns: How many columns the source marks as naming the rows.
        indents: By row index, in any unit. By default, the white space that a row starts with.
        pages: By row index, for a table that runs over pages.
    """

    header_rows: int | None = None
    label_columns: int | None = None
    merged: Sequence[Region] = ()
    indents: Mapping[int, float] = field(default_factory=dict)
    pages: Mapping[int, int] = field(default_factory=dict)
    first_row: int = 1
    first_column: int = 1


@dataclass(slots=True)
class GridRow:
    """A non-empty row of the source, with the number that each of its cells holds, if any."""

    place: Place  # of its first cell
    texts: list[str]
    numbers: list[Quantity | None]
    indent: float = 0
    spans: Mapping[int, int] | None = None  # for a merged cell's first column, its last

    @property
    def width(self) -> int:
        return sum(map(bool, self.texts))

    def has_amount(self, column: int) -> bool:
        number = self.numbers[column]
        return number is not None and not number.is_year

    def place_of(self, column: int) -> Place:
        source, table, row, first, _, sheet, page = self.place
        return Place(source, table, row, (first or 0) + column, None, sheet, page)


def is_gap(text: str) -> bool:
    return text.lower() in MISSING or bool(DASH.fullmatch(text) or SPREADSHEET_ERROR.fullmatch(text))


def filled_rows(
    grid: Sequence[Sequence[str]], place: Place, decimal: DecimalMark, shape: Shape
) -> list[GridRow]:
    clean, parse = cache(_clean), cache(partial(parse_number, decimal=decimal))
    width = max(map(len, grid), default=0)
    cleaned = [[*map(clean, texts), *[""] * (width - len(texts))] for texts in grid]
    filled = list(map(any, cleaned))
    spans: dict[int, dict[int, int]] = {}
    for top, left, bottom, right in shape.merged:
        if top < len(cleaned) and left < width:
            text, number = cleaned[top][left], parse(cleaned[top][left])
            # A label holds for each row that it covers. An amount would be counted again.
            for at in range(top, min(bottom + 1, len(cleaned)) if not number or number.is_year else top + 1):
                cleaned[at][left] = cleaned[at][left] or text
                spans.setdefault(at, {})[left] = right
    rows = []
    for at, texts in enumerate(cleaned):
        if filled[at]:
            start = grid[at][0]
            indent = shape.indents.get(at, len(start) - len(start.lstrip()) if texts[0] else 0)
            page = shape.pages.get(at, place.page)
            own = Place(*place[:2], at + shape.first_row, shape.first_column, None, place.sheet, page)
            rows.append(GridRow(own, texts, list(map(parse, texts)), indent, spans.get(at)))
    for column in {
        at for row in rows[:_SAMPLE] for at, text in enumerate(row.texts) if _CODE.fullmatch(text)
    }:
        for row in rows:  # beside 9A and 9C, 9B is no nine billion
            if _LETTERED.fullmatch(row.texts[column]):
                row.numbers[column] = None
    return rows


def _clean(text: str) -> str:
    return " ".join((text if text.isascii() else text.translate(_FULL_WIDTH | _INVISIBLE)).split())


def used_columns(rows: Sequence[GridRow]) -> list[int]:
    return [column for column in range(len(rows[0].texts)) if any(row.texts[column] for row in rows)]
