"""A report as the rest of the package sees it.

Pieces of a document compare by identity: two cells that read the same are still two cells.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from hf_tabqa.documents.quantities import Quantity


@dataclass(frozen=True, slots=True)
class Place:
    """Where a piece of text stands. Numbers count from 1, as an editor or a spreadsheet shows them."""

    source: str
    table: int | None = None
    row: int | None = None
    column: int | None = None
    passage: int | None = None


@dataclass(frozen=True, slots=True, eq=False)
class Fragment:
    """A piece of the source with the numbers in it."""

    text: str
    place: Place
    quantities: tuple[Quantity, ...]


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
    """A filled body cell. `currency` and `scale` are what the table says about it ("$ in millions")."""

    row_path: HeaderPath
    column_path: HeaderPath
    is_number: bool
    currency: str = ""
    scale: int = 1


@dataclass(frozen=True, slots=True, eq=False)
class Line:
    """A row or a column of a table."""

    path: HeaderPath
    cells: tuple[Cell, ...]
    place: Place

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
    """`caption` is the title or the sentence that leads in; `corner` is the text above the row labels."""

    caption: str
    corner: str
    rows: tuple[Row, ...]
    columns: tuple[Column, ...]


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
