"""Collects one source's text and tables in reading order. Every reader fills one."""

import re
from collections.abc import Sequence
from typing import Any

from hf_tabqa.documents.decimals import decimal_mark
from hf_tabqa.documents.document import Document, Passage, Place, Table
from hf_tabqa.documents.quantities import DecimalMark, find_quantities
from hf_tabqa.documents.tables import build_table
from hf_tabqa.errors import TabQAError

MAX_CELLS = 5_000_000

_LONGEST_SENTENCE = 3000
_PIECE = re.compile(r".{1,1000}(?:$|(?<![$(]) (?![mbtp]))|.{1,1000}", re.DOTALL)  # never before "million"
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


class DocumentBuilder:
    """`decimal` is the user's word on the tables' decimal mark; without it, each table's cells decide."""

    def __init__(self, source: str, decimal: DecimalMark | None = None) -> None:
        self.source = source
        self.decimal = decimal
        self._blocks: list[Passage | Table] = []
        self._passages = 0
        self._tables = 0

    def add_sentence(self, text: str) -> None:
        if len(text) > _LONGEST_SENTENCE:
            # A listing without full stops. Relating all its numbers would be quadratic.
            for piece in _PIECE.findall(text):
                self.add_sentence(piece.strip())
        elif any(character.isalnum() for character in text):
            self._passages += 1
            self._blocks.append(
                Passage(text, Place(self.source, passage=self._passages), find_quantities(text))
            )

    def add_paragraph(self, text: str) -> None:
        for sentence in split_sentences(text):
            self.add_sentence(sentence)

    def add_table(
        self, grid: Sequence[Sequence[str]], decimal: DecimalMark | None = None, **options: Any
    ) -> None:
        """Add a grid, captioned by the sentence just before it. `options` are those of `build_table`."""
        self._tables += 1
        last = self._blocks[-1] if self._blocks else None
        lead_in = last.text if isinstance(last, Passage) else ""
        where = f"{self.source}, table {self._tables}"
        if len(grid) * max(map(len, grid), default=0) > MAX_CELLS:
            raise TabQAError(f"{where}: more cells than the limit of {MAX_CELLS:,}")
        decimal = decimal or self.decimal or decimal_mark(grid, where)
        place = Place(self.source, self._tables)
        self._blocks += build_table(grid, place, lead_in=lead_in, decimal=decimal, **options)

    def build(self) -> Document:
        return Document(tuple(self._blocks))
