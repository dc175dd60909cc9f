"""Finds the entity that a user means."""

import re
from collections import defaultdict
from functools import cached_property

from hf_tabqa.errors import TabQAError
from hf_tabqa.ontology.entities import Entity, Kind
from hf_tabqa.ontology.labels import is_identifier, words_of
from hf_tabqa.ontology.ontology import Ontology
from hf_tabqa.ontology.vocabulary import SUBCLASS, TYPE, local_name

_IRI = re.compile(r"(?:[A-Za-z][\w+.-]*://|urn:)\S+", re.IGNORECASE)
_PREFIXED = re.compile(r"([A-Za-z][\w.-]*)?:(\S+)")
_STRAIGHT = str.maketrans("\u2018\u2019\u201c\u201d\u2013", "''\"\"-")
_BUILT_IN = {"subclassof": SUBCLASS, "type": TYPE}  # an ontology may have a "type" of its own

THINGS = Kind.CLASS | Kind.INDIVIDUAL


def is_iri(text: str) -> bool:
    return _IRI.fullmatch(_bare(text)) is not None


def current_things(ontology: Ontology) -> dict[int, Entity]:
    """The classes and individuals that are not deprecated, by number."""
    return {n: own for n, own in enumerate(ontology.entities) if own.kind & THINGS and not own.deprecated}


class Lookup:
    def __init__(self, ontology: Ontology) -> None:
        self._ontology = ontology

    def find(self, text: str, kinds: Kind = THINGS) -> int | None:
        """By IRI, label or the IRI's tail (`Cat`, `zoo:Cat`, `GO:0005634`), in any letter case."""
        text, entities = _bare(text), self._ontology.entities
        text = _BUILT_IN.get(text.lower(), text) if kinds == Kind.PROPERTY else text
        if (number := self._ontology.ids.get(text)) is not None:
            return number
        tails = [text]
        if (prefixed := _PREFIXED.fullmatch(text)) and not is_iri(text):
            tails += [text.replace(":", "_"), prefixed[2]]
        for table, key in ((self._names[0], text), *((self._names[1], tail) for tail in tails)):
            found = [number for number in table.get(_plain(key), ()) if entities[number].kind & kinds]
            found = [number for number in found if not entities[number].deprecated] or found
            found = [n for n in found if key in (entities[n].label, local_name(entities[n].iri))] or found
            if len(found) > 1:
                raise TabQAError(
                    f"'{text}' names both {entities[found[0]].iri} and {entities[found[1]].iri}; give an IRI"
                )
            if found:
                return found[0]
        return None

    def require(self, text: str, kinds: Kind = THINGS) -> int:
        if (number := self.find(text, kinds)) is None:
            raise TabQAError(f"'{text}' is not in the ontology")
        return number

    @cached_property
    def _names(self) -> tuple[dict[str, list[int]], dict[str, list[int]]]:
        labels, tails = defaultdict(list), defaultdict(list)
        for iri, number in self._ontology.ids.items():
            labels[_plain(self._ontology.entities[number].label)].append(number)
            for key in {_plain(iri), _plain(local_name(iri)), words_of(iri)}:
                tails[key].append(number)
        labels.pop("", None)
        return labels, tails


def new_term(text: str, kind: Kind) -> Entity:
    """A term that the ontology lacks, from its label or from an IRI that ends in words."""
    text = _bare(text)
    is_name = is_iri(text) or _PREFIXED.fullmatch(text)
    term = Entity(text, kind) if is_iri(text) else Entity("", kind, " ".join(text.split()))
    if (is_name and is_identifier(text)) or not re.search(r"[^\W\d_]", term.text):
        raise TabQAError(f"'{text}' is not in the ontology; give a new term by its label")
    return term


def _bare(text: str) -> str:
    text = text.strip()
    return text[1:-1] if text[:1] + text[-1:] == "<>" else text


def _plain(text: str) -> str:
    return " ".join(text.casefold().translate(_STRAIGHT).split())
