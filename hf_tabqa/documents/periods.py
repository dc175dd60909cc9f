"""Which year a number belongs to, and which numbers of a sentence form a list."""

import re
from collections.abc import Sequence

from hf_tabqa.documents.document import Fragment, HeaderPath
from hf_tabqa.documents.quantities import Quantity

_MONTH = re.compile(r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.? $", re.IGNORECASE)
_AMOUNT_GAP, _YEAR_GAP = len(", and  "), len(", and september 30, ")
_NEARBY = 30  # characters between an amount and the year that dates it


def path_year(path: HeaderPath) -> int:
    """The last year that a row's or a column's headers name, or 0."""
    years = [quantity for header in path for quantity in header.quantities if quantity.is_year]
    return int(years[-1].figure) if years else 0


def is_day(fragment: Fragment, quantity: Quantity) -> bool:
    """Whether a number is the 31 of "December 31"."""
    plain = not quantity.unit and 1 <= quantity.figure <= 31
    return plain and _MONTH.search(fragment.text, max(0, quantity.start - 11), quantity.start) is not None


def amount_lists(fragment: Fragment) -> list[list[Quantity]]:
    """A sentence's amounts, with those of one enumeration ("$4, $5 and $6") together."""
    return _lists([q for q in fragment.quantities if not q.is_year and not is_day(fragment, q)], _AMOUNT_GAP)


def amount_years(fragment: Fragment) -> dict[Quantity, int]:
    """The year of each amount in a sentence that names years.

    >>> from hf_tabqa.documents.question import read_question
    >>> list(amount_years(read_question("In 2023 and 2022 rent was $5 and $4, against $3 in 2021.")).values())
    [2023, 2022, 2021]
    """
    years = [quantity for quantity in fragment.quantities if quantity.is_year]
    if not years:
        return {}
    year_lists = _lists(years, _YEAR_GAP)
    found: dict[Quantity, int] = {}
    for amounts in amount_lists(fragment):
        parallel = [listed for listed in year_lists if len(listed) == len(amounts) > 1]
        if parallel:
            dates = min(parallel, key=lambda listed: abs(listed[0].start - amounts[0].start))
        else:
            following = [year for year in years if 0 < year.start - amounts[-1].end < _NEARBY]
            preceding = [year for year in years if year.start < amounts[0].start]
            dates = (following or preceding[-1:] or years)[:1] * len(amounts)
        found |= {amount: int(year.figure) for amount, year in zip(amounts, dates, strict=True)}
    return found


def _lists(quantities: Sequence[Quantity], gap: int) -> list[list[Quantity]]:
    lists: list[list[Quantity]] = []
    for quantity in quantities:
        if lists and quantity.start - lists[-1][-1].end <= gap:
            lists[-1].append(quantity)
        else:
            lists.append([quantity])
    return lists
