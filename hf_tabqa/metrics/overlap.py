"""DROP's comparison of two answers, which TAT-QA's and MultiHiertt's scorers both build on."""

import re
import string
from collections.abc import Callable, Iterable

import numpy as np

_ARTICLE = re.compile(r"\b(?:a|an|the)\b")
_PUNCTUATION = str.maketrans("", "", string.punctuation)


def normalised(tokens: Iterable[str], number: Callable[[str], str | None]) -> str:
    """Lower case, without articles or punctuation. `number` spells a token that is one, or gives None."""
    spelled = []
    for token in map(str.lower, tokens):
        bare = token if number(token) is not None else token.translate(_PUNCTUATION)
        spelled += _ARTICLE.sub(" ", number(bare) or bare).split()
    return " ".join(spelled)


def match_and_f1(predicted: str, gold: str) -> tuple[float, float]:
    """Whether two normalised answers are equal, and the F1 of their sets of words, to two places."""
    ours, theirs = set(predicted.split()), set(gold.split())
    precision, recall = (len(ours & theirs) / len(bag) if bag else 1.0 for bag in (ours, theirs))
    f1 = 2 * precision * recall / (precision + recall) if precision + recall else 0.0
    return float(predicted == gold), float(np.round(f1, 2))


def as_float(text: str) -> float | None:
    try:
        return float(text)
    except ValueError:
        return None
