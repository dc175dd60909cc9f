"""An ontology as numbered entities and an array of triples, which is all that training and ranking read."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from hf_tabqa.errors import TabQAError
from hf_tabqa.files import read_json, write_text
from hf_tabqa.ontology.axioms import Axioms
from hf_tabqa.ontology.entities import Entity, Kind
from hf_tabqa.ontology.triples import VIEWS, Triple, View
from hf_tabqa.ontology.vocabulary import SUBCLASS, TYPE

VIEW, HEAD, RELATION, TAIL = range(4)
"""The columns of an array of triples. A view is its place in `VIEWS`; the others are places in `entities`."""

HIERARCHY = (View.SUBCLASS, View.TYPE)


def in_views(triples: np.ndarray, *views: View) -> np.ndarray:
    return np.isin(triples[:, VIEW], [VIEWS.index(view) for view in views])


def hierarchy_pairs(*parts: np.ndarray) -> list[tuple[int, int]]:
    """The child and the parent of each subclass or type triple."""
    triples = np.concatenate(parts)
    return [(child, parent) for _, child, _, parent in triples[in_views(triples, *HIERARCHY)].tolist()]


@dataclass(frozen=True, eq=False)
class Ontology:
    """
    Args:
        triples: (triples, 4), each once.
        held_out: True triples that were removed. They only serve to filter rankings in evaluation.
    """

    entities: list[Entity]
    triples: np.ndarray
    axioms: Axioms
    held_out: np.ndarray = field(default_factory=lambda: as_triples([]))

    @cached_property
    def ids(self) -> dict[str, int]:
        return {entity.iri: number for number, entity in enumerate(self.entities) if entity.iri}

    @cached_property
    def kinds(self) -> np.ndarray:
        return np.array([entity.kind.value for entity in self.entities])

    def of_kind(self, kind: Kind) -> np.ndarray:
        return (self.kinds & kind.value) > 0

    def hierarchy_relation(self, view: View) -> int:
        return self.ids[SUBCLASS if view == View.SUBCLASS else TYPE]

    def with_triples(self, triples: np.ndarray) -> "Ontology":
        return replace(self, triples=triples)

    def spell(self, triples: np.ndarray) -> list[Triple]:
        names = [entity.iri or entity.label for entity in self.entities]
        return [Triple(VIEWS[view], names[h], names[r], names[t]) for view, h, r, t in triples.tolist()]

    def number(self, triples: Iterable[Triple]) -> np.ndarray:
        """The reverse of `spell`."""
        ids, literals = self.ids, {e.label: number for number, e in enumerate(self.entities) if not e.iri}
        tails = {view: (VIEWS.index(view), literals if view == View.DATA else ids) for view in View}
        try:
            return as_triples([(tails[v][0], ids[h], ids[r], tails[v][1][t]) for v, h, r, t in triples])
        except KeyError as error:
            raise TabQAError(f"{error} is not in the ontology") from None

    def save(self, path: Path) -> None:
        triples = {"triples": self.triples.tolist(), "held_out": self.held_out.tolist()}
        content = {"entities": self.entities, **triples, "axioms": vars(self.axioms)}
        write_text(path, json.dumps(content, separators=(",", ":")))

    @classmethod
    def load(cls, path: Path) -> "Ontology":
        content = read_json(path)
        entities = [
            Entity(iri, Kind(kind), label, tuple(synonyms), *rest)
            for iri, kind, label, synonyms, *rest in content["entities"]
        ]
        axioms = Axioms(**content["axioms"])
        return cls(entities, as_triples(content["triples"]), axioms, as_triples(content["held_out"]))


def as_triples(rows: list[tuple[int, int, int, int]]) -> np.ndarray:
    return np.array(rows, dtype=np.int64).reshape(-1, 4)
