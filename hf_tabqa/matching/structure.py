"""What the shape of the visible graph says about a query and every entity."""

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor

from hf_tabqa.matching.bags import Rows, indicator, normalised, rarity_of, weigh
from hf_tabqa.ontology.ontology import HEAD, HIERARCHY, RELATION, TAIL, Ontology, in_views

# Up or down the hierarchy, out along another relation, or in along one. A single step is no clue: it is
# hidden together with the triple being scored, so it would only ever mark negatives.
_PATHS = (
    "uu",
    "ud",
    "du",
    "dd",
    "uo",
    "do",
    "ou",
    "od",
    "oi",
    "iu",
    "io",
    "uud",
    "udu",
    "ddu",
    "oui",
    "oiu",
    "iuo",
)
_HOPS, _DECAY = 8, 0.7


class Structure:
    """Queries come as `start`, (queries, entities): a 1 at each one's entity, and none for a new term."""

    def __init__(self, ontology: Ontology) -> None:
        triples, size = ontology.triples, len(ontology.entities)
        is_hierarchy = in_views(triples, *HIERARCHY)
        others = triples[~is_hierarchy]
        up, out = (
            indicator(part[:, HEAD], part[:, TAIL], (size, size)) for part in (triples[is_hierarchy], others)
        )
        down, back = up.T.tocsr(), out.T.tocsr()
        self._size = size
        self._steps = {"u": up, "d": normalised(down), "o": normalised(out), "i": normalised(back)}
        self.mean_of_parents, self.sum_of_children = Rows(normalised(up)), Rows(down)
        degrees = np.log1p([np.diff(edges.indptr) for edges in (up, down, out, back)], dtype=np.float32)
        self.degrees = dict(zip(("parents", "children", "out", "in"), torch.from_numpy(degrees), strict=True))

        # An entity's context is its relations, each alone and with the entity at its other end.
        owners = np.tile(np.concatenate([triples[:, HEAD], others[:, TAIL]]), 2)
        relations = np.concatenate([triples[:, RELATION], others[:, RELATION] + size])
        ends = np.concatenate([triples[:, TAIL], others[:, HEAD]])
        _, contexts = self._bags(owners, np.concatenate([relations * size + ends, -1 - relations]))
        self._context = normalised(weigh(contexts, rarity_of(contexts)), 2)
        self._contexts = Rows(self._context)

        self._restrictions, self._has = self._bags(
            others[:, HEAD], others[:, RELATION] * size + others[:, TAIL]
        )
        self._shares = normalised(weigh(self._has, rarity_of(self._has))).T.tocsr()

    def _bags(self, owners: np.ndarray, tokens: np.ndarray) -> tuple[np.ndarray, csr_array]:
        distinct, columns = np.unique(tokens, return_inverse=True)
        return distinct, indicator(owners, columns, (self._size, len(distinct) + 1))

    def context(self, start: csr_array) -> Tensor:
        """(entities, queries): cosines."""
        return self._contexts.against(start @ self._context)

    def paths(self, start: csr_array) -> dict[str, csr_array]:
        """(queries, entities) for each kind of path: how much of a random walk arrives."""
        reached = {step: start @ edges for step, edges in self._steps.items()}
        for path in _PATHS:
            reached[path] = reached[path[:-1]] @ self._steps[path[-1]]
        return {path: reached[path] for path in _PATHS} | {
            "above": self._closure(reached["uu"], "u"),
            "below": self._closure(reached["dd"], "d"),
            "specialises": self._specialises(start),
        }

    def _specialises(self, start: csr_array) -> csr_array:
        """The share of each entity's relations that the query has too, to the same tail or a narrower one."""
        owned = (start @ self._has).tocoo()
        relations, tails = np.divmod(self._restrictions[owned.col], self._size)
        wider = self._closure(indicator(np.arange(len(tails)), tails, (len(tails), self._size)), "u").tocoo()
        keys = relations[wider.row] * self._size + wider.col
        columns = np.searchsorted(self._restrictions, keys)
        found = self._restrictions.take(columns, mode="clip") == keys
        met = csr_array((wider.data[found], (owned.row[wider.row[found]], columns[found])), shape=owned.shape)
        return met.minimum(1) @ self._shares

    def _closure(self, start: csr_array, step: str) -> csr_array:
        total = front = start.sign()
        for hop in range(1, _HOPS):
            if not (front := (front @ self._steps[step]).sign()).nnz:
                break
            total = total.maximum(front * _DECAY**hop)
        return total
