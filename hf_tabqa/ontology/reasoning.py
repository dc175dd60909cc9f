"""Which triples are worth proposing: those that are new, and that break nothing."""

from collections.abc import Callable
from functools import lru_cache

from hf_tabqa.ontology.graph import reachable
from hf_tabqa.ontology.ontology import HEAD, HIERARCHY, TAIL, Ontology, in_views
from hf_tabqa.ontology.saturation import CLASH, Fact, Rules, Saturation, grouped
from hf_tabqa.ontology.triples import View


class Reasoner:
    def __init__(self, ontology: Ontology) -> None:
        triples = ontology.triples
        self._rules = Rules(ontology)
        self._saturation = Saturation(self._rules)
        self._children = grouped(triples[in_views(triples, *HIERARCHY)][:, [TAIL, HEAD]].tolist())
        self._restrictions = grouped(
            (h, (r, t)) for _, h, r, t in triples[in_views(triples, View.CLASS_PROPERTY)].tolist()
        )

    def entails(self, view: View, head: int, relation: int, tail: int) -> bool:
        facts = self._saturation.facts(head)
        return tail in (facts if view in HIERARCHY else self._related(facts, relation))

    def admits(self, view: View, head: int | None, relation: int) -> Callable[[int], bool]:
        """A test of tails for one query. A new term has no `head`."""
        own = [] if head is None else [head]
        facts = self._saturation.supposing([]) if head is None else self._saturation.facts(head)
        entailed = facts if view in HIERARCHY else self._related(facts, relation)
        kin = lru_cache(lambda: self._kin(own))

        def test(tail: int) -> bool:
            if tail in entailed or (view == View.SUBCLASS and head in self._saturation.facts(tail)):
                return False
            if not self._rules.groups:
                return True
            if view in HIERARCHY:
                gained = self._saturation.supposing([*own, tail]) - facts
            else:
                filler = self._saturation.supposing([tail, *self._rules.range_of(relation)])
                gained = self._saturation.supposing(own, [(relation, tail)]) - facts
                gained |= {fact for fact in filler - self._saturation.facts(tail) if _is_clash(fact)}
            rivals = (
                (fact, kin().get(group, ())) for fact in gained for group in self._rules.groups.get(fact, ())
            )
            return not any(map(_is_clash, gained)) and all(
                other == fact for fact, others in rivals for other in others
            )

        return test

    def _kin(self, heads: list[int]) -> dict[int, list[int]]:
        """By disjoint group, the classes that some subclass or instance of the head is stated to be under."""
        below = reachable(None, lambda node: heads if node is None else self._children.get(node, ()))[1:]
        above = reachable(None, lambda node: below if node is None else self._rules.parents.get(node, ()))
        return grouped((group, node) for node in above for group in self._rules.groups.get(node, ()))

    def _related(self, facts: set[Fact], relation: int) -> set[Fact]:
        """All that something with these facts already has `relation` to. Stated `only` and ranges count."""
        rules, found = self._rules, set[Fact]()

        def step(state: tuple[int | None, int]) -> list[tuple[int | None, int]]:
            node, wanted = state
            following: list[tuple[int | None, int]] = []
            for fact in facts if node is None else self._saturation.facts(node):
                for stated, filler in (*rules.links.get(fact, ()), *self._restrictions.get(fact, ())):
                    if wanted in (wider := rules.wider(stated)):
                        found.update(self._saturation.facts(filler))
                    following += [
                        (filler, second)
                        for (first, second), wholes in rules.chains.items()
                        if first in wider and any(wanted in rules.wider(whole) for whole in wholes)
                    ]
            return following

        start: tuple[int | None, int] = (None, relation)
        reachable(start, step)
        return found


def _is_clash(fact: Fact) -> bool:
    return not isinstance(fact, int) and fact[0] == CLASH
