"""Dates, months, quarters and years, in cells and in questions."""

import calendar
import re
from collections.abc import Collection
from datetime import date, timedelta
from typing import NamedTuple

MONTHS = (
    "January February March April May June July August September October November December".split()  # noqa: SIM905
)
YEAR = 10_000
"""A day is the number yyyymmdd. Without a year, it is mmdd and stands for that day of any year."""

_MONTH = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in MONTHS) + "|sept"
_YEAR = r"(?:19[5-9]\d|20[0-7]\d)"
_DAY = r"(?:[12]\d|3[01]|0?[1-9])(?:st|nd|rd|th)?"
_ORDINALS = {"first": 1, "1st": 1, "second": 2, "2nd": 2, "third": 3, "3rd": 3, "fourth": 4, "4th": 4}
_PART = rf"q[1-4]|h[12]|(?:{'|'.join(_ORDINALS)})[ -](?:quarter|half)"
_NAMED = re.compile(
    rf"""\b(?:
        (?:(?P<day>{_DAY})(?:\ of)?[ -])? (?P<month>{_MONTH})\b\.?
        (?(day)|(?:[ -](?P<later_day>{_DAY})\b(?![.,]?\d{{3}}\b|%))?)
        (?:(?:,|\ of)?[ -](?P<year>{_YEAR}))?
      | (?:(?:fy\ ?)?(?P<year_first>{_YEAR})[ -]?)? (?P<part>{_PART})
        (?:(?:\ of)?[ -](?:fy\ ?)?(?P<part_year>{_YEAR}))?
      | (?:fy\ ?)?(?<![$€£.,])(?P<whole_year>{_YEAR})(?![.,]\d)
    )(?!\w)""",
    re.IGNORECASE | re.VERBOSE,
)
_TIME = re.compile(r"[T ,]+\d{1,2}:\d\d.{0,20}$|^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? (?=\w)", re.I)
_SHORT_YEAR = re.compile(
    rf"^((?:\d\d?[ -])?(?:{_MONTH})-|\d\d? (?:{_MONTH}) |fy ?|q[1-4][ -]'?)([0-2]\d)$", re.I
)
ISO_DAY = re.compile(rf"\b({_YEAR})[-/.](\d\d?)[-/.](\d\d?)\b")
_NUMERIC_DAY = re.compile(rf"(\d\d?)([-/.])(\d\d?)\2({_YEAR}|\d\d)")
_NUMERIC_MONTH = re.compile(rf"(?P<year>{_YEAR})[-/m](?P<month>\d\d)|(?P<month2>\d\d?)/(?P<year2>{_YEAR})")
_SERIAL = re.compile(r"[2-5]\d{4}")
_VERB = re.compile(
    r"(?<!in )(?<!of )(?<!for )(?<!to )(?<!and )(?<!from )(?<!during )(?<!since )(?<!een )may$"
)
_OPENING = re.compile(r"\b(before|prior to|after|since|until|up to|through|between|from) (?:the )?$", re.I)
_JOINT = re.compile(r" ?[-–] ?| (?:to|through|until) |(,? (?:and|or) |, )", re.IGNORECASE)
_ONWARDS = re.compile(r" (?:onwards?|or later|(or earlier))\b", re.IGNORECASE)
_LAST = 9999 * YEAR


class Period(NamedTuple):
    """From one day to another. `unsure` marks a date such as 01/02/2024, of which only the year is known."""

    first: int
    last: int
    unsure: bool = False

    @property
    def year(self) -> int:
        return self.first // YEAR

    @property
    def wording(self) -> str:
        """One spelling for a day or a month; empty for a longer period."""
        if self.first // 100 != self.last // 100:
            return ""
        day = f" {self.first % 100}{',' * bool(self.year)}" if self.first == self.last else ""
        return f"{MONTHS[self.first // 100 % 100 - 1]}{day} {self.year or ''}".strip()

    def in_year(self, year: int) -> "Period":
        return self if self.year else Period(self.first + year * YEAR, self.last + year * YEAR)


class Phrase(NamedTuple):
    """Words at `text[start:end]` that name some time."""

    start: int
    end: int
    periods: tuple[Period, ...]
    is_single: bool = True


def read_dates(texts: Collection[str], name: str = "") -> dict[str, Period]:
    """The period of each distinct text of a line, if nearly all of them are dates. `name` is its header."""
    days = {text: _TIME.sub("", text) for text in texts}
    order = _day_order(days.values())
    serials = "date" in name.lower()
    parsed = {day: _cell_period(day, order, serials) for day in set(days.values())}
    found = {text: period for text, day in days.items() if (period := parsed[day])}
    # 2002-03 and 2003-04 are seasons.
    seasons = all(_NUMERIC_MONTH.fullmatch(t) and (p.year + 1) % 100 == int(t[-2:]) for t, p in found.items())
    return found if len(found) >= 0.8 * len(texts) and not seasons else {}


def could_be_date(text: str) -> bool:
    return _cell_period(_TIME.sub("", text), "", serials=True) is not None


