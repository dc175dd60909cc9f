"""Everything the retriever knows of a document before it sees a question. Built once per document."""

import math
from bisect import bisect_left
from collections import Counter
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from hf_tabqa.documents.document import Cell, Document, Fragment, Line, Operand, Passage, Table, operands
from hf_tabqa.documents.headers import is_total
from hf_tabqa.documents.periods import amount_lists, amount_years, is_day, path_year
from hf_tabqa.retrieval.candidates import Candidate, Kind
from hf_tabqa.retrieval.words import WORD, bucket, stem

_LEFT_WINDOW, _RIGHT_WINDOW = 9, 6  # words
_NO_TEXT = 0
_NO_POSITION = (0.0,) * 5


class _Entry(NamedTuple):
    candidate: Candidate
    kind: Kind
    texts: tuple[int, int, int, int]
    groups: tuple[int, int]
    year: int
    down: tuple[float, ...]
    across: tuple[float, ...]


class Index:
    """All words lie in one array, and each text is a range of it, so matching is a few array operations.

    Each candidate has four texts. For a cell: its row's headers, its column's, the caption, and its own text.
    For a number in a sentence: the words before it, the words after it, the sentence, and the one before.
    Its two `groups` are its row and its column, or its enumeration and its sentence.
    """

    def __init__(self, document: Document) -> None:
        self.vocabulary = {"": 0}
        self._words: list[int] = []
        self._ranges = [(0, 0)]
        self._entries: list[_Entry] = []
        tables = [at for at, block in enumerate(document.blocks) if isinstance(block, Table)]
        previous = _NO_TEXT
        for at, block in enumerate(document.blocks):
            if isinstance(block, Table):
                self._add_table(block)
            else:
                after = bisect_left(tables, at)
                offsets = [at - table for table in tables[max(after - 1, 0) : after + 1]]
                previous = self._add_passage(block, previous, min(offsets, key=abs, default=30))
        entries = self._entries
        self.candidates = [entry.candidate for entry in entries]
        self.kinds = np.array([entry.kind for entry in entries], dtype=np.int64)
        self.texts = np.array([entry.texts for entry in entries], dtype=np.int64).reshape(-1, 4)
        self.groups = np.array([entry.groups for entry in entries], dtype=np.int64).reshape(-1, 2)
        self.years = np.array([entry.year for entry in entries], dtype=np.int64)
        self.values = np.array([c.value if isinstance(c, Operand) else math.nan for c in self.candidates])
        self.words = np.array([*self._words, 0], dtype=np.int64)
        self.ranges = np.array(self._ranges, dtype=np.int64)
        self.buckets = np.array([bucket(word) if word else 0 for word in self.vocabulary], dtype=np.int64)
        self.idf = np.log1p(len(self.words) / 10 / np.maximum(np.bincount(self.words), 1)) + 0.5
        self.idf[0] = 0
        self._counts = Counter((entry.kind, value) for entry, value in zip(entries, self.values, strict=True))

    def traits(self, chosen: np.ndarray) -> np.ndarray:
        """The features of some candidates that do not depend on the question: (len(chosen), TRAITS)."""
        entries = [self._entries[at] for at in chosen]
        rows = [(*entry.down, *entry.across, *self._number_traits(entry.candidate)) for entry in entries]
        return np.hstack([np.eye(len(Kind))[self.kinds[chosen]], np.array(rows)])

    def _number_traits(self, candidate: Candidate) -> tuple[float, ...]:
        if not isinstance(candidate, Operand):
            return (0.0,) * 12
        quantity, value = candidate.quantity, candidate.value
        return (
            quantity.unit == "%",
            candidate.unit not in ("", "%"),
            candidate.scale > 1,
            quantity.is_year,
            is_day(candidate.fragment, quantity),
            value < 0,
            value == 0,
            value == 100,
            value == int(value),
            math.log1p(abs(quantity.figure)) / 8,
            math.log1p(min(self._counts[Kind.CELL_NUMBER, value], 9)),
            math.log1p(min(self._counts[Kind.TEXT_NUMBER, value], 9)),
        )

    def _add_text(self, text: str) -> int:
        start, vocabulary = len(self._words), self.vocabulary
        self._words += [vocabulary.setdefault(stem(word), len(vocabulary)) for word in WORD.findall(text)]
        return self._add_range(start, len(self._words))

    def _add_range(self, start: int, end: int) -> int:
        self._ranges.append((start, end))
        return len(self._ranges) - 1

    def _add_table(self, table: Table) -> None:
        add = self._entries.append
        caption = self._add_text(f"{table.caption} {table.corner}")
        headers: set[Fragment] = set()
        columns = {}
        for at, column in enumerate(table.columns):
            text, year, across = (
                self._add_text(column.label),
                path_year(column.path),
                _position(column, at, table),
            )
            columns[column.place.column] = text, year, across
            texts, groups = (_NO_TEXT, text, caption, _NO_TEXT), (caption, text)
            add(_Entry(column, Kind.COLUMN, texts, groups, year, _NO_POSITION, across))
            for number in _new_numbers(column, headers):
                add(_Entry(number, Kind.HEADER_NUMBER, texts, groups, year, _NO_POSITION, across))
        for at, row in enumerate(table.rows):
            label, row_year, down = self._add_text(row.label), path_year(row.path), _position(row, at, table)
            texts, groups = (label, _NO_TEXT, caption, _NO_TEXT), (label, caption)
            add(_Entry(row, Kind.ROW, texts, groups, row_year, down, _NO_POSITION))
            for number in _new_numbers(row, headers):
                add(_Entry(number, Kind.HEADER_NUMBER, texts, groups, row_year, down, _NO_POSITION))
            for cell in row.cells:
                text, year, across = columns[cell.place.column]
                texts = (label, text, caption, _NO_TEXT if cell.is_number else self._add_text(cell.text))
                for candidate, kind in _cell_candidates(cell):
                    add(_Entry(candidate, kind, texts, (label, text), year or row_year, down, across))

    def _add_passage(self, passage: Passage, previous: int, from_table: int) -> int:
        text = self._add_text(passage.text)
        start, end = self._ranges[text]
        distance = math.log1p(min(abs(from_table), 30)) / 3
        respective = "respectively" in passage.text
        down = (distance, from_table > 0, from_table == -1, respective, math.log1p(end - start) / 4)
        texts = (_NO_TEXT, _NO_TEXT, text, previous)
        self._entries.append(_Entry(passage, Kind.SENTENCE, texts, (text, text), 0, down, _NO_POSITION))
        if not passage.quantities:
            return text
        offsets = [match.start() for match in WORD.finditer(passage.text)]
        years, lists = amount_years(passage), amount_lists(passage)
        amounts = {quantity for listed in lists for quantity in listed}
        dates = [[quantity] for quantity in passage.quantities if quantity not in amounts]
        for number, listed in enumerate([*lists, *dates]):
            first, last = (start + bisect_left(offsets, at) for at in (listed[0].start, listed[-1].end))
            left = self._add_range(max(start, first - _LEFT_WINDOW), first)
            texts = (left, self._add_range(last, min(end, last + _RIGHT_WINDOW)), text, previous)
            for at, quantity in enumerate(listed):
                across = (
                    at == 0,
                    at == len(listed) - 1,
                    len(listed) / 3,
                    number == 0,
                    math.log1p(len(lists)),
                )
                operand, year = Operand(passage, quantity), years.get(quantity, 0)
                self._entries.append(
                    _Entry(operand, Kind.TEXT_NUMBER, texts, (left, text), year, down, across)
                )
        return text


def _position(line: Line, at: int, table: Table) -> tuple[float, ...]:
    count = len(table.columns if line.place.row is None else table.rows)
    return at / count, at == 0, at == count - 1, is_total(line.path), math.log(min(count, 20)) / 2


def _new_numbers(line: Line, seen: set[Fragment]) -> list[Operand]:
    """A header that spans several lines offers its numbers with the first."""
    headers = [header for header in line.path if header not in seen]
    seen.update(headers)
    return operands(headers)


def _cell_candidates(cell: Cell) -> list[tuple[Candidate, Kind]]:
    numbers: list[tuple[Candidate, Kind]] = [(number, Kind.CELL_NUMBER) for number in operands([cell])]
    return numbers if cell.is_number else [(cell, Kind.TEXT_CELL), *numbers]


_INDEXES: WeakKeyDictionary[Document, Index] = WeakKeyDictionary()


def index_of(document: Document) -> Index:
    if document not in _INDEXES:
        _INDEXES[document] = Index(document)
    return _INDEXES[document]
