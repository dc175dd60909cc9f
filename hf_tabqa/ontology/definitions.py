"""Tests definitions that use `only`, `not` and `min`, which saturation never derives."""

from hf_tabqa.ontology.axioms import Axioms
from hf_tabqa.ontology.graph import reachable
from hf_tabqa.ontology.rules import Rules, grouped
from hf_tabqa.ontology.saturation import Context, Saturation

_DEPTH, _MOST_LINKS = 6, 30


class Definitions:
    def __init__(self, axioms: Axioms, rules: Rules, saturation: Saturation) -> None:
        self._rules, self._saturation = rules, saturation
        self._conjunctions = {node: members for node, *members in axioms.conjunctions}
        self._minimums = {node: rest for node, *rest in axioms.minimums}
        self._complements = {row[0]: row[1] for row in axioms.complements}
        implied = [(a, b) for a, b in axioms.inclusions if a < 0 and b not in self._conjunctions.get(a, ())]
        parts = [(member, node) for node, members in self._conjunctions.items() for member in members]
        fillers = [(filler, node) for node, (_, filler, _) in self._minimums.items()]
        counted = [node for node, (_, _, count) in self._minimums.items() if count > 1]
        beyond = [(None, node) for node in (*rules.universals, *self._complements, *counted)]
        users = grouped([*beyond, *implied, *parts, *fillers])
        self._tested = set(reachable(None, lambda node: users.get(node, ())))
        self._sufficient = grouped((parent, child) for child, parent in implied if child in self._tested)

    def is_under(self, context: Context, node: int, depth: int = _DEPTH) -> bool:
        if node in context.facts or node not in self._tested or not depth:
            return node in context.facts
        saturation, depth = self._saturation, depth - 1
        if node in self._conjunctions and all(
            self.is_under(context, m, depth) for m in self._conjunctions[node]
        ):
            return True
        if node in self._complements:
            return not saturation.of([*context.core, self._complements[node]]).clashes <= context.clashes
        if node in self._rules.universals:
            relation, filler = self._rules.universals[node]
            return self.is_under(saturation.of(saturation.bounds(context, relation)), filler, depth)
        if node in self._minimums:
            return self._has(context, *self._minimums[node], depth=depth)
        return any(self.is_under(context, child, depth) for child in self._sufficient.get(node, ()))

    def denied(self, context: Context) -> set[int]:
        """The classes that it is both under and stated not to be under."""
        negations = self._complements.items()
        return {other for node, other in negations if node in context.facts and self.is_under(context, other)}

    def _has(self, context: Context, relation: int, filler: int, count: int, *, depth: int) -> bool:
        """Whether it has `relation` to `count` things of that kind which cannot be the same."""
        distinct: list[Context] = []
        linked = [target for r, target in context.targets if relation in self._rules.wider(r)]
        for target in sorted(linked, key=lambda target: (-len(target.facts), min(target.core)))[:_MOST_LINKS]:
            is_other = (self._saturation.of(target.core | other.core).clashes for other in distinct)
            if len(distinct) < count and self.is_under(target, filler, depth) and all(is_other):
                distinct.append(target)
        return len(distinct) >= count
