"""From a file to an `Ontology`."""

from collections import defaultdict
from itertools import groupby
from operator import attrgetter
from pathlib import Path

from hf_tabqa.errors import TabQAError
from hf_tabqa.memory import collection_paused
from hf_tabqa.ontology.axioms import read_axioms
from hf_tabqa.ontology.entities import Entity, Kind
from hf_tabqa.ontology.expressions import entities as named
from hf_tabqa.ontology.graph import Graph, load_graph
from hf_tabqa.ontology.labels import COMMENTS, DEFINITIONS, LABELS, SYNONYMS, annotations, foreign_label
from hf_tabqa.ontology.ontology import Ontology, as_triples
from hf_tabqa.ontology.projection import deprecated_in, project_graph
from hf_tabqa.ontology.triples import Triple, View
from hf_tabqa.ontology.vocabulary import OWL, RDFS, SUBCLASS, TYPE, is_built_in

MAX_ENTITIES = 2_000_000  # a triple of them fits one 64-bit number

_DECLARATIONS = {
    f"{OWL}Class": Kind.CLASS,
    f"{RDFS}Class": Kind.CLASS,
    f"{OWL}NamedIndividual": Kind.INDIVIDUAL,
    f"{OWL}ObjectProperty": Kind.PROPERTY,
    f"{OWL}DatatypeProperty": Kind.PROPERTY,
    f"{RDFS}Datatype": Kind.DATATYPE,
}
_ROLES = {
    View.SUBCLASS: (Kind.CLASS, Kind.PROPERTY, Kind.CLASS),
    View.TYPE: (Kind.INDIVIDUAL, Kind.PROPERTY, Kind.CLASS),
    View.CLASS_PROPERTY: (None, Kind.PROPERTY, None),  # classes, unless they are known to be something else
    View.OBJECT: (Kind.INDIVIDUAL, Kind.PROPERTY, Kind.INDIVIDUAL),
    View.DATA: (Kind.INDIVIDUAL, Kind.PROPERTY, Kind.LITERAL),
}


@collection_paused()
def load_ontology(path: str | Path, *, imports: bool = True) -> Ontology:
    """Entities that are declared and never used are kept, since they can be suggested and completed."""
    graph = load_graph(Path(path), imports=imports)
    triples, _ = project_graph(graph, str(path))
    entities = _described(graph, _kinds(graph, triples))
    values = sorted({triple.tail for triple in triples if triple.view is View.DATA})
    if len(entities) + len(values) > MAX_ENTITIES:
        raise TabQAError(f"{path}: more entities and literals than the limit of {MAX_ENTITIES:,}")
    axioms = read_axioms(graph, {entity.iri: number for number, entity in enumerate(entities)})
    ontology = Ontology(
        entities + [Entity("", Kind.LITERAL, text) for text in values], as_triples([]), axioms
    )
    return ontology.with_triples(ontology.number(triples))


def _kinds(graph: Graph, triples: list[Triple]) -> dict[str, Kind]:
    members: dict[Kind | None, set[str]] = defaultdict(set)
    for declared, kind in _DECLARATIONS.items():
        members[kind].update(named(graph.instances(declared)))
    members[Kind.PROPERTY] |= {SUBCLASS, TYPE}
    for view, group in groupby(triples, attrgetter("view")):
        _, heads, relations, tails = zip(*group, strict=True)
        for role, names in zip(_ROLES[view], (heads, relations, tails), strict=True):
            members[role].update(names)
    kinds: dict[str, Kind] = {}
    for kind in ~Kind.LITERAL:
        kinds |= {name: kinds[name] | kind if name in kinds else kind for name in members[kind]}
    return {name: Kind.DATATYPE if is_built_in(name) else Kind.CLASS for name in members[None]} | kinds


def _described(graph: Graph, kinds: dict[str, Kind]) -> list[Entity]:
    labels, synonyms = annotations(graph, LABELS), annotations(graph, SYNONYMS)
    definitions = annotations(graph, COMMENTS) | annotations(graph, DEFINITIONS)
    deprecated = deprecated_in(graph)

    def describe(iri: str) -> Entity:
        label, *others = dict.fromkeys(
            (labels.get(iri) or [foreign_label(graph, iri)]) + synonyms.get(iri, [])
        )
        return Entity(
            iri, kinds[iri], label, tuple(others), " ".join(definitions.get(iri, ())), iri in deprecated
        )

    return [describe(iri) for iri in sorted(kinds)]
