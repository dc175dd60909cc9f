"""A benchmark's scores, from what its rules say of each prediction."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

Judge = Callable[[Any, Mapping[str, Any]], dict[str, float]]
"""A prediction and its record to each measure, from 0 to 1."""


def percentages(
    judge: Judge, predictions: Iterable[Any], records: Iterable[Mapping[str, Any]]
) -> dict[str, float]:
    verdicts = [judge(*pair) for pair in zip(predictions, records, strict=True)]
    means = {name: 100 * sum(verdict[name] for verdict in verdicts) / len(verdicts) for name in verdicts[0]}
    return means | {"count": len(verdicts)}
