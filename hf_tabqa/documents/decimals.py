"""Whether a table writes one and a half as 1.5 or as 1,5."""

import re
from collections.abc import Iterable, Sequence

from hf_tabqa.documents.quantities import DecimalMark, parse_number
from hf_tabqa.errors import TabQAError

_MARKED = re.compile(r"\d[.,]\d")
_FIX = "give --decimal point or --decimal comma"


def decimal_mark(
    grid: Iterable[Sequence[str]], where: str, usual: DecimalMark | None = "point"
) -> DecimalMark:
    """The mark that the cells prove. If they prove none, `usual`; without that, an error if it matters."""
    first: dict[str, str] = {}
    for number, row in enumerate(grid, start=1):
        for text in filter(_MARKED.search, row):
            point, comma = parse_number(text.strip(), "point"), parse_number(text.strip(), "comma")
            if point != comma:
                reading = "either" if point and comma else "point" if point else "comma"
                first.setdefault(reading, f"'{text.strip()}' in row {number}")
    if "point" in first and "comma" in first:
        raise TabQAError(
            f"{where}: {first['point']} and {first['comma']} use different decimal marks; {_FIX}"
        )
    if "point" in first or "comma" in first:
        return "point" if "point" in first else "comma"
    if first and usual is None:
        raise TabQAError(f"{where}: {first['either']} could have a decimal or a thousands mark; {_FIX}")
    return usual or "point"
