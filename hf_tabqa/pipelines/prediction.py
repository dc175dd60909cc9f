"""Answers a benchmark's questions in its submission format."""

from collections.abc import Sequence
from contextlib import suppress

from tqdm import tqdm

from hf_tabqa.data.finqa import Record, to_example
from hf_tabqa.data.finqa_programs import to_finqa
from hf_tabqa.pipelines.answering import Answerer
from hf_tabqa.programs.language import ProgramError


def predict_finqa(answerer: Answerer, records: Sequence[Record]) -> dict[str, list[str]]:
    """For each id, the best program that FinQA's language can express. It never abstains."""
    return {record["id"]: _tokens(answerer, record) for record in tqdm(records, "Answering", unit="question")}


def _tokens(answerer: Answerer, record: Record) -> list[str]:
    example = to_example(record, gold=False)
    for solution in answerer.solutions(example.question, example.document):
        with suppress(ProgramError):
            return to_finqa(solution.program, record["table"])
    return ["EOF"]
