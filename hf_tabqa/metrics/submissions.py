"""FinQA submission files, and their score against a split."""

import json
import logging
from collections.abc import Mapping, Sequence
from pathlib import Path

from hf_tabqa.data.finqa import Record
from hf_tabqa.errors import TabQAError
from hf_tabqa.files import read_json, write_text
from hf_tabqa.metrics.finqa import FinQAMetric

logger = logging.getLogger(__name__)

Submission = Mapping[str, list[str]]
"""Each question's predicted tokens, by id."""


def write_submission(path: Path, submission: Submission) -> None:
    entries = (json.dumps({"id": name, "predicted": tokens}) for name, tokens in submission.items())
    write_text(path, "[\n" + ",\n".join(entries) + "\n]\n")


def read_submission(path: Path) -> Submission:
    entries = read_json(path)
    if not isinstance(entries, list):
        raise TabQAError(f"{path}: expected a list of predictions")
    submission: dict[str, list[str]] = {}
    for number, entry in enumerate(entries, start=1):
        match entry:
            case {"id": str(name), "predicted": list(tokens)} if all(
                isinstance(token, str) for token in tokens
            ):
                if submission.setdefault(name, tokens) is not tokens:
                    raise TabQAError(f"{path}, prediction {number}: the id '{name}' is used twice")
            case _:
                raise TabQAError(
                    f"{path}, prediction {number}: expected an 'id' and a 'predicted' list of strings"
                )
    return submission


def check_gold(records: Sequence[Record]) -> None:
    for record in records:
        if record["program"] is None or record["answer"] is None:
            raise TabQAError(f"cannot score '{record['id']}': it lacks 'qa.program' or 'qa.exe_ans'")


def score(submission: Submission, records: Sequence[Record]) -> dict[str, float]:
    """A question without a prediction counts as wrong."""
    check_gold(records)
    answered = sum(record["id"] in submission for record in records)
    if submission and not answered:
        raise TabQAError("no prediction has the id of a question in the data; is it the right split?")
    if answered < max(len(records), len(submission)):
        missing, extra = len(records) - answered, len(submission) - answered
        logger.warning(
            "%d questions have no prediction, and %d predictions have no question.", missing, extra
        )
    return FinQAMetric(keep_in_memory=True).compute(
        predictions=[submission.get(record["id"]) or ["EOF"] for record in records],
        references=[{field: record[field] for field in ("program", "answer", "table")} for record in records],
    )
