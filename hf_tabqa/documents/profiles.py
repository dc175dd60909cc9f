"""A row or a column as arrays, so that a question about 100,000 rows takes a few array operations."""

import re
import unicodedata
from enum import IntEnum
from functools import cached_property, lru_cache
from itertools import chain
from weakref import WeakKeyDictionary

import numpy as np

from hf_tabqa.documents.dates import Period
from hf_tabqa.documents.document import Cell, Fragment, HeaderPath, Line, Operand, Row
from hf_tabqa.documents.grids import SPREADSHEET_ERROR

_DIGIT = re.compile(r"\d")
_PLAIN = re.compile(r"[-+($€£ ]*\d[\d.,]*(?:e[-+]?\d+)?[ %)€]*")
_NO_PERIOD = Period(0, -1)


class Content(IntEnum):
    """What a line holds."""

    NUMBERS = 1
    TIMES = 2
    CATEGORIES = 3  # texts that repeat
    NAMES = 4


class Profile:
    """Each array has one entry per cell. They are computed on first use."""

    def __init__(self, line: Line) -> None:
        self.cells = line.cells
        self.axis = line.axis
        self.is_row = isinstance(line, Row)
        self.positions = np.array(line.positions, dtype=np.int64)

    def prepare(self) -> None:
        """Compute now what a question would otherwise wait for."""
        for name in ("content", "extremes", "samples", "unread", "is_tidy", "periods", "plain", "places"):
            getattr(self, name)

    def crossing(self, cell: Cell) -> HeaderPath:
        """The headers that tell a cell from the others of the line."""
        return cell.column_path if self.is_row else cell.row_path

    @cached_property
    def counted(self) -> np.ndarray:
        """The indices of the cells that an aggregate reads: all but totals, unless there is nothing else."""
        plain = np.flatnonzero(~np.isin(self.positions, list(self.axis.summaries)))
        return plain if len(plain) else np.arange(len(self.cells))

    @cached_property
    def samples(self) -> list[Operand]:
        """One counted number for each unit and scale."""
        cells = (self.cells[at] for at in self.counted)
        kinds = {
            (number.unit, number.scale, number.is_year, cell.currency, cell.scale, cell.in_percent): cell
            for cell in cells
            if cell.is_number and (number := cell.quantities[0]).figure
        }
        return [Operand(cell, cell.quantities[0]) for cell in kinds.values()]

    @cached_property
    def scale(self) -> int | None:
        """If cells state different scales, as "950" and "1.2k" do, the smallest. `values` are then in it."""
        if len({sample.quantity.scale for sample in self.samples}) < 2:
            return None
        return min(sample.scale for sample in self.samples)

    @cached_property
    def values(self) -> np.ndarray:
        """NaN for a text."""
        values = np.array([cell.quantities[0].value if cell.is_number else np.nan for cell in self.cells])
        if self.scale:
            values *= [
                Operand(c, c.quantities[0]).scale / self.scale if c.is_number else 1 for c in self.cells
            ]
        return values

    @cached_property
    def extremes(self) -> tuple[float, float]:
        """The lowest and the highest counted value."""
        values = self.values[self.counted]
        return np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)

    @cached_property
    def unread(self) -> np.ndarray:
        """Whether a cell looks like a number but is none: "about 120", "#REF!"."""
        doubtful = (
            not cell.is_number and bool(_DIGIT.search(cell.text) or SPREADSHEET_ERROR.fullmatch(cell.text))
            for cell in self.cells
        )
        return np.fromiter(doubtful, bool, len(self.cells))

    @cached_property
    def plain(self) -> np.ndarray:
        return np.fromiter(map(is_plain, self.cells), bool, len(self.cells))

    @cached_property
    def places(self) -> np.ndarray:
        """(cells, 3): table, row and column."""
        return np.fromiter((n or 0 for cell in self.cells for n in cell.place[1:4]), np.int32).reshape(-1, 3)

    @cached_property
    def categories(self) -> tuple[dict[str, int], np.ndarray]:
        """A number for each distinct category, and each cell's."""
        numbers: dict[str, int] = {}
        codes = [numbers.setdefault(category(cell.text), len(numbers)) for cell in self.cells]
        return numbers, np.array(codes, dtype=np.int64)

    @cached_property
    def is_tidy(self) -> bool:
        """Whether the spellings of each category differ in letter case at most."""
        return len({cell.text.casefold() for cell in self.cells}) == len(self.categories[0])

    @cached_property
    def periods(self) -> np.ndarray:
        """(cells, 3), as in `Period`. An amount is dated by its headers."""
        own = any(cell.period for cell in self.cells)
        periods = ((c.period if own else _period(self.crossing(c))) or _NO_PERIOD for c in self.cells)
        return np.fromiter(chain.from_iterable(periods), np.int32).reshape(-1, 3)

    @cached_property
    def headed(self) -> dict[str, list[int]]:
        """For each header's text, the cells under it."""
        found: dict[str, list[int]] = {}
        for at, cell in enumerate(self.cells):
            for text in {header.text.casefold() for header in self.crossing(cell)}:
                found.setdefault(text, []).append(at)
        return found

    @cached_property
    def content(self) -> Content:
        if 2 * sum(cell.period is not None for cell in self.cells) > len(self.cells):
            return Content.TIMES
        if 2 * np.isnan(self.values).sum() <= len(self.cells):
            return Content.NUMBERS
        codes = self.categories[1][self.counted]
        return Content.CATEGORIES if len(np.unique(codes)) < len(codes) else Content.NAMES


@lru_cache(maxsize=1 << 12)
def category(text: str) -> str:
    """ "North", "NORTH" and "north." are one."""
    return unicodedata.normalize("NFKC", text).casefold().rstrip(".,;") or text


def is_plain(cell: Fragment) -> bool:
    """Whether a spreadsheet reads the number that we do: not in "12 (b)", or a bare 12 among percentages."""
    return _PLAIN.fullmatch(cell.text) is not None and [q.unit == "%" for q in cell.quantities] == [
        "%" in cell.text
    ]


def _period(path: HeaderPath) -> Period | None:
    """Under "2024 / Q1", the first quarter of 2024."""
    periods = [header.period for header in path if header.period]
    if len(periods) < 2:
        return periods[0] if periods else None
    return min(periods, key=lambda p: p.last - p.first).in_year(max(period.year for period in periods))


_PROFILES: WeakKeyDictionary[Line, Profile] = WeakKeyDictionary()


def profile_of(line: Line) -> Profile:
    if (profile := _PROFILES.get(line)) is None:
        profile = _PROFILES[line] = Profile(line)
    return profile
