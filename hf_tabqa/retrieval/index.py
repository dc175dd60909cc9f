"""Everything the retriever knows of a document before it sees a question. Built once per document."""

import math
import re
from bisect import bisect_left
from collections import Counter
from functools import cached_property
from threading import Lock
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from hf_tabqa.documents.document import (
    Column,
    Document,
    Fragment,
    Line,
    Operand,
    Passage,
    Place,
    Row,
    Table,
    operands,
)
from hf_tabqa.documents.periods import amount_lists, amount_years, path_year
from hf_tabqa.documents.profiles import Content, profile_of
from hf_tabqa.memory import collection_paused
from hf_tabqa.retrieval.candidates import Candidate, Category, Kind
from hf_tabqa.retrieval.meanings import Meanings
from hf_tabqa.retrieval.words import WORD, bucket, stem, stems

_LEFT_WINDOW, _RIGHT_WINDOW = 9, 6  # words
_SECTION = 40  # sentences
_LONG_TABLE = 1000  # rows
_NO_TEXT = 0
_SHORT_YEAR = re.compile(r"(?:\bFY ?|\b\d{4}[-/–]|['’])(\d\d)\b", re.IGNORECASE)

TEXTS = 6


class Standing(NamedTuple):
    """Where a row, a column, a sentence or a number stands. `line` is set for the first two."""

    position: tuple[float, ...] = (0.0,) * 5
    line: Line | None = None


_NOWHERE = Standing()


class _Name(NamedTuple):
    """A line's group, and the texts of all its headers and of its last."""

    group: int = _NO_TEXT
    text: int = _NO_TEXT
    leaf: int = _NO_TEXT
    year: int = 0
    standing: Standing = _NOWHERE


