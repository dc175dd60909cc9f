"""Which triples are worth proposing: those that are new, and that break nothing."""

from collections.abc import Callable
from functools import cache

from hf_tabqa.ontology.definitions import Definitions
from hf_tabqa.ontology.graph import reachable
from hf_tabqa.ontology.ontology import HEAD, HIERARCHY, Ontology, hierarchy_pairs, in_views
from hf_tabqa.ontology.rules import Rules, grouped
from hf_tabqa.ontology.saturation import Context, Fact, Saturation
from hf_tabqa.ontology.triples import View


class Reasoner:
    def __init__(self, ontology: Ontology) -> None:
        triples = ontology.triples
        self._rules = Rules(ontology)
        self._saturation = Saturation(self._rules)
        self._children = grouped((parent, child) for child, parent in hierarchy_pairs(triples))
        projected = triples[in_views(triples, View.CLASS_PROPERTY), HEAD:].tolist()
        self._projected = grouped((h, (r, t)) for h, r, t in projected)
        self._definitions = Definitions(ontology.axioms, self._rules, self._saturation)

    def entails(self, view: View, head: int, relation: int, tail: int) -> bool:
        context = self._saturation.of([head])
        return (
            self._definitions.is_under(context, tail)
            if view in HIERARCHY
            else tail in self._related(context, relation)
        )

    def admits(self, view: View, head: int | None, relation: int) -> Callable[[int], bool]:
        """A test of tails for one query. A new term has no `head`."""
        own, rules, of = [] if head is None else [head], self._rules, self._saturation.of
        context, kin = of(own), cache(lambda: self._kin(own))
        is_under, denied = self._definitions.is_under, self._definitions.denied
        already_denied = cache(lambda: denied(context))
        related = set() if view in HIERARCHY else self._related(context, relation)

        def test(tail: int) -> bool:
            if tail in related or (view in HIERARCHY and is_under(context, tail)):
                return False
            if view == View.SUBCLASS and head is not None and is_under(of([tail]), head):
                return False
            if not rules.groups:
                return True
            added: Fact = tail if view in HIERARCHY else (relation, tail)
            after = of([*own, added])
            gained = after.facts - context.facts
            rivals = ((fact, kin().get(group, ())) for fact in gained for group in rules.groups.get(fact, ()))
            is_possible = after.clashes <= context.clashes and denied(after) <= already_denied()
            return is_possible and all({*others} <= {fact} for fact, others in rivals)

        return test

    def _kin(self, heads: list[int]) -> dict[int, list[int]]:
        """By disjoint group, the classes that some subclass or instance of the head is stated to be under."""
        below = reachable(None, lambda node: heads if node is None else self._children.get(node, ()))[1:]
        above = reachable(None, lambda node: below if node is None else self._rules.parents.get(node, ()))
        return grouped((group, node) for node in above for group in self._rules.groups.get(node, ()))

    def _related(self, start: Context, relation: int) -> set[Fact]:
        """All that it already has `relation` to. Projected triples count, such as those from `only`."""
        rules, found = self._rules, set[Fact]()

        def step(state: tuple[Context, int]) -> list[tuple[Context, int]]:
            (context, wanted), following = state, []
            projected = [link for fact in context.facts for link in self._projected.get(fact, ())]
            for stated, filler in (*context.links, *projected):
                if wanted in (wider := rules.wider(stated)):
                    found.update(self._saturation.of([filler]).facts)
                for (first, second), wholes in rules.chains.items():
                    if first in wider and any(wanted in rules.wider(whole) for whole in wholes):
                        following.append((self._saturation.of([filler]), second))
            return following

        reachable((start, relation), step)
        return found
