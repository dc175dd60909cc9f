"""An ontology's RDF statements, with those of its imports, indexed for projection."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, TypeAlias, TypeVar
from urllib.parse import urlsplit
from urllib.request import url2pathname
from xml.etree import ElementTree

import pyoxigraph

from hf_tabqa.errors import TabQAError
from hf_tabqa.files import read_text
from hf_tabqa.ontology.parsing import parse_file
from hf_tabqa.ontology.vocabulary import OWL, RDF, TYPE, local_name
from hf_tabqa.ontology.xml_entities import expand_entities

CATALOG_NAME = "catalog-v001.xml"

T = TypeVar("T")


class Literal(NamedTuple):
    text: str
    datatype: str
    language: str


Node: TypeAlias = str | Literal
"""An IRI, a blank node as "_:id", or a literal."""


def is_named(node: Node) -> bool:
    return isinstance(node, str) and not node.startswith("_:")


def reachable(start: T, step: Callable[[T], Iterable[T]]) -> list[T]:
    """`start` and all that `step` leads to, once each."""
    found, seen = [start], {start}
    for node in found:
        fresh = [other for other in dict.fromkeys(step(node)) if other not in seen]
        seen.update(fresh)
        found += fresh
    return found


class Graph:
    def __init__(self) -> None:
        self.statements: dict[str, dict[str, list[Node]]] = defaultdict(lambda: defaultdict(list))
        """By predicate, then by subject."""

    def add(self, quads: Iterable[pyoxigraph.Quad]) -> None:
        for quad in quads:
            self.statements[quad.predicate.value][_name(quad.subject)].append(_node(quad.object))

    def objects(self, subject: Node, predicate: str) -> list[Node]:
        found = self.statements.get(predicate, {})
        return found.get(subject, []) if isinstance(subject, str) else []

    def pairs(self, predicate: str) -> Iterator[tuple[str, Node]]:
        """Each distinct subject and object."""
        for subject, objects in self.statements.get(predicate, {}).items():
            yield from ((subject, node) for node in dict.fromkeys(objects))

    def instances(self, *kinds: str) -> set[str]:
        return {subject for subject, kind in self.pairs(TYPE) if kind in kinds}

    def members(self, subject: Node, predicate: str) -> list[Node]:
        """The items of the RDF lists that are `subject`'s objects."""
        return [item for start in self.objects(subject, predicate) for item in self.items(start)]

    def items(self, start: Node) -> list[Node]:
        links = reachable(start, lambda link: self.objects(link, f"{RDF}rest"))
        return [item for link in links for item in self.objects(link, f"{RDF}first")]


def _name(term: object) -> str:
    if isinstance(term, pyoxigraph.NamedNode):
        return term.value
    return str(term) if isinstance(term, pyoxigraph.BlankNode) else f"_:{term}"


def _node(term: object) -> Node:
    if isinstance(term, pyoxigraph.Literal):
        return Literal(term.value, term.datatype.value, term.language or "")
    return _name(term)


def load_graph(path: Path, *, imports: bool = True) -> Graph:
    """Imports come from the catalog that Protégé writes, or from a file of the same name. None is fetched."""
    graph, loaded = Graph(), {path.resolve()}
    graph.add(parse_file(path))
    resolved: set[Node] = set()
    while imports and (waiting := [iri for _, iri in graph.pairs(f"{OWL}imports") if iri not in resolved]):
        resolved.add(iri := waiting[0])
        present = {*graph.instances(f"{OWL}Ontology"), *(v for _, v in graph.pairs(f"{OWL}versionIRI"))}
        if iri not in present and (file := _imported_file(str(iri), path).resolve()) not in loaded:
            loaded.add(file)
            graph.add(parse_file(file))
    return graph


def _imported_file(iri: str, importer: Path) -> Path:
    folder, name = importer.parent, local_name(iri)
    places = [*_catalogued(iri, folder / CATALOG_NAME), name, f"{name}.owl", f"{name}.ttl", f"{name}.obo"]
    if file := next((folder / place for place in places if (folder / place).is_file()), None):
        return file
    raise TabQAError(
        f"{importer} imports {iri}, which is neither beside it nor in {CATALOG_NAME}; "
        "add it, or give --ignore-imports"
    )


def _catalogued(iri: str, catalog: Path) -> list[str]:
    if not catalog.is_file():
        return []
    entries = ElementTree.fromstring(expand_entities(read_text(catalog), str(catalog))).iterfind(".//{*}uri")
    addresses = (urlsplit(entry.get("uri", "")) for entry in entries if entry.get("name") == iri)
    return [url2pathname(address.path) for address in addresses if not address.netloc]
