"""The things that triples are about, with the words that describe them."""

import re
from enum import IntFlag, auto
from typing import NamedTuple

from hf_tabqa.ontology.labels import split_words, words_of

_CODE = re.compile(r"\d{4,}")
_NUMBER = re.compile(r"\b\d+\b")


class Kind(IntFlag):
    """One IRI may be of several kinds."""

    CLASS = auto()
    INDIVIDUAL = auto()
    PROPERTY = auto()
    DATATYPE = auto()
    LITERAL = auto()


class Entity(NamedTuple):
    """A literal and a new term have a `label` and no `iri`."""

    iri: str
    kind: Kind
    label: str = ""
    synonyms: tuple[str, ...] = ()
    definition: str = ""
    deprecated: bool = False

    @property
    def name(self) -> str:
        return self.label or words_of(self.iri)

    @property
    def text(self) -> str:
        """The name that models read. Serial numbers would give away neighbours, which a new term has none of.

        >>> Entity("http://example.org/Rye_12", Kind.CLASS).text
        'rye'
        >>> Entity("http://example.org/a", Kind.CLASS, "38900 - Type 2 flour").text
        'type 2 flour'
        """
        if self.kind == Kind.LITERAL:
            return self.label.lower()
        name = self.label or _NUMBER.sub(" ", self.name)
        name = name if " " in name else split_words(name)
        return " ".join(without_codes(name).lower().split()).strip("-: ")


def without_codes(text: str) -> str:
    return _CODE.sub(" ", text)
