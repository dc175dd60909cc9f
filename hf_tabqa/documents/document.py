"""A report as the rest of the package sees it.

Pieces of a document compare by identity: two cells that read the same are still two cells.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from hf_tabqa.documents.dates import Period
from hf_tabqa.documents.quantities import Quantity


class Place(NamedTuple):
    """Where a piece of text stands. Numbers count from 1, as an editor or a spreadsheet shows them."""

    source: str
    table: int | None = None
    row: int | None = None
    column: int | None = None
    passage: int | None = None
    sheet: str | None = None  # empty in a CSV file, which is one sheet without a name
    page: int | None = None


@dataclass(frozen=True, slots=True, eq=False)
class Fragment:
    """A piece of the source with the numbers in it. `period` is set if it is just a date or a year."""

    text: str
    place: Place
    quantities: tuple[Quantity, ...]
    period: Period | None = field(default=None, kw_only=True)

    @property
    def wording(self) -> str:
        """The text, with a date in one spelling."""
        return (self.period and self.period.wording) or self.text


@dataclass(frozen=True, slots=True, eq=False)
class Passage(Fragment):
    """One sentence of running text, or a heading."""


@dataclass(frozen=True, slots=True, eq=False)
class Header(Fragment):
    """One level of a row's or a column's name."""


HeaderPath = tuple[Header, ...]
"""A row's or a column's headers, outermost first."""


def path_text(path: HeaderPath) -> str:
    return " / ".join(header.text for header in path)


@dataclass(frozen=True, slots=True, eq=False)
class Cell(Fragment):
    """A filled body cell. The last three fields are what the table says about it: "$ in millions", "(%)"."""

    row_path: HeaderPath
    column_path: HeaderPath
    is_number: bool
    currency: str = ""
    scale: int = 1
    in_percent: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class Axis:
    """The positions along a table's rows, or down its columns. `summaries` are those of totals and the like.

    `totals` has, for each position, the sum and the number of the amounts that cross the axis there.
    `sample` is one of those amounts, for its unit.
    """

    size: int
    summaries: frozenset[int]
    totals: np.ndarray  # (size, 2)
    sample: Cell | None


@dataclass(frozen=True, slots=True, eq=False, weakref_slot=True)
class Line:
    """A row or a column of a table. Lines that share an axis can be matched by their cells' `positions`."""

    path: HeaderPath
    cells: tuple[Cell, ...]
    positions: Sequence[int]
    place: Place
    axis: Axis
    is_summary: bool = False

    @property
    def label(self) -> str:
        return path_text(self.path)


@dataclass(frozen=True, slots=True, eq=False)
class Row(Line):
    pass


@dataclass(frozen=True, slots=True, eq=False)
class Column(Line):
    pass


@dataclass(frozen=True, slots=True, eq=False)
class Table:
    """`caption` is the title or the sentence that leads in; `corner` is the text above the row labels.

    `keys` are the row labels once more, as columns to filter and group by.
    """

    caption: str
    corner: str
    rows: tuple[Row, ...]
    columns: tuple[Column, ...]
    keys: tuple[Column, ...]

    @property
    def all_columns(self) -> tuple[Column, ...]:
        return (*self.keys, *self.columns)


@dataclass(frozen=True, slots=True)
class Operand:
    """One number at one place."""

    fragment: Fragment
    quantity: Quantity

    @property
    def value(self) -> float:
        return self.quantity.value

    @property
    def text(self) -> str:
        return self.fragment.text[self.quantity.start : self.quantity.end]

    @property
    def unit(self) -> str:
        return self.quantity.unit or (self.fragment.currency if isinstance(self.fragment, Cell) else "")

    @property
    def scale(self) -> int:
        if isinstance(self.fragment, Cell) and self.quantity.scale == 1 and self.quantity.unit != "%":
            return self.fragment.scale
        return self.quantity.scale


@dataclass(frozen=True, slots=True, eq=False, weakref_slot=True)
class Document:
    """Passages and tables in reading order."""

    blocks: tuple[Passage | Table, ...]

    @property
    def passages(self) -> list[Passage]:
        return [block for block in self.blocks if isinstance(block, Passage)]

    @property
    def tables(self) -> list[Table]:
        return [block for block in self.blocks if isinstance(block, Table)]

    def fragments(self) -> Iterator[Fragment]:
        """Each passage, header and cell once, in reading order."""
        for block in self.blocks:
            if isinstance(block, Passage):
                yield block
            else:
                headers = [header for column in block.columns for header in column.path]
                body = [piece for row in block.rows for piece in (*row.path, *row.cells)]
                yield from dict.fromkeys([*headers, *body])


def operands(fragments: Iterable[Fragment]) -> list[Operand]:
    return [Operand(fragment, quantity) for fragment in fragments for quantity in fragment.quantities]
