"""Each benchmark's data, submission format and scorer together. A new benchmark is one more entry here."""

import logging
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from hf_tabqa.data import finqa, hitab, multihiertt, tatqa
from hf_tabqa.data.example import Example
from hf_tabqa.data.finqa_programs import to_finqa
from hf_tabqa.data.split_files import Record, SplitFiles
from hf_tabqa.errors import TabQAError
from hf_tabqa.metrics import finqa_rules, hitab_rules, multihiertt_rules, submissions, tatqa_rules
from hf_tabqa.metrics.verdicts import Judge, percentages
from hf_tabqa.programs.executor import Result
from hf_tabqa.programs.language import Program, ProgramError

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Benchmark:
    """
    Args:
        judge: The official rules, which its `evaluate` module also applies. That is seconds slower to import.
        blank: The prediction for a question that no program answers.
        quick_judge: The first measure alone, where the others are slow.
    """

    builder: type[SplitFiles]
    to_example: Callable[..., Example]
    to_prediction: Callable[[Program, Result, Example, Record], Any]
    layout: submissions.Layout
    judge: Judge
    blank: Any
    quick_judge: Judge | None = None

    def prediction(
        self, found: Iterable[tuple[Program, Result | None]], example: Example, record: Record
    ) -> Any:
        """The first result that the benchmark's format can express."""
        for program, result in found:
            with suppress(ProgramError):
                if result is not None:
                    return self.to_prediction(program, result, example, record)
        return self.blank

    def is_right(self, prediction: Any, record: Record) -> bool:
        """By the benchmark's first measure."""
        return bool(next(iter((self.quick_judge or self.judge)(prediction, record).values())))

    def check_gold(self, records: Sequence[Record]) -> None:
        for record in records:
            if record["answer"] is None or (self.builder is finqa.FinQA and record["program"] is None):
                raise TabQAError(f"cannot score '{record['id']}': it lacks its gold answer or program")

    def score(self, submission: submissions.Submission, records: Sequence[Record]) -> dict[str, float]:
        """A question without a prediction counts as wrong."""
        self.check_gold(records)
        answered = sum(record["id"] in submission for record in records)
        if submission and not answered:
            raise TabQAError("no prediction has the id of a question in the data; is it the right split?")
        if answered < max(len(records), len(submission)):
            missing, extra = len(records) - answered, len(submission) - answered
            logger.warning(
                "%d questions have no prediction, and %d predictions have no question.", missing, extra
            )
        return percentages(self.judge, (submission.get(record["id"]) for record in records), records)


BENCHMARKS = {
    "finqa": Benchmark(
        finqa.FinQA,
        finqa.to_example,
        lambda program, _result, _example, record: to_finqa(program, record["table"]),
        submissions.FINQA,
        finqa_rules.judge,
        blank=["EOF"],
        quick_judge=finqa_rules.judge_execution,
    ),
    "tatqa": Benchmark(
        tatqa.TatQA, tatqa.to_example, tatqa.to_prediction, submissions.TATQA, tatqa_rules.judge, [[], ""]
    ),
    "hitab": Benchmark(
        hitab.HiTab, hitab.to_example, hitab.to_prediction, submissions.HITAB, hitab_rules.judge, []
    ),
    "multihiertt": Benchmark(
        multihiertt.MultiHiertt,
        multihiertt.to_example,
        multihiertt.to_prediction,
        submissions.MULTIHIERTT,
        multihiertt_rules.judge,
        blank={"predicted_ans": "", "predicted_program": []},
    ),
}
