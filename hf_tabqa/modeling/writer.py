"""Appends pieces of a document to the model's input, recording where each one went."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from hf_tabqa.documents.document import Cell, Fragment, Operand, Passage
from hf_tabqa.documents.quantities import Quantity
from hf_tabqa.documents.question import Question
from hf_tabqa.modeling.encoded import Encoded, Mention, Referent, Span
from hf_tabqa.modeling.token_features import SIZES, Columns, Segment, describe, relevance
from hf_tabqa.modeling.vocabulary import Vocabulary
from hf_tabqa.programs.language import Reference
from hf_tabqa.retrieval.candidates import Candidate
from hf_tabqa.retrieval.words import stem

_WORD = re.compile(r"[^\W_]+(?:['’]s\b)?|[,;:%&$]")
# Years are shifted so that the latest one asked about reads as this, and reports of any date look familiar.
_REFERENCE_YEAR = 2015
_MARKUP = Columns()


class Word(NamedTuple):
    text: str
    start: int
    quantity: Quantity | None = None


def words_of(fragment: Fragment) -> list[Word]:
    """Each number is one word, with its sign, unit and scale."""
    words, done = [], 0
    for quantity in fragment.quantities:
        words += [
            Word(match[0], match.start()) for match in _WORD.finditer(fragment.text, done, quantity.start)
        ]
        words.append(Word(fragment.text[quantity.start : quantity.end], quantity.start, quantity))
        done = quantity.end
    return words + [Word(match[0], match.start()) for match in _WORD.finditer(fragment.text, done)]


class Writer:
    """Starts with the question and the separator. `latest_year` stands in when the question names no year."""

    def __init__(
        self, vocabulary: Vocabulary, question: Question, scores: Mapping[Candidate, float], latest_year: int
    ) -> None:
        self.scores = scores
        self.mentions: list[Mention] = []
        self._vocabulary = vocabulary
        self._question = question
        self._shift = _REFERENCE_YEAR - max(question.years, default=latest_year or _REFERENCE_YEAR)
        self._ids: list[int] = []
        self._columns: list[Columns] = []
        self._keys: list[str | float] = []
        self._referents: dict[Reference, Referent] = {}
        sizes = {abs(found.value) for found in scores if isinstance(found, Operand)}
        self._size_ranks = {size: rank for rank, size in enumerate(sorted(sizes, reverse=True), start=1)}
        self._append(vocabulary.start)
        self._question_span = self.write(question, words_of(question), Segment.QUESTION)
        self._append([vocabulary.separator])

    @property
    def position(self) -> int:
        return len(self._ids)

    def markup(self, text: str) -> None:
        self._append(self._vocabulary.ids(text))

    def write(
        self,
        fragment: Fragment,
        words: Iterable[Word],
        segment: Segment,
        score: float | None = None,
        years: Mapping[Quantity, int] | None = None,
    ) -> Span:
        """Write some of a fragment's words. Every number among them can be pointed at."""
        start, plain = self.position, Columns(segment, relevance=relevance(score))
        for word in words:
            if word.quantity is None:
                self._append(
                    self._vocabulary.ids(word.text), plain, stem(word.text) if word.text[0].isalnum() else ""
                )
            else:
                self._number(Operand(fragment, word.quantity), segment, (years or {}).get(word.quantity, 0))
        return start, self.position

    def offer(self, referent: Referent) -> None:
        """Let the decoder point at something. What is written twice is found at its first place."""
        self._referents.setdefault(referent.reference, referent)

    def locate(self, operand: Operand, row: Span, column: Span) -> Span | None:
        """Say which tokens name a number. Gives its own tokens, or None if it was not written."""
        if operand not in self._referents:
            return None
        self._referents[operand] = self._referents[operand]._replace(row=row, column=column)
        return self._referents[operand].own

    def finish(self) -> Encoded:
        self._append([self._vocabulary.separator])
        end = self._question_span[1]
        in_context = set(self._keys[end:]) - {""}
        shared = [key for key in dict.fromkeys(self._keys[:end]) if key in in_context]
        # "The ratio of A to B": the order of the operands is the order in which their words are asked.
        lateness = {
            key: 1 + round((SIZES.asked_at - 2) * (at + 0.5) / len(shared)) for at, key in enumerate(shared)
        }
        features = np.array(self._columns, dtype=np.int8)
        features[:, Columns._fields.index("shared")] = [key in lateness for key in self._keys]
        features[:, Columns._fields.index("asked_at")] = [lateness.get(key, 0) for key in self._keys]
        ids, referents = np.array(self._ids), tuple(self._referents.values())
        return Encoded(ids, features, self._question_span, referents, tuple(self.mentions))

    def _number(self, operand: Operand, segment: Segment, year: int) -> None:
        quantity, start, score = operand.quantity, self.position, self.scores.get(operand)
        if quantity.is_year:
            ids = self._vocabulary.ids(str(int(quantity.figure) + self._shift))
        elif _reads_as_text(operand):
            ids = self._vocabulary.ids(operand.text)
        else:
            ids = self._vocabulary.number
        rank = 0 if score is None else min(self._size_ranks[abs(operand.value)], SIZES.size_rank - 1)
        columns = describe(operand, year, self._question)
        self._append(
            ids, columns._replace(segment=segment, relevance=relevance(score), size_rank=rank), operand.value
        )
        self.offer(
            Referent(operand, (start, self.position), year=year, score=-math.inf if score is None else score)
        )

    def _append(self, ids: Sequence[int], columns: Columns = _MARKUP, key: str | float = "") -> None:
        self._ids += ids
        self._columns += [columns] * len(ids)
        self._keys += [key] * len(ids)


def _reads_as_text(operand: Operand) -> bool:
    """The digits of an amount tell the model nothing. Those of "1-3 years" or "December 31" do."""
    if isinstance(operand.fragment, Cell) and operand.fragment.is_number:
        return False
    return not isinstance(operand.fragment, Cell | Passage) or (
        len(operand.text) <= 2 and operand.text.isdigit()
    )
