"""DataFrames and Parquet. Evidence counts by position: its cell is `frame.iloc[row - 1, column - 1]`."""

from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow
import pyarrow.parquet

from hf_tabqa.documents.archives import check_unpacked_size
from hf_tabqa.documents.builder import DocumentBuilder, check_size
from hf_tabqa.documents.quantities import DecimalMark, parse_number
from hf_tabqa.documents.typed import spell, typed_decimal
from hf_tabqa.errors import TabQAError


def add_parquet(builder: DocumentBuilder, path: Path) -> None:
    try:
        about = pyarrow.parquet.read_metadata(path)
        check_size(about.num_rows, about.num_columns, str(path))
        check_unpacked_size(
            path, sum(about.row_group(n).total_byte_size for n in range(about.num_row_groups))
        )
        # Repeated texts stay shared, as they are in the file, until their length has been checked.
        frame = pyarrow.parquet.read_table(path, read_dictionary=about.schema.names).to_pandas()
    except pyarrow.ArrowException:
        raise TabQAError(f"{path}: not a valid Parquet file") from None
    add_frame(builder, frame)


def add_frame(builder: DocumentBuilder, frame: pd.DataFrame) -> None:
    labels = [frame.index.get_level_values(level) for level in range(frame.index.nlevels)]
    labels = [level for level in labels if _names_lines(level)]
    levels = [frame.columns.get_level_values(level) for level in range(frame.columns.nlevels)]
    levels = [level for level in levels if _names_lines(level)]
    columns = [column.tolist() for column in (*labels, *(column for _, column in frame.items()))]
    body = list(zip(*columns, strict=True))
    decimal = typed_decimal(builder, body)
    head = [[*(label.name if level is levels[-1] else None for label in labels), *level] for level in levels]
    grid = [
        ["" if str(name).startswith("Unnamed: ") else _text(name, decimal) for name in row] for row in head
    ]
    stated = len(grid) if any(map(any, grid)) else None
    grid += [[_text(value, decimal) for value in row] for row in body]
    builder.add_table(
        grid, decimal=decimal, header_rows=stated, first_row=1 - len(head), first_column=1 - len(labels)
    )


def _names_lines(level: pd.Index) -> bool:
    """Unnamed integers only number the rows or columns, in whatever order. Years are the exception."""
    if level.name is not None or not pd.api.types.is_integer_dtype(level):
        return True
    years = (parse_number(str(value)) for value in level)
    return all(year and year.is_year for year in years)


def _text(value: Any, decimal: DecimalMark) -> str:
    return "" if pd.api.types.is_scalar(value) and pd.isna(value) else spell(value, decimal)
