"""Finding a grid's headers: which rows and columns hold them, and the path they give each line."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from hf_tabqa.documents.dates import Period, could_be_date, read_dates
from hf_tabqa.documents.document import Header, HeaderPath
from hf_tabqa.documents.grids import GridRow, is_gap
from hf_tabqa.documents.quantities import Quantity, find_quantities, stated_scale
from hf_tabqa.documents.totals import is_total

_MAX_HEADER_ROWS = 5
_IDENTIFIER = re.compile(
    r"(?:\b|_)(?:id|no\.?|nr|code|sku|ref|zip|date)$|#$|(?<=[a-z] )number$"
    r"|^(?:order|invoice|ticket|room|week|day|month|quarter|year|season)$",
    re.IGNORECASE,
)
_OVER_ALL = re.compile(r"\b(?:ended|ending|as (?:of|at))\b|^(?:fiscal|years?|at) |^(?:fiscal|year)$", re.I)
_UNIT = re.compile(r"\(?(?:in )?(?:per ?cent(?:age)?|number|dollars|(?:thousand|[mb]illion)s[\w ]*)\)?", re.I)

Dates = Mapping[str, Period]


def header_at(row: GridRow, column: int, dates: Dates) -> Header:
    text = row.texts[column]
    period = dates.get(text)
    return Header(text, row.place_of(column), quantities_of(text, period), period=period)


@lru_cache(maxsize=1 << 14)
def quantities_of(text: str, period: Period | None) -> tuple[Quantity, ...]:
    """However a date is spelled, its year is its only number."""
    found = find_quantities(text)
    if period is None or (found and found[-1].is_year and not period.wording and not period.unsure):
        return found
    return (Quantity(period.year, 0, len(text), is_year=True),) if period.year else ()


def column_dates(head: Sequence[GridRow], body: Sequence[GridRow], column: int) -> Dates:
    name = " ".join(row.texts[column] for row in head)
    if not any(could_be_date(row.texts[column]) for row in body[:20]):
        return {}
    texts = {row.texts[column] for row in body}
    return read_dates([text for text in texts if not is_gap(text) and not is_total(text)], name)


def count_header_rows(rows: Sequence[GridRow], columns: Sequence[int]) -> int:
    """How many leading rows name columns: none if the first holds data, several if they are stacked."""
    first, rest = columns[0], columns[1:] or columns
    amounts = sum(rows[0].has_amount(column) for column in rest)
    filled = sum(bool(rows[0].texts[column]) for column in rest)
    if rows[0].texts[first] and 2 * amounts > filled:
        return 0
    for depth, row in enumerate(rows[1 : _MAX_HEADER_ROWS + 1], start=1):
        above = rows[depth - 1]
        names = any(not is_gap(row.texts[c]) for c in rest) and not any(map(row.has_amount, columns))
        unlabelled = row.texts[first] in ("", above.texts[first]) or is_remark(row.texts[first])
        is_units = all(row.texts[c] == "%" or _UNIT.fullmatch(row.texts[c]) for c in rest)
        if not (names and (unlabelled or is_units or not all(above.texts[column] for column in rest))):
            return depth
    return 1


def is_remark(text: str) -> bool:
    """Whether a label is a remark such as "(in millions)" and not a name."""
    return text.startswith("(") and text.endswith(")")


def label_columns(head: Sequence[GridRow], body: Sequence[GridRow], columns: Sequence[int]) -> list[int]:
    """The columns that name the rows: those before the first column of amounts, or else the first of text."""
    numeric = [
        _is_numeric(body, column, first=column == columns[0]) and not _identifies(head, body, column)
        for column in columns
    ]
    if not any(numeric):
        return list(columns[: min(1, len(columns) - 1)])
    if numeric[0] and not all(numeric):  # rank, name, sales
        return [columns[numeric.index(False)]]
    return list(columns[: numeric.index(True)])


def _identifies(head: Sequence[GridRow], body: Sequence[GridRow], column: int) -> bool:
    """Order numbers, weeks and years are labels. A last column is not: "Total number" counts something."""
    name = head[0].texts[column] if len(head) == 1 else ""
    if not _IDENTIFIER.search(name) or is_total(name) or not any(head[0].texts[column + 1 :]):
        return False
    return all(row.texts[column].isdigit() for row in body if row.numbers[column])


def _is_numeric(body: Sequence[GridRow], column: int, *, first: bool) -> bool:
    """In the first column, years are labels."""
    filled = [row for row in body if row.numbers[column] or not is_gap(row.texts[column])]
    amounts = sum(row.has_amount(column) for row in filled)
    if first:
        return 2 * amounts > len(filled)
    return 2 * amounts >= len(filled) or all(row.numbers[column] for row in filled)


def column_paths(header_rows: Sequence[GridRow], columns: Sequence[int]) -> list[HeaderPath]:
    """An upper header spans the blank (or identical) cells to its right, within its own parent.

    A row of units below the headers spans them whatever their parents.
    """
    paths: list[HeaderPath] = [() for _ in columns]
    for row in header_rows:
        parents, texts = list(paths), [row.texts[column] for column in columns]
        is_units = all(paths) and _are_shared_units(texts)
        dates = read_dates(list(filter(could_be_date, texts)))
        is_upper = row is not header_rows[-1]
        if is_upper and not row.spans and (centred := _centred(row, header_rows[-1], columns)):
            shared = {column: header_at(row, column, dates) for column in centred}
            paths = [(*path, shared[column]) for path, column in zip(paths, centred, strict=True)]
            continue
        current: Header | None = None
        merged_to = -1
        for index, (column, text) in enumerate(zip(columns, texts, strict=True)):
            follows = current and (
                (is_upper and parents[index] == parents[index - 1]) or (is_units and not text)
            )
            if not (current and (column <= merged_to or (follows and text in ("", current.text)))):
                current = header_at(row, column, dates) if text.strip("-–—") else None
                merged_to = (row.spans or {}).get(column, -1)
            if current and not (paths[index] and paths[index][-1].text == current.text):
                paths[index] += (current,)
    return paths


def _are_shared_units(texts: Sequence[str]) -> bool:
    """Each stands once, before blanks. In "Number, Percent, (blank)" the third column just has none."""
    is_spaced = not any(text and following for text, following in pairwise([*texts, "end"]))
    return is_spaced and all(map(_UNIT.fullmatch, [texts[0], *filter(None, texts)]))


def _centred(row: GridRow, lowest: GridRow, columns: Sequence[int]) -> list[int]:
    """For each column, the column of the header that stands over the middle of its group."""
    written = [column for column in columns if row.texts[column]]
    if not written or written[0] == columns[0] or len(columns) % len(written):
        return []
    size, text = len(columns) // len(written), row.texts[written[0]]
    groups = [columns[start : start + size] for start in range(0, len(columns), size)]
    alike = len({tuple(lowest.texts[column] for column in group) for group in groups}) == 1
    general = len(written) > 1 or _OVER_ALL.search(text) or stated_scale(text) > 1
    if alike and general and all(column in group for column, group in zip(written, groups, strict=True)):
        return [column for column in written for _ in range(size)]
    return []


class Labels(NamedTuple):
    """A row's path, and its label in each label column."""

    path: HeaderPath
    by_column: dict[int, Header]


