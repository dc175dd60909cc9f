"""The values of a series whose row, or column, meets a condition."""

from collections.abc import Callable

import numpy as np

from hf_tabqa.documents.dates import YEAR, Period, find_phrases
from hf_tabqa.documents.document import Line
from hf_tabqa.documents.profiles import Profile, category, profile_of
from hf_tabqa.programs.language import Excerpt, ProgramError, Refusal
from hf_tabqa.programs.series import Series, Values, as_series, refuse_unread


def labelled(source: Values, name: Excerpt) -> Series:
    """The values directly under a header, without their totals."""
    series, wanted = as_series(source), name.text.casefold()
    if (line := series.line) is None:
        raise ProgramError("only a table's own cells can be filtered")
    under = np.array(line.headed.get(wanted, []), dtype=np.int64)
    # "Of which" rows do not count in a whole line, but they are all that there is under their header.
    if isinstance(source, Line) and len(under) > 1 and len(np.intersect1d(under, series.picked)) < 2:
        depths = np.array([len(line.crossing(line.cells[at])) for at in under])
        below = (
            under[depths == depths.min() + 1]
            if (depths == depths.min()).sum() == 1
            else under[depths == depths.min()]
        )
        return Series(line.values[below], line.cells, below, line)
    return series.subset(np.flatnonzero(np.isin(series.picked, under)))


def where_equal(source: Values, tested: Line, *names: Excerpt, keep: bool = True) -> Series:
    line = profile_of(tested)
    numbers, codes = line.categories
    wanted = [numbers.get(category(name.text), -1) for name in names]
    if -1 in wanted:
        raise ProgramError(f"'{names[wanted.index(-1)].text}' is not in '{tested.label}'")
    return _where(source, line, np.isin(codes, wanted) == keep, blank=not keep)


def where_number(source: Values, tested: Line, test: Callable[[np.ndarray], np.ndarray]) -> Series:
    line = profile_of(tested)
    if np.isnan(line.values).all():
        raise ProgramError(f"'{tested.label}' holds no numbers")
    refuse_unread(line, line.counted)
    return _where(source, line, test(line.values))


def during(source: Values, tested: Line, phrase: Excerpt) -> Series:
    """The values whose date, month or year overlaps the time that `phrase` names."""
    line, periods = profile_of(tested), periods_of(phrase)
    dated(
        line,
        by_year=all(
            period.first % YEAR <= 101 and period.last % YEAR in (0, 100, 1231) for period in periods
        ),
    )
    return _where(source, line, overlapping(line, periods))


def periods_of(phrase: Excerpt) -> tuple[Period, ...]:
    """ "March" in "March and April 2024" takes its year from the sentence."""
    exact = [found for found in find_phrases(phrase.fragment.text) if found[:2] == (phrase.start, phrase.end)]
    if not (found := exact or find_phrases(phrase.text)):
        raise ProgramError(f"'{phrase.text}' names no time")
    return found[-1].periods


def overlapping(line: Profile, periods: tuple[Period, ...]) -> np.ndarray:
    first, last = line.periods[:, 0], line.periods[:, 1]
    passed = np.zeros(len(first), dtype=bool)
    for period in periods:
        # Where either side has no year, only the days of the year are compared.
        start, end = (period.first % YEAR, period.last % YEAR) if _is_one_year(period) else (101, 1231)
        by_day = (first % YEAR <= end) & (last % YEAR >= start)
        passed |= np.where(
            (first < YEAR) | (period.year == 0), by_day, (first <= period.last) & (last >= period.first)
        )
    return passed & (last > 0)


def dated(line: Profile, *, by_year: bool) -> None:
    """Check that a line's dates can be read as exactly as is needed."""
    known = line.periods[line.counted, 1] > 0
    if not known.any():
        raise ProgramError("the line holds no dates")
    if any(cell.period for cell in line.cells[:50]):
        refuse_unread(line, line.counted[~known], "a date")
    if not by_year and line.periods[:, 2].any():
        cell = line.cells[int(line.periods[:, 2].argmax())]
        raise Refusal(
            f"'{cell.text}' in {cell.place.source} may have its day or its month first; write 2024-12-31"
        )


def _is_one_year(period: Period) -> bool:
    return period.year == period.last // YEAR


def _where(source: Values, line: Profile, passed: np.ndarray, blank: bool = False) -> Series:
    series = as_series(source)
    return series.subset(np.flatnonzero(np.append(passed, blank)[series.matching(line)]))
