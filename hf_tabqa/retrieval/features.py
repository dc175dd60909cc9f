"""How well each candidate matches a question, as numbers for the scorer."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from hf_tabqa.documents.dates import YEAR
from hf_tabqa.documents.document import operands
from hf_tabqa.documents.profiles import profile_of
from hf_tabqa.padding import stacked
from hf_tabqa.retrieval.candidates import Candidate, Kind
from hf_tabqa.retrieval.index import Index
from hf_tabqa.retrieval.query import Query
from hf_tabqa.retrieval.traits import traits
from hf_tabqa.retrieval.words import WORD, bucket

WIDTH = 234
"""New features go at the end, where a stored scorer gives them no weight."""

_LABEL_WORDS = 6


@dataclass(frozen=True, slots=True)
class Features:
    candidates: list[Candidate]
    kinds: np.ndarray  # (candidates,)
    dense: np.ndarray  # (candidates, WIDTH), in half precision
    labels: np.ndarray  # (candidates, 2, _LABEL_WORDS): hashed words of the first two texts
    groups: np.ndarray  # (candidates, 2): numbered from 0
    question: np.ndarray  # (words,): hashed words and pairs of words


def extract(query: Query) -> Features:
    question, index, chosen = query.question, query.index, query.shortlist()
    kinds = index.kinds[chosen]
    distinct, texts = np.unique(index.texts[:, chosen].T, return_inverse=True)
    groups = np.stack(
        [np.unique(column, return_inverse=True)[1] for column in index.groups[chosen].T], axis=1
    )
    words, owners = index.words_in(distinct)
    holds = _holds(query, words, owners, len(distinct))
    exact, weights = holds == 1, query.weights * (query.nearest == 1)
    weights /= max(weights.sum(), 1e-6)
    equal, similar = _text_matches(query, words, owners, holds, weights)
    # Column 1 of a cell often holds only the year, so what counts is what the texts cover together.
    covered = np.logical_or.accumulate(exact[texts[:, :4]], axis=1)[:, 1:] @ weights
    matches = np.hstack([equal[texts[:, :4]].reshape(len(chosen), -1), covered])
    stated = np.isin(index.values[chosen], [quantity.value for quantity in question.quantities])
    in_table = np.isin(kinds, (Kind.CELL_NUMBER, Kind.TEXT_CELL))
    own = np.stack([stated, equal[texts[:, 3], 3] * (kinds == Kind.TEXT_CELL)], axis=1) * in_table[:, None]
    later = np.hstack(
        [
            similar[texts].reshape(len(chosen), -1),
            equal[texts[:, 4:]][:, :, [0, 3, 4]].reshape(len(chosen), -1),
            np.maximum.accumulate(holds[texts[:, :4]], axis=1)[:, 1:] @ query.weights,
            _best(own, groups[:, 0]),
        ]
    )
    first_traits, later_traits = traits(index, chosen)
    section = query.sections[index.sections[chosen]]
    dense = [
        first_traits,
        matches,
        matches - _best(matches, kinds),
        matches - matches.max(axis=0),
        _year_matches(index.years[chosen], question.years),
        stated[:, None],
        later_traits,
        later,
        later - _best(later, kinds),
        np.stack([section - section.max(), _rivals(texts, kinds, equal[:, 0])], axis=1),
        np.broadcast_to(_question_traits(query), (len(chosen), 4)),
        _bounds(query, chosen),
    ]
    spelled = ["0" if word[0].isdigit() else word for word in WORD.findall(question.text.lower())]
    return Features(
        candidates=[index.candidates[at] for at in chosen],
        kinds=kinds,
        dense=np.concatenate(dense, axis=1, dtype=np.float32, casting="unsafe").astype(np.float16),
        labels=_label_words(index, index.texts[:2, chosen].T).astype(np.int16),
        groups=groups.astype(np.int32),
        question=np.array([bucket(word) for word in (*spelled, " ".join(spelled[:2]))], dtype=np.int64),
    )


def scorer_inputs(batch: Sequence[Features]) -> dict[str, np.ndarray]:
    """Several questions' candidates end to end. `pools` are each one's row, column and question."""
    owner = np.repeat(np.arange(len(batch)), [len(features.candidates) for features in batch])
    counts = np.cumsum([(0, 0), *(features.groups.max(axis=0) + 1 for features in batch)], axis=0)
    groups = np.concatenate([features.groups for features in batch]) + counts[owner]
    return {
        "dense": np.concatenate([features.dense for features in batch]),
        "labels": np.concatenate([features.labels for features in batch], dtype=np.int64),
        "kinds": np.concatenate([features.kinds for features in batch], dtype=np.int64),
        "pools": np.column_stack([groups, owner]).astype(np.int64),
        "question": stacked([features.question for features in batch]),
    }


def _holds(query: Query, words: np.ndarray, owners: np.ndarray, count: int) -> np.ndarray:
    """(texts, stems): how like each of the question's words the nearest word of each text is."""
    holds = np.zeros((count, len(query.stems)), dtype=np.float32)
    if len(words) and query.stems:
        starts = np.flatnonzero(np.diff(owners, prepend=-1))
        holds[owners[starts]] = np.maximum.reduceat(query.alike[:, words], starts, axis=1).T
    return holds


