"""The official scorers of TAT-QA, HiTab and MultiHiertt as `evaluate` modules."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import datasets
import evaluate

from hf_tabqa.metrics import hitab_rules, multihiertt_rules, tatqa_rules
from hf_tabqa.metrics.verdicts import Judge, percentages

_INPUTS = """
Args:
    predictions: For each question, its entry in a submission as JSON text. "null" counts as wrong.
    references: For each question, these fields of the builder's record: {}.
Returns:
    Each measure in percent, and `count`.
"""


class AnswerMetric(evaluate.Metric):
    """The mean of what `judge` says of each prediction."""

    CITATION: ClassVar[str]
    FIELDS: ClassVar[tuple[str, ...]]
    judge: ClassVar[Judge]

    def _info(self) -> evaluate.MetricInfo:
        text = datasets.Value("string")
        return evaluate.MetricInfo(
            description=self.__doc__,
            citation=self.CITATION,
            inputs_description=_INPUTS.format(", ".join(self.FIELDS)),
            features=datasets.Features({"predictions": text, "references": dict.fromkeys(self.FIELDS, text)}),
        )

    def _compute(
        self, predictions: Sequence[str], references: Sequence[Mapping[str, Any]]
    ) -> dict[str, float]:
        return percentages(type(self).judge, map(json.loads, predictions), references)


class TatQAMetric(AnswerMetric):
    """Exact match, F1 and the accuracy of scales on TAT-QA."""

    CITATION = "Zhu et al., TAT-QA, ACL 2021."
    FIELDS = ("answer", "answer_type", "scale")
    judge = tatqa_rules.judge


class HiTabMetric(AnswerMetric):
    """Denotation accuracy on HiTab."""

    CITATION = "Cheng et al., HiTab, ACL 2022."
    FIELDS = ("answer",)
    judge = hitab_rules.judge


class MultiHierttMetric(AnswerMetric):
    """Exact match and F1 on MultiHiertt."""

    CITATION = "Zhao et al., MultiHiertt, ACL 2022."
    FIELDS = ("answer", "program")
    judge = multihiertt_rules.judge
