"""Plain signs that a document cannot answer a question."""

import re

from hf_tabqa.documents.document import Document
from hf_tabqa.documents.question import Question
from hf_tabqa.retrieval.index import index_of
from hf_tabqa.retrieval.words import stems

_PROJECTION = re.compile(r"\b(?:if|assum\w+|would|will|expect\w*|estimat\w+|project\w*)\b", re.IGNORECASE)


def objection(question: Question, document: Document) -> str | None:
    """Why the question should go unanswered, or None."""
    known = index_of(document).vocabulary
    if not any(word in known for word in stems(question.text) if word and not word[0].isdigit()):
        return "the document has none of the question's words"
    missing = [year for year in question.years if str(year) not in known]
    if missing and not (missing != question.years and _PROJECTION.search(question.text)):
        return f"the document does not mention {missing[0]}"
    return None
