"""Plain signs that a document cannot answer a question."""

import re

from hf_tabqa.documents.document import Document, Line
from hf_tabqa.documents.headers import SPREADSHEET_ERROR
from hf_tabqa.documents.question import Question
from hf_tabqa.programs.language import Program, references
from hf_tabqa.retrieval.index import index_of
from hf_tabqa.retrieval.words import stems

_DIGIT = re.compile(r"\d")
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


def unread_cell(program: Program) -> str | None:
    """A total that passed over "about 120" or "#REF!" would look right and be wrong."""
    cells = (cell for piece in references(program) if isinstance(piece, Line) for cell in piece.cells)
    for cell in cells:
        if not cell.is_number and (_DIGIT.search(cell.text) or SPREADSHEET_ERROR.fullmatch(cell.text)):
            place = cell.place
            return f"'{cell.text}' in {place.source}, row {place.row}, column {place.column}, is not a number"
    return None
