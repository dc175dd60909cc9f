"""Answers and scores as text for a terminal."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hf_tabqa.pipelines.answer import Answer, Evidence


def printable(text: str) -> str:
    """One line, without control characters: a document must not be able to steer the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


def format_answer(answer: "Answer") -> str:
    lines = [answer.question, f"  Answer:     {answer.display}"]
    if answer.program is not None:
        lines += [f"  Program:    {answer.program}", f"  Confidence: {answer.confidence:.0%}", "  Evidence:"]
        lines += [f"    {_evidence(evidence)}" for evidence in answer.evidence]
    return "\n".join(map(printable, lines)) + "\n"


def _evidence(evidence: "Evidence") -> str:
    numbers = {
        "table": evidence.table,
        "row": evidence.row,
        "column": evidence.column,
        "sentence": evidence.passage,
    }
    place = ", ".join([evidence.source, *(f"{name} {number}" for name, number in numbers.items() if number)])
    headers = " | ".join(filter(None, [evidence.row_header, evidence.column_header]))
    return f"{headers}{': ' if headers else ''}{evidence.text}  [{place}]"


def format_scores(scores: Mapping[str, float]) -> str:
    return "\n".join(
        f"{name}: {value if isinstance(value, int) else f'{value:.2f}'}" for name, value in scores.items()
    )
