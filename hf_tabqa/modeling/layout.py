"""Arranges retrieved candidates as the model's context, in reading order.

compact:  caption | row : column value ; column value | row : …
paper:    caption | the row of column is value | the row of column is value | …
"""

from collections.abc import Collection, Sequence, Set
from typing import Literal

from hf_tabqa.documents.document import (
    Cell,
    Column,
    Document,
    Fragment,
    Header,
    Line,
    Operand,
    Passage,
    Place,
    Row,
    Table,
    operands,
)
from hf_tabqa.documents.periods import amount_years, path_year
from hf_tabqa.documents.question import Question
from hf_tabqa.modeling.encoded import NOWHERE, Encoded, Levels, Mention, Referent, Span, cover
from hf_tabqa.modeling.token_features import Segment
from hf_tabqa.modeling.vocabulary import Vocabulary
from hf_tabqa.modeling.writer import Word, Writer, words_of
from hf_tabqa.programs.language import Excerpt
from hf_tabqa.retrieval.candidates import Retrieved
from hf_tabqa.retrieval.words import stem, stems

Style = Literal["compact", "paper"]

# How many words are shown. The executor and the evidence use the whole text regardless.
_HEADER, _CAPTION, _CORNER, _SENTENCE = 12, 8, 5, 60
_WINDOW, _WIDE_WINDOW = (6, 3), (16, 10)  # before and after a number; wide for a likely one
_LIKELY = -2.5


def lay_out(
    vocabulary: Vocabulary,
    question: Question,
    document: Document,
    retrieved: Sequence[Retrieved],
    style: Style,
) -> Encoded:
    scores = dict(retrieved)
    wanted = {found.fragment if isinstance(found, Operand) else found for found in scores}
    cells = [found for found in wanted if isinstance(found, Cell)]
    latest = max((path_year(cell.column_path) or path_year(cell.row_path) for cell in cells), default=0)
    passages = [found for found in wanted if isinstance(found, Passage)]
    latest = latest or max((year for found in passages for year in amount_years(found).values()), default=0)
    layout = _Layout(
        Writer(vocabulary, question, scores, latest), wanted, set(stems(question.text)) - {""}, style
    )
    tables = {(found.place.source, found.place.table) for found in wanted}
    for block in document.blocks:
        if isinstance(block, Table):
            if any((row.place.source, row.place.table) in tables for row in block.rows[:1]):
                layout.table(block)
        elif block in wanted:
            layout.passage(block)
    return layout.writer.finish()


