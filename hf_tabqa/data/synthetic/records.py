"""Questions about logs and lists: filters, groups, counts and rankings."""

from collections.abc import Callable

from hf_tabqa.data.synthetic import pairs
from hf_tabqa.data.synthetic.conditions import Condition, Conditions, holds_days, row_name
from hf_tabqa.data.synthetic.quoting import threshold
from hf_tabqa.data.synthetic.wording import Draft, one_of, only_if, say, size_word, superlatives
from hf_tabqa.documents.document import Cell, Column, operands
from hf_tabqa.documents.profiles import Content, profile_of
from hf_tabqa.programs.language import Call, Constant, Program, call, whole

Slots = dict[str, str | None]


def _slots(on: Conditions, where: Condition) -> Slots:
    own = on.term
    is_money, is_count = own.unit == "money", own.unit == "count"
    return {
        "m": own.word,
        "much": own.how_much,
        "verb": own.verb or "have",
        "past": own.past or "had",
        "if_verb": only_if(own.verb),
        "if_money": only_if(is_money),
        "counted": own.word if is_count else None,
        "things": "" if is_count and own.verb else None,  # "How many roses did we sell?"
        "far": own.adjectives[0] if own.adjectives[:1] in (("[far]",), ("[long]",)) else None,
        "record": on.record.word,
        "records": on.records,
        "only_record": on.record.word if is_money and len(on.measures) == 1 else None,
        "where": where.words,
        "condition": where.words or None,
        "name": where.name,
        "rest": where.rest,
    }


def _ranking(on: Conditions, is_top: bool) -> Slots:
    return {**superlatives(is_top), "superlative": on.term.compared(more=is_top, most=True)}


def _counted(program: Program) -> Program:
    """Rows are counted in the column of the first filter, so that a count names no other."""
    if not isinstance(program, Call):
        return program
    inner, tested, *rest = program.arguments
    return call(program.operator, _counted(inner) if isinstance(inner, Call) else tested, tested, *rest)


def _names(on: Conditions) -> Column:
    first = on.table.keys[0]
    if profile_of(first).content != Content.NAMES and not first.label.endswith(("ID", "no.")):
        raise IndexError(first.label)
    return first


def _named(on: Conditions, values: Program) -> Program:
    names = _names(on)
    return values if len(on.table.keys) == 1 else call("named_by", values, names)


def aggregate(on: Conditions) -> Draft:
    where = on.draw(0, 1, 1, 1, 1, 2, 2)
    how = on.chance.choices(["sum", "mean", "max", "min", "median"], [9 * on.term.is_summed, 5, 2, 1.5, 0.4])[
        0
    ]
    scope = where.words or f"[|||overall|across all {on.records}|in the whole table]"
    own = {"sum": ["aggregate sum"], "mean": ["aggregate mean"], "median": []}.get(how, ["aggregate extreme"])
    words = {
        "word": say(how),
        "scope": scope,
        "adjective": one_of(on.term.adjectives[:1]),
        **_ranking(on, how == "max"),
    }
    return say("aggregate", *own, **_slots(on, where), **words), call(how, where.apply(on.amount))


def count(on: Conditions) -> Draft:
    where = on.draw(0, 1, 1, 1, 1, 1, 2)
    return say("count", **_slots(on, where)), call("count", _counted(where.apply(on.table.all_columns[0])))


def passing(on: Conditions) -> Draft:
    words, operator, limits = threshold(on.chance, on.amount)
    slots = _slots(on, Condition()) | on.bound_slots(on.amount, words, operator)
    values, slots["passes"] = call(operator, on.amount, on.amount, *limits), say("passes", **slots)
    if on.chance.random() < 0.3:
        return say("list passing", **slots), call("labels", _named(on, values))
    return say("count passing", **slots), call("count", values)


