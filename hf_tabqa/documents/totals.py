"""Which rows or columns only sum up others. An aggregate that read them would count twice."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile

import numpy as np

from hf_tabqa.documents.document import HeaderPath

_TOTAL = re.compile(r"^(?:grand |sub-?)?totals?\b|\b(?:sub-?)?total$", re.IGNORECASE)
_BARE = re.compile(r"(?:(?:grand |sub-?)?totals?|average|avg\.?|mean|median):?", re.IGNORECASE)
_PERHAPS = re.compile(
    r"^$|\b(?:all|overall|sum|combined|consolidated|net|gross|year|annual|ytd|fy\d*)\b|^\d{4}$", re.IGNORECASE
)
_ALL = re.compile(r"(?:all|both|overall)\b", re.IGNORECASE)
_COMPARISON = re.compile(r"\b(?:change|variance|difference|growth|increase|cagr|yoy|vs|average)\b|^%$", re.I)
_ROUNDING = 0.002


@lru_cache(maxsize=1 << 14)
def is_total(label: str) -> bool:
    return _TOTAL.search(label) is not None


def ends_in_total(path: HeaderPath) -> bool:
    return bool(path) and is_total(path[-1].text)


def find_summaries(paths: Sequence[HeaderPath], amounts: np.ndarray, label_count: int = 1) -> frozenset[int]:
    """The lines that are called a total, or that add up those before, after or under them.

    Args:
        amounts: (lines, cells), with 0 for a cell that holds no amount.
        label_count: A record with all of several labels is no total because its product is "Total Care".
    """
    found = _within_parents(paths, amounts)
    above = np.vstack([np.zeros(amounts.shape[1]), np.cumsum(amounts, axis=0)])
    start, repeated, labelled = 0, np.zeros(amounts.shape[1]), any(paths)
    for at, path in enumerate(paths):
        label = path[-1].text if path else ""
        is_record = 1 < label_count <= len(path)
        summary = at in found or bool(_BARE.fullmatch(label)) or (is_total(label) and not is_record)
        if opens := not is_record and (
            at == 0 or (len(path) > 1 and path[:-1] != paths[at - 1][: len(path) - 1])
        ):
            start = at
        if opens and not summary and _ALL.match(label):
            summary = _adds_up_those_after(paths, amounts, at)
        if not summary and labelled and not is_record and at > 1:
            # Three records may add up by chance, so an ordinary label needs more proof.
            proven = at == len(paths) - 1 > 2 and np.count_nonzero(amounts[at]) > 1
            if proven or _PERHAPS.search(label):
                group = at - start > 1 and _adds_up(above[at] - above[start], amounts[at])
                summary = (group or _adds_up(above[at] - repeated, amounts[at])) and not _is_next_year(
                    paths, at
                )
        if summary:
            found.add(at)
            start, repeated = at + 1, repeated + amounts[at]
    return frozenset(found)


def find_comparisons(paths: Sequence[HeaderPath]) -> frozenset[int]:
    """Beside several periods, a column such as "Change" is no further period."""
    compared = {at for at, path in enumerate(paths) if any(_COMPARISON.search(h.text) for h in path)}
    dated = [at for at, path in enumerate(paths) if at not in compared and any(h.period for h in path)]
    return frozenset(compared if len(dated) > 1 else ())


def _adds_up_those_after(paths: Sequence[HeaderPath], amounts: np.ndarray, at: int) -> bool:
    """Whether a line adds up the rest of its section or, at the top of a table, the first section."""
    rest = range(at + 1, len(paths))
    section = paths[at][:-1] or (paths[at + 1][:-1] if rest else ())
    after = list(takewhile(lambda other: paths[other][:-1] == section, rest))
    return len(after) > 1 and _adds_up(amounts[after].sum(axis=0), amounts[at])


def _is_next_year(paths: Sequence[HeaderPath], at: int) -> bool:
    """A year may total its quarters, but not the years before it."""
    periods = [path[-1].period if path else None for path in paths[at - 1 : at + 1]]
    return len({period.last - period.first > 1000 if period else None for period in periods}) == 1 and all(
        periods
    )


def _within_parents(paths: Sequence[HeaderPath], amounts: np.ndarray) -> set[int]:
    """A line that heads others is their total if they add up to it. If not, they are its "of which"."""
    found: set[int] = set()
    for at, path in enumerate(paths):
        end = at + 1
        while path and end < len(paths) and len(paths[end]) > len(path) and paths[end][: len(path)] == path:
            end += 1
        # Statements also indent a total below the last of its rows.
        under = [below for below in range(at + 1, end) if not ends_in_total(paths[below])]
        if under:
            children = [below for below in under if len(paths[below]) == len(path) + 1]
            heads = ends_in_total(path) or _adds_up(amounts[children].sum(axis=0), amounts[at])
            found.update([at] if heads else under)
    return found


def _adds_up(sums: np.ndarray, stated: np.ndarray) -> bool:
    """In most of its cells: a total row may also hold an average price."""
    filled = stated != 0
    return 2 * int((np.abs(sums - stated) <= _ROUNDING * np.abs(stated))[filled].sum()) > filled.sum()
