"""Whether a document cannot answer a question, by plain signs and by the model's own doubt."""

import re

from hf_tabqa.modeling.confidence import ReadOut
from hf_tabqa.programs.language import UNANSWERABLE, Call, Excerpt, references

_PROJECTION = re.compile(r"\b(?:if|assum\w+|would|will|expect\w*|estimat\w+|project\w*)\b", re.IGNORECASE)
_OPEN_RANGE = re.compile(r"before|prior|after|since|until|up to", re.IGNORECASE)
_RELATED = 0.3
_DOUBT = 0.5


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
    bounds = [
        piece for piece in references(best) if isinstance(piece, Excerpt) and _OPEN_RANGE.match(piece.text)
    ]
    years = [year for year in question.years if not any(str(year) in bound.text for bound in bounds)]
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
