"""Everything about a visible graph that is worked out once, before any query."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from torch import Tensor

from hf_tabqa.matching.structure import Structure
from hf_tabqa.matching.votes import Statements
from hf_tabqa.matching.wording import Wording
from hf_tabqa.ontology.entities import Entity
from hf_tabqa.ontology.ontology import RELATION, VIEW, Ontology

NEW = -1
"""The head of a query about a term that is not in the ontology."""


@dataclass(frozen=True)
class Queries:
    """
    Args:
        triples: (queries, 3 or more): view, head and relation. Runs of one relation are matched faster.
        subjects: What each head is called.
        vectors: (queries, width), the unit vectors of their names.
    """

    triples: np.ndarray
    subjects: Sequence[Entity]
    vectors: Tensor


class Index:
    """Knows no triples but those of `ontology`. `wording` and the unit `vectors` come from text alone."""

    def __init__(self, ontology: Ontology, wording: Wording, vectors: Tensor) -> None:
        self.ontology, self.wording, self.vectors = ontology, wording, vectors
        self.structure = Structure(ontology)
        self._statements: dict[tuple[int, int], Statements] = {}

    def statements(self, view: int, relation: int) -> Statements:
        if (view, relation) not in self._statements:
            triples = self.ontology.triples
            chosen = triples[(triples[:, VIEW] == view) & (triples[:, RELATION] == relation)]
            self._statements[view, relation] = Statements(chosen, len(self.vectors))
        return self._statements[view, relation]
