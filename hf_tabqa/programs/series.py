"""Operations over whole rows and columns. They see every cell, whatever the model was shown."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from hf_tabqa.documents.document import Cell, HeaderPath, Line, Operand
from hf_tabqa.documents.profiles import Profile, profile_of
from hf_tabqa.programs.language import ProgramError, Refusal

_COMPARED_PATHS = 200


@dataclass(frozen=True, slots=True)
class Series:
    """Values, with NaN for a text.

    Args:
        pool, picked: The cells read are `pool[i] for i in picked`; unless `groups`, one for each value.
        line: The line that `pool` is, if filters apply.
        key: The line that names the values, in place of their headers.
        groups: Each value's name, after grouping.
    """

    values: np.ndarray
    pool: Sequence[Cell]
    picked: np.ndarray
    line: Profile | None = None
    key: Profile | None = None
    groups: Sequence[str] | None = None

    def subset(self, kept: np.ndarray) -> "Series":
        if self.groups is not None:
            return replace(self, values=self.values[kept], groups=[self.groups[at] for at in kept])
        return replace(self, values=self.values[kept], picked=self.picked[kept])

    def cells(self) -> list[Cell]:
        return [self.pool[at] for at in self.picked]

    def matching(self, other: Profile) -> np.ndarray:
        """For each value, the index of the cell of `other` in the same row (or column), or −1."""
        if self.line is None or self.line.axis is not other.axis:
            raise ProgramError("only lines that run side by side in one table can be matched")
        indices = np.full(other.axis.size, -1)
        indices[other.positions] = np.arange(len(other.positions))
        return indices[self.line.positions[self.picked]]


Values = Line | Series


def as_series(source: Values) -> Series:
    """A line's totals would count twice, and are left out."""
    if isinstance(source, Series):
        return source
    line = profile_of(source)
    return Series(line.values[line.counted], line.cells, line.counted, line)


def numbers(*sources: Values | float) -> np.ndarray:
    parts = [[source] if isinstance(source, float) else valued(source).values for source in sources]
    return np.concatenate(parts)


def valued(source: Values) -> Series:
    """The numbers of a series. A total that passed over "about 120" would look right and be wrong."""
    series = as_series(source)
    if not len(series.values):
        raise Refusal("no row meets the question's conditions")
    if not (missing := np.isnan(series.values)).any():
        return series
    if missing.all():
        raise ProgramError("there is no number to work on")
    if series.line is not None:
        refuse_unread(series.line, series.picked)
    return series.subset(np.flatnonzero(~missing))


def refuse_unread(line: Profile, among: np.ndarray, expected: str = "a number") -> None:
    if len(unread := among[line.unread[among]]):
        cell = line.cells[unread[0]]
        where = f"{cell.place.source}, row {cell.place.row}, column {cell.place.column}"
        raise Refusal(f"'{cell.text}' in {where}, is not {expected}")


def line_operands(source: Values) -> list[Operand]:
    """The numbers that an aggregate reads."""
    return [Operand(cell, cell.quantities[0]) for cell in as_series(source).cells() if cell.is_number]


def chosen(*picked: Operand) -> Series:
    cells = [operand.fragment for operand in picked if isinstance(operand.fragment, Cell)]
    if len(cells) < len(picked):
        raise ProgramError("only table cells have labels")
    if len(set(cells)) < len(cells):
        raise ProgramError("a cell is chosen twice")
    scale = min(operand.quantity.scale for operand in picked)
    values = [operand.value * operand.quantity.scale / scale for operand in picked]
    return Series(np.array(values), cells, np.arange(len(cells)))


def ranking(series: Series, count: float, *, highest: bool) -> np.ndarray:
    """The indices of the `count` highest or lowest values, the first of equals first."""
    if count < 1 or count != int(count):
        raise ProgramError(f"cannot take {count:g} items")
    keys = -series.values if highest else series.values
    last = min(int(count), len(keys)) - 1
    near = np.flatnonzero(keys <= np.partition(keys, last)[last])
    return near[np.argsort(keys[near], kind="stable")][: int(count)]


def ranked(source: Values, count: float, *, highest: bool) -> Series:
    series = valued(source)
    return series.subset(ranking(series, count, highest=highest))


def extreme(source: Values, *, highest: bool) -> str | list[str]:
    """The label of the highest or lowest value, or of each if they tie."""
    series = valued(source)
    best = series.values.max() if highest else series.values.min()
    names = list(dict.fromkeys(labels(series, np.flatnonzero(series.values == best))))
    return names[0] if len(names) == 1 else names


def labels(source: Values, wanted: np.ndarray | None = None) -> list[str]:
    """Each value's name: its group, its key, or the header that tells it from the others."""
    series = as_series(source)
    wanted = np.arange(len(series.values)) if wanted is None else wanted
    if series.groups is not None:
        return [series.groups[at] for at in wanted.tolist()]
    if series.key is not None:
        return [series.key.cells[at].text if at >= 0 else "" for at in series.matching(series.key)[wanted]]
    others = [series.pool[at] for at in series.picked[:_COMPARED_PATHS]]
    by_row = not series.line.is_row if series.line else len({cell.place.row for cell in others}) > 1

    def path(cell: Cell) -> HeaderPath:
        return cell.row_path if by_row else cell.column_path

    counts = Counter(text for cell in others for text in {header.text for header in path(cell)})
    return [_label(path(series.pool[at]), counts, len(others), by_row) for at in series.picked[wanted]]


def _label(path: HeaderPath, counts: Counter[str], total: int, by_row: bool) -> str:
    own = [header for header in path if by_row and header.place.row == path[-1].place.row]
    dated = [header for header in path if header.period and total == 1]
    telling = [header.text for header in path if counts[header.text] < total]
    unique = (header.text for header in (*dated[-1:], *own, *path[::-1]) if counts[header.text] <= 1)
    return next(unique, None) or " / ".join(telling) or (path[-1].text if path else "")


def paired(first: Values, second: Line, combine: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> Series:
    """One value from each row (or column) in which both have a number."""
    series, other = valued(first), profile_of(second)
    partners = series.matching(other)
    refuse_unread(other, partners[partners >= 0])
    with np.errstate(all="ignore"):
        values = combine(series.values, np.append(other.values, np.nan)[partners])
    return replace(series, values=values).subset(np.flatnonzero(np.isfinite(values)))


def across(source: Line, *, mean: bool) -> Series:
    """For each cell of a line, the sum or the mean of the whole line that crosses it there."""
    series = as_series(source)
    sums, counts = source.axis.totals[profile_of(source).positions[series.picked]].T
    return replace(series, values=sums / np.maximum(counts, 1) if mean else sums).subset(
        np.flatnonzero(counts)
    )


def signed(source: Values, sign: int) -> Series:
    series = valued(source)
    return series.subset(np.flatnonzero(np.sign(series.values) == sign))


def named_by(source: Values, key: Line) -> Series:
    return replace(as_series(source), key=profile_of(key))