def _grouped(on: Conditions) -> tuple[Call, Slots]:
    where, column = on.draw(0, 0, 0, 0, 1), on.chance.choice([*on.fields, *on.fields, *on.times])
    how = on.chance.choices(
        ["sum", "mean", "count", "max", "min"], [7 * on.term.is_summed, 3, 2.5, 0.5, 0.3]
    )[0]
    key: Program = column
    noun, nouns, on.subject = on.word(column), on.word(column, plural=True), column.label
    if holds_days(column):
        noun = on.chance.choice(["month", "month", "month", "quarter", "year"])
        key = call(nouns := f"{noun}s", column)
    values = _counted(where.apply(column)) if how == "count" else where.apply(on.amount)
    amount = f"[number of|count of] {on.records}" if how == "count" else f"{say(how)} {on.term.word}"
    amount = one_of([amount, amount, on.term.word]) if how == "sum" else amount
    slots = {
        "noun": noun,
        "nouns": nouns,
        "amount": amount,
        "if_sum": only_if(how == "sum"),
        "if_count": only_if(how == "count"),
    }
    return call(f"group_{how}", values, key), _slots(on, where) | slots


def breakdown(on: Conditions) -> Draft:
    groups, slots = _grouped(on)
    return say("breakdown", **slots), call("breakdown", groups)


def best_group(on: Conditions) -> Draft:
    groups, slots = _grouped(on)
    is_top = {"group_max": True, "group_min": False}.get(groups.operator, on.chance.random() < 0.65)
    slots |= _ranking(on, is_top)
    if groups.operator in ("group_max", "group_min"):
        slots["amount"] = f"single {on.term.word}"
    elif on.chance.random() < 0.08:
        size = on.chance.choice([2, 3])
        few = call("top" if is_top else "bottom", groups, Constant(size))
        return say("best groups", **slots, size=size_word(size)), call("labels", few)
    return say("best group", **slots), call("argmax" if is_top else "argmin", groups)


def best_row(on: Conditions) -> Draft:
    where, is_top = on.draw(0, 0, 1), on.chance.random() < 0.6
    values, slots = where.apply(on.amount), _slots(on, where) | _ranking(on, is_top)
    if (days := list(filter(holds_days, on.times))) and on.chance.random() < 0.25:
        text, values = say("best day", **slots), call("named_by", values, days[0])
    else:
        text, values = say("best row", **slots), _named(on, values)
    return text, call("argmax" if is_top else "argmin", values)


def _total_or_mean(on: Conditions) -> tuple[str, str]:
    how = on.chance.choice(["sum"] * 4 * on.term.is_summed + ["mean"])
    return how, f"[total|] {on.term.word}" if how == "sum" else f"average {on.term.word}"


def two_periods(on: Conditions) -> Draft:
    (how, what), column = _total_or_mean(on), on.chance.choice(on.times)
    where, spelled = (
        on.category() if on.fields and on.chance.random() < 0.3 else Condition(),
        on.periods(column),
    )
    a, b = sorted(on.chance.sample(spelled, 2), key=spelled.index)
    old, new = (call(how, on.during(column, name).apply(where.apply(on.amount))) for name in (a, b))
    return pairs.over_time(on.chance, old, new, x=f"{what} {where.words}", a=a, b=b)


def category_over_time(on: Conditions) -> Draft:
    """On a ledger, whose measures are periods."""
    where, columns = on.category(), on.chance.sample(on.measures, 2)
    old, new = sorted(columns, key=lambda column: column.path[-1].period or ())
    what = on.sheet.subject.word if on.sheet.subject else ""
    x = f"[total|] [{what} {where.words}|{where.name} {what}|{where.name}]"
    totals = (call("sum", where.apply(column)) for column in (old, new))
    return pairs.over_time(on.chance, *totals, x=x, a=old.label, b=new.label)


