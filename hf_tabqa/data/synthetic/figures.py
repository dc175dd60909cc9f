"""Questions about a few figures, each of which a row and a column name: lookups and arithmetic."""

from collections.abc import Callable

from hf_tabqa.data.synthetic import pairs
from hf_tabqa.data.synthetic.naming import Naming, joined
from hf_tabqa.data.synthetic.quoting import quoted_number
from hf_tabqa.data.synthetic.wording import Draft, one_of, say
from hf_tabqa.documents.document import Column, Row
from hf_tabqa.documents.periods import path_year
from hf_tabqa.programs.executor import evaluate
from hf_tabqa.programs.language import Constant, Program, call

_ANY = ("time", "thing", "measure")


def lookup(on: Naming) -> Draft:
    line, [figure] = on.pick(1, *_ANY, totals=True)
    names = on.names[line], figure.name
    others, term = [name for name in names if name.role != "measure"], on.term(*names)
    words = {
        "own": on.phrase(names[0]),
        "other": figure.name.words,
        "scopes": " ".join(name.scope for name in others),
        "adjective": term.adjectives[0] if term and term.adjectives else None,
        "bare": on.phrase(*others, bare=True),
    }
    return say("lookup", **on.slots(*names), **words), figure.number


def several(on: Naming) -> Draft:
    line, found = on.pick(on.chance.choice([2, 2, 2, 3]), *_ANY)
    kinds = {"several": "list", "sum of some": "sum", "mean of some": "mean"}
    kind = on.chance.choices(list(kinds), [5, 3, 4])[0]
    if kind == "several" and on.chance.random() < 0.3:
        on.chance.shuffle(found)
    slots = on.slots(on.names[line], joined(found))
    text = say(kind, **slots, own=on.phrase(on.names[line]), others=joined(found).words)
    return text, call(kinds[kind], *(figure.number for figure in found))


def change(on: Naming) -> Draft:
    line, [old, new] = on.pick(2, "time")
    slots = on.slots(on.names[line])
    return pairs.over_time(on.chance, old.number, new.number, **slots, a=old.name.words, b=new.name.words)


def compound(on: Naming) -> Draft:
    line, [old, new] = on.pick(2, "time")
    first, last, what = path_year(old.line.path), path_year(new.line.path), on.phrase(on.names[line])
    if not first or last - first < 2:
        raise IndexError(line.label)
    if on.chance.random() < 0.15 and len(on.figures(line)) - 1 == last - first:
        return say("whole compound", x=what), call("compound", new.number, old.number, Constant(last - first))
    periods = call("subtract", quoted_number(str(last)), quoted_number(str(first)))
    text = say("compound", x=what, span=say("years", a=str(first), b=str(last)))
    return text, call("compound", new.number, old.number, periods)


def two(on: Naming) -> Draft:
    line, found = on.pick(2, "thing", "measure")
    own, (one, other) = on.names[line], on.chance.sample(found, 2)
    shared = [own] if own.role == "measure" else []
    per = other.name.term
    singular = one_of([word.removesuffix("s") for word in per.singulars]) if per else None
    slots = {
        "a": one.name.words,
        "b": other.name.words,
        "x": on.phrase(*shared, one.name),
        "y": on.phrase(*shared, other.name),
        "m": own.words if shared else on.sheet.subject.word if on.sheet.subject else "",
        "scope": "" if shared else own.scope,
        "owner": own.words if own.role == "thing" else None,
        "b_one": singular,
    }
    term = on.term(own) if one.name.role == "thing" else None
    return pairs.side_by_side(on.chance, one.number, other.number, term, **slots)


def choice(on: Naming) -> Draft:
    line, found = on.pick(2, *_ANY, "thing")
    own, (a, b) = on.names[line], (figure.name.words for figure in on.chance.sample(found, 2))
    values = call("cells", *(figure.number for figure in found))
    return pairs.either(on.chance, values, own.term, x=on.phrase(own), a=a, b=b, scope=own.scope)


def _total(on: Naming, line: Row | Column) -> Program:
    """A table's own total is used where it has one."""
    totals = on.totals(line)
    if len(totals) > 1 or not (totals or on.sheet.grid):
        raise IndexError(line.label)
    return totals[0] if totals else call("sum", line)


def share(on: Naming) -> Draft:
    line, [figure] = on.pick(1, "thing", "thing", "time" if on.sheet.grid else "measure")
    own, total = on.names[line], _total(on, line)
    if figure.number.unit == "%" or not 0 < figure.number.value < evaluate(total):
        raise IndexError(line.label)
    dated = {"own": own.words, "scope": own.scope} if own.role == "time" else {}
    return say("share", x=on.phrase(own), a=figure.name.words, **dated), call("divide", figure.number, total)


def margin(on: Naming) -> Draft:
    on.subject, lines = on.chance.choice([*on.sheet.margins]), {line.label: line for line in on.names}
    both = zip(on.figures(lines[on.subject]), on.figures(lines[next(iter(on.sheet.terms))]), strict=True)
    profit, revenue = on.chance.choice(list(both))
    text = say("margin", kind=f"[{on.sheet.margins[on.subject]}]", other=profit.name.words)
    return text, call("divide", profit.number, revenue.number)


def totals(on: Naming) -> Draft:
    """Two whole lines against each other."""
    (_, found), term = on.pick(2, "time", "time", "thing"), on.sheet.subject
    if term is None or not term.is_summed:
        raise IndexError(on.sheet.title)
    first, second = (_total(on, figure.line) for figure in found)
    (a, b), what, on.subject = (figure.name.words for figure in found), f"[total|overall] {term.word}", ""
    if found[0].name.role == "time" and on.chance.random() < 0.6:
        return pairs.over_time(on.chance, first, second, x=what, a=a, b=b)
    x, y = (f"{what} [in|for] {name}" for name in (a, b))
    return pairs.side_by_side(
        on.chance, first, second, term, a=a, b=b, x=x, y=y, m=term.word, scope="[overall|in total]"
    )


KINDS: dict[Callable[[Naming], Draft], float] = {
    lookup: 10,
    several: 6,
    change: 6,
    compound: 2.5,
    two: 9,
    choice: 2,
    share: 3,
    margin: 2.5,
    totals: 1.3,
}
"""Each raises `LookupError` or `ValueError` if the table has nothing for it."""

BY_ROW = (lookup, several, two)
"""The kinds that also suit a log, whose rows have a number or a date."""