def find_phrases(text: str) -> list[Phrase]:
    """Each date, month, quarter and year in a sentence, and the ranges and lists that they form.

    >>> [(p.periods[0].first, p.periods[-1].last) for p in find_phrases("from March to May 2024")]
    [(20240301, 20240331), (20240501, 20240531), (20240301, 20240531)]
    """
    matches = [match for match in _NAMED.finditer(text) if not _VERB.search(text, 0, match.end())]
    singles = [Phrase(m.start(), m.end(), (period,)) for m in matches if (period := _named(m))]
    longer: list[Phrase] = []
    for at in reversed(range(len(singles))):
        one, opening = singles[at], _OPENING.search(text, 0, singles[at].start)
        word, start = (opening[1].lower(), opening.start()) if opening else ("", one.start)
        following = singles[at + 1] if at + 1 < len(singles) else None
        if following and (joint := _JOINT.fullmatch(text, one.end, following.start)):
            period = one.periods[0].in_year(following.periods[0].year)
            singles[at] = one._replace(periods=(period,))
            if joint[1] and word != "between":
                rest = longer.pop() if longer and longer[-1].start == following.start else following
                longer.append(Phrase(one.start, rest.end, (period, *rest.periods), is_single=False))
            else:
                ends = sorted([period, following.periods[0].in_year(period.year)])
                longer.append(Phrase(start, following.end, (Period(ends[0].first, ends[1].last),), False))
        elif onwards := _ONWARDS.match(text, one.end):
            period = _open_ended("until" if onwards[1] else "since", one.periods[0])
            longer.append(Phrase(one.start, onwards.end(), (period,), is_single=False))
        elif word not in ("", "between", "from") and not (at and start <= singles[at - 1].end + 1):
            longer.append(Phrase(start, one.end, (_open_ended(word, one.periods[0]),), is_single=False))
    return singles + longer[::-1]


def spell_dates(text: str) -> str:
    """
    >>> spell_dates("Sales on 2024-03-05?")
    'Sales on March 5, 2024?'
    """
    return ISO_DAY.sub(lambda m: day.wording if (day := _day(*map(int, m.groups()))) else m[0], text)


def _open_ended(word: str, period: Period) -> Period:
    earliest, latest = (YEAR, _LAST) if period.year else (101, 1231)
    if word in ("after", "since"):
        return Period(period.last + 1 if word == "after" else period.first, latest)
    return Period(earliest, period.first - 1 if word in ("before", "prior to") else period.last)


def _day_order(texts: Collection[str]) -> str:
    """Whether 03/04/2024 starts with its "day" or its "month", if the other dates prove it."""
    matches = list(filter(None, map(_NUMERIC_DAY.fullmatch, texts)))
    day_first = any(int(match[1]) > 12 or match[2] == "." for match in matches)
    month_first = any(int(match[3]) > 12 for match in matches)
    return "" if day_first == month_first else "day" if day_first else "month"


def _cell_period(text: str, order: str, serials: bool) -> Period | None:
    if match := ISO_DAY.fullmatch(text):
        return _day(*map(int, match.groups()))
    if match := _NUMERIC_DAY.fullmatch(text):
        first, second, year = int(match[1]), int(match[3]), int(match[4])
        year += 0 if year > 99 else 2000 if year < 50 else 1900
        readings = {"day": _day(year, second, first), "month": _day(year, first, second)}
        unsure = _months(year, 1, 12)._replace(unsure=True) if any(readings.values()) else None
        return readings.get(order, unsure)
    if match := _NUMERIC_MONTH.fullmatch(text.lower()):
        month = int(match["month"] or match["month2"])
        return _months(int(match["year"] or match["year2"]), month, month) if 1 <= month <= 12 else None
    if serials and _SERIAL.fullmatch(text):
        return _day(*(date(1899, 12, 30) + timedelta(int(text))).timetuple()[:3])
    match = _NAMED.fullmatch(_SHORT_YEAR.sub(r"\g<1>20\2", text).replace("'", ""))
    return _named(match) if match else None


def _named(match: re.Match[str]) -> Period | None:
    year = int(match["year"] or match["year_first"] or match["part_year"] or match["whole_year"] or 0)
    if match["month"]:
        month = 1 + [name[:3] for name in MONTHS].index(match["month"][:3].capitalize())
        day = match["day"] or match["later_day"]
        return _day(year, month, int(re.sub(r"\D", "", day))) if day else _months(year, month, month)
    if part := (match["part"] or "").lower():
        number = int(part[1]) if len(part) == 2 else _ORDINALS[re.split("[ -]", part)[0]]
        length = 6 if part[0] == "h" or part.endswith("half") else 3
        return _months(year, length * (number - 1) + 1, length * number) if length * number <= 12 else None
    return _months(year, 1, 12)


def _months(year: int, first: int, last: int) -> Period:
    return Period(year * YEAR + first * 100 + 1, year * YEAR + last * 100 + _length(year, last))


def _day(year: int, month: int, day: int) -> Period | None:
    number = year * YEAR + month * 100 + day
    return Period(number, number) if 1 <= month <= 12 and 1 <= day <= _length(year, month) else None


def _length(year: int, month: int) -> int:
    return calendar.monthrange(year or 2000, month)[1]