class Index:
    """All words lie in one array, and each text is a range of it, so matching is a few array operations.

    Each candidate has six texts. For a cell: its row's headers, its column's, the caption, its own text, and
    the last header of its row and of its column. For a number in a sentence: the words before it, the words
    after it, the sentence, and the one before. Its `groups` are its row and its column, or its enumeration
    and its sentence. Its section is a table with the sentences nearest to it.
    """

    def __init__(self, document: Document) -> None:
        self.vocabulary = {"": 0}
        self.candidates: list[Candidate] = []
        self.standings: list[tuple[Standing, Standing]] = []
        self.years_named: set[int] = set()
        self.tables: dict[tuple[str, int | None], Table] = {}
        self.order: dict[Passage | Table, int] = {block: at for at, block in enumerate(document.blocks)}
        self.categories: dict[tuple[Table, str], list[str]] = {}  # by their longest stem
        self.traits: dict[int, np.ndarray] = {}  # of the candidates that have been scored
        self._rows: dict[tuple[str, int | None, int | None], tuple[int, Row]] = {}
        self._words: list[int] = []
        self._ranges = [(0, 0)]
        self._entries: list[tuple[int, ...]] = []
        self._spelled: dict[str, list[int]] = {}
        self._sections: dict[object, int] = {}
        self._vectors: tuple[Meanings, Any] | None = None
        self._add_blocks(document)
        entries = np.array(self._entries, dtype=np.int32).reshape(-1, 5 + TEXTS)
        self.kinds, self.years, self.sections = entries[:, :3].T.copy()
        self.groups, self.texts = entries[:, 3:5], entries[:, 5:].T.copy()
        self.values = np.array([c.value if isinstance(c, Operand) else math.nan for c in self.candidates])
        self.words = np.array([*self._words, 0], dtype=np.int64)
        self.ranges = np.array(self._ranges, dtype=np.int64)
        self.buckets = np.array([bucket(word) if word else 0 for word in self.vocabulary], dtype=np.int64)
        self.idf = np.log1p(len(self.words) / 10 / np.maximum(np.bincount(self.words), 1)) + 0.5
        self.idf[0] = 0
        self.by_kind = [np.flatnonzero(self.kinds == kind) for kind in Kind]
        self.counts = [
            Counter(self.values[self.by_kind[k]].tolist()) for k in (Kind.CELL_NUMBER, Kind.TEXT_NUMBER)
        ]
        self.years_named |= {int(word) for word in self.vocabulary if len(word) == 4 and word.isdecimal()}
        self.years_named.update(np.unique(self.years).tolist())
        del self._words, self._ranges, self._entries, self._spelled

    def table_at(self, place: Place) -> Table:
        return self.tables[place.source, place.table]

    def row_at(self, place: Place) -> tuple[int, Row] | None:
        """A row of a table's body, after its position in the table."""
        return self._rows.get((place.source, place.table, place.row))

    def vectors(self, meanings: Meanings) -> tuple[np.ndarray, np.ndarray]:
        if self._vectors is None or self._vectors[0] is not meanings:
            self._vectors = meanings, meanings.of(list(self.vocabulary))
        return self._vectors[1]

    def words_in(self, texts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The words of some texts, end to end, and for each word the index of its text in `texts`."""
        starts, lengths = self.ranges[texts, 0], self.ranges[texts, 1] - self.ranges[texts, 0]
        owners = np.repeat(np.arange(len(texts)), lengths)
        return self.words[np.arange(len(owners)) + (starts - lengths.cumsum() + lengths)[owners]], owners

    @cached_property
    def postings(self) -> tuple[np.ndarray, np.ndarray]:
        """The texts that hold word w are `texts[starts[w] : starts[w + 1]]`."""
        words, owners = self.words_in(np.arange(len(self.ranges)))
        words, texts = np.divmod(np.unique((words * len(self.ranges) + owners)[words > 0]), len(self.ranges))
        return np.searchsorted(words, np.arange(len(self.vocabulary) + 1)), texts

    @cached_property
    def text_sections(self) -> np.ndarray:
        sections = np.zeros(len(self.ranges), dtype=np.int64)
        for texts in self.texts:
            sections[texts] = self.sections
        return sections

    def _add_blocks(self, document: Document) -> None:
        tables = [at for at, block in enumerate(document.blocks) if isinstance(block, Table)]
        sources = [(b if isinstance(b, Passage) else b.rows[0]).place.source for b in document.blocks]
        previous = _NO_TEXT
        for at, block in enumerate(document.blocks):
            after = bisect_left(tables, at)
            offsets = [at - t for t in tables[max(after - 1, 0) : after + 1] if sources[t] == sources[at]]
            offset = min(offsets, key=abs, default=None)
            near = offset is not None and abs(offset) < _SECTION
            section = at - (offset or 0) if near else (sources[at], at // _SECTION)
            self._section = self._sections.setdefault(section, len(self._sections))
            if isinstance(block, Table):
                self._add_table(block)
            else:
                previous = self._add_passage(block, previous, 30 if offset is None else offset)

    def _add(
        self, candidate: Candidate, kind: Kind, down: _Name, across: _Name, context: int, own: int = _NO_TEXT
    ) -> None:
        self.candidates.append(candidate)
        self.standings.append((down.standing, across.standing))
        groups = down.group or context, across.group or context
        texts = down.text, across.text, context, own, down.leaf, across.leaf
        self._entries.append((kind, across.year or down.year, self._section, *groups, *texts))

    def _add_text(self, *pieces: str) -> int:
        start, vocabulary = len(self._words), self.vocabulary
        for piece in pieces:
            if (words := self._spelled.get(piece)) is None:
                words = [vocabulary.setdefault(stem(word), len(vocabulary)) for word in WORD.findall(piece)]
                self._spelled[piece] = words
                self.years_named.update(2000 + int(year) for year in _SHORT_YEAR.findall(piece))
            self._words += words
        return self._add_range(start, len(self._words))

    def _add_range(self, start: int, end: int) -> int:
        self._ranges.append((start, end))
        return len(self._ranges) - 1

    def _name(self, line: Line, at: int, count: int) -> _Name:
        pieces = [header.wording for header in line.path] or ["total"] * line.is_summary
        text, end = self._add_text(*pieces), len(self._words)
        leaf = self._add_range(end - len(self._spelled[pieces[-1]]), end) if len(pieces) > 1 else text
        position = at / count, at == 0, at == count - 1, line.is_summary, math.log(min(count, 20)) / 2
        return _Name(text, text, leaf, path_year(line.path), Standing(position, line))

    def _add_table(self, table: Table) -> None:
        caption, nothing = self._add_text(f"{table.caption} {table.corner}"), _Name()
        headers: set[Fragment] = set()
        columns = [self._name(column, at, len(table.columns)) for at, column in enumerate(table.columns)]
        for column, name in zip(table.columns, columns, strict=True):
            self._add(column, Kind.COLUMN, nothing, name, caption)
            for number in _new_numbers(column, headers):
                self._add(number, Kind.HEADER_NUMBER, nothing, name, caption)
            self._add_categories(table, column, name, caption)
        for at, key in enumerate(table.keys):
            self._add(key, Kind.KEY, nothing, name := self._name(key, at, len(table.keys)), caption)
            self._add_categories(table, key, name, caption)
        for column in table.all_columns if len(table.rows) > _LONG_TABLE else ():
            profile_of(column).prepare()
        for at, row in enumerate(table.rows):
            self.tables[row.place.source, row.place.table] = table
            self._rows[row.place.source, row.place.table, row.place.row] = at, row
            self._add(row, Kind.ROW, name := self._name(row, at, len(table.rows)), nothing, caption)
            for number in _new_numbers(row, headers):
                self._add(number, Kind.HEADER_NUMBER, name, nothing, caption)
            for cell, position in zip(row.cells, row.positions, strict=True):
                if cell.period:
                    self.years_named.add(cell.period.year)
                own = _NO_TEXT if cell.is_number else self._add_text(cell.wording)
                if own:
                    self._add(cell, Kind.TEXT_CELL, name, columns[position], caption, own)
                for number in () if _is_date(cell) else operands([cell]):
                    self._add(number, Kind.CELL_NUMBER, name, columns[position], caption, own)

    def _add_categories(self, table: Table, column: Column, name: _Name, caption: int) -> None:
        if (line := profile_of(column)).content == Content.CATEGORIES:
            codes = line.categories[1][line.counted]
            for at in line.counted[np.unique(codes, return_index=True)[1]]:
                own = self._add_text(text := column.cells[at].text)
                if word := max(filter(str.isalpha, stems(text)), key=len, default=""):
                    self.categories.setdefault((table, word), []).append(text)
                self._add(Category(column, column.cells[at]), Kind.CATEGORY, _Name(own), name, caption, own)

    def _add_passage(self, passage: Passage, previous: int, from_table: int) -> int:
        text = self._add_text(passage.text)
        start, end = self._ranges[text]
        distance = math.log1p(min(abs(from_table), 30)) / 3
        respective = "respectively" in passage.text
        down = Standing((distance, from_table > 0, from_table == -1, respective, math.log1p(end - start) / 4))
        self._add(passage, Kind.SENTENCE, _Name(standing=down), _Name(), text, previous)
        if not passage.quantities:
            return text
        offsets = [match.start() for match in WORD.finditer(passage.text)]
        years, lists = amount_years(passage), amount_lists(passage)
        amounts = {quantity for listed in lists for quantity in listed}
        dates = [[quantity] for quantity in passage.quantities if quantity not in amounts]
        for number, listed in enumerate([*lists, *dates]):
            first, last = (start + bisect_left(offsets, at) for at in (listed[0].start, listed[-1].end))
            left = self._add_range(max(start, first - _LEFT_WINDOW), first)
            right = self._add_range(last, min(end, last + _RIGHT_WINDOW))
            for at, quantity in enumerate(listed):
                across = at == 0, at == len(listed) - 1, len(listed) / 3, number == 0, math.log1p(len(lists))
                after = _Name(text=right, year=years.get(quantity, 0), standing=Standing(across))
                before = _Name(left, left, standing=down)
                self._add(Operand(passage, quantity), Kind.TEXT_NUMBER, before, after, text, previous)
        return text


def _is_date(fragment: Fragment) -> bool:
    return fragment.wording is not fragment.text


def _new_numbers(line: Line, seen: set[Fragment]) -> list[Operand]:
    """A header that spans several lines offers its numbers with the first. A record's date offers none."""
    headers = [
        h for h in line.path if h.quantities and h not in seen and not (isinstance(line, Row) and _is_date(h))
    ]
    seen.update(headers)
    return operands(headers)


_INDEXES: WeakKeyDictionary[Document, Index] = WeakKeyDictionary()
_INDEXING = Lock()


def index_of(document: Document) -> Index:
    with _INDEXING:  # or each thread of a batch would index a long report
        if document not in _INDEXES:
            with collection_paused():
                _INDEXES[document] = Index(document)
        return _INDEXES[document]
