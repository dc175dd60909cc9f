"""Makes a question unanswerable by taking from its sheet what it asks for."""

from dataclasses import replace
from random import Random

from hf_tabqa.data.synthetic.domains import Term, domains
from hf_tabqa.data.synthetic.inventing import Sheet
from hf_tabqa.documents.document import Cell, Document, Line
from hf_tabqa.documents.question import Question
from hf_tabqa.programs.language import Program, Reference, references


def lacking(sheet: Sheet, subject: str, program: Program, question: Question, chance: Random) -> Document:
    """The sheet without a line or a category that the question names and needs, or with another measure."""

    def is_named(term: Term) -> bool:
        return any(f" {word.lower()}" in f" {question.text.lower()}" for word in term.singulars)

    other = chance.choice(chance.choice(domains()).measures)
    words = {word for term in (*sheet.terms.values(), sheet.subject) if term for word in term.singulars}
    may_swap = words.isdisjoint(other.singulars) and not is_named(other) and chance.random() < 0.4
    if may_swap and sheet.subject and is_named(sheet.subject) and other.unit != sheet.subject.unit:
        return replace(sheet, title=other.header).document
    used = {text for piece in references(program) for text in _headers(piece)}
    named = [header for header, term in sheet.terms.items() if term.unit and is_named(term)]
    taken = chance.choice([text for text in (subject, *named) if text in used])
    if may_swap and taken in named and other.unit != sheet.terms[taken].unit:
        return sheet.renamed(taken, other.header).document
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
