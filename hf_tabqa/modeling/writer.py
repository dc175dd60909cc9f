"""Appends pieces of a document to the model's input, recording where each one went."""

import math
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from hf_tabqa.documents.document import Cell, Fragment, Operand, Passage
from hf_tabqa.documents.quantities import Quantity
from hf_tabqa.documents.words import Word, words_of
from hf_tabqa.modeling.encoded import Encoded, Mention, Referent, Span
from hf_tabqa.modeling.token_features import SIZES, Columns, Segment, describe, grade, relevance
from hf_tabqa.modeling.vocabulary import Vocabulary
from hf_tabqa.programs.language import Excerpt, Reference
from hf_tabqa.retrieval.candidates import Candidate
from hf_tabqa.retrieval.query import Query
from hf_tabqa.retrieval.words import stem, stems

# Years are shifted so that the latest one asked about reads as this, and reports of any date look familiar.
_REFERENCE_YEAR = 2015
_MARKUP = Columns()


class Writer:
    """Starts with the question and the separator. `latest_year` stands in when the question names no year."""

    def __init__(
        self, vocabulary: Vocabulary, query: Query, scores: Mapping[Candidate, float], latest_year: int
    ) -> None:
        question = query.question
        self.scores = scores
        self._query = query
        self._nearest = query.alike.max(axis=0, initial=0)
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
        start = self.position
        self._asked = [(word, self.write(question, [word], Segment.QUESTION)) for word in words_of(question)]
        self._question_span = start, self.position
        names = [
            span
            for word, span in self._asked[1:]
            if word.text.istitle() and stem(word.text) and word.text != "I"
        ]
        for span in names if 2 * len(names) <= len(self._asked) else ():
            self.annotate(span, capital=1)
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
        content: int = 0,
    ) -> Span:
        """Write some of a fragment's words. Every number among them can be pointed at."""
        named = self.named(fragment) if segment in (Segment.ROW, Segment.COLUMN, Segment.CELL) else 0
        start, plain = (
            self.position,
            Columns(segment, relevance=relevance(score), content=content, named=named),
        )
        for word in words:
            if word.quantity is None:
                self._append(
                    self._vocabulary.ids(word.text), plain, stem(word.text) if word.text[0].isalnum() else ""
                )
            else:
                self._number(Operand(fragment, word.quantity), plain, (years or {}).get(word.quantity, 0))
        return start, self.position

    def annotate(self, span: Span, **features: int) -> None:
        """Set the features of some tokens that have none yet."""
        for at in range(*span):
            own = self._columns[at]
            self._columns[at] = own._replace(
                **{name: getattr(own, name) or n for name, n in features.items()}
            )

    def describe_like(self, span: Span, operand: Operand) -> None:
        """Give a column's header the unit and size of its numbers, so that "under $500" can find it."""
        like = describe(operand, 0, self._question)
        self.annotate(span, unit=like.unit, magnitude=like.magnitude, points=like.points)

    def year(self, year: int, segment: Segment) -> None:
        """Write a year that cannot be pointed at."""
        self._append(self._vocabulary.ids(str(year + self._shift)), Columns(segment), float(year))

    def named(self, fragment: Fragment) -> int:
        """From 1, if the question has nothing like the fragment's words, to 4, if it has them all."""
        vocabulary = self._query.index.vocabulary
        alike = [self._nearest[vocabulary.get(word, 0)] for word in stems(fragment.wording) if word]
        if not alike or (isinstance(fragment, Cell) and fragment.is_number):
            return 0
        return 1 + sum(sum(alike) / len(alike) > least for least in (0.2, 0.55, 0.999))

    def offer_times(self, *, single: bool) -> None:
        """Let the decoder point at the question's ranges and quarters, and if `single` at any date."""
        for phrase in self._question.phrases:
            spans = [span for word, span in self._asked if phrase.start <= word.start < phrase.end]
            if not spans:
                continue
            span = spans[0][0], spans[-1][1]
            self.annotate(span, time=2 - phrase.is_single)
            period = phrase.periods[0]
            if single or not phrase.is_single or 100 < period.last - period.first < 1000:
                self.offer(Referent(Excerpt(self._question, phrase.start, phrase.end), span))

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
        self._grade(features, end)
        ids, referents = np.array(self._ids), tuple(self._referents.values())
        return Encoded(ids, features, self._question_span, referents, tuple(self.mentions))

    def _grade(self, features: np.ndarray, end: int) -> None:
        """How like each word is to those across the separator at `end`, and to any in the document."""
        query, vocabulary = self._query, self._query.index.vocabulary
        keys = [f"{key:.15g}" if isinstance(key, float) else key for key in self._keys]
        shown = query.alike[:, [vocabulary.get(key, 0) for key in keys[end:]]]
        in_context = dict(zip(query.stems, grade(shown.max(axis=1)), strict=True))
        in_document = dict(zip(query.stems, grade(query.nearest), strict=True))
        in_question = (grade(shown.max(axis=0, initial=0)) * list(map(bool, keys[end:]))).tolist()
        features[:, Columns._fields.index("likeness")] = [
            in_context.get(key, 0) for key in keys[:end]
        ] + in_question
        features[:end, Columns._fields.index("known")] = [in_document.get(key, 0) for key in keys[:end]]

    def _number(self, operand: Operand, plain: Columns, year: int) -> None:
        quantity, start, score = operand.quantity, self.position, self.scores.get(operand)
        if quantity.is_year:
            ids = self._vocabulary.ids(str(int(quantity.figure) + self._shift))
        elif _reads_as_text(operand):
            ids = self._vocabulary.ids(operand.text)
        else:
            ids = self._vocabulary.number
        rank = 0 if score is None else min(self._size_ranks[abs(operand.value)], SIZES.size_rank - 1)
        columns = describe(operand, year, self._question)
        shared = {"segment": plain.segment, "content": plain.content, "named": plain.named}
        self._append(
            ids, columns._replace(**shared, relevance=relevance(score), size_rank=rank), float(operand.value)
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
