"""Derives, on demand, what follows from being under some classes.

The rules are those of OWL 2 EL, with universal restrictions, functional properties and one union at a time.
"""

from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

from hf_tabqa.ontology.axioms import THING
from hf_tabqa.ontology.rules import Rules, grouped

CLASH = "clash"
_MOST_CASES = 50

Fact: TypeAlias = int | tuple[int | str, int]
"""A class; (r, A) for ∃r.A; or (CLASH, group) for being under two classes of a disjoint group."""


class Context:
    """All that is known of something which has the facts of `core`. A `case` of a union splits no further."""

    def __init__(self, core: frozenset[Fact], case: bool) -> None:
        self.core, self.case = core, case
        self.facts: set[Fact] = set()
        self.clashes: set[Fact] = set()
        self.links: list[Any] = [fact for fact in core if not isinstance(fact, int)]
        self.universals: list[tuple[int, int]] = []
        self.targets: set[tuple[int, Context]] = set()
        self.waiting: dict[int, list[list[int]]] = {}
        self.groups: set[int] = set()


class Saturation:
    """Facts only flow into a context from those that it reaches, so each is final once a query has ended."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._contexts: dict[tuple[frozenset[Fact], bool], Context] = {}
        self._begin()

    def _begin(self) -> None:
        self._todo: list[tuple[Context, Fact]] = []
        self._unlinked: dict[Context, None] = {}
        self._unsplit: list[tuple[Context, list[int]]] = []
        self._splits: list[tuple[Context, list[Context]]] = []
        self._sources: dict[Context, list[tuple[int, Context]]] = {}

    def of(self, core: Iterable[Fact]) -> Context:
        context = self._context(core)
        while self._todo or self._link() or self._split() or self._join():
            self._derive()
        # Combinations are seldom asked about twice, and there are many.
        for new in self._sources if len(context.core) > 1 else ():
            if new.core >= context.core:
                del self._contexts[new.core, new.case]
        self._begin()
        return context

    def bounds(self, context: Context, relation: int) -> list[int]:
        """What everything is under that `context` has `relation` to."""
        wider = self._rules.wider(relation)
        return [*self._rules.range_of(relation), *(filler for r, filler in context.universals if r in wider)]

    def _context(self, core: Iterable[Fact], case: bool = False) -> Context:
        if (key := (frozenset(core), case)) not in self._contexts:
            self._contexts[key] = context = Context(*key)
            self._sources[context], self._unlinked[context] = [], None
            self._todo += [(context, fact) for fact in (*context.core, THING)]
        return self._contexts[key]

    def _derive(self) -> None:
        while self._todo:
            context, fact = self._todo.pop()
            if fact not in context.facts:
                context.facts.add(fact)
                self._todo += [(context, other) for other in self._consequences(context, fact)]
                for relation, source in self._sources[context]:
                    self._pass(fact, relation, source)

    def _consequences(self, context: Context, fact: Fact) -> Iterator[Fact]:
        rules = self._rules
        if not isinstance(fact, int):
            if fact[0] == CLASH:
                context.clashes.add(fact)
            yield from rules.triggers.get(fact, ())
            return
        yield from rules.parents.get(fact, ())
        for conjunction in (*rules.conjunctions.get(fact, ()), *context.waiting.pop(fact, ())):
            if lacking := [member for member in conjunction[1:] if member not in context.facts]:
                context.waiting.setdefault(lacking[0], []).append(conjunction)
            else:
                yield conjunction[0]
        groups = rules.groups.get(fact, ())
        yield from ((CLASH, group) for group in groups if group in context.groups)
        context.groups.update(groups)
        if fact in rules.links or fact in rules.universals:
            context.links += rules.links.get(fact, ())
            context.universals += [rules.universals[fact]] if fact in rules.universals else []
            self._unlinked[context] = None
        if not context.case and 0 < len(rules.unions.get(fact, ())) <= _MOST_CASES:
            self._unsplit.append((context, rules.unions[fact]))

    def _link(self) -> bool:
        """A link leads to its filler within the bounds. A functional property's fillers are one thing."""
        rules, sources, self._unlinked = self._rules, self._unlinked, {}
        for source in sources:
            single = grouped(
                (s, filler)
                for r, filler in source.links
                for s in rules.functional.intersection(rules.wider(r))
            )
            for relation, filler in source.links:
                same = (other for wide in rules.wider(relation) for other in single.get(wide, ()))
                bounds = {*self.bounds(source, relation)}.difference(rules.parents.get(filler, ()))
                target = self._context([filler, *same, *bounds])
                if (relation, target) not in source.targets:
                    source.targets.add((relation, target))
                    self._sources.get(target, []).append((relation, source))
                    for fact in target.facts:
                        self._pass(fact, relation, source)
        return bool(self._todo)

    def _pass(self, fact: Fact, relation: int, source: Context) -> None:
        """What a fact of a link's target says of its source, if any axiom asks about that filler."""
        rules = self._rules
        if isinstance(fact, int):
            if fact in rules.fillers:
                self._todo += [(source, (wide, fact)) for wide in rules.wider(relation)]
        elif fact[0] == CLASH:
            self._todo.append((source, fact))
        elif rules.chains:
            wholes = (whole for r in rules.wider(relation) for whole in rules.chains.get((r, fact[0]), ()))
            self._todo += [(source, (wide, fact[1])) for whole in wholes for wide in rules.wider(whole)]

    def _split(self) -> bool:
        for context, members in self._unsplit:
            if context.facts.isdisjoint(members):
                cases = [self._context([*context.core, member], case=True) for member in members]
                self._splits.append((context, cases))
        self._unsplit = []
        return bool(self._todo)

    def _join(self) -> bool:
        """What holds in every possible case holds. If none is possible, their clashes do."""
        for context, cases in self._splits:
            possible = [case.facts for case in cases if case.clashes <= context.clashes]
            common = set.intersection(*possible) if possible else set().union(*(c.clashes for c in cases))
            self._todo += [(context, fact) for fact in common - context.facts]
        return bool(self._todo)
