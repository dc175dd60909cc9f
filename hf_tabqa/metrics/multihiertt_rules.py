"""How MultiHiertt's official scorer compares programs and spans, quirks included."""

import json
import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

from hf_tabqa.metrics.finqa_rules import run, tokenize
from hf_tabqa.metrics.overlap import as_float, match_and_f1, normalised

_MARKS = re.compile("[$,%-]")


def judge(prediction: Any, gold: Mapping[str, Any]) -> dict[str, float]:
    """`prediction` holds `predicted_ans` and `predicted_program`."""
    exact, f1 = (
        _compare(prediction, gold["program"], json.loads(gold["answer"])) if prediction else (0.0, 0.0)
    )
    return {"exact_match": exact, "f1": f1}


def _compare(prediction: Mapping[str, Any], program: str | None, expected: Any) -> tuple[float, float]:
    answer, tokens = prediction["predicted_ans"], prediction["predicted_program"]
    if tokens and program:
        same = float(_run(tokens) == _run(tokenize(re.sub(", ?", ", ", program))))
        return same, same
    if not tokens and not program:
        return _overlap(str(answer), str(expected))
    span, computed = (expected, answer) if tokens else (answer, expected)
    stated, computed = as_float(_MARKS.sub("", str(span))), as_float(str(computed))
    if stated is None or computed is None:
        return _overlap(str(span), str(computed))
    close = float(math.isclose(computed, stated, abs_tol=min(abs(min(computed, stated)) / 1000, 0.1)))
    return close, close


def _run(tokens: Sequence[str]) -> object:
    """FinQA's arithmetic, on operands without their signs."""
    return None if {"greater("} & set(tokens) else run([_MARKS.sub("", token) for token in tokens], [])


def _overlap(predicted: str, gold: str) -> tuple[float, float]:
    """If the gold answer has numbers, a prediction without any of them scores nothing."""
    ours, theirs = (normalised(re.split("[ -]", text), _number) for text in (predicted, gold))
    numbers = set(filter(_number, theirs.split()))
    return (0.0, 0.0) if numbers and numbers.isdisjoint(ours.split()) else match_and_f1(ours, theirs)


def _number(token: str) -> str | None:
    return None if (value := as_float(token)) is None else str(value)
