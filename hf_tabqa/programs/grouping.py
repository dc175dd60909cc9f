"""One value for each group of a table's rows."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from hf_tabqa.documents.dates import MONTHS, YEAR
from hf_tabqa.documents.document import Line
from hf_tabqa.documents.profiles import Profile, profile_of
from hf_tabqa.programs.filters import dated
from hf_tabqa.programs.language import Excerpt, ProgramError
from hf_tabqa.programs.series import Series, Values, as_series, valued

_BLANK = "(blank)"


@dataclass(frozen=True, slots=True)
class Key:
    """A number for each cell of a line, and the name of the group with that number."""

    line: Profile
    codes: np.ndarray
    name: Callable[[int, int], str]  # from the number, and the index of a cell that has it


def by_time(source: Line, months: int) -> Key:
    """Dates by their month, quarter or year."""
    line = profile_of(source)
    dated(line, by_year=months == 12)
    first = line.periods[:, 0]

    def name(code: int, _: int) -> str:
        year, part = divmod(code, 12)
        return f"{ {1: MONTHS[part], 3: f'Q{part + 1}', 12: ''}[months] } {year or ''}".strip()

    return Key(line, np.where(first > 0, first // YEAR * 12 + (first // 100 % 100 - 1) // months, -1), name)


def grouped(source: Values, key: Line | Key | Excerpt, how: str) -> Series:
    """`how` is sum, mean, min, max or count. Rows without a key are a group too."""
    series = as_series(source) if how == "count" else valued(source)
    key = _key(series, key)
    partners = series.matching(key.line)
    codes = np.append(key.codes, -1)[partners] + 1
    counts = np.bincount(codes)
    if how in ("min", "max"):
        values = np.full(len(counts), np.nan)
        (np.fmin if how == "min" else np.fmax).at(values, codes, series.values)
    else:
        values = counts if how == "count" else np.bincount(codes, series.values)
    present, members = np.flatnonzero(counts), np.zeros(len(counts), dtype=np.int64)
    members[codes[::-1]] = partners[::-1]
    values = values[present] / (counts[present] if how == "mean" else 1)
    pairs = zip(present.tolist(), members[present].tolist(), strict=True)
    names = [key.name(code - 1, member) if code else _BLANK for code, member in pairs]
    return replace(series, values=values, line=None, groups=names)


def distinct(source: Values) -> list[str]:
    series = as_series(source)
    if (line := series.line) is None:
        raise ProgramError("only a table's own cells can be listed")
    first = np.sort(np.unique(line.categories[1][series.picked], return_index=True)[1])
    return [line.cells[at].text for at in series.picked[first]]


def _key(series: Series, key: Line | Key | Excerpt) -> Key:
    if isinstance(key, Key):
        return key
    if isinstance(key, Line):
        line = profile_of(key)
        return Key(line, line.categories[1], lambda _, at: line.cells[at].text)
    if series.line is None:
        raise ProgramError("only a table's own cells can be grouped")
    # A row label stands for the column that it is in.
    column, numbers = key.fragment.place.column, {"": -1}
    names = [
        next((h.text for h in cell.row_path[::-1] if h.place.column == column), "") for cell in series.pool
    ]
    codes = np.array([numbers.setdefault(name, len(numbers) - 1) for name in names], dtype=np.int64)
    return Key(series.line, codes, lambda _, at: names[at])
