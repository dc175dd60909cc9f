"""What an entity is called in words."""

import re
from collections.abc import Iterable
from urllib.parse import unquote

from hf_tabqa.ontology.graph import Graph, Literal
from hf_tabqa.ontology.vocabulary import OBO, OBO_IN_OWL, RDFS, SKOS, local_name

LABELS = (f"{RDFS}label", f"{SKOS}prefLabel")
SYNONYMS = (
    f"{SKOS}altLabel",
    f"{OBO}IAO_0000118",
    *(f"{OBO_IN_OWL}has{scope}Synonym" for scope in ("", "Exact", "Narrow", "Broad", "Related")),
)
DEFINITIONS = (f"{OBO}IAO_0000115", f"{SKOS}definition")
COMMENTS = (f"{RDFS}comment",)

_SERIAL = re.compile(r"\d{3}")
_WORD_BREAK = re.compile(r"[_\-\s]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def labels_of(graph: Graph, names: Iterable[str]) -> dict[str, str]:
    """An English label, else one without a language, else the words of the IRI's tail."""
    labels = annotations(graph, LABELS)
    return {name: labels[name][0] if name in labels else words_of(name) for name in sorted(names)}


def annotations(graph: Graph, predicates: Iterable[str]) -> dict[str, list[str]]:
    """Each subject's English texts, then those without a language."""
    usable = [
        (not node.language, place, node.text, name)
        for place, predicate in enumerate(predicates)
        for name, node in graph.pairs(predicate)
        if type(node) is Literal and node.language[:3].lower() in ("en", "en-", "") and node.text.strip()
    ]
    found: dict[str, list[str]] = {}
    for _, _, text, name in sorted(usable):
        found.setdefault(name, []).append(text)
    return found


def foreign_label(graph: Graph, name: str) -> str:
    """A label in any language, for an IRI that is a mere identifier. Otherwise its words say more."""
    if not is_identifier(name):
        return ""
    stated = (node for predicate in LABELS for node in graph.objects(name, predicate))
    return min(
        ((node.language, node.text) for node in stated if isinstance(node, Literal)), default=("", "")
    )[1].strip()


def is_identifier(iri: str) -> bool:
    return _SERIAL.search(local_name(iri)) is not None


def words_of(iri: str) -> str:
    """
    >>> words_of("http://example.org/zoo#hasDNASample_kit")
    'has dna sample kit'
    """
    return split_words(unquote(local_name(iri)))


def split_words(name: str) -> str:
    return _WORD_BREAK.sub(" ", name).strip().lower()