def two_groups(on: Conditions) -> Draft:
    (how, what), (column, cells, sides) = _total_or_mean(on), on.pair()
    (a, b), own = (side.name for side in sides), on.term if how == "sum" else None
    if on.chance.random() < 0.25:
        both = call(f"group_{how}", call("where_either", on.amount, column, *map(whole, cells)), column)
        return pairs.either(on.chance, both, own, x=what, a=a, b=b)
    first, second = (call(how, side.apply(on.amount)) for side in sides)
    x, y = (f"[{name} {what}|{what} [for|in] {name}]" for name in (a, b))
    return pairs.side_by_side(on.chance, first, second, own, a=a, b=b, x=x, y=y, m=what, scope="")


def share(on: Conditions) -> Draft:
    where = on.draw(1)
    if not on.term.is_summed or on.chance.random() < 0.35:
        rows = _counted(where.apply(on.amount))
        assert isinstance(rows, Call)
        program = call("divide", call("count", rows), call("count", rows.arguments[1]))
        return say("share of rows", **_slots(on, where)), program
    program = call("divide", call("sum", where.apply(on.amount)), call("sum", on.amount))
    return say("share of amount", **_slots(on, where)), program


def distinct(on: Conditions) -> Draft:
    column = on.chance.choice(on.fields)
    on.subject, slots = column.label, {"noun": on.word(column), "nouns": on.word(column, plural=True)}
    if on.chance.random() < 0.7:
        return say("count distinct", **slots, records=on.records), call("count", call("distinct", column))
    return say("list distinct", **slots), call("distinct", column)


def two_measures(on: Conditions) -> Draft:
    other, where = on.chance.choice([c for c in on.measures if c is not on.amount]), on.draw(0, 0, 1)
    totals, is_top = (
        [call("sum", where.apply(column)) for column in (on.amount, other)],
        on.chance.random() < 0.7,
    )
    is_price = (
        any(word in other.label.lower() for word in ("price", "unit cost", "hourly"))
        and on.term.unit != "money"
    )

    def best(pairing: str) -> Program:
        return call(
            "argmax" if is_top else "argmin", _named(on, call(pairing, where.apply(on.amount), other))
        )

    programs: dict[str, Callable[[], Program]] = {
        "overall ratio": lambda: call("divide", *totals),
        "overall difference": lambda: call("subtract", *totals),
        "both totals": lambda: call("list", *totals),
        "best ratio": lambda: best("ratios"),
        "best difference": lambda: best("differences"),
        "total value": lambda: call("sum", call("products", where.apply(on.amount), other)),
    }
    kind = on.chance.choices(list(programs), [2, 1, 1, 1.5, 1, 6 * is_price])[0]
    return say(kind, **_slots(on, where), **superlatives(is_top), n=on.word(other)), programs[kind]()


def field(on: Conditions) -> Draft:
    first, row = on.table.keys[0], on.chance.choice(on.table.rows[:-1])
    column = on.chance.choice([c for c in on.table.all_columns if c is not first and c not in on.measures])
    if sum(cell.text == row.path[0].text for cell in first.cells) > 1:
        raise IndexError(first.label)
    on.subject, own = on.chance.choice([row.path[0].text, column.label]), on.sheet.terms.get(column.label)
    piece = next(piece for piece in (*row.path, *row.cells) if piece.place.column == column.place.column)
    text = say(
        "field",
        name=row_name(row.path[0], first.label, on.record.word),
        noun=on.word(column),
        if_time=only_if(column in on.times),
        if_text=only_if(column not in on.times),
        if_person=only_if(own and own.names_people),
    )
    return text, operands([piece])[0] if isinstance(piece, Cell) and piece.is_number else whole(piece)


KINDS: dict[Callable[[Conditions], Draft], float] = {
    aggregate: 13,
    count: 4,
    passing: 2.5,
    breakdown: 4,
    best_group: 4,
    best_row: 2.5,
    two_periods: 2,
    two_groups: 3,
    category_over_time: 1.3,
    share: 2.5,
    distinct: 1,
    two_measures: 2,
    field: 3,
}
"""Each raises `LookupError` or `ValueError` if the sheet has nothing for it."""

ON_LEDGERS = (aggregate, breakdown, best_group, best_row, two_groups, share)
"""The kinds that also suit a list whose measures are periods."""
