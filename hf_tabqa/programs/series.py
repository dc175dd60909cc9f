"""Operations over whole rows and columns. They see every cell, whatever the model was shown."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from hf_tabqa.documents.document import Cell, Column, Fragment, Line, Operand, Row
from hf_tabqa.documents.headers import is_total
from hf_tabqa.programs.language import Excerpt, ProgramError


@dataclass(frozen=True, slots=True)
class Item:
    """One labelled value. `value` is None for a text cell; `cells` is where it came from."""

    label: str
    value: float | None
    cells: tuple[Fragment, ...]


Series = tuple[Item, ...]


def items(*sources: Line | Series | float) -> Series:
    """Lines, series and single numbers as one series. A line's totals would count twice, and are left out."""
    found: list[Item] = []
    for source in sources:
        if isinstance(source, Line):
            paths = [cell.column_path if isinstance(source, Row) else cell.row_path for cell in source.cells]
            pairs = list(zip(paths, source.cells, strict=True))
            for path, cell in [pair for pair in pairs if not is_total(pair[0])] or pairs:
                value = cell.quantities[0].value if cell.is_number else None
                found.append(Item(path[-1].text if path else "", value, (cell,)))
        elif isinstance(source, tuple):
            found += source
        else:
            found.append(Item("", source, ()))
    return tuple(found)


def numbers(*sources: Line | Series | float) -> list[float]:
    values = [item.value for item in items(*sources) if item.value is not None]
    if not values:
        raise ProgramError("there is no number to aggregate")
    return values


def line_operands(line: Line) -> list[Operand]:
    """The numbers that an aggregate over `line` reads."""
    cells = [item.cells[0] for item in items(line) if item.value is not None]
    return [Operand(cell, cell.quantities[0]) for cell in cells]


def chosen(*picked: Operand) -> Series:
    """Single cells as a series, labelled by the header that tells them apart."""
    cells = [operand.fragment for operand in picked if isinstance(operand.fragment, Cell)]
    if len(cells) < len(picked):
        raise ProgramError("only table cells have labels")
    by_row = len({cell.row_path for cell in cells}) > 1
    paths = [cell.row_path if by_row else cell.column_path for cell in cells]
    return tuple(
        Item(path[-1].text if path else "", operand.value, (operand.fragment,))
        for path, operand in zip(paths, picked, strict=True)
    )


def ranked(source: Line | Series, count: float, *, highest: bool) -> Series:
    if count < 1 or count != int(count):
        raise ProgramError(f"cannot take {count:g} items")
    valued = [item for item in items(source) if item.value is not None]
    if not valued:
        raise ProgramError("there is no number to rank")
    return tuple(sorted(valued, key=lambda item: item.value or 0.0, reverse=highest)[: int(count)])


def labelled(source: Line | Series, name: str) -> Series:
    """The items whose row holds `name` as one of its labels."""
    wanted = name.casefold()
    return tuple(
        item
        for item in items(source)
        if any(header.text.casefold() == wanted for header in _cell(item).row_path)
    )


def where(source: Line | Series, column: Column, test: Callable[[Cell], bool]) -> Series:
    """The items whose row has a cell in `column` that passes `test`."""
    rows = {_row(cell) for cell in column.cells if test(cell)}
    return tuple(item for item in items(source) if _row(_cell(item)) in rows)


def holds(name: str) -> Callable[[Cell], bool]:
    return lambda cell: cell.text.casefold() == name.casefold()


def within(low: float, high: float, *, strict: bool = False) -> Callable[[Cell], bool]:
    def test(cell: Cell) -> bool:
        if not cell.is_number:
            return False
        value = cell.quantities[0].value
        return low < value < high if strict else low <= value <= high

    return test


def grouped(source: Line | Series, key: Column | Excerpt, reduce: Callable[[list[float]], float]) -> Series:
    """One item per distinct text in the key's column. A row label stands for the column it is in."""
    members = items(source)
    if isinstance(key, Column):
        names = {_row(cell): cell.text for cell in key.cells}
    else:
        headers = (header for item in members for header in _cell(item).row_path)
        column = key.fragment.place.column
        keyed = {header for header in headers if header.place.column == column}
        names = {_row(_cell(item)): h.text for item in members for h in _cell(item).row_path if h in keyed}
    groups: dict[str, list[Item]] = defaultdict(list)
    for item in members:
        if (name := names.get(_row(_cell(item)))) is not None:
            groups[name].append(item)
    return tuple(
        Item(name, reduce(numbers(tuple(group))), tuple(cell for item in group for cell in item.cells))
        for name, group in groups.items()
    )


def _cell(item: Item) -> Cell:
    if len(item.cells) != 1 or not isinstance(item.cells[0], Cell):
        raise ProgramError("only a table's own cells can be filtered or grouped")
    return item.cells[0]


def _row(cell: Cell) -> tuple[str, int | None, int | None]:
    return cell.place.source, cell.place.table, cell.place.row
