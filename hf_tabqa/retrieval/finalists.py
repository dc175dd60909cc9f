"""The first stage's best candidates with the words that name them, as arrays for the second stage."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from hf_tabqa.documents.document import Cell, Column, Fragment, HeaderPath, Line, Operand, Passage
from hf_tabqa.padding import stacked
from hf_tabqa.retrieval.candidates import Candidate, Category, source_of
from hf_tabqa.retrieval.features import Features
from hf_tabqa.retrieval.query import Query
from hf_tabqa.retrieval.words import WORD, bucket, stem, stems

LEVELS = 4
"""How many headers name a row or a column, from the innermost outwards."""

_FINALISTS, _WORDS = 40, 20
_BEFORE, _AFTER = 70, 40  # characters around a number in a sentence
_SIGNS = str.maketrans({"%": " percent ", "$": " dollars ", "#": " number ", "<": " under ", "+": " over "})
_SECOND_SHARE = 2 / 3


class Finalists(NamedTuple):
    """A name is a header, a text, or the words on one side of a number. Name 0 is empty.

    A word is its hashed bucket and its row among the meanings, both from 1.
    """

    asked: np.ndarray  # (asked, 2)
    asked_traits: np.ndarray  # (asked, 3)
    words: np.ndarray  # (words, 2): those of all names, each name after a padding word
    sizes: np.ndarray  # (names,), in words
    alike: np.ndarray  # (words, asked)
    names: np.ndarray  # (finalists, 2 * LEVELS + 1): the row's, the column's, and its own
    context: np.ndarray  # (finalists, asked): how well the caption or the sentence holds each word
    dense: np.ndarray  # (finalists, WIDTH + 1)
    groups: np.ndarray  # (finalists, 2), from 1
    scores: np.ndarray  # (finalists,)


def best_places(scores: np.ndarray) -> np.ndarray:
    return np.argsort(-scores, kind="stable")[:_FINALISTS]


def blended(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """All candidates' scores, given the second stage's for the finalists. The two err differently."""
    scores, places = first.copy(), best_places(first)
    scores[places] += _SECOND_SHARE * (second - first[places])
    return scores


def finalists(query: Query, features: Features, scores: np.ndarray) -> Finalists:
    places = best_places(scores)
    candidates = [features.candidates[at] for at in places]
    asked = [stem(word) or word.lower() for word in WORD.findall(query.question.text.translate(_SIGNS))] or [
        "?"
    ]
    numbers = {"": 0}
    names = [[numbers.setdefault(text, len(numbers)) for text in _names(found)] for found in candidates]
    spelled = [_stems(text)[:_WORDS] for text in numbers]
    words = [word for own in spelled for word in ("", *own)]

    # A last row of zeros stands for the words that say nothing of the subject.
    rows = [query.stems.index(word) if word in query.stems else -1 for word in asked]

    def likeness(others: Sequence[str]) -> np.ndarray:
        alike = query.alike[:, [query.index.vocabulary.get(word, 0) for word in others]]
        return np.vstack([alike, np.zeros(len(others))])[rows]

    contexts = [_context(found, query) for found in candidates]
    holds = {text: likeness(_stems(text)).max(axis=1, initial=0) for text in set(contexts)}
    in_percent = [isinstance(piece, Cell) and piece.in_percent for piece in map(source_of, candidates)]
    traits = [np.append(trait, 0)[rows] for trait in (query.nearest, query.weights)]
    return Finalists(
        asked=_coded(asked, query),
        asked_traits=np.stack([*traits, np.linspace(0, 1, len(asked))], axis=1).astype(np.float16),
        words=_coded(words, query),
        sizes=np.array(list(map(len, spelled)), dtype=np.int16),
        alike=np.maximum(likeness(words).T, np.array(words)[:, None] == np.array(asked)).astype(np.float16),
        names=np.array(names, dtype=np.int16),
        context=np.array([holds[text] for text in contexts], dtype=np.float16),
        dense=np.column_stack([features.dense[places], in_percent]),
        groups=features.groups[places] + 1,
        scores=scores[places],
    )


def rescorer_inputs(batch: Sequence[Finalists]) -> dict[str, np.ndarray]:
    return {
        name: stacked(arrays, dtype=np.float32 if arrays[0].dtype.kind == "f" else np.int64)
        for name, arrays in zip(Finalists._fields, zip(*batch, strict=True), strict=True)
    }


def _coded(words: Sequence[str], query: Query) -> np.ndarray:
    buckets = [bucket("0" if word[0].isdigit() else word) if word else 0 for word in words]
    return np.stack([buckets, query.meanings.rows(words) + 1], axis=1).astype(np.int32)


@lru_cache(maxsize=1 << 12)
def _stems(text: str) -> tuple[str, ...]:
    return tuple(filter(None, stems(text.translate(_SIGNS))))


def _names(found: Candidate) -> list[str]:
    if isinstance(found, Category):
        return _slots((), found.column.path, found.cell)
    piece = source_of(found)
    if isinstance(piece, Line):
        return _slots((), piece.path) if isinstance(piece, Column) else _slots(piece.path, ())
    if isinstance(piece, Cell):
        return _slots(piece.row_path, piece.column_path, None if piece.is_number else piece)
    if isinstance(found, Operand) and isinstance(piece, Passage):
        start, end, rest = found.quantity.start, found.quantity.end, [""] * (LEVELS - 1)
        before = piece.text[max(start - _BEFORE, 0) : start].split(" ", start > _BEFORE)[-1]
        return [before, *rest, piece.text[end : end + _AFTER].rsplit(" ", 1)[0], *rest, ""]
    return _slots((), (), piece)


def _slots(row: HeaderPath, column: HeaderPath, own: Fragment | None = None) -> list[str]:
    down, across = ([header.wording for header in path[::-1]] + [""] * LEVELS for path in (row, column))
    return [*down[:LEVELS], *across[:LEVELS], own.wording if own else ""]


def _context(found: Candidate, query: Query) -> str:
    if isinstance(piece := source_of(found), Passage):
        return piece.text
    table = query.index.table_at(piece.place)
    return f"{table.caption} {table.corner}"
