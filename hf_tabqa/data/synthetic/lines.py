"""Questions about a whole row or column of like figures: rankings, aggregates and counts."""

from collections.abc import Callable

from hf_tabqa.data.synthetic.naming import Naming
from hf_tabqa.data.synthetic.quoting import quoted_time, threshold
from hf_tabqa.data.synthetic.wording import Draft, literal, one_of, only_if, say, size_word, superlatives
from hf_tabqa.documents.dates import Period
from hf_tabqa.documents.document import Column, Row
from hf_tabqa.programs.language import Constant, Program, call, whole

Slots = dict[str, str | None]

_PARTS_OF_A_YEAR = ("Q1", "Q2", "Q3", "the first quarter", "the second quarter", "the first half")


def _things(on: Naming) -> str:
    """The word for what the table lists."""
    term = next((term for term in on.sheet.terms.values() if term.values), None)
    corner = on.table.corner.lower() if on.table.corner.isalpha() else "item"
    return term.word if term else one_of([corner, "[item|category|one|line]"])


def _along(on: Naming, *roles: str) -> tuple[Row | Column, Slots]:
    line, found = on.pick(2, *(roles or ("time", "thing" if on.sheet.grid else "measure")))
    like = [figure for figure in on.figures(line) if figure.name.role == found[0].name.role]
    if (
        sum(not f.line.is_summary for f in like) + len(on.totals(line)) < len(line.cells)
        or len(on.table.keys) > 1
    ):
        raise IndexError(line.label)
    on.subject, own = "" if line.is_summary else line.path[-1].text, on.names[line]
    period, is_dated = found[0].line.path[-1].period, found[0].name.role == "time"
    length = period.last - period.first if period else 9999
    noun = (
        _things(on) if not is_dated else "month" if length < 100 else "quarter" if length < 1000 else "year"
    )
    return line, on.slots(own) | {
        "noun": noun,
        "size": size_word(len(line.cells) - len(on.totals(line))),
        "apart": "" if own.role == "measure" else own.scope,
        "if_time": only_if(is_dated),
        "if_thing": only_if(not is_dated),
        "if_months": only_if(noun in ("month", "quarter")),
    }


def _key(on: Naming, line: Row | Column) -> Row | Column:
    """The line that tells a line's cells apart. A row's cells have their column headers."""
    return on.table.keys[0] if isinstance(line, Column) else line


def extreme(on: Naming) -> Draft:
    (line, slots), is_top, kind = _along(on), on.chance.random() < 0.6, on.chance.random()
    best, worst, keep = ("argmax", "argmin", "top") if is_top else ("argmin", "argmax", "bottom")
    term = on.term(on.names[line])
    slots |= {**superlatives(is_top), "superlative": term.compared(more=is_top, most=True) if term else None}
    if kind < 0.06:
        return say("runner-up", **slots), call(worst, call(keep, line, Constant(2)))
    if kind < 0.12 and len(line.cells) > 3:
        slots["size"] = size_word(size := on.chance.choice([2, 3]))
        return say("best few", **slots), call("labels", call(keep, line, Constant(size)))
    return say("extreme", **slots), call(best, line)


def aggregate(on: Naming) -> Draft:
    line, slots = _along(on)
    term, totals = on.term(on.names[line]), on.totals(line)
    is_summed = (not term or term.is_summed) and len(totals) < 2 and bool(on.sheet.grid or not totals)
    how = on.chance.choices(["sum", "mean", "max", "min", "median"], [6 * is_summed, 6, 2, 2, 0.3])[0]
    own = {"sum": ["line sum"], "mean": ["line mean"], "median": []}.get(how, ["line extreme"])
    text = say("line", *own, **slots, word=say(how), over=say("over all", **slots))
    return text, totals[0] if how == "sum" and totals else call(how, line)


def _spelled(period: Period) -> str:
    quarter = f"Q{period.last // 100 % 100 // 3} {period.year or ''}".strip()
    return period.wording or (str(period.year) if period.last - period.first > 1000 else quarter)


def stretch(on: Naming) -> Draft:
    (line, slots), chance = _along(on, "time"), on.chance
    periods = sorted(filter(None, (figure.line.path[-1].period for figure in on.figures(line))))
    first = chance.randrange(len(periods) - 2)
    a, b = map(_spelled, (periods[first], chance.choice(periods[first + 2 :])))
    time = phrase = chance.choice(
        [f"from {a} to {b}", f"from {a} through {b}", f"between {a} and {b}", f"{a} to {b}"]
    )
    if slots["noun"] == "month" and chance.random() < 0.4:
        phrase = chance.choice(_PARTS_OF_A_YEAR)
    if not phrase.startswith(("from", "between")):
        time = f"[in|for] {phrase}"
    how = chance.choice(["sum", "mean"])
    values = call("during", line, _key(on, line), quoted_time(phrase))
    return say("stretch", **slots, word=say(how), time=time), call(how, values)


def passing(on: Naming) -> Draft:
    line, slots = _along(on)
    slots["bound"], operator, limits = threshold(on.chance, line)
    kind, outer = ("list cells", "labels") if on.chance.random() < 0.3 else ("count cells", "count")
    return say(kind, **slots, passes=say("line passes", **slots)), call(
        outer, call(operator, line, line, *limits)
    )


def mover(on: Naming) -> Draft:
    _, [old, new] = on.pick(2, "time")
    on.subject, moves = "", call("differences", new.line, old.line)
    programs = {
        "most grown": call("argmax", moves),
        "fastest grown": call("argmax", call("growths", new.line, old.line)),
        "most fallen": call("argmin", moves),
        "count grown": call("count", call("positive", moves)),
        "count fallen": call("count", call("negative", moves)),
        "each change": call("breakdown", moves),
    }
    kind = on.chance.choice(list(programs))
    return say(kind, noun=_things(on), span=say("span", a=old.name.words, b=new.name.words)), programs[kind]


def each(on: Naming) -> Draft:
    (line, slots), kind = _along(on), on.chance.random()
    if kind < 0.3 and isinstance(line, Column):
        on.subject = ""
        return say("count lines", **slots), call("count", _key(on, line))
    values: Program = line
    if on.sheet.subject and kind < 0.75:
        how, on.subject = on.chance.choice(["sum", "sum", "mean"]), ""
        values, slots["x"] = call(f"{how}s_across", _key(on, line)), f"{say(how)} {on.sheet.subject.word}"
        if on.chance.random() < 0.5:
            return say("best total", **slots, **superlatives(True)), call("argmax", values)
    return say("each", **slots), call("breakdown", values)


def section(on: Naming) -> Draft:
    column = on.chance.choice([line for line in on.names if isinstance(line, Column)])
    header = on.chance.choice(
        [row for row in on.table.rows if len(row.path) == 2 and len(on.table.keys) == 1]
    ).path[0]
    if len(header.text.split()) > 4 or any(row.is_summary and header in row.path for row in on.table.rows):
        raise IndexError(header.text)
    how = on.chance.choice(["sum", "mean", "argmax"])
    text = say(f"section {how}", name=literal(header.text), scope=on.names[column].scope)
    return text, call(how, call("labelled", column, whole(header)))


KINDS: dict[Callable[[Naming], Draft], float] = {
    extreme: 3.5,
    aggregate: 4.5,
    stretch: 1.2,
    passing: 2,
    mover: 1.2,
    each: 2,
    section: 0.7,
}
"""Each raises `LookupError` or `ValueError` if the table has nothing for it."""
