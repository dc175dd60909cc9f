"""What a table's caption and headers say about its numbers: currency, scale, percent or year."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from hf_tabqa.documents.document import Passage
from hf_tabqa.documents.grids import GridRow
from hf_tabqa.documents.headers import is_remark
from hf_tabqa.documents.quantities import stated_currency, stated_scale

_DATING = re.compile(
    r"(?:^|/ )year\b[a-z ]{0,15}$|\b(?:date|maturity|expiration|founded|year)$", re.IGNORECASE
)
_UNSCALED = re.compile(
    r"per (?:\w+ )?share|\beps\b|%|percent|\bratio\b|\bprice\b|\bemployees\b|headcount", re.I
)
_PERCENT = re.compile(r"(?<![\d ])%|(?<!\d) %|\bpercent(?:ages?)?\b|\bpct\b", re.IGNORECASE)
_EXCEPTION = re.compile(r",? ?\b(?:except|other than)\b[^)/]*", re.IGNORECASE)
_WORD = re.compile(r"[a-z]{4,}")
_QUOTED_ROWS = 100


class Measure(NamedTuple):
    currency: str = ""
    scale: int = 1
    is_plain: bool = False  # per-share figures, ratios and head counts are not "in millions"
    in_percent: bool = False
    holds_years: bool = False


@lru_cache(maxsize=1 << 14)
def named_measure(name: str) -> Measure:
    """What a row's or a column's own name says."""
    name = _EXCEPTION.sub("", name)
    scale = stated_scale(name)
    return Measure(
        stated_currency(_without_amounts(name)),
        scale,
        is_plain=scale == 1 and _UNSCALED.search(name) is not None,
        in_percent=scale == 1 and _PERCENT.search(name) is not None,
        holds_years=_DATING.search(name) is not None and name.lower() != "full year",
    )


def table_measure(
    head: Sequence[GridRow], body: Sequence[GridRow], corner: str, caption: str, nearby: Sequence[Passage]
) -> Measure:
    """From the corner, a remark in a row of its own, the caption, or the sentences around the table."""
    lone = [row for row in (*head, *body[:3]) if len(set(row.texts) - {""}) == 1]
    remarks = [text for row in lone for text in row.texts if is_remark(text) or len(text.split()) < 5]
    remarks += [text for row in head for text in row.texts if is_remark(text) and row.width <= 2]
    statements = (corner, *remarks, caption, *(passage.text for passage in nearby))
    scaled = next((text for text in statements if stated_scale(text) > 1), "")
    currency = stated_currency(" ".join([corner, *map(_without_amounts, [*remarks, caption, scaled])]))
    return Measure(currency, stated_scale(scaled) if scaled else _quoted_scale(body, nearby))


def _quoted_scale(body: Sequence[GridRow], nearby: Sequence[Passage]) -> int:
    """A sentence that names a row, and says "$8.4 million" of its cell 8.4 or 8,394, tells the scale."""
    votes: Counter[int] = Counter()
    for passage in nearby:
        quoted = [q for q in passage.quantities if q.scale > 1 and len(f"{abs(q.figure):g}") > 2]
        words = set(_WORD.findall(passage.text.lower()))
        for row in body[:_QUOTED_ROWS] if quoted else ():
            if not words.isdisjoint(_WORD.findall(" ".join(row.texts).lower())):
                figures = [abs(number.figure) for number in row.numbers if number and number.unit != "%"]
                votes.update(
                    quantity.scale // 1000**steps
                    for quantity, figure, steps in product(quoted, figures, (0, 1, 2))
                    if abs(figure / 1000**steps - abs(quantity.figure)) < (0.051 if steps else 1e-9)
                )
    return max(max(votes, key=votes.__getitem__, default=1), 1)


def column_measure(body: Sequence[GridRow], column: int, name: str, table: Measure) -> Measure:
    own = named_measure(name)
    numbers = [number for row in body if (number := row.numbers[column])]
    # Statements mark only the first figure of a column with its currency.
    marked = numbers[0].unit if numbers and numbers[0].unit != "%" else ""
    return own._replace(
        currency=marked or own.currency or table.currency,
        scale=own.scale if own.scale > 1 else table.scale,
        # Among amounts, 2010 is one more amount.
        holds_years=own.holds_years or (len(numbers) > 1 and all(number.is_year for number in numbers)),
    )


@lru_cache(maxsize=1 << 10)
def cell_measure(row: Measure, column: Measure) -> Measure:
    plain = row.is_plain or column.is_plain
    return Measure(
        "" if plain else column.currency or row.currency,
        row.scale if row.scale > 1 else 1 if plain else column.scale,
        plain,
        row.in_percent or column.in_percent,
        row.holds_years or column.holds_years,
    )


def _without_amounts(caption: str) -> str:
    """ "$5 million" in a lead-in says nothing of the table's currency."""
    return re.sub(r"\S ?(?!000)\d", "", caption)
