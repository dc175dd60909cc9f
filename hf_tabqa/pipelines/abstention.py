"""Whether a document cannot answer a question, by plain signs and by the model's own doubt."""

import re
from collections.abc import Iterator, Sequence

from hf_tabqa.documents.document import Column
from hf_tabqa.modeling.confidence import Reading, ReadOut
from hf_tabqa.programs.language import UNANSWERABLE, Call, Excerpt, Program, references, walk
from hf_tabqa.programs.operators import THRESHOLDS
from hf_tabqa.programs.rendering import source

_PROJECTION = re.compile(r"\b(?:if|assum\w+|would|will|expect\w*|estimat\w+|project\w*)\b", re.IGNORECASE)
_OPEN_RANGE = re.compile(r"before|prior|after|since|until|up to", re.IGNORECASE)
_RELATED = 0.3
_DOUBT = 0.3  # the probability of "unanswerable" that is enough, chosen on the everyday dev questions


def objection(found: ReadOut) -> str | None:
    """Why the question should go unanswered, or None."""
    question, solutions = found.query.question, [reading.solution for reading in found.readings]
    best = solutions[0].program if solutions else UNANSWERABLE
    counts = isinstance(best, Call) and best.operator == "count"  # "How many rows are there?"
    words = [
        nearest
        for word, nearest in zip(found.query.stems, found.query.nearest, strict=True)
        if word[0].isalpha()
    ]
    if max(words, default=0) < _RELATED and not counts:
        return "the document has none of the question's words"
    years = [year for year in question.years if not any(str(year) in text for text in _bounds(best))]
    missing = [year for year in years if year not in found.query.index.years_named]
    if missing and not (missing != years and _PROJECTION.search(question.text)):
        return f"the document does not mention {missing[0]}"
    if not solutions:
        return "no program over the document gives a result"
    refusals = (
        s.refusal
        for s in solutions
        if s.refusal and (s is solutions[0] or (s.program == UNANSWERABLE and s.probability > _DOUBT))
    )
    return next(refusals, None)


def within(readings: Sequence[Reading], classes: Sequence[Column]) -> list[Reading]:
    """The readings that keep to the classes which the question names. Any other answers another question."""
    pairs = ((reading, reading.solution.program) for reading in readings)
    return [
        own for own, program in pairs if program == UNANSWERABLE or set(classes) & set(references(program))
    ]


def _bounds(program: Program) -> Iterator[str]:
    """A year that only limits the rows need not be in the document: "since 2019", "over 2000 units"."""
    for node in walk(program):
        if isinstance(node, Excerpt) and _OPEN_RANGE.match(node.text):
            yield node.text
        elif isinstance(node, Call) and node.operator in THRESHOLDS:
            yield from map(source, node.arguments[2:])
