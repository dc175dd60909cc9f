"""Finding a grid's headers: which rows and columns hold them, and the path they give each line."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from hf_tabqa.documents.document import Header, HeaderPath, Place
from hf_tabqa.documents.quantities import Quantity, find_quantities

DASH = re.compile(r"[$€£¥]? ?[-−–—]{1,3} ?%?")
MISSING = {"", "n/a", "n.a.", "na", "nm", "n/m", "n.m.", "nan", "#n/a", "*"}
SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]")
_TOTAL = re.compile(r"^(?:grand |sub-?)?totals?\b|\b(?:sub-?)?total$", re.IGNORECASE)
_MAX_HEADER_ROWS = 5


@dataclass(frozen=True, slots=True)
class GridRow:
    """A non-empty row of the source, with the number that each of its cells holds, if any."""

    place: Place  # of its first cell
    texts: Sequence[str]
    numbers: Sequence[Quantity | None]

    def has_amount(self, column: int) -> bool:
        number = self.numbers[column]
        return number is not None and not number.is_year

    def place_of(self, column: int) -> Place:
        return Place(self.place.source, self.place.table, self.place.row, (self.place.column or 0) + column)

    def header(self, column: int) -> Header:
        text = self.texts[column]
        return Header(text, self.place_of(column), find_quantities(text))


def is_total(path: HeaderPath) -> bool:
    return bool(path) and _TOTAL.search(path[-1].text) is not None


def count_header_rows(rows: Sequence[GridRow], columns: Sequence[int]) -> int:
    """How many leading rows name columns: none if the first holds data, several if they are stacked."""
    first, rest = columns[0], columns[1:] or columns
    amounts = sum(rows[0].has_amount(column) for column in rest)
    filled = sum(bool(rows[0].texts[column]) for column in rest)
    if rows[0].texts[first] and 2 * amounts > filled:
        return 0
    for depth, row in enumerate(rows[1 : _MAX_HEADER_ROWS + 1], start=1):
        above = rows[depth - 1]
        names = any(row.texts[column] for column in rest) and not any(map(row.has_amount, columns))
        spans_above = not all(above.texts[column] for column in rest)
        if not (names and (not row.texts[first] or _is_remark(row.texts[first]) or spans_above)):
            return depth
    return 1


def _is_remark(text: str) -> bool:
    """Whether a label is a remark such as "(in millions)" and not a name."""
    return text.startswith("(") and text.endswith(")")


def label_columns(body: Sequence[GridRow], columns: Sequence[int]) -> list[int]:
    """The columns that name the rows: those before the first column of numbers, or else the first of text."""
    numeric = [_is_numeric(body, column, first=column == columns[0]) for column in columns]
    if not any(numeric):
        return list(columns[: min(1, len(columns) - 1)])
    if numeric[0] and not all(numeric):  # rank, name, sales
        return [columns[numeric.index(False)]]
    return list(columns[: numeric.index(True)])


def _is_numeric(body: Sequence[GridRow], column: int, *, first: bool) -> bool:
    """In the first column, years are labels."""
    filled = [row for row in body if not _is_gap(row.texts[column])]
    amounts = sum(row.has_amount(column) for row in filled)
    if first:
        return 2 * amounts > len(filled)
    return 2 * amounts >= len(filled) or all(row.numbers[column] for row in filled)


def _is_gap(text: str) -> bool:
    return text.lower() in MISSING or bool(DASH.fullmatch(text) or SPREADSHEET_ERROR.fullmatch(text))


def column_paths(header_rows: Sequence[GridRow], columns: Sequence[int]) -> list[HeaderPath]:
    """An upper header spans the blank (or identical) cells to its right, within its own parent."""
    paths: list[HeaderPath] = [() for _ in columns]
    for row in header_rows:
        parents = list(paths)
        current: Header | None = None
        for index, column in enumerate(columns):
            text = row.texts[column]
            same_parent = index > 0 and parents[index] == parents[index - 1]
            spanned = (
                current is not None
                and same_parent
                and row is not header_rows[-1]
                and text in ("", current.text)
            )
            if not spanned:
                current = row.header(column) if text else None
            if current:
                paths[index] += (current,)
    return paths


def row_paths(
    body: Sequence[GridRow], labels: Sequence[int], values: Sequence[int]
) -> list[HeaderPath | None]:
    """Each row's path, or None for a section row: a label alone, which heads the rows down to their total."""
    paths: list[HeaderPath | None] = []
    sections: HeaderPath = ()
    previous: dict[int, Header] = {}
    for row in body:
        own = {column: row.header(column) for column in labels if row.texts[column]}
        if len(own) == 1 and not any(row.texts[column] for column in values) and row is not body[-1]:
            nested = bool(paths) and paths[-1] is None
            sections = (*sections[-1:], *own.values()) if nested else tuple(own.values())
            paths.append(None)
            continue
        # With several label columns, a blank outer label repeats the one above it.
        inherited = {column: header for column, header in previous.items() if own and column < min(own)}
        previous = inherited | own
        path = (*sections, *previous.values())
        paths.append(path)
        if is_total(path):
            sections = ()
    return paths
