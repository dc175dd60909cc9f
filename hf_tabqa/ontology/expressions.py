"""Takes class expressions apart. Nothing here recurses, so deep or cyclic blank nodes do no harm."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from hf_tabqa.ontology.graph import Graph, Literal, Node, is_named, reachable
from hf_tabqa.ontology.vocabulary import OWL, RDF, RDFS, XSD, is_built_in

AND, OR, ONE_OF = f"{OWL}intersectionOf", f"{OWL}unionOf", f"{OWL}oneOf"

_FILLERS = [
    f"{OWL}{name}" for name in ("someValuesFrom", "allValuesFrom", "onClass", "onDataRange", "hasValue")
]
_UPPER_BOUNDS = [f"{OWL}maxQualifiedCardinality", f"{OWL}qualifiedCardinality"]

_ON_PROPERTY = f"{OWL}onProperty"
_ANY = (f"{RDFS}Literal", f"{RDFS}Resource")


class Link(NamedTuple):
    """A restriction's property, perhaps inverted, and one class, individual or datatype in its filler."""

    relation: str
    inverted: bool
    target: str


def parts(graph: Graph, expression: Node, *connectives: str) -> list[Node]:
    """An expression and, through any depth of the given connectives, its members. A name is not opened."""
    if is_named(expression) or not any(expression in graph.statements[name] for name in connectives):
        return [expression]
    return reachable(
        expression,
        lambda node: [] if is_named(node) else [m for c in connectives for m in graph.members(node, c)],
    )


@lru_cache(maxsize=2**17)
def is_entity(node: Node) -> bool:
    return isinstance(node, str) and is_named(node) and not is_built_in(node)


def entities(nodes: Iterable[Node]) -> list[str]:
    return [node for node in nodes if isinstance(node, str) and is_entity(node)]


def targets(graph: Graph, filler: Node) -> list[str]:
    """The classes, individuals and datatypes that a filler or a range names. A literal gives its datatype."""
    if isinstance(filler, str) and is_entity(filler):
        return [filler]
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
    waiting = [part for part in parts(graph, expression, AND) if not is_named(part)]
    seen = set(waiting)
    for restriction in waiting:
        for filler in _fillers(graph, restriction):
            for node in graph.objects(restriction, _ON_PROPERTY):
                inverted = not is_named(node)
                for relation in entities(graph.objects(node, f"{OWL}inverseOf") if inverted else [node]):
                    for target in targets(graph, filler):
                        yield Link(relation, inverted, target)
            for part in parts(graph, filler, AND, OR):
                if not is_named(part) and part not in seen:
                    seen.add(part)
                    waiting.append(part)


def _fillers(graph: Graph, restriction: Node) -> list[Node]:
    for name in _UPPER_BOUNDS:
        for bound in graph.objects(restriction, name):
            if isinstance(bound, Literal) and not bound.text.strip("+0 "):
                return []
    return [filler for name in _FILLERS for filler in graph.objects(restriction, name)]
