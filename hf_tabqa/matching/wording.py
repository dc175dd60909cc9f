"""How alike the words of a query and of every entity are."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from torch import Tensor

from hf_tabqa.matching.bags import Bags, Rows
from hf_tabqa.ontology.entities import Entity, without_codes

_WORD = re.compile(r"[^\W_]+")
_QUALIFIER = re.compile(r"\s\(|,\s")
_OPENING_WORDS = 10  # a definition usually begins by naming the parent


class Wording:
    """An index of labels, synonyms and definitions. Each result is (entities, queries), from 0 to 1."""

    def __init__(self, entities: Sequence[Entity]) -> None:
        self._words, self._letters = Bags(map(_marked, entities)), Bags(map(_letters, entities))
        self._text = text = Bags(map(_description, entities))
        names = text.encode(map(_name, entities))
        self._names, self._name_shares = Rows(names), Rows(text.weighted(names, 1))
        self._descriptions = Rows(text.present)

    def compare_names(self, queries: Sequence[Entity]) -> dict[str, Tensor]:
        names = self._text.encode(map(_name, queries))
        return {
            "words": self._words.cosines(self._words.encode(map(_marked, queries))),
            "letters": self._letters.cosines(self._letters.encode(map(_letters, queries))),
            "in_name": self._name_shares.against(names),
            "has_name": self._names.against(self._text.weighted(names, 1)),
        }

    def compare_descriptions(self, queries: Sequence[Entity]) -> dict[str, Tensor]:
        """An "in_" clue is the share of the entity's name that is found in that text of the query."""
        text = self._text
        descriptions = text.encode(map(_description, queries))
        return {
            "description": text.cosines(descriptions),
            "in_description": self._name_shares.against(descriptions),
            "in_synonyms": self._name_shares.against(text.encode(map(_synonyms, queries))),
            "in_opening": self._name_shares.against(text.encode(map(_opening, queries))),
            "describes": self._descriptions.against(text.weighted(text.encode(map(_name, queries)), 1)),
        }


def words(text: str) -> list[str]:
    """
    >>> words("Dried berries, peas; grass 38900")
    ['dried', 'berry', 'pea', 'grass']
    """
    return list(map(_singular, _WORD.findall(without_codes(text).lower())))


@lru_cache(maxsize=2**17)
def _singular(word: str) -> str:
    return re.sub(r"(?<=\w\w[^sui])s$", "", re.sub(r"(?<=\w\w)ies$", "y", word))


def _phrases(sequence: list[str]) -> list[str]:
    return [*sequence, *map(" ".join, pairwise(sequence))]


def _name(entity: Entity) -> list[str]:
    return _phrases(words(entity.text))


def _marked(entity: Entity) -> list[str]:
    """The first word is often a genus, and the last before any qualifier is the head noun."""
    main = words(_QUALIFIER.split(entity.text, maxsplit=1)[0])
    return [*_name(entity), *((f"^{main[0]}", f"{main[-1]}$") if main else ())]


def _letters(entity: Entity) -> list[str]:
    padded = [f" {word} " for word in words(entity.text) if not word.isdigit()]
    return [word[start : start + 4] for word in padded for start in range(max(len(word) - 3, 1))]


def _synonyms(entity: Entity) -> list[str]:
    return [phrase for synonym in entity.synonyms for phrase in _phrases(words(synonym))]


def _opening(entity: Entity) -> list[str]:
    return _phrases(words(entity.definition)[:_OPENING_WORDS])


def _description(entity: Entity) -> list[str]:
    return [*_name(entity), *_synonyms(entity), *_phrases(words(entity.definition))]
