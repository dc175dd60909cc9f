"""Derives all that a class or an individual is under, by the rules of OWL 2 EL, and only on demand."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

from hf_tabqa.ontology.axioms import THING
from hf_tabqa.ontology.graph import reachable
from hf_tabqa.ontology.ontology import HEAD, HIERARCHY, RELATION, TAIL, Ontology, in_views
from hf_tabqa.ontology.triples import View
from hf_tabqa.ontology.vocabulary import SAME_AS

CLASH = "clash"

Fact: TypeAlias = int | tuple[int | str, int]
"""A class; (r, A) for ∃r.A; or (CLASH, group) for being under two classes of a disjoint group."""


class Rules:
    """The ontology's axioms, indexed by what sets each off."""

    def __init__(self, ontology: Ontology) -> None:
        axioms, triples = ontology.axioms, ontology.triples
        narrower = grouped(axioms.subproperties)
        relations = set(triples[:, RELATION].tolist()).union(*axioms.subproperties)
        self._wider = {r: reachable(r, lambda other: narrower.get(other, ())) for r in relations}
        self.ranges, inverses = grouped(axioms.ranges), grouped(axioms.inverses)
        stated = triples[in_views(triples, View.OBJECT, View.DATA), HEAD:].tolist()
        stated += [[t, s, h] for h, r, t in stated for wide in self.wider(r) for s in inverses.get(wide, ())]
        same = [(h, t) for h, r, t in stated if r == ontology.ids.get(SAME_AS)]
        ranged = [(t, kind) for _, r, t in stated for kind in self.range_of(r)]
        hierarchy = triples[in_views(triples, *HIERARCHY)][:, [HEAD, TAIL]].tolist()
        self.parents = grouped([*hierarchy, *axioms.inclusions, *same, *ranged])
        self.links = grouped((h, (r, t)) for h, r, t in (*axioms.existentials, *stated))
        self.triggers = grouped(((r, filler), node) for node, r, filler in axioms.triggers)
        self.fillers = {filler for _, _, filler in axioms.triggers}
        self.chains = grouped(((first, second), whole) for first, second, whole in axioms.chains)
        self.groups = grouped(
            (member, group) for group, members in enumerate(axioms.disjoint) for member in set(members)
        )
        # A conjunction waits on its rarest member: a common genus would set off thousands.
        uses = Counter(member for _, *members in axioms.conjunctions for member in members)
        self.conjunctions = grouped(
            (min(row[1:], key=uses.__getitem__), row) for row in axioms.conjunctions if row[1:]
        )

    def wider(self, relation: int) -> list[int]:
        return self._wider.get(relation) or [relation]

    def range_of(self, relation: int) -> list[int]:
        return [kind for wide in self.wider(relation) for kind in self.ranges.get(wide, ())]


class _Context:
    def __init__(self) -> None:
        self.facts: set[Fact] = set()
        self.sources: dict[_Context, list[int]] = {}
        self.targets: list[_Context] = []
        self.waiting: dict[int, list[list[int]]] = {}
        self.met: set[int] = set()


class Saturation:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._contexts: dict[int, _Context] = {}
        self._todo: list[tuple[_Context, Fact]] = []

    def facts(self, node: int) -> set[Fact]:
        context = self._context(node)
        self._run()
        return context.facts

    def supposing(self, classes: Iterable[int], links: Iterable[tuple[int, int]] = ()) -> set[Fact]:
        """The facts of something that is under all `classes` and has all `links`. It leaves no trace."""
        context = _Context()
        self._todo += [(context, node) for node in (THING, *classes)]
        for relation, filler in links:
            self._link(context, relation, filler)
        self._run()
        for target in context.targets:
            target.sources.pop(context, None)
        return context.facts

    def _context(self, node: int) -> _Context:
        if node not in self._contexts:
            self._contexts[node] = context = _Context()
            self._todo += [(context, node), (context, THING)]
        return self._contexts[node]

    def _run(self) -> None:
        while self._todo:
            context, fact = self._todo.pop()
            if fact not in context.facts:
                context.facts.add(fact)
                self._todo += [(context, other) for other in self._consequences(context, fact)]
                for source, relations in context.sources.items():
                    for relation in relations:
                        self._pass(fact, relation, source)

    def _consequences(self, context: _Context, fact: Fact) -> Iterator[Fact]:
        rules = self._rules
        if not isinstance(fact, int):
            yield from rules.triggers.get(fact, ())
            return
        yield from rules.parents.get(fact, ())
        for conjunction in (*rules.conjunctions.get(fact, ()), *context.waiting.pop(fact, ())):
            if lacking := [member for member in conjunction[1:] if member not in context.facts]:
                context.waiting.setdefault(lacking[0], []).append(conjunction)
            else:
                yield conjunction[0]
        groups = rules.groups.get(fact, ())
        yield from ((CLASH, group) for group in groups if group in context.met)
        context.met.update(groups)
        for relation, filler in rules.links.get(fact, ()):
            self._link(context, relation, filler)

    def _link(self, source: _Context, relation: int, filler: int) -> None:
        target = self._context(filler)
        target.sources.setdefault(source, []).append(relation)
        source.targets.append(target)
        for fact in target.facts:
            self._pass(fact, relation, source)

    def _pass(self, fact: Fact, relation: int, source: _Context) -> None:
        """What a fact of a link's target says of its source, if any axiom asks about that filler."""
        rules = self._rules
        if isinstance(fact, int):
            passed: list[Fact] = (
                [(wide, fact) for wide in rules.wider(relation)] if fact in rules.fillers else []
            )
        elif fact[0] == CLASH:
            passed = [fact]
        else:
            wholes = (
                whole for wide in rules.wider(relation) for whole in rules.chains.get((wide, fact[0]), ())
            )
            passed = [(wide, fact[1]) for whole in wholes for wide in rules.wider(whole)]
        self._todo += [(source, other) for other in passed]


def grouped(pairs: Iterable[Any]) -> dict[Any, list[Any]]:
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return dict(groups)
