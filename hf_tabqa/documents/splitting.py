"""Where one table in a sheet ends and the next starts."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from hf_tabqa.documents.grids import GridRow, is_gap, used_columns

_RECENT = 100  # rows


def split_tables(rows: list[GridRow]) -> Iterator[list[GridRow]]:
    """The rows of each table, with its titles: those that stand side by side, and one below the other."""
    for beside in _side_by_side(rows):
        for below in _one_below_the_other(beside):
            yield from _side_by_side(below)


def _side_by_side(rows: list[GridRow]) -> list[list[GridRow]]:
    """Empty columns part two tables if each side has labels and amounts of its own."""
    columns = used_columns(rows)
    runs = [[c for _, c in run] for _, run in groupby(enumerate(columns), key=lambda pair: pair[1] - pair[0])]
    starts = [run[0] for run in runs if len(runs) > 1 and _is_table(rows, run)]
    if len(starts) < 2:
        return [rows]
    bounds = pairwise([0, *starts[1:], len(rows[0].texts)])
    return [[_cut(row, *ends) for row in rows if any(row.texts[slice(*ends)])] for ends in bounds]


def _is_table(rows: Sequence[GridRow], columns: list[int]) -> bool:
    data = [row for row in rows if any(map(row.has_amount, columns[1:]))]
    return 2 * sum(bool(row.texts[columns[0]]) and not row.has_amount(columns[0]) for row in data) > len(data)


def _cut(row: GridRow, start: int, end: int) -> GridRow:
    spans = {first - start: last - start for first, last in (row.spans or {}).items()}
    return GridRow(row.place_of(start), row.texts[start:end], row.numbers[start:end], row.indent, spans)


def _one_below_the_other(rows: list[GridRow]) -> list[list[GridRow]]:
    """A table starts where names stand in the columns that held amounts. A repeated header is dropped."""
    tables: list[list[GridRow]] = [[]]
    data: GridRow | None = None  # the latest row of amounts
    waiting: list[GridRow] = []  # the rows since
    for row in rows:
        if not any(number and not number.is_year for number in row.numbers):
            waiting.append(row)
            continue
        if data and waiting and (start := _next_table(data, waiting, tables[-1][-_RECENT:])) is not None:
            known = [earlier.texts for earlier in tables[-1][:6]]
            tables[-1] += waiting[:start]
            waiting = [] if all(new.texts in known for new in waiting[start:]) else waiting[start:]
            tables += [[]] * bool(waiting)
        tables[-1] += [*waiting, row]
        data, waiting = row, []
    tables[-1] += waiting
    return tables


def _next_table(data: GridRow, waiting: list[GridRow], recent: list[GridRow]) -> int | None:
    """Where among the rows after `data` another table starts, with its titles."""
    amounts = list(filter(data.has_amount, range(len(data.texts))))
    breaks = [at for at, pair in enumerate(pairwise([data, *waiting])) if _parted(*pair)]
    edge = next(column for column, text in enumerate(data.texts) if text)
    records = [row for row in recent if any(map(row.has_amount, amounts))]
    for at, row in enumerate(waiting):
        before = [start for start in breaks if start <= at]
        # A record whose amount reads "pending" is no header: it shares a region or a product with the others.
        is_record = any(
            a and a == b for other in records for a, b in zip(row.texts, other.texts, strict=True)
        )
        if (
            row.width > 1
            and not is_record
            and _names_columns(row, amounts, edge)
            and (before or not row.texts[edge])
        ):
            # A lone title may stand apart from its header; a note stays with the table above it.
            titled = (
                len(before) > 1 and before[-1] == at and not waiting[before[-2]].texts[edge].endswith(".")
            )
            return before[-1 - titled] if before else 0
    return None


def _parted(above: GridRow, below: GridRow) -> bool:
    return (below.place.row or 0) > (above.place.row or 0) + 1 or below.place.page != above.place.page


def _names_columns(row: GridRow, amounts: list[int], edge: int) -> bool:
    years = [number.figure for number in row.numbers if number]
    if years:
        return not row.texts[edge] or (len(years) > 1 and all(abs(a - b) <= 1 for a, b in pairwise(years)))
    named = [text for text in row.texts[edge + 1 :] if not is_gap(text)]
    under = [row.texts[column] for column in amounts if row.texts[column]]
    return (
        bool(named) and not any(map(is_gap, under)) and not any(map(_starts_as_date, row.texts[: edge + 1]))
    )


def _starts_as_date(text: str) -> bool:
    return text[:1].isdigit()


def numbered(rows: Iterable[GridRow], table: int) -> list[GridRow]:
    return [
        row if row.place.table == table else replace(row, place=row.place._replace(table=table))
        for row in rows
    ]
