"""What it means for a word of the question to match a word of the document."""

import re
import zlib
from functools import lru_cache

from hf_tabqa.documents.dates import MONTHS

WORD = re.compile(r"[^\W\d_]+|\d+(?:[.,]\d+)*")
BUCKETS = 4096

_STOP_WORDS = frozenset(
    "a an and are as at be been by did do does for from had has have how in is it its of on or our "  # noqa: SIM905
    "s that the their there these this to was we were what which will with would".split()
)
_MONTHS = {name[:3].lower(): name.lower() for name in MONTHS} | {"sept": "september"}


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """The part of a word that has to match; empty for a word that says nothing of the subject.

    >>> stem("Liabilities") == stem("liability"), stem("taxes") == stem("tax"), stem("The")
    (True, True, '')
    """
    if word == "A":  # class A, grade A
        return "a"
    word = _MONTHS.get(word.lower(), word.lower())
    if word in _STOP_WORDS:
        return ""
    if word[0].isdigit():
        return word.replace(",", "")
    return re.sub(r"(?<=...)(?:ies|es|ed|ing|s|e|y)$", "", word)[:7]


def stems(text: str) -> list[str]:
    return [stem(word) for word in WORD.findall(text)]


def bucket(word: str) -> int:
    """A word's row in a hashed embedding table. Row 0 is padding."""
    return 1 + zlib.crc32(word.encode()) % (BUCKETS - 1)
