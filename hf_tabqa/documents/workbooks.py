"""XLSX workbooks."""

import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from datetime import date
from functools import lru_cache
from pathlib import Path
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils import range_boundaries

from hf_tabqa.documents.archives import office_file
from hf_tabqa.documents.builder import DocumentBuilder, check_size
from hf_tabqa.documents.dates import MONTHS
from hf_tabqa.documents.grids import Region
from hf_tabqa.documents.quantities import DecimalMark, stated_currency
from hf_tabqa.documents.typed import spell, typed_decimal
from hf_tabqa.errors import TabQAError

# openpyxl lists merged cells only in the mode that builds an object for each cell they cover.
_MERGED = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""")
_FORMULA = re.compile(rb"<(?:\w+:)?f[\s>/]")
_LITERAL = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].')


def add_workbook(builder: DocumentBuilder, path: Path) -> None:
    with (
        office_file(path, "XLSX") as archive,
        warnings.catch_warnings(action="ignore"),  # openpyxl names each feature that it would not save
        closing(load_workbook(path, read_only=True, data_only=True, keep_links=False)) as book,
    ):
        for sheet in book.worksheets:
            markup = archive.read(sheet._worksheet_path)
            rows = list(_rows(sheet, f"{path}, sheet '{sheet.title}'"))
            if _FORMULA.search(markup):
                _check_formulas(path, sheet.title, rows)
            builder.sheet = sheet.title
            _add_sheet(builder, rows, [_region(name.decode()) for name in _MERGED.findall(markup)])


def _rows(sheet: Any, where: str) -> Iterator[tuple[Any, ...]]:
    sheet.reset_dimensions()  # the size that a file declares may be wrong
    seen = 0
    for row in sheet.iter_rows():
        seen += len(row) or 1
        check_size(seen, 1, where)
        yield row


def _check_formulas(path: Path, title: str, rows: list[tuple[Any, ...]]) -> None:
    # A formula whose result is empty text has the type "str".
    if not any(cell.value is None and cell.data_type == "n" for row in rows for cell in row):
        return
    with closing(load_workbook(path, read_only=True, keep_links=False)) as book:
        for stored, written in zip(rows, _rows(book[title], str(path)), strict=True):
            for result, cell in zip(stored, written, strict=True):
                if cell.data_type == "f" and result.value is None and result.data_type == "n":
                    raise TabQAError(
                        f"{path}, sheet '{title}': the formula in {cell.coordinate} has no cached value; "
                        "open the file in a spreadsheet program and save it again"
                    )


def _region(name: str) -> Region:
    left, top, right, bottom = range_boundaries(name)
    return Region(top - 1, left - 1, bottom - 1, right - 1)


def _add_sheet(builder: DocumentBuilder, rows: list[tuple[Any, ...]], merged: list[Region]) -> None:
    decimal = typed_decimal(builder, ([cell.value for cell in row] for row in rows))
    grid, indents = [], {}
    for at, row in enumerate(rows):
        filled = [index for index, cell in enumerate(row) if cell.value is not None]
        grid.append([_text(cell, decimal) for cell in row[: filled[-1] + 1]] if filled else [])
        if filled:
            label = grid[-1][filled[0]]
            indents[at] = 2 * row[filled[0]].alignment.indent + len(label) - len(label.lstrip())
    while grid and not grid[-1]:
        grid.pop()
    builder.add_table(grid, decimal, merged=merged, indents=indents)


def _text(cell: Any, decimal: DecimalMark) -> str:
    """What the cell shows, without its rounding."""
    value = cell.value
    if isinstance(value, date):
        code = _LITERAL.sub("", cell.number_format).lower()
        if "d" not in code and "y" in code:
            return f"{MONTHS[value.month - 1]} {value.year}" if "m" in code else str(value.year)
    elif isinstance(value, int | float) and not isinstance(value, bool):
        currency, factor, suffix = _number_format(cell.number_format)
        return f"{currency}{spell(value * factor, decimal)}{suffix}"
    return spell(value, decimal)


@lru_cache(maxsize=1 << 10)
def _number_format(code: str) -> tuple[str, float, str]:
    """A format's currency, its factor on the value, and its suffix: `#,##0,` shows thousands."""
    positive = code.split(";")[0]
    bare = _LITERAL.sub("", positive)
    if "%" in bare:
        return "", 100, "%"
    commas = re.search(r"[0#](,+)(?![0#])", bare)
    suffix = re.search(r'[0#,] ?[\\"] ?(%|[kmb]n?)\b', positive, re.IGNORECASE)
    factor = 1000.0 ** -len(commas[1]) if commas else 1
    return stated_currency(positive.replace("[$", "[")), factor, suffix[1] if suffix else ""
