"""MRR and Hits@k as an `evaluate` module."""

from collections.abc import Mapping, Sequence
from typing import Any

import datasets
import evaluate
import numpy as np

from hf_tabqa.metrics.triple_rules import mean_rank, ranking_scores

_INPUTS = """
Args:
    predictions: For each query, the score of every candidate.
    references: For each query, the place of its `answer`, and the places that are `filtered` out.
Returns:
    `mrr`, `hits@1`, `hits@5` and `hits@10`, from 0 to 1. Ties share their mean rank.
"""


class RankingMetric(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        place = datasets.Value("int64")
        reference = {"answer": place, "filtered": datasets.List(place)}
        scores = datasets.List(datasets.Value("float64"))
        return evaluate.MetricInfo(
            description="Filtered ranking scores.",
            citation="",
            inputs_description=_INPUTS,
            features=datasets.Features({"predictions": scores, "references": reference}),
        )

    def _compute(
        self, predictions: Sequence[Sequence[float]], references: Sequence[Mapping[str, Any]]
    ) -> dict[str, float]:
        pairs = zip(predictions, references, strict=True)
        return ranking_scores(np.array([mean_rank(np.array(scores), **gold) for scores, gold in pairs]))
