"""How well each candidate matches a question, as numbers for the scorer."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from hf_tabqa.documents.question import Question
from hf_tabqa.retrieval.candidates import Candidate, Kind
from hf_tabqa.retrieval.index import Index
from hf_tabqa.retrieval.words import WORD, bucket, stems

WIDTH = 135
SHORTLIST = 400  # candidates of each kind that reach the scorer; a page has fewer, a long report many more
_LABEL_WORDS = 6


@dataclass(frozen=True, slots=True)
class Features:
    candidates: list[Candidate]
    dense: np.ndarray  # (candidates, WIDTH)
    labels: np.ndarray  # (candidates, 2, _LABEL_WORDS): hashed words of the first two texts
    groups: np.ndarray  # (candidates, 2): numbered from 0
    question: np.ndarray  # (words,): hashed words and pairs of words


def extract(question: Question, index: Index) -> Features:
    asked = [index.vocabulary.get(word, -1) for word in stems(question.text) if word]
    known = np.array(sorted({word for word in asked if word > 0}), dtype=np.int64)
    holds = _holds(index, known)
    weights = index.idf[known] / max(index.idf[known].sum(), 1e-6)
    per_text = _text_matches(index, asked, known, holds, weights)
    chosen = _shortlist(index, per_text)
    texts, kinds = index.texts[chosen], index.kinds[chosen]
    # Column 1 of a cell often holds only the year, so what counts is what the texts cover together.
    covered = np.logical_or.accumulate(holds[texts], axis=1)[:, 1:] @ weights
    matches = np.hstack([per_text[texts].reshape(len(chosen), -1), covered])
    best_of_kind = np.zeros((len(Kind), matches.shape[1]))
    np.maximum.at(best_of_kind, kinds, matches)
    dense = [
        index.traits(chosen),
        matches,
        matches - best_of_kind[kinds],
        matches - matches.max(axis=0),
        _year_matches(index.years[chosen], question.years),
        np.isin(index.values[chosen], [quantity.value for quantity in question.quantities])[:, None],
    ]
    words = ["0" if word[0].isdigit() else word for word in WORD.findall(question.text.lower())]
    return Features(
        candidates=[index.candidates[at] for at in chosen],
        dense=np.hstack(dense).astype(np.float32),
        labels=_label_words(index, texts[:, :2]),
        groups=np.stack(
            [np.unique(column, return_inverse=True)[1] for column in index.groups[chosen].T], axis=1
        ),
        question=np.array([bucket(word) for word in (*words, " ".join(words[:2]))], dtype=np.int64),
    )


def _holds(index: Index, words: np.ndarray) -> np.ndarray:
    """(texts, words): whether each text holds each word."""
    holds = np.zeros((len(index.ranges), len(words)), dtype=bool)
    for column, word in enumerate(words):
        before = np.searchsorted(np.flatnonzero(index.words == word), index.ranges)
        holds[:, column] = before[:, 1] > before[:, 0]
    return holds


def _text_matches(
    index: Index, asked: list[int], known: np.ndarray, holds: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """(texts, 7): the share of the question in each text, of the text in the question, and so on."""

    def total(per_word: np.ndarray) -> np.ndarray:
        sums = np.concatenate([[0], np.cumsum(per_word)])[index.ranges]
        return sums[:, 1] - sums[:, 0]

    idf, size = index.idf[index.words], len(index.vocabulary)
    matched, whole = total(idf * np.isin(index.words, known)), total(idf)
    content = np.flatnonzero(index.words)
    pairs = index.words[content[:-1]] * size + index.words[content[1:]]
    in_phrase = np.zeros(len(index.words))
    in_phrase[content[1:]] = np.isin(pairs, [a * size + b for a, b in pairwise(asked) if min(a, b) > 0])
    phrases = total(in_phrase) - in_phrase[index.ranges[:, 0]] * (whole > 0)
    columns = [
        holds @ weights,
        holds.sum(axis=1) / max(len(set(asked)), 1),
        (holds * weights).max(axis=1, initial=0),
        matched / np.maximum(whole, 1e-6),
        (matched > 0) & (whole - matched < 1e-4),
        np.log1p(np.maximum(phrases, 0)) / 2,
        np.log1p(np.maximum(whole - matched, 0)) / 4,
    ]
    return np.stack(columns, axis=1)


def _shortlist(index: Index, per_text: np.ndarray) -> np.ndarray:
    overlap = (per_text[:, 0] + per_text[:, 3] / 4)[index.texts] @ np.array([1, 1, 0.5, 0.25])
    by_kind = [np.flatnonzero(index.kinds == kind) for kind in Kind]
    return np.sort(
        np.concatenate([at[np.argsort(-overlap[at], kind="stable")[:SHORTLIST]] for at in by_kind])
    )


def _year_matches(years: np.ndarray, asked: list[int]) -> np.ndarray:
    first, last, dated = min(asked, default=-9), max(asked, default=-9), years > 0
    latest = years[dated].max(initial=0)
    columns = [
        dated,
        np.isin(years, asked),
        years == first,
        years == last,
        (first < years) & (years < last),
        years == first - 1,
        years == last + 1,
        dated & (years == latest),
        *(np.full(len(years), min(len(asked), 3) == count) for count in range(4)),
    ]
    return np.stack(columns, axis=1)


def _label_words(index: Index, texts: np.ndarray) -> np.ndarray:
    """The last words of the first text and the first words of the second: those nearest the number."""
    starts, ends = index.ranges[texts, :1], index.ranges[texts, 1:]
    steps = np.arange(_LABEL_WORDS)
    at = np.stack([ends[:, 0] - 1 - steps, starts[:, 1] + steps], axis=1)
    inside = (starts <= at) & (at < ends)
    return index.buckets[index.words[np.where(inside, at, -1)]]
