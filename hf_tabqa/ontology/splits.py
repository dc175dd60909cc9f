"""Holds triples out, together with everything that would give them away."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from hf_tabqa.errors import TabQAError
from hf_tabqa.ontology.ontology import HEAD, RELATION, TAIL, VIEW, Ontology, as_triples, in_views
from hf_tabqa.ontology.triples import View
from hf_tabqa.ontology.vocabulary import SAME_AS


def links_of(ontology: Ontology, triples: np.ndarray) -> np.ndarray:
    """One number for all triples between the same two things, whatever their direction, view and relation.

    Equivalent classes are one thing, and so are individuals that are the same.
    """
    stated, size = ontology.triples, len(ontology.entities)
    equating = in_views(stated, View.SUBCLASS) | (stated[:, RELATION] == ontology.ids.get(SAME_AS, -1))
    heads, tails = stated[equating, HEAD], stated[equating, TAIL]
    edges = coo_array((np.ones(len(heads)), (heads, tails)), shape=(size, size))
    things = connected_components(edges, connection="strong")[1].astype(np.int64)
    ends = np.sort(things[triples[:, [HEAD, TAIL]]], axis=1)
    return ends[:, 0] * size + ends[:, 1]


def unrelated(ontology: Ontology, triples: np.ndarray) -> np.ndarray:
    """A mask of the ontology's triples that are none of `triples`, their inverses or their restatements."""
    links = links_of(ontology, np.concatenate([ontology.triples, triples]))
    return ~np.isin(links[: len(ontology.triples)], links[len(ontology.triples) :])


def hold_out(ontology: Ontology, triples: np.ndarray) -> Ontology:
    kept = unrelated(ontology, triples)
    held_out = np.unique(np.concatenate([ontology.held_out, ontology.triples[~kept], triples]), axis=0)
    return replace(ontology, triples=ontology.triples[kept], held_out=held_out)


class Splits(NamedTuple):
    """`ontology` is what a model keeps: the training triples, and the validation triples that were drawn."""

    ontology: Ontology
    train: np.ndarray
    valid: np.ndarray
    test: np.ndarray


def split(
    ontology: Ontology,
    valid_share: float = 0.1,
    test_share: float = 0.0,
    seed: int = 42,
    valid: np.ndarray | None = None,
    holdout: np.ndarray | None = None,
) -> Splits:
    """Draws these shares of each view, and never divides a link.

    Given `valid` triples take the place of the drawn ones in their views. They and `holdout` leave the graph.
    """
    if min(valid_share, test_share) < 0 or valid_share + test_share >= 1:
        raise TabQAError("valid_share and test_share must not be negative, and must add up to less than 1")
    given, hidden = (as_triples([]) if part is None else part for part in (valid, holdout))
    ontology = hold_out(ontology, np.concatenate([given, hidden]))
    order, triples = places(ontology, seed), ontology.triples
    test = triples[order >= 1 - test_share]
    drawn = triples[(order < valid_share) & ~np.isin(triples[:, VIEW], given[:, VIEW])]
    train = triples[unrelated(ontology, np.concatenate([test, drawn]))]
    if not len(train):
        raise TabQAError("no triple is left to train on")
    return Splits(hold_out(ontology, test), train, np.concatenate([given, drawn]), test)


def sample(triples: np.ndarray, most: Mapping[View, int], seed: int) -> np.ndarray:
    """A mask with at most that many triples of each view."""
    random, chosen = np.random.default_rng(seed), np.zeros(len(triples), dtype=bool)
    for view, count in most.items():
        chosen[random.permutation(np.flatnonzero(in_views(triples, view)))[:count]] = True
    return chosen


def by_relation(triples: np.ndarray) -> np.ndarray:
    return triples[np.lexsort(triples[:, [RELATION, VIEW]].T)]


def folds(ontology: Ontology, count: int, seed: int) -> Iterator[np.ndarray]:
    """Masks that each hide another share of the triples, with all that restates them."""
    fold = (places(ontology, seed) * count).astype(np.int64)
    yield from (fold == number for number in np.unique(fold))


def places(ontology: Ontology, seed: int) -> np.ndarray:
    """For each triple, its link's place from 0 to 1 in a random order of the links of one view."""
    _, first, link = np.unique(links_of(ontology, ontology.triples), return_index=True, return_inverse=True)
    views, found, random = ontology.triples[first, VIEW], np.zeros(len(first)), np.random.default_rng(seed)
    for view, count in zip(*np.unique(views, return_counts=True), strict=True):
        found[views == view] = (random.permutation(count) + 0.5) / count
    return found[link]
