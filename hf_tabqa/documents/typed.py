"""Numbers and dates that a source stores as such, spelled as a table's text."""

from collections.abc import Iterable, Sequence
from datetime import datetime, time
from decimal import Decimal
from numbers import Real
from typing import Any

from hf_tabqa.documents.builder import DocumentBuilder, check_length
from hf_tabqa.documents.decimals import decimal_mark
from hf_tabqa.documents.quantities import DecimalMark


def typed_decimal(builder: DocumentBuilder, rows: Iterable[Sequence[Any]]) -> DecimalMark:
    """Only numbers that were entered as text have a decimal mark of their own."""
    texts = [[value for value in row if isinstance(value, str)] for row in rows]
    check_length(texts, builder.source)
    return builder.decimal or decimal_mark(texts, builder.source)


def spell(value: Any, decimal: DecimalMark) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, Real | Decimal) and not isinstance(value, bool):
        return f"{float(value):.15g}".replace(".", "," if decimal == "comma" else ".")
    return str(value.date() if isinstance(value, datetime) and value.time() == time() else value)
