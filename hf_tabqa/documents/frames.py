"""pandas DataFrames. Evidence counts from 1 by position: its cell is `frame.iloc[row - 1, column - 1]`."""

from datetime import datetime, time
from decimal import Decimal
from numbers import Real
from typing import Any

import pandas as pd

from hf_tabqa.documents.builder import DocumentBuilder
from hf_tabqa.documents.decimals import decimal_mark
from hf_tabqa.documents.quantities import DecimalMark, parse_number


def add_frame(builder: DocumentBuilder, frame: pd.DataFrame) -> None:
    labels = [frame.index.get_level_values(level) for level in range(frame.index.nlevels)]
    labels = [level for level in labels if _names_lines(level)]
    levels = [frame.columns.get_level_values(level) for level in range(frame.columns.nlevels)]
    levels = [level for level in levels if _names_lines(level)]
    columns = [column.tolist() for column in (*labels, *(column for _, column in frame.items()))]
    body = list(zip(*columns, strict=True))
    typed = ([value for value in row if isinstance(value, str)] for row in body)
    decimal = builder.decimal or decimal_mark(typed, builder.source)
    head = [[*(label.name if level is levels[-1] else None for label in labels), *level] for level in levels]
    grid = [
        ["" if str(name).startswith("Unnamed: ") else _text(name, decimal) for name in row] for row in head
    ]
    stated = sum(map(any, grid))
    grid += [[_text(value, decimal) for value in row] for row in body]
    builder.add_table(
        grid,
        decimal=decimal,
        header_rows=stated or None,
        first_row=1 - len(head),
        first_column=1 - len(labels),
    )


def _names_lines(level: pd.Index) -> bool:
    """Unnamed integers only number the rows or columns, in whatever order. Years are the exception."""
    if level.name is not None or not pd.api.types.is_integer_dtype(level):
        return True
    years = (parse_number(str(value)) for value in level)
    return all(year and year.is_year for year in years)


def _text(value: Any, decimal: DecimalMark) -> str:
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return ""
    if isinstance(value, Real | Decimal) and not isinstance(value, bool):
        return f"{float(value):.15g}".replace(".", "," if decimal == "comma" else ".")
    return str(value.date() if isinstance(value, datetime) and value.time() == time() else value)
