"""A grid of strings becomes a `Table`, with any titles and notes around it as passages."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from hf_tabqa.documents.document import Cell, Column, HeaderPath, Passage, Place, Row, Table, path_text
from hf_tabqa.documents.headers import (
    DASH,
    MISSING,
    GridRow,
    column_paths,
    count_header_rows,
    label_columns,
    row_paths,
)
from hf_tabqa.documents.quantities import (
    DecimalMark,
    Quantity,
    find_quantities,
    parse_number,
    stated_currency,
    stated_scale,
)

_DATING = re.compile(r"(?:^|/ )year\b[a-z ]{0,15}$|\b(?:date|maturity|expiration|founded)$", re.IGNORECASE)
_UNSCALED = re.compile(
    r"per (?:\w+ )?share|\beps\b|%|percent|\bratio\b|\bprice\b|\bemployees\b|headcount", re.I
)


def build_table(
    grid: Iterable[Sequence[str]],
    place: Place,
    *,
    lead_in: str = "",
    decimal: DecimalMark = "point",
    header_rows: int | None = None,
    first_row: int = 1,
    first_column: int = 1,
) -> list[Passage | Table]:
    """The blocks that a grid holds. `header_rows` is how many the source marks as such; more may follow."""
    rows = _filled_rows(grid, place, decimal, first_row, first_column)
    if not rows:
        return []
    titles, notes = [], []
    if header_rows is None and any(_width(row) > 1 for row in rows):
        wide = [index for index, row in enumerate(rows) if _width(row) > 1]
        edge = next(column for column in range(len(rows[0].texts)) if any(row.texts[column] for row in rows))
        # A lone text over the values is a header; one at the left edge is a title.
        start = next((i for i in range(wide[0]) if not rows[i].texts[edge]), wide[0])
        end = max(i for i, row in enumerate(rows) if i <= wide[-1] or any(row.numbers)) + 1
        titles, rows, notes = rows[:start], rows[start:end], rows[end:]
    columns = [c for c in range(len(rows[0].texts)) if any(row.texts[c] for row in rows)]
    depth = max(count_header_rows(rows, columns), header_rows or 0)
    before, after = [_passage(row) for row in titles], [_passage(row) for row in notes]
    if depth >= len(rows):
        return [*before, *map(_passage, rows), *after]
    caption = " ".join(filter(None, [lead_in, *(title.text for title in before)]))
    return [*before, _table(rows[:depth], rows[depth:], columns, caption), *after]


def _filled_rows(
    grid: Iterable[Sequence[str]], place: Place, decimal: DecimalMark, first_row: int, first_column: int
) -> list[GridRow]:
    cleaned = [[" ".join(text.split()) for text in texts] for texts in grid]
    width = max(map(len, cleaned), default=0)
    rows = []
    for number, texts in enumerate(cleaned, start=first_row):
        if any(texts):
            texts += [""] * (width - len(texts))
            numbers = [parse_number(text, decimal) for text in texts]
            rows.append(GridRow(replace(place, row=number, column=first_column), texts, numbers))
    return rows


def _width(row: GridRow) -> int:
    return sum(map(bool, row.texts))


def _passage(row: GridRow) -> Passage:
    text = " ".join(filter(None, row.texts))
    return Passage(text, replace(row.place, column=None), find_quantities(text))


def _table(head: list[GridRow], body: list[GridRow], columns: list[int], caption: str) -> Table:
    columns = [column for column in columns if any(row.texts[column] for row in body) or len(head) > 1]
    labels = label_columns(body, columns)
    values = [column for column in columns if column not in labels]
    corner = " ".join(row.texts[column] for row in head for column in labels if row.texts[column])
    paths = column_paths(head, values)
    names = [path_text(path) for path in paths]
    table_scale = stated_scale(corner) if stated_scale(corner) > 1 else stated_scale(caption)
    scales = [stated_scale(name) if stated_scale(name) > 1 else table_scale for name in names]
    currencies = [_column_currency(body, column, name) for column, name in zip(values, names, strict=True)]
    currencies = [currency or stated_currency(f"{corner} {_remarks(caption)}") for currency in currencies]
    dated = any(quantity.is_year for path in paths for header in path for quantity in header.quantities)
    is_statement = dated or max(scales) > 1 or any(currencies)
    plain_columns = [_is_unscaled(name) for name in names]

    year_columns = [_holds_years(body, column, name) for column, name in zip(values, names, strict=True)]

    rows = []
    by_column: list[list[Cell]] = [[] for _ in values]
    for row, path in zip(body, row_paths(body, labels, values), strict=True):
        if path is None:
            continue
        label = path_text(path)
        plain_row, row_scale, cells = _is_unscaled(label), stated_scale(label), []
        year_row = _DATING.search(label) is not None
        for index, column in enumerate(values):
            plain = plain_row or plain_columns[index]
            scale = row_scale if row_scale > 1 else 1 if plain else scales[index]
            currency = "" if plain else currencies[index]
            years = year_columns[index] or year_row
            if cell := _cell(row, column, path, paths[index], currency, scale, is_statement, years):
                cells.append(cell)
                by_column[index].append(cell)
        rows.append(Row(path, tuple(cells), replace(row.place, column=None)))
    lines = [
        Column(path, tuple(cells), replace(body[0].place_of(column), row=None))
        for path, cells, column in zip(paths, by_column, values, strict=True)
    ]
    return Table(caption, corner, tuple(rows), tuple(lines))


def _is_unscaled(name: str) -> bool:
    """Per-share figures, ratios and head counts are not "in millions", whatever the caption says."""
    return _UNSCALED.search(name) is not None and stated_scale(name) == 1


def _holds_years(body: list[GridRow], column: int, name: str) -> bool:
    """Among amounts, 2010 is one more amount."""
    numbers = [number for row in body if (number := row.numbers[column])]
    return _DATING.search(name) is not None or (
        len(numbers) > 1 and all(number.is_year for number in numbers)
    )


def _remarks(caption: str) -> str:
    """A caption without its amounts: "$5 million" in a lead-in says nothing of the table's currency."""
    return re.sub(r"\S ?(?!000)\d", "", caption)


def _column_currency(body: list[GridRow], column: int, name: str) -> str:
    """Statements mark only the first figure of a column with its currency."""
    first = next((number for row in body if (number := row.numbers[column])), None)
    return first.unit if first and first.unit not in ("", "%") else stated_currency(name)


def _cell(
    row: GridRow,
    column: int,
    row_path: HeaderPath,
    column_path: HeaderPath,
    currency: str,
    scale: int,
    is_statement: bool,
    years: bool,
) -> Cell | None:
    text, number = row.texts[column], row.numbers[column]
    if number is None and DASH.fullmatch(text):
        if not is_statement:
            return None
        number = Quantity(0.0, 0, len(text))
    if text.lower() in MISSING:
        return None
    place = row.place_of(column)
    if number is None:
        return Cell(text, place, find_quantities(text), row_path, column_path, is_number=False)
    if number.is_year and not years:
        number = replace(number, is_year=False)
    return Cell(text, place, (number,), row_path, column_path, True, currency, scale)
