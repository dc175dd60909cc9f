"""Collects one source's text and tables in reading order. Every reader fills one."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain, takewhile
from typing import Any

from hf_tabqa.documents.decimals import decimal_mark
from hf_tabqa.documents.document import Document, Passage, Place, Table
from hf_tabqa.documents.grids import Shape, filled_rows
from hf_tabqa.documents.quantities import DecimalMark, find_quantities
from hf_tabqa.documents.splitting import numbered, split_tables
from hf_tabqa.documents.tables import build_table
from hf_tabqa.errors import TabQAError

MAX_CELLS = 5_000_000
MAX_TABLE_LENGTH = 100_000_000  # characters; a packed file can repeat one long text in every cell

_LONGEST_SENTENCE = 3000
_REACH = 20  # how many sentences on each side of a table may tell its scale
_PIECE = re.compile(r".{1,1000}(?:$|(?<![$(]) (?![mbtp]))|.{1,1000}", re.DOTALL)  # never before "million"
_UNNAMED_SHEET = re.compile(r"(?:sheet ?\d*)?", re.IGNORECASE)
_ABBREVIATIONS = "inc|corp|co|ltd|no|vs|approx|mr|ms|dr|st|jan|feb|mar|apr|jun|jul|aug|sep|sept|oct|nov|dec"
_STOP = re.compile(rf"\b(?:{_ABBREVIATIONS}|[a-z])\. |(?P<end>[.!?][\"”)]?) ", re.IGNORECASE)


def split_sentences(text: str) -> list[str]:
    """
    >>> split_sentences("U.S. sales rose 2.5%. Acme Inc. paid $3 on Dec. 31.")
    ['U.S. sales rose 2.5%.', 'Acme Inc. paid $3 on Dec. 31.']
    """
    text = " ".join(filter(None, re.split(r"[ \t\r\n]+", text)))
    ends = [match.end() for match in _STOP.finditer(text) if match["end"]]
    pieces = (text[start:end].strip() for start, end in zip([0, *ends], [*ends, len(text)], strict=True))
    return [piece for piece in pieces if piece]


def check_size(rows: int, columns: int, where: str) -> None:
    if rows * columns > MAX_CELLS:
        raise TabQAError(f"{where}: more cells than the limit of {MAX_CELLS:,}")


def check_length(grid: Iterable[Sequence[str]], where: str) -> None:
    if sum(map(len, chain.from_iterable(grid))) > MAX_TABLE_LENGTH:
        raise TabQAError(f"{where}: a table is longer than the limit of {MAX_TABLE_LENGTH:,} characters")


class DocumentBuilder:
    """`decimal` is the user's word on the tables' decimal mark; without it, each table's cells decide.

    A reader sets `sheet` and `page` as it goes. `title` starts each caption, to tell a file from the others.
    """

    def __init__(self, source: str, decimal: DecimalMark | None = None, title: str = "") -> None:
        self.source = source
        self.title = title
        self.sheet: str | None = None
        self.page: int | None = None
        self.decimal = decimal
        self._blocks: list[Passage | Callable[[list[Passage]], list[Passage | Table]]] = []
        self._passages = 0
        self._tables = 0

    def add_sentence(self, text: str) -> None:
        if len(text) > _LONGEST_SENTENCE:
            # A listing without full stops. Relating all its numbers would be quadratic.
            for piece in _PIECE.findall(text):
                self.add_sentence(piece.strip())
        elif any(character.isalnum() for character in text):
            self._passages += 1
            place = Place(self.source, passage=self._passages, page=self.page)
            self._blocks.append(Passage(text, place, find_quantities(text)))

    def add_paragraph(self, text: str) -> None:
        for sentence in split_sentences(text):
            self.add_sentence(sentence)

    def add_table(
        self, grid: Sequence[Sequence[str]], decimal: DecimalMark | None = None, **options: Any
    ) -> None:
        """Add the tables in a grid, captioned by the sentence before. `options` are the fields of `Shape`."""
        where, shape = f"{self.source}, table {self._tables + 1}", Shape(**options)
        check_size(len(grid), max(map(len, grid), default=0), where)
        check_size(sum(min(region.bottom, len(grid)) - region.top for region in shape.merged), 1, where)
        decimal = decimal or self.decimal or decimal_mark(grid, where)
        place = Place(self.source, self._tables + 1, sheet=self.sheet, page=self.page)
        if not (rows := filled_rows(grid, place, decimal, shape)):
            return
        last = self._blocks[-1] if self._blocks else None
        name = "" if _UNNAMED_SHEET.fullmatch(self.sheet or "") else self.sheet
        lead_in = " ".join(filter(None, [self.title, name, last.text if isinstance(last, Passage) else ""]))
        for part in split_tables(rows) if shape.header_rows is None else [rows]:
            self._tables += 1
            self._blocks.append(partial(build_table, numbered(part, self._tables), shape, lead_in))

    def build(self) -> Document:
        """Tables are built last, because the sentences after one may tell its scale."""
        blocks: list[Passage | Table] = []
        for at, block in enumerate(self._blocks):
            if isinstance(block, Passage):
                blocks.append(block)
                continue
            before, after = (
                self._blocks[max(at - _REACH, 0) : at][::-1],
                self._blocks[at + 1 : at + 1 + _REACH],
            )
            blocks += block([*_own_sentences(before), *_own_sentences(after)])
        return Document(tuple(blocks))


def _own_sentences(blocks: Sequence[object]) -> list[Passage]:
    """Of the sentences between two tables, each has the nearer half."""
    sentences = [
        block for block in takewhile(lambda block: not callable(block), blocks) if isinstance(block, Passage)
    ]
    return sentences if len(sentences) == len(blocks) else sentences[: len(sentences) // 2]