@dataclass(slots=True)
class _Parent:
    header: Header
    indent: float
    is_open: bool  # a section whose rows are not indented, and so may follow at its own indent


def row_labels(
    body: Sequence[GridRow], labels: Mapping[int, Dates], values: Sequence[int]
) -> list[Labels | None]:
    """None for a section row: a text alone, which heads the rows down to their total or the next section.

    A row also heads the rows that are indented below it.
    """
    found: list[Labels | None] = []
    parents: list[_Parent] = []
    previous: dict[int, Header] = {}
    for row in body:
        own = {column: header_at(row, column, dates) for column, dates in labels.items() if row.texts[column]}
        if section := None if row is body[-1] else _section(row, own, values):
            parents = _enclosing(parents, row.indent, keep_open=bool(found) and found[-1] is None)
            parents = [p for p in parents[:-1] if not p.is_open] + parents[-1:]
            parents.append(_Parent(section, row.indent, is_open=True))
            found.append(None)
            continue
        # With several label columns, a blank outer label repeats the one above it.
        inherited = {column: header for column, header in previous.items() if own and column < min(own)}
        previous = inherited | own
        # A total that opens its section does not end it.
        totals = bool(own) and is_total(own[max(own)].text) and not (found and found[-1] is None)
        if parents:
            parents = _enclosing(parents, row.indent, keep_open=True)
        found.append(Labels((*(parent.header for parent in parents), *previous.values()), previous))
        if totals:
            parents = [parent for parent in parents if not parent.is_open]
        if len(labels) == 1 and own:
            parents.append(_Parent(own[min(own)], row.indent, is_open=False))
    return found


def _section(row: GridRow, own: dict[int, Header], values: Sequence[int]) -> Header | None:
    filled = [column for column in values if row.texts[column]]
    if len(own) == 1 and not filled:
        return next(iter(own.values()))
    if not own and len(filled) == 1 < len(values) and not row.has_amount(filled[0]):
        return None if is_gap(row.texts[filled[0]]) else header_at(row, filled[0], {})
    return None


def _enclosing(parents: list[_Parent], indent: float, *, keep_open: bool) -> list[_Parent]:
    kept = [p for p in parents if p.indent < indent or (p.indent == indent and p.is_open and keep_open)]
    for parent in kept:
        parent.is_open &= parent.indent == indent
    return kept
