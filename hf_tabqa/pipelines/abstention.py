"""Plain signs that a document cannot answer a question."""

import re
from collections import Counter

from hf_tabqa.documents.document import Column, Document, Line
from hf_tabqa.documents.headers import SPREADSHEET_ERROR, is_total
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


def ignored_label(program: Program, question: Question, document: Document) -> str | None:
    """Asked for "the total for North", a program over the whole column answers another question."""
    for column in (piece for piece in references(program) if isinstance(piece, Column)):
        table = next(table for table in document.tables if column in table.columns)
        rows = [row for row in table.rows if not is_total(row.path)]
        asked = set(stems(question.text)) - set(stems(column.label))
        labels = (
            {piece.text for piece in (*row.path, *(c for c in row.cells if not c.is_number))} for row in rows
        )
        counts = Counter(label for own in labels for label in own)
        named = [text for text, count in counts.items() if count < len(rows) and _is_named(text, asked)]
        if named and len(named) < len(counts):
            return (
                f"the question names '{min(named)}', and the model cannot limit a column to some of its rows"
            )
    return None


def _is_named(label: str, asked: set[str]) -> bool:
    words = set(stems(label)) - {""}
    return words <= asked and not all(word[0].isdigit() for word in words)
