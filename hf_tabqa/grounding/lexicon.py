"""The entities that some words name, and the classes above them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

from hf_tabqa.memory import collection_paused
from hf_tabqa.ontology.entities import without_codes
from hf_tabqa.ontology.labels import split_words
from hf_tabqa.ontology.lookup import current_things
from hf_tabqa.ontology.ontology import Ontology, hierarchy_pairs
from hf_tabqa.ontology.rules import grouped

Key = frozenset[str]

WORD = re.compile(r"[^\W_]+")
REMARK = re.compile(r"\([^()]*\)")
_PLURAL = re.compile(r"(?<=..)(?:(?<=[^aeiou])(?:ies|ie|y)|(?<=[sxzho])es?|(?<![sui])s)$")
_LITTLE = frozenset(("a", "an", "of", "the", "s"))
_COMMON, _COMMON_SHARE = 100, 0.03  # of the labels


@lru_cache(maxsize=1 << 16)
def singular(word: str) -> str:
    """
    >>> singular("Berries") == singular("berry"), singular("cheeses") == singular("cheese")
    (True, True)
    """
    return _PLURAL.sub("", word.lower())


def key_of(text: str) -> Key:
    """Without letter case, plurals or word order: "salmon (smoked)" is "Smoked salmon"."""
    return frozenset(singular(word) for word in WORD.findall(text) if word.lower() not in _LITTLE)


class Lexicon:
    """A name also stands without its remarks in brackets, and without an ending that many labels share."""

    @collection_paused()
    def __init__(self, ontology: Ontology) -> None:
        self.entities = ontology.entities
        self._parents = grouped(hierarchy_pairs(ontology.triples))
        current = current_things(ontology)
        spelled = (REMARK.sub("", entity.text).split() for entity in current.values())
        counts = Counter(" ".join(words[-n:]) for words in spelled for n in (2, 1) if len(words) > n)
        common = [ending for ending, n in counts.items() if n >= max(_COMMON, _COMMON_SHARE * len(current))]
        self._ending = re.compile(rf" (?:{'|'.join(map(re.escape, common))})s?$", re.IGNORECASE)
        self._labels: dict[Key, set[int]] = defaultdict(set)
        self._synonyms: dict[Key, set[int]] = defaultdict(set)
        for number, entity in current.items():
            for table, names in ((self._labels, [entity.name]), (self._synonyms, entity.synonyms)):
                for key in (
                    key for name in names for keys in self._keys(without_codes(name)) for key in keys
                ):
                    table[key].add(number)

    def _keys(self, name: str) -> Iterator[set[Key]]:
        """With the name's remarks, and then without."""
        name = name if " " in name else split_words(name)
        for spelling in dict.fromkeys((name, REMARK.sub("", name).strip())):
            yield {key_of(spelling), key_of(self._ending.sub("", spelling))} - {Key()}

    def named(self, text: str, *, synonyms: bool = True) -> set[int]:
        """Without `synonyms`, those count only if no label fits."""
        for keys in self._keys(text):
            labelled, others = (
                {number for key in keys for number in table.get(key, ())}
                for table in (self._labels, self._synonyms)
            )
            if labelled or others:
                return labelled | others if synonyms else labelled or others
        return set()

    def above(self, numbers: Iterable[int]) -> set[int]:
        """The entities themselves, and all their classes."""
        found = set(waiting := list(numbers))
        while waiting:
            waiting += (new := set(self._parents.get(waiting.pop(), ())) - found)
            found |= new
        return found
