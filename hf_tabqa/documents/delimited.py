"""CSV and TSV."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from hf_tabqa.documents.builder import DocumentBuilder
from hf_tabqa.documents.decimals import decimal_mark
from hf_tabqa.documents.quantities import DecimalMark, parse_number
from hf_tabqa.errors import TabQAError

_SEPARATORS = "\t;|,"  # the first wins a tie: cells often hold commas, and seldom tabs
_DECLARATION = re.compile(r"sep=(.)\n", re.IGNORECASE)
_SPLIT_NUMBER = re.compile(r"(?<![^,])\D{0,3}\d{1,3},\d{3}(?!\d)")
_SAMPLE_ROWS, _SAMPLE_LENGTH = 200, 200_000


def add_delimited(builder: DocumentBuilder, text: str) -> None:
    grid, separator = read_rows(text, builder.source)
    if separator == ",":
        _check_widths(grid, builder.source)
    # Spreadsheets choose semicolons where the comma is the decimal mark, so there "1,234" is no safe guess.
    usual: DecimalMark | None = None if separator == ";" else "point"
    builder.sheet = ""
    builder.add_table(grid, decimal=builder.decimal or decimal_mark(grid, builder.source, usual))


def read_rows(text: str, source: str) -> tuple[list[list[str]], str]:
    """The rows' cells, and the separator between them."""
    if declared := _DECLARATION.match(text):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _fit(text, candidate))
    grid: list[list[str]] = []
    try:
        for row in _rows(text, separator):
            grid.append(row)
    except csv.Error as error:
        raise TabQAError(f"{source}, row {len(grid) + 1}: not valid CSV: {error}") from None
    return grid, separator


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    """Strictly, or an unclosed quote would swallow the rest of the file. Spaces may follow a quote."""
    text = re.sub(rf'" +(?={re.escape(separator)}|$)', '"', text, flags=re.MULTILINE)
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)


def _fit(text: str, separator: str) -> int:
    """The right separator gives rows of one width, and cells that are whole numbers."""
    rows: list[list[str]] = []
    with suppress(csv.Error):
        sample = io.StringIO(text[:_SAMPLE_LENGTH])
        rows += islice(csv.reader(sample, delimiter=separator, skipinitialspace=True), _SAMPLE_ROWS)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    cells = (cell.strip() for row in rows for cell in row)
    numbers = sum(bool(parse_number(cell) or parse_number(cell, "comma")) for cell in cells)
    return max(widths.values(), default=0) + numbers


def _check_widths(grid: list[list[str]], source: str) -> None:
    """An unquoted 5,829 would be read as 5 and 829, and push the rest of its row under the wrong headers."""
    width = 0
    for number, row in enumerate(grid, start=1):
        if width > 1 and any(row[width:]) and (split := _SPLIT_NUMBER.search(",".join(row))):
            fix = f"if {split[0].strip()} is one number, quote it"
            raise TabQAError(f"{source}, row {number}: more cells than the header has; {fix}")
        width = max(width, len(row))
