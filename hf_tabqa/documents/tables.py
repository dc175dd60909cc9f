"""A grid's rows become a `Table`, with any titles and notes around it as passages."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from hf_tabqa.documents.document import Axis, Cell, Column, HeaderPath, Passage, Row, Table, path_text
from hf_tabqa.documents.grids import DASH, MISSING, GridRow, Shape, used_columns
from hf_tabqa.documents.headers import (
    Dates,
    Labels,
    column_dates,
    column_paths,
    count_header_rows,
    label_columns,
    quantities_of,
    row_labels,
)
from hf_tabqa.documents.measures import Measure, cell_measure, column_measure, named_measure, table_measure
from hf_tabqa.documents.quantities import Quantity, find_quantities
from hf_tabqa.documents.totals import find_comparisons, find_summaries

_LONGEST_PREAMBLE = 12


def build_table(
    rows: list[GridRow], shape: Shape, lead_in: str, nearby: Sequence[Passage]
) -> list[Passage | Table]:
    """The blocks that one table's rows hold. The `nearby` sentences, likeliest first, may tell its scale."""
    titles, notes = [], []
    if shape.header_rows is None and any(row.width > 1 for row in rows):
        start = _first_header(rows)
        end = next(
            at for at in range(len(rows), 0, -1) if rows[at - 1].width > 1 or any(rows[at - 1].numbers)
        )
        titles, rows, notes = rows[:start], rows[start:end], rows[end:]
    columns = used_columns(rows)
    stated = sum((row.place.row or 0) < shape.first_row + (shape.header_rows or 0) for row in rows[:9])
    depth = stated if shape.label_columns else max(count_header_rows(rows, columns), stated)
    before, after = [_passage(row) for row in titles], [_passage(row) for row in notes]
    if depth >= len(rows) or (len(columns) == 1 and len(rows) < 3 and not any(rows[-1].numbers)):
        return [*before, *map(_passage, rows), *after]
    caption = " ".join(filter(None, [lead_in, *(title.text for title in before)]))
    head = rows[:depth]
    body = [row for row in rows[depth:] if not head or row.texts != head[-1].texts] or rows[depth:]
    return [*before, _table(head, body, columns, caption, [*after, *nearby], shape.label_columns), *after]


def _first_header(rows: list[GridRow]) -> int:
    """A lone text over the values is a header. One at the left edge is a title, as is "Author: | Kim"."""
    edge, widest = used_columns(rows)[0], max(row.width for row in rows[:50])
    start = 0
    for at, row in enumerate(rows[: min(_LONGEST_PREAMBLE, len(rows) - 2)]):
        if not row.texts[edge] or row.width > 2 or row.width == widest:
            break
        if (rows[at + 1].place.row or 0) > (row.place.row or 0) + 1 or row.texts[edge].endswith(":"):
            start = at + 1
    return next((at for at in range(start, len(rows)) if rows[at].width > 1 or not rows[at].texts[edge]), 0)


def _passage(row: GridRow) -> Passage:
    text = " ".join(filter(None, row.texts))
    return Passage(text, row.place._replace(column=None), find_quantities(text))


