"""An ontology's RDF statements, with those of its imports, indexed for projection."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias, TypeVar
from urllib.parse import urlsplit
from urllib.request import url2pathname
from xml.etree import ElementTree

import pyoxigraph
from pyoxigraph import NamedNode, Quad

from hf_tabqa.errors import TabQAError
from hf_tabqa.files import read_text
from hf_tabqa.ontology.parsing import parse_file
from hf_tabqa.ontology.vocabulary import OWL, RDF, TYPE, local_name
from hf_tabqa.ontology.xml_entities import expand_entities

CATALOG_NAME = "catalog-v001.xml"

_FIRST, _REST = f"{RDF}first", f"{RDF}rest"

T = TypeVar("T")


class Literal(NamedTuple):
    text: str
    datatype: str
    language: str


Node: TypeAlias = str | Literal
"""An IRI, a blank node as "_:id", or a literal."""


def is_named(node: Node) -> bool:
    return type(node) is str and node[:2] != "_:"


def reachable(start: T, step: Callable[[T], Iterable[T]]) -> list[T]:
    """`start` and all that `step` leads to, once each."""
    found, seen = [start], {start}
    for node in found:
        for other in step(node):
            if other not in seen:
                seen.add(other)
                found.append(other)
    return found


class Graph:
    def __init__(self) -> None:
        self.statements: dict[str, dict[Any, list[Node]]] = defaultdict(dict)
        """By predicate, then by subject."""
        self.typed: dict[Node, list[str]] = {}
        """The subjects of each type."""
        self._lists: dict[Node, list[Node]] = {}

    def add(self, quads: Iterable[Quad]) -> None:
        statements = self.statements
        for quad in quads:  # the hottest loop of reading, so the usual case makes no call
            first, last = quad.subject, quad.object
            subject = first.value if type(first) is NamedNode else _node(first)
            node = last.value if type(last) is NamedNode else _node(last)
            statements[quad.predicate.value].setdefault(subject, []).append(node)
        self.typed, self._lists = defaultdict(list), {}
        for subject, kind in self.pairs(TYPE):
            self.typed[kind].append(subject)

    def objects(self, subject: Node, predicate: str) -> Sequence[Node]:
        return self.statements[predicate].get(subject, ())

    def pairs(self, predicate: str) -> list[tuple[str, Node]]:
        """Each distinct subject and object."""
        return [
            (subject, node)
            for subject, objects in self.statements[predicate].items()
            for node in (objects if len(objects) == 1 else dict.fromkeys(objects))
        ]

    def instances(self, *kinds: Node) -> set[str]:
        return {subject for kind in kinds for subject in self.typed.get(kind, ())}

    def members(self, subject: Node, predicate: str) -> list[Node]:
        """The items of the RDF lists that are `subject`'s objects."""
        starts = self.statements[predicate].get(subject)
        return [item for start in starts for item in self.items(start)] if starts else []

    def items(self, start: Node) -> list[Node]:
        if start not in self._lists:
            links = reachable(start, lambda link: self.objects(link, _REST))
            self._lists[start] = [item for link in links for item in self.objects(link, _FIRST)]
        return self._lists[start]


def _node(term: object) -> Node:
    if type(term) is pyoxigraph.Literal:
        return Literal._make((term.value, term.datatype.value, term.language or ""))
    return str(term) if type(term) is pyoxigraph.BlankNode else f"_:{term}"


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