def _text_matches(
    query: Query, words: np.ndarray, owners: np.ndarray, holds: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The share of the question in each text, of the text in the question, and so on.

    By equal words, (texts, 7), and by similar ones, (texts, 4).
    """

    def total(per_word: np.ndarray, among: np.ndarray = owners) -> np.ndarray:
        return np.bincount(among, per_word, len(holds))

    idf, size, exact = query.index.idf[words], len(query.index.vocabulary), holds == 1
    nearest = query.alike[:, words].max(axis=0, initial=0)
    matched, whole = total(idf * (nearest == 1)), total(idf)
    content, within = words[words > 0], owners[words > 0]
    asked_pairs = [a * size + b for a, b in pairwise(query.asked) if min(a, b) > 0]
    in_phrase = np.isin(content[:-1] * size + content[1:], asked_pairs) & (within[:-1] == within[1:])
    equal = [
        exact @ weights,
        exact.sum(axis=1) / max(len(set(query.asked)), 1),
        (exact * weights).max(axis=1, initial=0),
        matched / np.maximum(whole, 1e-6),
        (matched > 0) & (whole - matched < 1e-4),
        np.log1p(total(in_phrase, within[1:])) / 2,
        np.log1p(np.maximum(whole - matched, 0)) / 4,
    ]
    similar = [
        holds @ query.weights,
        total(idf * nearest) / np.maximum(whole, 1e-6),
        (holds * (query.nearest < 1)).max(axis=1, initial=0),
        ((holds == query.nearest) * holds * query.weights).sum(axis=1),
    ]
    return np.stack(equal, axis=1), np.stack(similar, axis=1)


def _best(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """For each row of `values`, the maxima over its group."""
    order = np.argsort(groups, kind="stable")
    names, starts = np.unique(groups[order], return_index=True)
    return np.maximum.reduceat(values[order], starts)[np.searchsorted(names, groups)]


def _rivals(texts: np.ndarray, kinds: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """How many rows match the question at least as well as a candidate's. Many mean a total, not a lookup."""
    rows = np.sort(shares[texts[kinds == Kind.ROW, 0]])
    return np.log1p(np.minimum(len(rows) - np.searchsorted(rows, shares[texts[:, 0]] - 1e-6), 8)) / 2


def _bounds(query: Query, chosen: np.ndarray) -> np.ndarray:
    """Whether the question has a number within a column's range, near it, and in its unit."""
    stated = [number for number in operands([query.question]) if not number.quantity.is_year]
    found = np.zeros((len(chosen), 3))
    for at in np.flatnonzero(query.index.kinds[chosen] == Kind.COLUMN) if stated else ():
        line = profile_of(query.index.candidates[chosen[at]])
        (low, high), units = line.extremes, {sample.unit for sample in line.samples} - {""}
        fits = [(low <= n.value <= high, low / 2 <= n.value <= 2 * high, n.unit in units) for n in stated]
        found[at] = np.max(fits, axis=0)
    return found


def _question_traits(query: Query) -> tuple[float, ...]:
    phrases = query.question.phrases
    return (
        any(
            period.last - period.first < 1000 or period.first < YEAR for p in phrases for period in p.periods
        ),
        any(not phrase.is_single for phrase in phrases),
        any(not quantity.is_year for quantity in query.question.quantities),
        float(query.nearest.mean()) if query.stems else 0.0,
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
