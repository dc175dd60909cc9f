"""Answers, suggestions and scores as text for a terminal."""

import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hf_tabqa.pipelines.answer import Answer
    from hf_tabqa.pipelines.completion.results import Completion, Doubt, Suggestion


def printable(text: str) -> str:
    """One line, without control characters: a document must not be able to steer the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


def report(error: Exception) -> None:
    print(f"hf-tabqa: error: {printable(str(error))}", file=sys.stderr)


def _block(lines: list[str]) -> str:
    return "\n".join(map(printable, lines)) + "\n"


def format_answer(answer: "Answer") -> str:
    lines = [answer.question, f"  Answer:     {answer.display}"]
    if answer.program is not None:
        lines += [
            f"  Program:    {answer.program}",
            *[f"  Formula:    {answer.formula}"] * bool(answer.formula),
        ]
        lines += [f"  Confidence: {answer.confidence:.0%}"]
    if answer.evidence:
        lines += [
            "  Evidence:" if answer.program else "  Nearest evidence:",
            *(f"    {piece}" for piece in answer.evidence),
        ]
    if answer.links:
        lines += ["  Ontology:", *(f"    {link}" for link in answer.links)]
    if answer.alternatives:
        lines += ["  Other readings:"]
        lines += [
            f"    {other.confidence:4.0%}  {other.display}  from {other.program}"
            for other in answer.alternatives
        ]
    return _block(lines)


def format_completion(completion: "Completion") -> str:
    identity = "new term" if completion.new else completion.entity
    lines = [f"{completion.label} ({identity}): {completion.relation_label}"]
    lines += [line for suggestion in completion.suggestions for line in _suggestion(suggestion)] or [
        "  no suggestion"
    ]
    return _block(lines)


def _suggestion(suggestion: "Suggestion") -> list[str]:
    return [
        f"  {suggestion.score:.2f}  {suggestion.label} ({suggestion.iri})",
        f"        {suggestion.reason}",
    ]


def format_doubt(doubt: "Doubt") -> str:
    lines = [
        f"{doubt.label} ({doubt.entity}): {doubt.relation_label}",
        f"  stated:  {doubt.tail_label} ({doubt.tail}), with support {doubt.support:.2%}",
    ]
    if instead := doubt.instead:
        lines += [f"  instead: {instead.label} ({instead.iri})", f"           {instead.reason}"]
    return _block(lines)


def format_scores(scores: Mapping[str, float], digits: int = 2) -> str:
    return "\n".join(
        f"{name}: {value if isinstance(value, int) else f'{value:.{digits}f}'}"
        for name, value in scores.items()
    )
