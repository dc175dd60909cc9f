"""What an entity is called in words."""

import re
from collections.abc import Iterable
from urllib.parse import unquote

from hf_tabqa.ontology.graph import Graph, Literal
from hf_tabqa.ontology.vocabulary import RDFS, local_name

_LABELS = (f"{RDFS}label", "http://www.w3.org/2004/02/skos/core#prefLabel")
_WORD_BREAK = re.compile(r"[_\-\s]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def labels_of(graph: Graph, names: Iterable[str]) -> dict[str, str]:
    """An English label, else one without a language, else the words of the IRI's tail."""
    return {name: _label(graph, name) or words_of(name) for name in sorted(names)}


def _label(graph: Graph, name: str) -> str | None:
    stated = [
        node for predicate in _LABELS for node in graph.objects(name, predicate) if isinstance(node, Literal)
    ]
    usable = [
        label
        for label in stated
        if label.language.lower().partition("-")[0] in ("en", "") and label.text.strip()
    ]
    return min(((not label.language, label.text) for label in usable), default=(True, None))[1]


def words_of(iri: str) -> str:
    """
    >>> words_of("http://example.org/zoo#hasDNASample_kit")
    'has dna sample kit'
    """
    return _WORD_BREAK.sub(" ", unquote(local_name(iri))).strip().lower()
