"""FinQA's official scorer as an `evaluate` module."""

from collections.abc import Mapping, Sequence
from typing import Any

import datasets
import evaluate

from hf_tabqa.metrics.finqa_rules import judge
from hf_tabqa.metrics.verdicts import percentages

_INPUTS = """
Args:
    predictions: One list of tokens per question, ending in "EOF". An empty list counts as wrong.
    references: One mapping per question, with its `program`, its `answer` as text, and its `table`.
Returns:
    `execution_accuracy` and `program_accuracy` in percent, and `count`.
"""


class FinQAMetric(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        text = datasets.Value("string")
        reference = {"program": text, "answer": text, "table": datasets.List(datasets.List(text))}
        return evaluate.MetricInfo(
            description="Execution and program accuracy on FinQA.",
            citation="Chen et al., FinQA: A Dataset of Numerical Reasoning over Financial Data, EMNLP 2021.",
            inputs_description=_INPUTS,
            features=datasets.Features({"predictions": datasets.List(text), "references": reference}),
        )

    def _compute(
        self, predictions: Sequence[Sequence[str]], references: Sequence[Mapping[str, Any]]
    ) -> dict[str, float]:
        return percentages(judge, predictions, references)