def _table(
    head: list[GridRow],
    body: list[GridRow],
    columns: list[int],
    caption: str,
    nearby: list[Passage],
    label_count: int | None,
) -> Table:
    columns = [column for column in columns if len(head) > 1 or any(row.texts[column] for row in body)]
    stated = [column for column in columns[:-1] if column < (label_count or 0)]
    labels = stated or label_columns(head, body, columns)
    values = [column for column in columns if column not in labels]
    corner = " ".join(dict.fromkeys(row.texts[c] for row in head for c in labels if row.texts[c]))
    paths = column_paths(head, values)
    whole = table_measure(head, body, corner, caption, nearby)
    measures = [
        column_measure(body, c, path_text(path), whole) for c, path in zip(values, paths, strict=True)
    ]
    dated = any(quantity.is_year for path in paths for header in path for quantity in header.quantities)
    is_statement = dated or any(measure.scale > 1 or measure.currency for measure in measures)
    readers = [
        _ColumnReader(head, body, *spec, dash_is_zero=is_statement)
        for spec in zip(values, paths, measures, strict=True)
    ]
    named = row_labels(body, {column: column_dates(head, body, column) for column in labels}, values)
    kept = [(row, own) for row, own in zip(body, named, strict=True) if own is not None]
    # One record's product or town must not change what the column's amounts mean.
    row_measures = [named_measure(path_text(own.path)) if len(labels) == 1 else Measure() for _, own in kept]
    grid = [
        [reader.cell(row, own.path, measure) for reader in readers]
        for (row, own), measure in zip(kept, row_measures, strict=True)
    ]

    amounts = np.array([[_amount(cell) for cell in cells] for cells in grid])
    summary_rows = find_summaries([own.path for _, own in kept], np.nan_to_num(amounts), len(labels))
    summary_columns = find_summaries(paths, np.nan_to_num(amounts.T)) | find_comparisons(paths)
    sample = next((cell for cells in grid for cell in cells if cell and cell.is_number), None)
    down = Axis(len(kept), summary_rows, _totals(amounts, summary_columns), sample)
    across = Axis(len(values), summary_columns, _totals(amounts.T, summary_rows), sample)
    rows = [
        Row(own.path, *_filled(cells), row.place._replace(column=None), across, at in down.summaries)
        for at, ((row, own), cells) in enumerate(zip(kept, grid, strict=True))
    ]

    def column(at: int, path: HeaderPath, cells: Sequence[Cell | None], summary: bool = False) -> Column:
        return Column(path, *_filled(cells), body[0].place_of(at)._replace(row=None), down, summary)

    lines = [
        column(at, path, cells, index in across.summaries)
        for index, (at, path, cells) in enumerate(zip(values, paths, zip(*grid, strict=True), strict=True))
    ]
    keys = [
        column(at, path, [_key_cell(row, own, at, path) for row, own in kept])
        for at in labels
        for path in column_paths(head, [at])
    ]
    return Table(caption, corner, tuple(rows), tuple(lines), tuple(keys))


def _totals(amounts: np.ndarray, summaries: frozenset[int]) -> np.ndarray:
    counted = np.delete(amounts, list(summaries), axis=1)
    return np.stack([np.nansum(counted, axis=1), (~np.isnan(counted)).sum(axis=1)], axis=1)


def _filled(cells: Sequence[Cell | None]) -> tuple[tuple[Cell, ...], Sequence[int]]:
    if all(cells):
        return tuple(filter(None, cells)), range(len(cells))
    return tuple(filter(None, cells)), [at for at, cell in enumerate(cells) if cell]


def _amount(cell: Cell | None) -> float:
    number = cell.quantities[0] if cell and cell.is_number else None
    return number.value if number and not number.is_year else np.nan


def _key_cell(row: GridRow, labels: Labels, column: int, path: HeaderPath) -> Cell | None:
    if (header := labels.by_column.get(column)) is None:
        return None
    number = None if header.period and header.period.wording else row.numbers[column]
    quantities = (number,) if number else header.quantities
    return Cell(header.text, header.place, quantities, labels.path, path, bool(number), period=header.period)


class _ColumnReader:
    def __init__(
        self,
        head: list[GridRow],
        body: list[GridRow],
        column: int,
        path: HeaderPath,
        measure: Measure,
        dash_is_zero: bool,
    ) -> None:
        self.column, self.path, self.measure, self.dash_is_zero = column, path, measure, dash_is_zero
        self.dates: Dates = column_dates(head, body, column)
        # Statements also mark only the first of a column's percentages.
        numbers = (row.numbers[column] for row in body)
        self.marks_percent = measure.in_percent and any(number and number.unit == "%" for number in numbers)

    def cell(self, row: GridRow, row_path: HeaderPath, row_measure: Measure) -> Cell | None:
        text, number = row.texts[self.column], row.numbers[self.column]
        period = self.dates.get(text)
        if number is None and DASH.fullmatch(text):
            if not self.dash_is_zero:
                return None
            number = Quantity(0.0, 0, len(text))
        elif number is None and text.lower() in MISSING:
            return None
        place = row.place_of(self.column)
        if number is None or (period and period.wording):
            return Cell(text, place, quantities_of(text, period), row_path, self.path, False, period=period)
        measure = cell_measure(row_measure, self.measure)
        if number.is_year and not measure.holds_years:
            number, period = replace(number, is_year=False), None
        if self.marks_percent and not number.unit:
            number = replace(number, unit="%")
        in_percent = measure.in_percent and not number.unit
        units = measure.currency, measure.scale, in_percent
        return Cell(text, place, (number,), row_path, self.path, True, *units, period=period)
