"""Takes class expressions apart. Nothing here recurses, so deep or cyclic blank nodes do no harm."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from hf_tabqa.ontology.graph import Graph, Literal, Node, is_named, reachable
from hf_tabqa.ontology.vocabulary import OWL, RDF, RDFS, XSD, is_built_in

AND, OR, ONE_OF = f"{OWL}intersectionOf", f"{OWL}unionOf", f"{OWL}oneOf"

_FILLERS = [
    f"{OWL}{name}" for name in ("someValuesFrom", "allValuesFrom", "onClass", "onDataRange", "hasValue")
]
_UPPER_BOUNDS = [f"{OWL}maxQualifiedCardinality", f"{OWL}qualifiedCardinality"]

_ANY = (f"{RDFS}Literal", f"{RDFS}Resource")


class Link(NamedTuple):
    """A restriction's property, perhaps inverted, and one class, individual or datatype in its filler."""

    relation: str
    inverted: bool
    target: str


def parts(graph: Graph, expression: Node, *connectives: str) -> list[Node]:
    """An expression and, through any depth of the given connectives, its members. A name is not opened."""
    return reachable(
        expression,
        lambda node: [] if is_named(node) else [m for c in connectives for m in graph.members(node, c)],
    )


def is_entity(node: Node) -> bool:
    return isinstance(node, str) and is_named(node) and not is_built_in(node)


def entities(nodes: Iterable[Node]) -> list[str]:
    return [node for node in nodes if isinstance(node, str) and is_entity(node)]


def targets(graph: Graph, filler: Node) -> list[str]:
    """The classes, individuals and datatypes that a filler or a range names. A literal gives its datatype."""
    found = parts(graph, filler, AND, OR, ONE_OF)
    found += [
        base for node in found if not is_named(node) for base in graph.objects(node, f"{OWL}onDatatype")
    ]
    names = [node.datatype if isinstance(node, Literal) else node for node in found]
    return [
        name for name in names if is_entity(name) or (name.startswith((XSD, RDF, RDFS)) and name not in _ANY)
    ]


def links(graph: Graph, expression: Node) -> Iterator[Link]:
    """The links of the restrictions that an expression asserts, and of those nested in their fillers."""

    def fillers(node: Node) -> list[Node]:
        bounds = [bound for name in _UPPER_BOUNDS for bound in graph.objects(node, name)]
        if is_named(node) or any(
            isinstance(bound, Literal) and not bound.text.strip("+0 ") for bound in bounds
        ):
            return []
        return [filler for name in _FILLERS for filler in graph.objects(node, name)]

    def nested(node: Node) -> list[Node]:
        return [
            part for filler in fillers(node) for part in parts(graph, filler, AND, OR) if not is_named(part)
        ]

    for outermost in parts(graph, expression, AND):
        for restriction in reachable(outermost, nested):
            for relation, inverted in _properties(graph, restriction):
                for filler in fillers(restriction):
                    yield from (Link(relation, inverted, target) for target in targets(graph, filler))


def _properties(graph: Graph, restriction: Node) -> Iterator[tuple[str, bool]]:
    for node in graph.objects(restriction, f"{OWL}onProperty"):
        named = [node] if is_named(node) else graph.objects(node, f"{OWL}inverseOf")
        yield from ((name, not is_named(node)) for name in entities(named))
