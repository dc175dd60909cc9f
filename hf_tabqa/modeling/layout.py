"""Arranges retrieved candidates as the model's context, in reading order.

compact:  caption | column = category , category | row : column value ; column value | row : …
paper:    caption | the row of column is value | the row of column is value | …
"""

import math
from collections.abc import Collection, Sequence, Set
from typing import Literal

from hf_tabqa.documents.document import (
    Cell,
    Column,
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
from hf_tabqa.documents.profiles import Content, profile_of
from hf_tabqa.documents.quantities import find_quantities
from hf_tabqa.documents.words import Word, words_of
from hf_tabqa.modeling.encoded import NOWHERE, Encoded, Levels, Mention, Referent, Span, cover
from hf_tabqa.modeling.token_features import Segment
from hf_tabqa.modeling.vocabulary import Vocabulary
from hf_tabqa.modeling.writer import Writer
from hf_tabqa.programs.language import Excerpt, whole
from hf_tabqa.retrieval.candidates import Category, Retrieved, source_of
from hf_tabqa.retrieval.query import Query
from hf_tabqa.retrieval.words import stem

Style = Literal["compact", "paper"]

# How many words are shown. The executor and the evidence use the whole text regardless.
_HEADER, _CAPTION, _CORNER, _SENTENCE = 12, 8, 5, 60
_WINDOW, _WIDE_WINDOW = (6, 3), (16, 10)  # before and after a number; wide for a likely one
_LIKELY = -2.5
_ALL_NAMED = 4


def lay_out(vocabulary: Vocabulary, query: Query, retrieved: Sequence[Retrieved], style: Style) -> Encoded:
    scores, index = dict(retrieved), query.index
    pieces = dict.fromkeys(source_of(found) for found in scores if not isinstance(found, Category))
    cells = [found for found in pieces if isinstance(found, Cell)]
    latest = max((path_year(cell.column_path) or path_year(cell.row_path) for cell in cells), default=0)
    passages = [found for found in pieces if isinstance(found, Passage)]
    latest = latest or max((year for found in passages for year in amount_years(found).values()), default=0)
    layout = _Layout(Writer(vocabulary, query, scores, latest), pieces.keys(), query, style)
    places = (source_of(found).place for found in scores if source_of(found) not in passages)
    blocks: set[Passage | Table] = {*passages, *map(index.table_at, places)}
    for block in sorted(blocks, key=index.order.__getitem__):
        if isinstance(block, Table):
            layout.table(block)
        else:
            layout.passage(block)
    columns = [line for line in layout.written if isinstance(line, Column)]
    layout.writer.offer_times(single=any(profile_of(column).content == Content.TIMES for column in columns))
    return layout.writer.finish()


class _Layout:
    def __init__(self, writer: Writer, wanted: Set[Fragment | Line], query: Query, style: Style) -> None:
        self.writer = writer
        self.wanted = wanted
        self.index = query.index
        self.asked = set(query.stems)
        self.stated = {quantity.value for quantity in query.question.quantities}
        self.style = style
        self.written: set[Line] = set()
        self.row_content = 0

    def passage(self, passage: Passage) -> None:
        writer, score = self.writer, self.writer.scores.get(passage)
        quoted = score is not None and score > _LIKELY
        words = self.excerpt(passage, _SENTENCE if quoted else 0 if score is None else _HEADER)
        years, start = amount_years(passage), writer.position
        spans = [writer.write(passage, [word], Segment.SENTENCE, score, years) for word in words]
        sentence = start, writer.position
        writer.markup("|")
        for number in operands([passage]):
            if (own := writer.locate(number, sentence, NOWHERE)) and number in writer.scores:
                writer.mentions.append(Mention(number, (sentence,), own))
        if score is not None:
            writer.offer(Referent(whole(passage), sentence, sentence, score=score))
        for word, span in zip(words, spans, strict=True) if quoted else ():
            writer.offer(Referent(Excerpt(passage, word.start, word.start + len(word.text)), span, sentence))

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
        places = [piece.place for piece in self.wanted if not isinstance(piece, Passage)]
        found = {self.index.row_at(place) for place in places if self.index.table_at(place) is table}
        rows = [(row, list(filter(self.is_shown, row.cells))) for _, row in sorted(filter(None, found))]
        used = {cell.place.column for _, cells in rows for cell in cells}
        columns = {c.place.column: c for c in table.columns if c.place.column in used or self.is_wanted(c)}
        self.caption(table)
        self.fields(table)
        contents = (profile_of(key).content for key in table.keys)
        self.row_content = min((content for content in contents if content != Content.NUMBERS), default=0)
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

    def is_shown(self, cell: Cell) -> bool:
        """A row also shows the cells that the question names, since they may be what picks it."""
        if cell in self.wanted:
            return True
        return (
            cell.quantities[0].value in self.stated
            if cell.is_number
            else self.writer.named(cell) == _ALL_NAMED
        )

    def caption(self, table: Table) -> None:
        caption, corner = (words_of(Fragment(text, Place(""), ())) for text in (table.caption, table.corner))
        earlier = {word.text: word for word in caption[-_SENTENCE:-_CAPTION] if self.is_telling(word)}
        words = [*earlier.values(), *caption[-_CAPTION:], *corner[:_CORNER]]
        self.writer.write(
            Fragment("", Place(""), ()), [w for w in words if w.text.isalpha()], Segment.CAPTION
        )
        years = {int(quantity.figure) for quantity in find_quantities(table.caption) if quantity.is_year}
        if len(years) == 1 and not any(path_year(line.path) for line in (*table.columns, *table.rows[:3])):
            self.writer.year(years.pop(), Segment.CAPTION)
        self.writer.markup("|")

    def fields(self, table: Table) -> None:
        """The columns to filter and group by, each with its retrieved categories."""
        categories = [found for found in self.writer.scores if isinstance(found, Category)]
        for column in table.all_columns:
            own = sorted((c for c in categories if c.column is column), key=lambda c: c.cell.place.row or 0)
            if own or (column in self.wanted and column in table.keys):
                heading = cover(self.line(column))
                for at, category in enumerate(own):
                    cell, score = category.cell, self.writer.scores[category]
                    self.writer.markup("," if at else "=")
                    words = self.excerpt(cell, _HEADER) or [Word(cell.text, 0)]
                    span = self.writer.write(cell, words, Segment.CELL, score, content=Content.CATEGORIES)
                    self.writer.offer(Referent(whole(cell), span, NOWHERE, heading, score=score))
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
        known = -math.inf if score is None else score
        segment = Segment.ROW if isinstance(line, Row) else Segment.COLUMN
        content = self.row_content if isinstance(line, Row) else profile_of(line).content
        levels: list[tuple[int, Header, Span]] = []
        for depth, header in enumerate(line.path):
            if words := [word for word in self.excerpt(header, _HEADER) if word.text not in omitted]:
                if levels:
                    writer.markup("/")
                span = writer.write(header, words, segment, score, content=content)
                levels.append((depth, header, span))
                writer.offer(Referent(whole(header), span, score=known))
        if not levels:
            kind = "total" if line.is_summary else segment.name
            writer.write(Fragment("", line.place, ()), [Word(kind, 0)], segment, score, content=content)
        span = start, writer.position
        if isinstance(line, Column) and score is not None and content == Content.NUMBERS:
            for sample in profile_of(line).samples[:1]:
                writer.describe_like(span, sample)
        names = (span, NOWHERE) if isinstance(line, Row) else (NOWHERE, span)
        writer.offer(Referent(line, span, *names, year=path_year(line.path), score=known))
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
            score = self.writer.scores.get(cell, -math.inf)
            self.writer.offer(Referent(whole(cell), value, cover(row), cover(column), score=score))
        self.writer.mentions.append(
            Mention(numbers[0] if cell.is_number else cell, sentence, value, row, column)
        )
