"""The logic that triples do not keep: definitions, property hierarchies, domains and disjointness."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from hf_tabqa.ontology.expressions import AND, ONE_OF, OR, parts
from hf_tabqa.ontology.graph import Graph, Literal, Node, is_named
from hf_tabqa.ontology.vocabulary import OWL, RDFS, SUBCLASS

THING = -1
_THING = f"{OWL}Thing"


@dataclass
class Axioms:
    """Numbers from 0 are entities. Negative ones are class expressions, and -1 is `owl:Thing`.

    Inclusions between two named classes are triples, and are not repeated here.

    Args:
        inclusions: [A, B] for A ⊑ B.
        conjunctions: [X, A, B, ...] for A ⊓ B ⊓ ... ⊑ X.
        existentials: [X, r, A] for X ⊑ ∃r.A.
        triggers: [X, r, A] for ∃r.A ⊑ X.
        universals: [X, r, A] for X ≡ ∀r.A.
        minimums: [X, r, A, n] for ≥n r.A ⊑ X.
        unions: [X, A, B, ...] for X ⊑ A ⊔ B ⊔ ...
        complements: [X, A] for X ≡ ¬A.
        ranges: [r, A].
        functional: [r].
        subproperties: [r, s] for r ⊑ s.
        inverses: [r, s] for r ≡ s⁻.
        chains: [r, s, t] for r ∘ s ⊑ t.
        disjoint: Groups of mutually disjoint classes.
    """

    inclusions: list[list[int]] = field(default_factory=list)
    conjunctions: list[list[int]] = field(default_factory=list)
    existentials: list[list[int]] = field(default_factory=list)
    triggers: list[list[int]] = field(default_factory=list)
    universals: list[list[int]] = field(default_factory=list)
    minimums: list[list[int]] = field(default_factory=list)
    unions: list[list[int]] = field(default_factory=list)
    complements: list[list[int]] = field(default_factory=list)
    ranges: list[list[int]] = field(default_factory=list)
    functional: list[list[int]] = field(default_factory=list)
    subproperties: list[list[int]] = field(default_factory=list)
    inverses: list[list[int]] = field(default_factory=list)
    chains: list[list[int]] = field(default_factory=list)
    disjoint: list[list[int]] = field(default_factory=list)


def read_axioms(graph: Graph, ids: Mapping[str, int]) -> Axioms:
    reader = _Reader(graph, ids)
    reader.restrictions()
    reader.inclusions()
    reader.connectives()
    reader.properties()
    reader.disjointness()
    return reader.axioms


def _both_ways(graph: Graph, name: str) -> list[tuple[Node, Node]]:
    return [pair for one, other in graph.pairs(OWL + name) for pair in ((one, other), (other, one))]


class _Reader:
    def __init__(self, graph: Graph, ids: Mapping[str, int]) -> None:
        self.graph, self.axioms = graph, Axioms()
        self.numbers: dict[Any, int] = defaultdict(count(THING - 1, -1).__next__, {**ids, _THING: THING})

    def add(self, rows: list[list[int]], *nodes: Node) -> None:
        rows.append([*map(self.numbers.__getitem__, nodes)])

    def inclusions(self) -> None:
        graph = self.graph
        types = [(name, kind) for kind, names in graph.typed.items() if not is_named(kind) for name in names]
        for child, parent in (*graph.pairs(SUBCLASS), *types, *_both_ways(graph, "equivalentClass")):
            if not (is_named(parent) and is_named(child)):
                self.include(child, parent)

    def include(self, child: Node, parent: Node) -> None:
        """A conjunction is taken apart, or it would restate a triple that is held out."""
        for part in parts(self.graph, parent, AND):
            if not (is_named(child) if is_named(part) else self.graph.objects(part, AND)):
                self.add(self.axioms.inclusions, child, part)

    def connectives(self) -> None:
        for node in self.graph.statements.get(AND, ()):
            self.add(self.axioms.conjunctions, node, *(members := self.graph.members(node, AND)))
            for member in members:
                self.include(node, member)
        for connective in (OR, ONE_OF, f"{OWL}disjointUnionOf"):
            for node in self.graph.statements.get(connective, ()):
                self.add(self.axioms.unions, node, *(members := self.graph.members(node, connective)))
                for member in members:
                    self.include(member, node)
        for node, other in self.graph.pairs(f"{OWL}complementOf"):
            self.add(self.axioms.disjoint, node, other)
            self.add(self.axioms.complements, node, other)

    def restrictions(self) -> None:
        """Equal existential restrictions become one, or each would be derived from all the others."""
        axioms, first = self.axioms, dict[tuple[Node, ...], int]()
        for node, relation in self.graph.pairs(f"{OWL}onProperty"):
            some = self.values(node, "someValuesFrom", "hasValue")
            if some and node not in self.numbers and (key := (relation, *some)) in first:
                self.numbers[node] = first[key]
                continue
            first[relation, *some] = self.numbers[node]
            lower = [1] if some else self.counts(node, "minQualifiedCardinality", "minCardinality")
            exact = [] if some else self.counts(node, "qualifiedCardinality", "cardinality")
            for filler in some or self.values(node, "onClass") or [_THING]:
                if any(lower + exact):
                    self.add(axioms.existentials, node, relation, filler)
                if lower == [1]:
                    self.add(axioms.triggers, node, relation, filler)
                if any(lower):
                    self.add(axioms.minimums, node, relation, filler)
                    axioms.minimums[-1].append(max(lower))
            for filler in self.values(node, "allValuesFrom"):
                self.add(axioms.universals, node, relation, filler)

    def values(self, node: Node, *names: str) -> list[Node]:
        return [value for name in names for value in self.graph.objects(node, OWL + name)]

    def counts(self, node: Node, *names: str) -> list[int]:
        texts = (value.text.strip("+ ") for value in self.values(node, *names) if isinstance(value, Literal))
        return [int(text) for text in texts if text.isdecimal() and len(text) < 10]

    def properties(self) -> None:
        graph, axioms = self.graph, self.axioms
        symmetric = [(relation, relation) for relation in sorted(graph.instances(f"{OWL}SymmetricProperty"))]
        domains: list[tuple[Node, Node]] = list(graph.pairs(f"{RDFS}domain"))
        ranges: list[tuple[Node, Node]] = list(graph.pairs(f"{RDFS}range"))
        for one, other in (*_both_ways(graph, "inverseOf"), *symmetric):
            self.add(axioms.inverses, one, other)
            domains += [(one, kind) for kind in graph.objects(other, f"{RDFS}range")]
            ranges += [(one, kind) for kind in graph.objects(other, f"{RDFS}domain")]
        for relation, kind in domains:
            self.add(axioms.triggers, kind, relation, _THING)
        for relation, kind in ranges:
            self.add(axioms.ranges, relation, kind)
        for narrow, wide in (*graph.pairs(f"{RDFS}subPropertyOf"), *_both_ways(graph, "equivalentProperty")):
            self.add(axioms.subproperties, narrow, wide)
        for relation in sorted(graph.instances(f"{OWL}TransitiveProperty")):
            self.add(axioms.chains, relation, relation, relation)
        for relation in sorted(graph.instances(f"{OWL}FunctionalProperty")):
            self.add(axioms.functional, relation)
        for relation, start in graph.pairs(f"{OWL}propertyChainAxiom"):
            if len(steps := graph.items(start)) == 2:
                self.add(axioms.chains, *steps, relation)

    def disjointness(self) -> None:
        graph = self.graph
        for pair in graph.pairs(f"{OWL}disjointWith"):
            self.add(self.axioms.disjoint, *pair)
        for node in graph.typed.get(f"{OWL}AllDisjointClasses", ()):
            self.add(self.axioms.disjoint, *graph.members(node, f"{OWL}members"))
        for _, start in graph.pairs(f"{OWL}disjointUnionOf"):
            self.add(self.axioms.disjoint, *graph.items(start))
