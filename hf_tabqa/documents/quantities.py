"""Numbers as reports write them, with their sign, unit and scale."""

import re
from dataclasses import dataclass
from typing import Literal

DecimalMark = Literal["point", "comma"]

SCALE_NAMES = {10**3: "thousand", 10**6: "million", 10**9: "billion", 10**12: "trillion"}
_SCALES = {name: scale for scale, name in SCALE_NAMES.items()} | {
    "k": 10**3,
    "m": 10**6,
    "mm": 10**6,
    "mn": 10**6,
    "b": 10**9,
    "bn": 10**9,
    "tn": 10**12,
}
_SCALE_WORD = "|".join(SCALE_NAMES.values())
_CURRENCY = r"(?:US\$|[$€£¥₹]|\b(?:USD|EUR|GBP|JPY|CHF))"
_MINUS = "[-−–]"
_DIGITS = {
    "point": r"(?:[1-9]\d{0,2}(?:[,'’\u00a0\u202f\u2009]\d{3})+(?!\d)"
    r"|\d{1,2}(?:,\d\d)+,\d{3}|\d+)(?:\.\d+)?|\.\d+",
    "comma": r"(?:[1-9]\d{0,2}(?:[.'’\u00a0\u202f\u2009]\d{3})+(?!\d)|\d+)(?:,\d+)?",
}
_SUFFIX = rf"(?P<percent>%|percent\b|per\ cent\b)|(?P<scale>{_SCALE_WORD}|bn|mn)s?\b"
_FOOTNOTE = r"(?:\ ?(?:\((?:[a-z]|\d{1,2})\)|\[\^?\w{1,2}\]|[*†‡⁰¹²³⁴⁵⁶⁷⁸⁹]))"
_FLAGS = re.IGNORECASE | re.ASCII

_IN_TEXT = re.compile(
    rf"""(?=[-−–($€£¥₹.\dUEGJC])
    (?P<minus>(?<![\w%)])(?<![\d%]\ ){_MINUS})? (?P<open>\()?
    (?:(?P<currency>{_CURRENCY})\ ?(?P<open2>\()?(?P<minus2>{_MINUS})? | (?<![\w.]) | (?<=\bFY))
    (?P<digits>{_DIGITS["point"]}) (?P<close>(?(open)\)|(?(open2)\)|(?!))))?
    (?:\ ?(?:{_SUFFIX}) | (?(currency)(?P<letter>mm|[kmb])\b|(?!)))?""",
    _FLAGS | re.VERBOSE,
)
_IN_CELL = {
    mark: re.compile(
        rf"""(?P<before>(?:{_CURRENCY}|[-−–+(\ ]){{0,6}})
        (?P<digits>(?:{digits})(?P<exponent>e[-+]?\d\d?)?)
        (?P<after>[)\ ]{{0,3}}(?:{_SUFFIX}|(?P<letter>mm|[kmb])\b|x\b|[$€£¥₹]|(?:USD|EUR|GBP|JPY|CHF))?
        (?:\ ?\))?{_MINUS}?){_FOOTNOTE}{{0,3}}""",
        _FLAGS | re.VERBOSE,
    )
    for mark, digits in _DIGITS.items()
}
_SPACE_GROUPING = re.compile(r"(?<=\d) (?=\d{3}(?!\d))")
_CAPTION_SCALE = re.compile(
    rf"(?:\bin|[($€£¥'’‘]|^|\b(?:usd|eur|gbp|rmb))\s?({_SCALE_WORD})s?\b"
    r"|(?:[$€£¥]|\b(?:usd|eur|gbp))\s?['’]?(mm|mn|bn|[kmb])\b|([$€£¥'’‘(]\s?000['’]?s?)\b",
    re.IGNORECASE,
)
_ANY_CURRENCY = re.compile(_CURRENCY)
_MAX_DIGITS = 40


@dataclass(frozen=True, slots=True)
class Quantity:
    """A number at `text[start:end]`. `figure` is signed and as written: 5 for "5%", 2 for "$2 billion"."""

    figure: float
    start: int
    end: int
    unit: str = ""  # "%", a currency, or nothing
    scale: int = 1
    is_year: bool = False

    @property
    def value(self) -> float:
        """What programs compute with: the figure, with a percentage as a fraction."""
        return self.figure / 100 if self.unit == "%" else self.figure


def find_quantities(text: str) -> tuple[Quantity, ...]:
    """Every number in running text.

    >>> [(q.figure, q.unit, q.scale) for q in find_quantities("Sales (1) fell 3% to $1.2 billion.")]
    [(3.0, '%', 1), (1.2, '$', 1000000000)]
    """
    found = []
    for match in _IN_TEXT.finditer(text):
        digits, currency = match["digits"], match["currency"] or ""
        suffix = match["percent"] or match["scale"] or match["letter"]
        bracketed = match["close"] is not None
        bare = not (currency or suffix) and digits.isdigit()
        if len(digits) > _MAX_DIGITS or (bracketed and bare and len(digits) <= 2):
            continue  # an identifier, or a footnote mark
        minus = match["minus"] or match["minus2"]
        is_year = bare and _is_year(digits)
        negative = (minus or bracketed) and not is_year
        # A bracket that the number does not close opens an aside and is no part of the number.
        start = match.end("open") if match["open"] and not bracketed else match.start()
        figure = _figure(digits, "point") * (-1 if negative else 1)
        found.append(Quantity(figure, start, match.end(), _unit(match, currency), _scale(match), is_year))
    return tuple(found)


def parse_number(text: str, decimal: DecimalMark = "point") -> Quantity | None:
    """The number that a whole cell holds, or None if the cell is anything else.

    >>> parse_number("$ (3.2)").figure, parse_number("1.234,5 (b)", "comma").figure, parse_number("n/a")
    (-3.2, 1234.5, None)
    """
    match = _IN_CELL[decimal].fullmatch(_SPACE_GROUPING.sub("\u00a0", text))
    if not match or len(match["digits"]) > _MAX_DIGITS or (match["digits"] == "000" and match["before"]):
        return None  # "£000" announces thousands
    marks = match["before"] + match["after"]
    if marks.count("(") != marks.count(")"):
        return None
    currency = _ANY_CURRENCY.search(marks)
    figure = _figure(match["digits"], decimal) * (-1 if any(sign in marks for sign in "-−–(") else 1)
    is_year = not marks.strip() and _is_year(match["digits"])
    unit = _unit(match, currency[0] if currency else "")
    return Quantity(figure, 0, len(text[: match.end("after")].rstrip()), unit, _scale(match), is_year)


def stated_scale(text: str) -> int:
    """The scale that a caption or header announces: 1000 for "in thousands", 1 if there is none."""
    match = _CAPTION_SCALE.search(text)
    if not match:
        return 1
    return 1000 if match[3] else _SCALES[(match[1] or match[2]).lower()]


def stated_currency(text: str) -> str:
    match = _ANY_CURRENCY.search(text)
    return match[0] if match else "$" if "dollars" in text.lower() else ""


def _is_year(digits: str) -> bool:
    return len(digits) == 4 and digits.isdigit() and 1950 <= int(digits) <= 2079


def _figure(digits: str, decimal: DecimalMark) -> float:
    if decimal == "comma":
        digits = digits.replace(".", "").replace(",", ".")
    return float(re.sub(r"[^\d.eE+-]", "", digits))


def _unit(match: re.Match[str], currency: str) -> str:
    return "%" if match["percent"] else currency.upper()


def _scale(match: re.Match[str]) -> int:
    return _SCALES.get((match["scale"] or match["letter"] or "").lower(), 1)
