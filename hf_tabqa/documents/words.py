"""A fragment as the words that a model is shown and can point at."""

import re
from typing import NamedTuple

from hf_tabqa.documents.document import Fragment
from hf_tabqa.documents.quantities import Quantity

_WORD = re.compile(r"[^\W_]+(?:['’]s\b)?|[,;:%&$]")


class Word(NamedTuple):
    text: str
    start: int
    quantity: Quantity | None = None


def words_of(fragment: Fragment) -> list[Word]:
    """Each number is one word, with its sign, unit and scale. A date is spelled one way."""
    if fragment.wording is not fragment.text:
        spelled = _WORD.findall(fragment.wording)
        year = [Word(spelled.pop(), 0, quantity) for quantity in fragment.quantities]
        return [Word(text, 0) for text in spelled] + year
    words, done = [], 0
    for quantity in fragment.quantities:
        words += [
            Word(match[0], match.start()) for match in _WORD.finditer(fragment.text, done, quantity.start)
        ]
        words.append(Word(fragment.text[quantity.start : quantity.end], quantity.start, quantity))
        done = quantity.end
    return words + [Word(match[0], match.start()) for match in _WORD.finditer(fragment.text, done)]
