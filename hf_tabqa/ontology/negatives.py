"""False triples, made by each view's own rule."""

import numpy as np

from hf_tabqa.ontology.entities import Kind
from hf_tabqa.ontology.ontology import HEAD, RELATION, TAIL, Ontology, in_views
from hf_tabqa.ontology.triples import View

_TRIES = 20


class KnownTriples:
    def __init__(self, triples: np.ndarray, entities: int) -> None:
        self._shape = (entities,) * 3
        self._keys = np.append(np.sort(self._key(triples)), np.iinfo(np.int64).max)

    def _key(self, triples: np.ndarray) -> np.ndarray:
        return np.ravel_multi_index(
            (triples[..., HEAD], triples[..., RELATION], triples[..., TAIL]), self._shape
        )

    def holds(self, triples: np.ndarray) -> np.ndarray:
        keys = self._key(triples)
        return self._keys[np.searchsorted(self._keys, keys)] == keys

    def are_negatives(self, triples: np.ndarray) -> np.ndarray:
        """A triple from an entity to itself would be too easy a negative."""
        return ~self.holds(triples) & (triples[..., HEAD] != triples[..., TAIL])


def corrupt(
    ontology: Ontology, triples: np.ndarray, known: KnownTriples, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """One negative for each triple, and whether one was found.

    The object and data views get another individual as head. The others get another class as tail.
    """
    negatives, failed = triples.copy(), np.ones(len(triples), dtype=bool)
    about_individuals = in_views(triples, View.OBJECT, View.DATA)
    for rows, column, kind in (
        (about_individuals, HEAD, Kind.INDIVIDUAL),
        (~about_individuals, TAIL, Kind.CLASS),
    ):
        pool, waiting = np.flatnonzero(ontology.of_kind(kind)), np.flatnonzero(rows)
        for _ in range(_TRIES if len(pool) else 0):
            negatives[waiting, column] = random.choice(pool, len(waiting))
            failed[waiting] = ~known.are_negatives(negatives[waiting])
            waiting = waiting[failed[waiting]]
    return negatives, ~failed
