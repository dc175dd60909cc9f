"""Records with the same columns in several files or sheets are one table: a total must count all of them."""

from collections.abc import Sequence
from itertools import accumulate, chain
from pathlib import Path

import numpy as np

from hf_tabqa.documents.dates import read_dates
from hf_tabqa.documents.document import Axis, Cell, Column, Header, Passage, Table
from hf_tabqa.documents.headers import quantities_of
from hf_tabqa.documents.profiles import Content, profile_of


def stack_records(blocks: Sequence[Passage | Table]) -> tuple[Passage | Table, ...]:
    """A stack takes its first part's place. A further label column, "Sheet" or "File", names the parts."""
    tables = [block for block in blocks if isinstance(block, Table)]
    alike: dict[object, list[Table]] = {}
    for table in tables if len(tables) > 1 else ():
        alike.setdefault(
            tuple((c.label.casefold(), c.place.column, c in table.keys) for c in table.all_columns), []
        ).append(table)
    replaced: dict[Passage | Table, Table | None] = {}
    for parts in alike.values():
        origins = {(part.rows[0].place.source, part.rows[0].place.sheet) for part in parts}
        if len(origins) == len(parts) > 1 and _are_records(parts):
            replaced.update(dict.fromkeys(parts))
            replaced[parts[0]] = _stacked(parts)
    return tuple(filter(None, (replaced.get(block, block) for block in blocks)))


def _are_records(parts: list[Table]) -> bool:
    """Parts that label the same rows hold different things, as a budget and its actuals do."""
    first = parts[0]
    if any(len(c.path) != 1 or c.path[0].period or c.path[0].quantities for c in first.all_columns):
        return False
    if len({(cell.currency, cell.scale) for part in parts for cell in part.columns[-1].cells[:1]}) > 1:
        return False
    if len(first.keys) == 1 and profile_of(first.keys[0]).content != Content.CATEGORIES:
        labels = [set(profile_of(part.keys[0]).categories[0]) for part in parts if part.keys]
        return sum(map(len, labels)) == len(set().union(*labels))
    return any(profile_of(c).content in (Content.TIMES, Content.CATEGORIES) for c in first.all_columns)


def _stacked(parts: list[Table]) -> Table:
    starts = list(accumulate((len(part.rows) for part in parts), initial=0))
    rows = tuple(chain.from_iterable(part.rows for part in parts))
    totals = np.concatenate([part.columns[0].axis.totals for part in parts])
    axis = Axis(
        len(rows),
        frozenset(at for at, row in enumerate(rows) if row.is_summary),
        totals,
        parts[0].columns[0].axis.sample,
    )
    columns = [
        Column(
            pieces[0].path,
            tuple(chain.from_iterable(piece.cells for piece in pieces)),
            [start + at for start, piece in zip(starts, pieces, strict=False) for at in piece.positions],
            pieces[0].place,
            axis,
            pieces[0].is_summary,
        )
        for pieces in zip(*(part.all_columns for part in parts), strict=True)
    ]
    keys = len(parts[0].keys)
    caption = " ".join(dict.fromkeys(part.caption for part in parts))
    return Table(
        caption, parts[0].corner, rows, tuple(columns[keys:]), (*columns[:keys], _origins(parts, axis))
    )


def _origins(parts: list[Table], axis: Axis) -> Column:
    places = [part.rows[0].place._replace(row=None, column=0) for part in parts]
    by_file = len({place.source for place in places}) == len(places)
    names = [Path(place.source).stem.replace("_", " ") if by_file else place.sheet or "" for place in places]
    path, dates = (Header("File" if by_file else "Sheet", places[0], ()),), read_dates(names)
    cells = [
        Cell(name, place, quantities_of(name, dates.get(name)), row.path, path, False, period=dates.get(name))
        for part, name, place in zip(parts, names, places, strict=True)
        for row in part.rows
    ]
    return Column(path, tuple(cells), range(len(cells)), places[0], axis)
