"""How HiTab's official scorer compares answers."""

import json
import re
import unicodedata
from collections.abc import Mapping
from typing import Any

from hf_tabqa.metrics.overlap import as_float

_TYPOGRAPHY = str.maketrans("‘’´`“”‐‑‒–—−", "''''\"\"------")
_TRAILER = re.compile(r"(?:(?<!^)\[[^\]]*\]|\[\d+\]|[•♦†‡*#+]|(?<!^) \([^)]*\))$")


def judge(prediction: Any, gold: Mapping[str, Any]) -> dict[str, float]:
    """Lists must agree in order, and numbers within 0.00001."""
    return {
        "accuracy": float(
            prediction is not None and _agree(_read(prediction), _read(json.loads(gold["answer"])))
        )
    }


def _read(answer: Any) -> Any:
    if isinstance(answer, list):
        return _read(answer[0]) if len(answer) == 1 else list(map(_read, answer))
    if isinstance(answer, int | float):
        return float(answer)
    text = str(answer).strip().lower()
    number = as_float(re.sub(r"^\(|[%)]$|,", "", text))
    return _plain(text) if number is None else number


def _plain(text: str) -> str:
    """Without accents, quotes, a full stop, and citations or remarks at its end."""
    letters = (
        letter for letter in unicodedata.normalize("NFKD", text) if unicodedata.category(letter) != "Mn"
    )
    text, before = "".join(letters).translate(_TYPOGRAPHY), None
    while text != before:
        text, before = re.sub(r'^"([^"]*)"$', r"\1", _TRAILER.sub("", text.strip())), text
    return " ".join(text.removesuffix(".").split())


def _agree(found: Any, wanted: Any) -> bool:
    if type(found) is not type(wanted):
        return False
    if isinstance(found, list):
        return len(found) == len(wanted) and all(map(_agree, found, wanted))
    return abs(found - wanted) < 1e-5 if isinstance(found, float) else found == wanted