class _Layout:
    def __init__(self, writer: Writer, wanted: Set[Fragment | Line], asked: set[str], style: Style) -> None:
        self.writer = writer
        self.wanted = wanted
        self.asked = asked
        self.style = style
        self.written: set[Line] = set()

    def passage(self, passage: Passage) -> None:
        writer, score = self.writer, self.writer.scores.get(passage)
        quoted = score is not None and score > _LIKELY
        words = self.excerpt(passage, _SENTENCE if quoted else 0 if score is None else _HEADER)
        years, start = amount_years(passage), writer.position
        spans = [writer.write(passage, [word], Segment.SENTENCE, score, years) for word in words]
        whole = start, writer.position
        writer.markup("|")
        for number in operands([passage]):
            if (own := writer.locate(number, whole, NOWHERE)) and number in writer.scores:
                writer.mentions.append(Mention(number, (whole,), own))
        if score is not None:
            writer.offer(Referent(Excerpt(passage, 0, len(passage.text)), whole, whole, score=score))
        for word, span in zip(words, spans, strict=True) if quoted else ():
            writer.offer(Referent(Excerpt(passage, word.start, word.start + len(word.text)), span, whole))

    def excerpt(self, fragment: Fragment, opening: int) -> list[Word]:
        """The first `opening` words, those around each retrieved number, and nearby years and asked words."""
        words, shown, near = words_of(fragment), set(range(opening)), set(range(opening + _HEADER))
        for at, word in enumerate(words):
            score = self.writer.scores.get(Operand(fragment, word.quantity)) if word.quantity else None
            if score is not None:
                before, after = _WIDE_WINDOW if score > _LIKELY else _WINDOW
                shown.update(range(at - before, at + after + 1))
                near.update(range(at - _SENTENCE, at + _SENTENCE))
        return [
            word for at, word in enumerate(words) if at in shown or (at in near and self.is_telling(word))
        ]

    def is_telling(self, word: Word) -> bool:
        return word.quantity.is_year if word.quantity else stem(word.text) in self.asked

    def table(self, table: Table) -> None:
        rows = [(row, [cell for cell in row.cells if cell in self.wanted]) for row in table.rows]
        rows = [(row, cells) for row, cells in rows if cells or self.is_wanted(row)]
        used = {cell.place.column for _, cells in rows for cell in cells}
        columns = {c.place.column: c for c in table.columns if c.place.column in used or self.is_wanted(c)}
        if not rows and not columns:
            return
        self.caption(table)
        # Words that all columns share, as in "year ended December 31, …", are shown once per column.
        spellings = [{word.text for header in c.path for word in words_of(header)} for c in columns.values()]
        common = set.intersection(*spellings) if len(spellings) > 1 else set()
        for row, cells in rows:
            if self.style == "paper" and cells:
                for cell in cells:
                    self.cell_sentence(row, columns[cell.place.column], cell)
            else:
                self.row(row, [(columns[cell.place.column], cell) for cell in cells], common)
        for column in columns.values():
            if column not in self.written:
                self.line(column)
                self.writer.markup("|")

    def is_wanted(self, line: Line) -> bool:
        return line in self.wanted or not self.wanted.isdisjoint(line.path)

    def caption(self, table: Table) -> None:
        caption, corner = (words_of(Fragment(text, Place(""), ())) for text in (table.caption, table.corner))
        earlier = {word.text: word for word in caption[-_SENTENCE:-_CAPTION] if self.is_telling(word)}
        words = [*earlier.values(), *caption[-_CAPTION:], *corner[:_CORNER]]
        self.writer.write(
            Fragment("", Place(""), ()), [w for w in words if w.text.isalpha()], Segment.CAPTION
        )
        self.writer.markup("|")

    def row(self, row: Row, cells: list[tuple[Column, Cell]], common: set[str]) -> None:
        levels = self.line(row)
        for at, (column, cell) in enumerate(cells):
            self.writer.markup(";" if at else ":")
            heading = self.line(column, common if column in self.written else ())
            value = self.value(cell)
            self.record(cell, (cover(levels), cover(heading), value), value, levels, heading)
        self.writer.markup("|")

    def cell_sentence(self, row: Row, column: Column, cell: Cell) -> None:
        start = self.writer.position
        self.writer.markup("the")
        levels = self.line(row)
        self.writer.markup("of")
        heading = self.line(column)
        self.writer.markup("is")
        value = self.value(cell)
        self.record(cell, ((start, value[1]),), value, levels, heading)
        self.writer.markup("|")

    def line(self, line: Row | Column, omitted: Collection[str] = ()) -> Levels:
        """Write a row's or a column's headers. One that has none is written as its kind."""
        writer, score, start = self.writer, self.writer.scores.get(line), self.writer.position
        segment = Segment.ROW if isinstance(line, Row) else Segment.COLUMN
        levels: list[tuple[int, Header, Span]] = []
        for depth, header in enumerate(line.path):
            if words := [word for word in self.excerpt(header, _HEADER) if word.text not in omitted]:
                if levels:
                    writer.markup("/")
                span = writer.write(header, words, segment, score)
                levels.append((depth, header, span))
                writer.offer(Referent(Excerpt(header, 0, len(header.text)), span))
        if not levels:
            writer.write(Fragment("", line.place, ()), [Word(segment.name, 0)], segment, score)
        span = start, writer.position
        names = (span, NOWHERE) if isinstance(line, Row) else (NOWHERE, span)
        writer.offer(Referent(line, span, *names, year=path_year(line.path)))
        self.written.add(line)
        return tuple(levels)

    def value(self, cell: Cell) -> Span:
        words = self.excerpt(cell, _HEADER) or [Word(cell.text, 0)]
        years = dict.fromkeys(cell.quantities, path_year(cell.column_path) or path_year(cell.row_path))
        shown = words[:1] if cell.is_number else words
        return self.writer.write(cell, shown, Segment.CELL, self.writer.scores.get(cell), years)

    def record(
        self, cell: Cell, sentence: tuple[Span, ...], value: Span, row: Levels, column: Levels
    ) -> None:
        numbers = [n for n in operands([cell]) if self.writer.locate(n, cover(row), cover(column))]
        if not cell.is_number:
            self.writer.offer(Referent(Excerpt(cell, 0, len(cell.text)), value, cover(row), cover(column)))
        self.writer.mentions.append(
            Mention(numbers[0] if cell.is_number else cell, sentence, value, row, column)
        )
