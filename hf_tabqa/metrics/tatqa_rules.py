"""How TAT-QA's official scorer reads and compares answers, quirks included."""

import json
import math
import re
from collections.abc import Mapping
from typing import Any

from hf_tabqa.metrics.overlap import as_float, match_and_f1, normalised

_SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "percent": 0.01}
_MARKS = str.maketrans("", "", "'\"\\$€£¥%(),[]")


def judge(prediction: Any, gold: Mapping[str, Any]) -> dict[str, float]:
    """`prediction` is `[answer, scale]`; None, or an answer such as 0 or "", is wrong in every way."""
    answer, scale = prediction or (None, "")
    expected, computed = json.loads(gold["answer"]), gold["answer_type"] in ("arithmetic", "count")
    if not answer or expected == []:
        return {"exact_match": 0.0, "f1": 0.0, "scale": 0.0}
    items = answer if isinstance(answer, list) else [answer]
    readings = [_joined(items, scale)]
    if (
        len(items) == 1
        and not scale
        and "%" not in str(items[0])
        and (value := _value(str(items[0]))) is not None
    ):
        readings.append(f"{value:.4f}")  # so that 0.2342 matches 23.42 percent
    expected = int(expected) if gold["answer_type"] == "count" else expected
    target = _normalised(_joined(expected if isinstance(expected, list) else [expected], gold["scale"] or ""))
    exact, f1 = max(match_and_f1(_normalised(reading), target) for reading in readings)
    return {"exact_match": exact, "f1": exact if computed else f1, "scale": float(scale == gold["scale"])}


def _joined(items: list[Any], scale: str) -> str:
    """Several spans are sorted and compared as one text."""
    alike = len({isinstance(item, str) for item in items}) == 1
    return " ".join(_scaled(str(item), scale) for item in sorted(items, key=None if alike else str))


def _scaled(text: str, scale: str) -> str:
    if (value := _value(text)) is None:
        return f"{text} {scale}" if scale else text
    return f"{value if '%' in text else round(value, 2) * _factor(scale):.4f}"


def _normalised(text: str) -> str:
    return normalised(text.split(" "), lambda token: str(_value(token)) if _is_number(token) else None)


def _is_number(text: str) -> bool:
    first, *rest = text.translate(_MARKS).split() or [""]
    value = as_float(first)
    return value is not None and not math.isnan(value) and (not rest or _factor(rest[0]) != 1)


def _value(text: str) -> float | None:
    """ "(134)" is negative, but "(1,234)" is not; ".5" has no value; a whole number stays an int."""
    digits = re.search(r"([+-]?\d+(\.\d+)?)|[+-]?\.\d+", text.translate(_MARKS))
    if not _is_number(text) or not digits or not digits[1]:
        return None
    word = re.search(r"[\d.]+\s?[a-zA-Z]+", text)
    value = (float if digits[2] else int)(digits[1]) * (_factor(word[0]) if word else 1)
    value *= -1 if re.search(r"\([\d.\s]+\)", text) else 1
    return round(value * (0.01 if re.search(r"[\d.\s]%", text.strip()) else 1), 4)


def _factor(text: str) -> float:
    return next((factor for name, factor in _SCALES.items() if name in text.lower()), 1)
