"""Turns what a user asks to have completed into queries."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hf_tabqa.errors import TabQAError, located
from hf_tabqa.ontology.entities import Entity, Kind
from hf_tabqa.ontology.lists import entries
from hf_tabqa.ontology.lookup import THINGS, Lookup, new_term
from hf_tabqa.ontology.ontology import HIERARCHY, RELATION, TAIL, VIEW, VIEWS, Ontology
from hf_tabqa.ontology.reasoning import Reasoner
from hf_tabqa.ontology.rules import grouped
from hf_tabqa.ontology.triples import View

Rejected = str | Path | Iterable[Sequence[str]]

_HEADS = {
    View.SUBCLASS: Kind.CLASS,
    View.CLASS_PROPERTY: Kind.CLASS,
    View.TYPE: Kind.INDIVIDUAL,
    View.OBJECT: Kind.INDIVIDUAL,
}


class Request(NamedTuple):
    """A new term has no `head`."""

    subject: Entity
    head: int | None
    view: View
    relation: int
    rejected: frozenset[int]

    def test(self, reasoner: Reasoner) -> Callable[[int], bool]:
        admits = reasoner.admits(self.view, self.head, self.relation)
        return lambda tail: tail not in self.rejected and admits(tail)


class Requests:
    def __init__(self, ontology: Ontology, learned: list[View]) -> None:
        self._ontology, self._learned, self._lookup = ontology, learned, Lookup(ontology)

    def relations(self, name: str | None) -> dict[View, int]:
        """The views in which the model can complete this relation, or else the hierarchy."""
        ontology = self._ontology
        if name is None:
            found = {view: ontology.hierarchy_relation(view) for view in HIERARCHY}
        else:
            number = self._lookup.require(name, Kind.PROPERTY)
            stated = ontology.triples[ontology.triples[:, RELATION] == number]
            if not ontology.of_kind(THINGS)[stated[:, TAIL]].all():
                raise TabQAError(f"'{name}' is a data property; values are not suggested")
            found = {VIEWS[view]: number for view in np.unique(stated[:, VIEW])}
        if not (found := {view: number for view, number in found.items() if view in self._learned}):
            raise TabQAError(
                f"the model has seen no triple with '{name or 'subClassOf'}', so it cannot judge any"
            )
        return found

    def make(self, names: Iterable[str] | None, relation: str | None, rejected: Rejected) -> list[Request]:
        relations, refused, entities = (
            self.relations(relation),
            self._rejected(rejected),
            self._ontology.entities,
        )

        def request(subject: Entity, head: int | None) -> Request | None:
            view = next((view for view in relations if _HEADS[view] in subject.kind), None)
            if view is None:
                return None
            rows = refused.get(_key(subject), ())
            tails = frozenset(tail for their, tail in rows if their in (None, relations[view]))
            return Request(subject, head, view, relations[view], tails)

        if names is None:
            return [r for n, e in enumerate(entities) if not e.deprecated and (r := request(e, n))]
        requests, wanted = [], _HEADS[next(iter(relations))]
        for name in names:
            head = self._lookup.find(name)
            subject = new_term(name, wanted) if head is None else entities[head]
            if not (made := request(subject, head)):
                kind = "a class" if wanted == Kind.CLASS else "an individual"
                raise TabQAError(f"'{name}' is not {kind}, so the model has no such triples for it")
            requests.append(made)
        return requests

    def _rejected(self, rejected: Rejected) -> dict[str, list[tuple[int | None, int]]]:
        """By subject, a relation or None for any, and a tail."""
        lookup, found = self._lookup, []
        rows = (
            entries(Path(rejected), lookup, may_be_empty=True)
            if isinstance(rejected, str | Path)
            else (("rejected", list(row)) for row in rejected)
        )
        for where, cells in rows:
            with located(where):
                if len(cells) not in (2, 3):
                    raise TabQAError(
                        "expected an entity and a suggestion, with or without a relation between"
                    )
                head = lookup.find(cells[0])
                subject = new_term(cells[0], Kind.CLASS) if head is None else self._ontology.entities[head]
                relation = lookup.require(cells[1], Kind.PROPERTY) if len(cells) == 3 else None
                found.append((_key(subject), (relation, lookup.require(cells[-1]))))
        return grouped(found)


def _key(subject: Entity) -> str:
    return subject.iri or subject.label.casefold()
