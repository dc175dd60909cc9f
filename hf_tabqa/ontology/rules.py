"""An ontology's axioms, indexed by what sets each off."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from hf_tabqa.ontology.graph import reachable
from hf_tabqa.ontology.ontology import HEAD, RELATION, Ontology, hierarchy_pairs, in_views
from hf_tabqa.ontology.triples import View
from hf_tabqa.ontology.vocabulary import SAME_AS


def grouped(pairs: Iterable[Any]) -> dict[Any, list[Any]]:
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return dict(groups)


class Rules:
    """An individual is treated as a class of one, and its assertions as existential restrictions."""

    def __init__(self, ontology: Ontology) -> None:
        axioms, triples = ontology.axioms, ontology.triples
        above = grouped(axioms.subproperties)
        relations = set(triples[:, RELATION].tolist()).union(*axioms.subproperties)
        self._wider = {r: reachable(r, lambda other: above.get(other, ())) for r in relations}
        self._ranges, inverses = grouped(axioms.ranges), grouped(axioms.inverses)
        stated = triples[in_views(triples, View.OBJECT, View.DATA), HEAD:].tolist()
        stated += [[t, s, h] for h, r, t in stated for wide in self.wider(r) for s in inverses.get(wide, ())]
        same = [(h, t) for h, r, t in stated if r == ontology.ids.get(SAME_AS)]
        ranged = {(t, kind) for _, r, t in stated for kind in self.range_of(r)}
        self.parents = grouped([*hierarchy_pairs(triples), *axioms.inclusions, *same, *ranged])
        self.links = grouped((h, (r, t)) for h, r, t in (*axioms.existentials, *stated))
        self.triggers = grouped(((r, filler), node) for node, r, filler in axioms.triggers)
        self.fillers = {filler for _, _, filler in axioms.triggers}
        self.chains = grouped(((first, second), whole) for first, second, whole in axioms.chains)
        self.groups = grouped((one, group) for group, row in enumerate(axioms.disjoint) for one in set(row))
        self.universals = {node: (r, filler) for node, r, filler in axioms.universals}
        self.unions = {node: members for node, *members in axioms.unions}
        self.functional = {r for (r,) in axioms.functional}
        # A conjunction waits on its rarest member: a common genus would set off thousands.
        uses = Counter(member for _, *members in axioms.conjunctions for member in members)
        rows = (row for row in axioms.conjunctions if row[1:])
        self.conjunctions = grouped((min(row[1:], key=uses.__getitem__), row) for row in rows)

    def wider(self, relation: int) -> list[int]:
        return self._wider.get(relation) or [relation]

    def range_of(self, relation: int) -> list[int]:
        return [kind for wide in self.wider(relation) for kind in self._ranges.get(wide, ())]
