"""Makes a question unanswerable by taking from its sheet what it asks for."""

import re
from dataclasses import replace
from random import Random

from hf_tabqa.data.synthetic.domains import Term, domains, strangers
from hf_tabqa.data.synthetic.sheet import Sheet
from hf_tabqa.documents.document import Cell, Document, Line
from hf_tabqa.documents.question import Question
from hf_tabqa.programs.language import Program, Reference, references

_EMPTY_VERBS = {
    "have",
    "had",
    "get",
    "got",
    "make",
    "made",
    "take",
    "took",
    "in",
    "see",
    "saw",
    "report",
    "paid",
}


def lacking(sheet: Sheet, subject: str, program: Program, question: Question, chance: Random) -> Document:
    """The sheet without a line or a category that the question names and needs, or with another measure."""

    def is_named(term: Term) -> bool:
        verbs = set(re.findall(r"\w+", f"{term.verb} {term.past}")) - _EMPTY_VERBS
        return any(f" {word.lower()}" in f" {question.text.lower()}" for word in (*term.singulars, *verbs))

    def unlike(term: Term) -> str:
        """A measure that the sheet lacks, and that is no other word for this one."""
        words = {word for own in (*sheet.terms.values(), term) for word in own.singulars}
        others = chance.choice([chance.choice(domains()).measures, strangers()[1]])
        apart = [own for own in others if words.isdisjoint(own.singulars) and not is_named(own)]
        return chance.choice([own for own in apart if not own.unit == term.unit == "money"]).header

    measure = sheet.subject
    if measure and is_named(measure) and chance.random() < 0.6:
        if measure.header not in (sheet.grid[0][0], sheet.title[: len(measure.header)]):
            raise LookupError(measure.header)
        return replace(
            sheet.renamed(measure.header, name := unlike(measure)), title=name * bool(sheet.title)
        ).document
    used = {text for piece in references(program) for text in _headers(piece)}
    named = [header for header, term in sheet.terms.items() if term.unit and is_named(term)]
    taken = chance.choice([text for text in (subject, *named) if text in used])
    if taken in named and chance.random() < 0.4:
        return sheet.renamed(taken, unlike(sheet.terms[taken])).document
    smaller = sheet.without(taken)
    columns = smaller.document.tables[0].columns
    if len(smaller.grid) < 3 or not any(cell.is_number for column in columns for cell in column.cells):
        raise LookupError(taken)
    return smaller.document


def _headers(piece: Reference) -> list[str]:
    if isinstance(piece, Line):
        return [header.text for header in piece.path]
    cell = piece.fragment
    return [
        own.text for own in (cell, *((*cell.row_path, *cell.column_path) if isinstance(cell, Cell) else ()))
    ]
