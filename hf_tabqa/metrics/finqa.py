"""FinQA's official scorer as an `evaluate` module."""

from collections.abc import Mapping, Sequence
from typing import Any

import datasets
import evaluate

from hf_tabqa.metrics.finqa_rules import run, same_program, tokenize

_INPUTS = """
Args:
    predictions: One list of tokens per question, ending in "EOF". An empty list counts as wrong.
    references: One mapping per question, with its `program`, its `answer` as text, and its `table`.
Returns:
    `execution_accuracy` and `program_accuracy` in percent, and `count`.
"""


class FinQAMetric(evaluate.Metric):
    FIELDS = ("program", "answer", "table")

    @staticmethod
    def judge(tokens: Sequence[str], gold: Mapping[str, Any]) -> dict[str, float]:
        return {"execution_accuracy": float(executes_correctly(tokens, gold))}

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
        pairs = list(zip(predictions, references, strict=True))
        executed = sum(executes_correctly(tokens, gold) for tokens, gold in pairs)
        equivalent = sum(same_program(tokenize(gold["program"]), tokens) for tokens, gold in pairs)
        return {
            "execution_accuracy": 100 * executed / len(pairs),
            "program_accuracy": 100 * equivalent / len(pairs),
            "count": len(pairs),
        }


def executes_correctly(tokens: Sequence[str], gold: Mapping[str, Any]) -> bool:
    answer = gold["answer"]
    return run(tokens, gold["table"]) == (answer if answer in ("yes", "no") else float(answer))
