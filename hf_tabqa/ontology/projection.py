"""Projects OWL axioms to triples in five views (Yang et al., Journal of Software 36(12), 2025)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import permutations, product
from pathlib import Path

from hf_tabqa.errors import TabQAError
from hf_tabqa.memory import collection_paused
from hf_tabqa.ontology.expressions import (
    AND,
    ONE_OF,
    OR,
    entities,
    is_entity,
    links,
    parts,
    targets,
)
from hf_tabqa.ontology.graph import Graph, Literal, Node, is_named, load_graph, reachable
from hf_tabqa.ontology.labels import labels_of
from hf_tabqa.ontology.triples import Triple, View
from hf_tabqa.ontology.vocabulary import (
    ANNOTATION_NAMESPACES,
    OWL,
    RDFS,
    SAME_AS,
    SUBCLASS,
    SWRL,
    TYPE,
    is_built_in,
    local_name,
)

MAX_EQUIVALENTS = 1000  # each is paired with each

_UNPROJECTED = [
    f"{RDFS}subPropertyOf",
    *(
        OWL + name
        for name in ("disjointWith", "propertyDisjointWith", "differentFrom", "propertyChainAxiom", "hasKey")
    ),
]
_TRAITS = (
    "Functional",
    "InverseFunctional",
    "Transitive",
    "Symmetric",
    "Asymmetric",
    "Reflexive",
    "Irreflexive",
)
_UNPROJECTED_TYPES = {
    *(f"{OWL}{trait}Property" for trait in _TRAITS),
    *(
        OWL + name
        for name in (
            "AllDisjointClasses",
            "AllDisjointProperties",
            "AllDifferent",
            "NegativePropertyAssertion",
        )
    ),
    f"{SWRL}#Imp",
}


@dataclass(frozen=True)
class Projection:
    """
    Args:
        triples: Sorted, each once.
        labels: A name for each IRI in the triples.
        left_out: How many axioms of each kind gave no triple.
    """

    triples: list[Triple]
    labels: dict[str, str]
    deprecated: frozenset[str]
    left_out: dict[str, int]


@collection_paused()
def project(path: str | Path, *, imports: bool = True) -> Projection:
    """Read an ontology in any syntax, with its local imports, and project it."""
    graph = load_graph(Path(path), imports=imports)
    triples, left_out = project_graph(graph, str(path))
    names = {name for view, *triple in triples for name in triple[: 2 if view == View.DATA else 3]}
    return Projection(triples, labels_of(graph, names), deprecated_in(graph), left_out)


def project_graph(graph: Graph, source: str) -> tuple[list[Triple], dict[str, int]]:
    projector = _Projector(graph)
    if not (triples := sorted(projector.run())):
        raise TabQAError(f"{source}: nothing in it gives a triple; is it an OWL, RDFS or OBO ontology?")
    return triples, dict(projector.left_out.most_common())


def deprecated_in(graph: Graph) -> frozenset[str]:
    flags = graph.pairs(f"{OWL}deprecated")
    deprecated = {name for name, flag in flags if isinstance(flag, Literal) and flag.text in ("true", "1")}
    return frozenset(deprecated | graph.instances(f"{OWL}DeprecatedClass", f"{OWL}DeprecatedProperty"))


class _Projector:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.triples: set[Triple] = set()
        self.left_out: Counter[str] = Counter()
        self.annotations = graph.instances(f"{OWL}AnnotationProperty")
        self.properties = graph.instances(f"{OWL}ObjectProperty", f"{OWL}DatatypeProperty")

    def run(self) -> set[Triple]:
        self.class_axioms()
        self.domains_and_ranges()
        self.types()
        self.assertions()
        self.restate_with_other_properties()
        self.left_out.update(local_name(name) for name in _UNPROJECTED for _ in self.graph.pairs(name))
        return self.triples

    def add(self, kind: str, triples: Iterable[Triple]) -> None:
        """Add one axiom's triples, or count it as left out."""
        if found := [t for t in triples if t.view != View.SUBCLASS or t.head != t.tail]:
            self.triples.update(found)
        else:
            self.left_out[kind] += 1

    def class_axioms(self) -> None:
        graph = self.graph
        for child, parent in graph.pairs(SUBCLASS):
            self.add("subClassOf", self.inclusion(child, parent))
        datatypes = graph.instances(f"{RDFS}Datatype")
        for group in _groups(graph.pairs(f"{OWL}equivalentClass")):
            pairs = permutations(group, 2) if datatypes.isdisjoint(group) else ()
            self.add("equivalentClass", (triple for pair in pairs for triple in self.inclusion(*pair)))
        # OWL 1 defines a class by stating the connective on its name.
        for connective in (AND, OR, ONE_OF, f"{OWL}disjointUnionOf"):
            for name in filter(is_entity, graph.statements.get(connective, ())):
                members = graph.members(name, connective)
                self.add(
                    local_name(connective), (t for m in members for t in self.member(name, connective, m))
                )

    def member(self, name: str, connective: str, member: Node) -> Iterable[Triple]:
        if connective == ONE_OF:
            return [Triple(View.TYPE, individual, TYPE, name) for individual in entities([member])]
        return self.inclusion(name, member) if connective == AND else self.inclusion(member, name)

    def inclusion(self, child: Node, parent: Node) -> Iterator[Triple]:
        """Each alternative of `child` is under each conjunct of `parent`. Restrictions count on any side."""
        graph = self.graph
        alternatives, parents = parts(graph, child, OR), entities(parts(graph, parent, AND))
        for alternative in alternatives:
            if isinstance(alternative, str) and is_entity(alternative):
                for name in parents:
                    yield Triple(View.SUBCLASS, alternative, SUBCLASS, name)
                yield from () if is_named(parent) else self.restrictions(alternative, parent)
            elif not is_named(alternative):
                for name in parents:
                    yield from self.restrictions(name, alternative)
                    yield from (
                        t for m in graph.members(alternative, ONE_OF) for t in self.member(name, ONE_OF, m)
                    )

    def restrictions(self, name: str, expression: Node) -> Iterator[Triple]:
        for relation, inverted, target in links(self.graph, expression):
            head, tail = (target, name) if inverted else (name, target)
            yield Triple(View.CLASS_PROPERTY, head, relation, tail)

    def domains_and_ranges(self) -> None:
        graph, ends = self.graph, (f"{RDFS}domain", f"{RDFS}range")
        for relation in {name for end in ends for name in graph.statements.get(end, ())} - self.annotations:
            heads, tails = (
                [t for node in graph.objects(relation, end) for t in targets(graph, node)] for end in ends
            )
            pairs = product(entities(heads), tails) if is_entity(relation) else ()
            self.add(
                "domain or range", (Triple(View.CLASS_PROPERTY, head, relation, tail) for head, tail in pairs)
            )

    def types(self) -> None:
        for kind, individuals in self.graph.typed.items():
            if kind in _UNPROJECTED_TYPES:
                self.left_out[local_name(str(kind))] += len(individuals)
            elif not is_built_in(str(kind)):
                for individual in individuals:
                    self.add("type", self.membership(individual, kind) if is_entity(individual) else ())

    def membership(self, individual: str, kind: Node) -> Iterator[Triple]:
        for part in parts(self.graph, kind, AND):
            yield from (Triple(View.TYPE, individual, TYPE, name) for name in entities([part]))
            for relation in entities(self.graph.objects(part, f"{OWL}onProperty")):
                for value in self.graph.objects(part, f"{OWL}hasValue"):
                    yield from _assertion(individual, relation, value)

    def assertions(self) -> None:
        graph = self.graph
        for group in _groups(graph.pairs(SAME_AS)):
            self.add(
                "sameAs", (Triple(View.OBJECT, a, SAME_AS, b) for a, b in permutations(entities(group), 2))
            )
        individuals = graph.instances(f"{OWL}NamedIndividual", f"{OWL}Thing")
        individuals |= graph.instances(*(kind for kind in graph.typed if not is_built_in(str(kind))))
        # What an undeclared property says of a class, a property or an axiom is an annotation.
        schema = {*graph.statements.get(TYPE, ()), *graph.statements.get(SUBCLASS, ())} - individuals
        for relation in list(graph.statements):
            declared = relation in self.properties
            is_annotation = relation in self.annotations or relation.startswith(ANNOTATION_NAMESPACES)
            if is_entity(relation) and (declared or not is_annotation):
                for subject, value in graph.pairs(relation):
                    if subject not in schema:
                        self.add("property assertion", _assertion(subject, relation, value))
                    elif declared:
                        self.left_out["property assertion"] += 1

    def restate_with_other_properties(self) -> None:
        """Every triple also holds with an equivalent property, and backwards with an inverse one."""
        related: dict[Node, list[tuple[Node, bool]]] = defaultdict(list)
        for name, flips in ((f"{OWL}equivalentProperty", False), (f"{OWL}inverseOf", True)):
            for one, other in self.graph.pairs(name):
                related[one].append((other, flips))
                related[other].append((one, flips))

        def step(state: tuple[Node, bool]) -> list[tuple[Node, bool]]:
            return [(other, state[1] != flips) for other, flips in related[state[0]]]

        restated = {name: reachable((name, False), step)[1:] for name in list(related)}
        for view, head, relation, tail in list(self.triples):
            for other, flipped in restated.get(relation, ()):
                if is_entity(other) and not (flipped and (view == View.DATA or is_built_in(tail))):
                    self.triples.add(
                        Triple(view, tail if flipped else head, str(other), head if flipped else tail)
                    )


def _assertion(subject: str, relation: str, value: Node) -> Iterator[Triple]:
    if is_entity(subject) and isinstance(value, Literal):
        yield Triple(View.DATA, subject, relation, value.text)
    elif is_entity(subject):
        yield from (Triple(View.OBJECT, subject, relation, name) for name in entities([value]))


def _groups(pairs: Iterable[tuple[Node, Node]]) -> Iterator[list[Node]]:
    """Whole groups, because one syntax writes "A ≡ B ≡ C" as a chain and another as a star."""
    neighbours: dict[Node, list[Node]] = defaultdict(list)
    for one, other in pairs:
        neighbours[one].append(other)
        neighbours[other].append(one)
    seen: set[Node] = set()
    for node in neighbours:
        if node not in seen:
            seen.update(group := reachable(node, neighbours.__getitem__))
            if len(group) > MAX_EQUIVALENTS:
                raise TabQAError(f"{node} has more equivalents than the limit of {MAX_EQUIVALENTS:,}")
            yield group
