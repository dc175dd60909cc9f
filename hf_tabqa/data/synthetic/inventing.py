"""Invented sheets: logs, lists, and tables over time."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date, timedelta
from random import Random

from hf_tabqa.data.synthetic.domains import Domain, Term, domains, people, pools, statements, strangers, term
from hf_tabqa.data.synthetic.facts import invent_facts
from hf_tabqa.data.synthetic.sheet import Sheet
from hf_tabqa.documents.dates import MONTHS

_EVENTS = ("Started", "Joined", "Hired", "Opened", "Added", "Founded", "Built", "Launched")
_DATE_NAMES = ("Date", "Date", "Date", "Day", "Order date", "Logged", "Recorded on", "When", "Start date")


def invent_log(chance: Random) -> Sheet:
    """Rows that repeat their categories, mostly with a date: `date, region, product, amount`."""
    domain = _domain(chance)
    count, fields = chance.choice([6, 8, 12, 16, 24, 36]), _some(chance, domain.fields, 1, 3)
    columns = [[f.header, *chance.choices(_some(chance, f.values, 2, 5), k=count)] for f in fields]
    times = _times(chance, count)
    columns = times + columns if chance.random() < 0.85 else columns + times
    if chance.random() < 0.2:
        noun, first = domain.record.header.capitalize(), chance.randrange(100, 9000)
        prefix = chance.choice(["", "", f"{noun[0]}-"])
        columns.insert(
            0,
            [
                chance.choice([f"{noun} ID", f"{noun} no.", "ID"]),
                *(f"{prefix}{first + n}" for n in range(count)),
            ],
        )
    return _with_measures(chance, domain, columns, fields, domain.record, total=0.1)


def invent_list(chance: Random) -> Sheet:
    """One row for each person or thing: `name, department, salary`."""
    domain = _domain(chance)
    names = _some(chance, domain.who.values, 4, 16)
    others = [f for f in domain.fields if f.values != domain.who.values and f.header != domain.who.header]
    fields = _some(chance, others, 0, 2) if len(names) > 5 else []
    columns = [[domain.who.header, *names]]
    columns += [[f.header, *chance.choices(_some(chance, f.values, 2, 4), k=len(names))] for f in fields]
    if chance.random() < 0.2:
        days, letters = _days(chance, len(names), 2500), chance.choice([4, 10])
        columns.append([chance.choice(_EVENTS), *(day[:letters] for day in days)])
    if chance.random() < 0.15 and not domain.who.names_people:
        lead = term(chance.choice(["Manager", "Owner", "Coach", "Lead", "Contact"]), values=people())
        columns.append([lead.header, *chance.sample(people(), len(names))])
        fields.append(lead)
    return _with_measures(
        chance, domain, columns, [domain.who, *fields], domain.who, total=0.1 if fields else 0.4
    )


def invent_ledger(chance: Random) -> Sheet:
    """A list with a category, and one measure in several periods: `product, category, 2023, 2024`."""
    domain, periods = _domain(chance), _periods(chance)[1][:4]
    names, subject = _some(chance, domain.who.values, 6, 14), chance.choice(domain.measures)
    group = chance.choice([f for f in domain.fields if set(f.values).isdisjoint(domain.who.values)])
    if group.header == domain.who.header or not subject.is_summed:
        raise LookupError(group.header)
    spell, values = _speller(chance), _some(chance, group.values, 2, 4)
    rows = [[name, chance.choice(values), *(spell(subject) for _ in periods)] for name in names]
    rows += [["Total", "", *map(_total, list(zip(*rows, strict=True))[2:])]] * (chance.random() < 0.3)
    terms = {own.header: own for own in (domain.who, group)}
    for period in periods:
        forms = [f.format(m, period) for m in subject.singulars for f in ("{} in {}", "{1} {0}", "{} for {}")]
        terms[period] = Term(period, tuple(forms), tuple(forms), unit="decimal")
    title = _titled(chance, subject.header, dated=False) * (chance.random() < 0.6)
    return Sheet([[domain.who.header, group.header, *periods], *rows], title, terms, domain.who, subject)


def invent_series(chance: Random) -> Sheet:
    """Things or measures down the side and periods across the top, or the other way round."""
    domain, (noun, periods) = _domain(chance), _periods(chance)
    if chance.random() < 0.2:
        crossing = chance.choice(domain.fields)
        noun, periods = crossing.header, _some(chance, crossing.values, 3, 5)
    corner, subject, margins, title = chance.choice(["", "Item", "Metric"]), None, {}, domain.title
    if (kind := chance.random()) < 0.22:
        size, lines = chance.choice([300, 5000, 80000]), chance.choice(statements())
        lines = [line for at, line in enumerate(lines) if not at or chance.random() < 0.8]
        terms = [_sized(own, size) for own, _ in lines]
        margins, title = {own.header: margin for own, margin in lines if margin}, "Income statement"
    elif kind < 0.42:
        terms = _some(chance, domain.measures, 2, 5)
    else:
        subject, things = chance.choice(domain.measures), chance.choice([domain.who, *domain.fields])
        terms = [
            replace(subject, header=name, singulars=(name,)) for name in _some(chance, things.values, 3, 8)
        ]
        if things.header == noun or set(things.values) & set(periods):
            raise LookupError(noun)
        corner, title = things.header, f"{subject.header} by {things.singulars[0]}"
    spell = _speller(chance)
    rows = [[own.header, *(spell(own) for _ in periods)] for own in terms]
    known = {own.header: own for own in (terms if subject is None else [things])}
    if subject and subject.is_summed:
        rows = _with_totals(chance, rows)
        if noun != "Year" and chance.random() < 0.25:
            periods, rows = (
                [*periods, "Total"],
                [[*row, _total(row[1:]) if any(row[1:]) else ""] for row in rows],
            )
    if subject and chance.random() < 0.15:
        corner, title = subject.header, domain.title
    grid = [[corner, *periods], *rows]
    if chance.random() < 0.3 and all(map(all, rows)) and title != domain.title * bool(subject):
        grid = [list(row) for row in zip([noun, *periods], *rows, strict=True)]
    title = _titled(chance, title, dated=noun != "Year") * (chance.random() < 0.85)
    return Sheet(
        grid, title, known, None, subject, margins, invent_facts(chance) if chance.random() < 0.3 else ()
    )


def _domain(chance: Random) -> Domain:
    """Some borrow other measures and fields, so that a model cannot learn which go together."""
    (domain, other), kind = chance.choices(domains(), k=2), chance.random()
    if kind < 0.4:
        fields, measures = (chance.sample(terms, 3) for terms in strangers())
        values = chance.sample([pool for pool in pools() if pool != domain.who.values], 4)
        named = tuple(replace(own, values=pool) for own, pool in zip(fields, values, strict=False))
        who = replace(domain.who, values=values[-1]) if kind < 0.15 else domain.who
        other = replace(other, fields=named, measures=tuple(measures))
        domain = replace(
            domain, who=who, fields=domain.fields[:1], measures=tuple(_some(chance, domain.measures, 1, 2))
        )
    if kind < 0.55:
        own = {word for t in (*domain.measures, *domain.fields, domain.who) for word in t.singulars}
        taken = {value for t in (*domain.fields, domain.who) for value in t.values}
        measures, fields = (
            [t for t in terms if own.isdisjoint(t.singulars) and taken.isdisjoint(t.values)][:3]
            for terms in (other.measures, other.fields)
        )
        return replace(domain, measures=(*domain.measures, *measures), fields=(*domain.fields, *fields))
    return domain


def invent_accounts(chance: Random) -> Sheet:
    """A list with each thing's revenue and profit among its measures."""
    domain, lines = _domain(chance), chance.choice(statements())
    size, (profit, margin) = (
        chance.choice([300, 5000, 80000]),
        chance.choice([line for line in lines if line[1]]),
    )
    money = [_sized(own, size) for own in (lines[0][0], profit)]
    others = _some(chance, [own for own in domain.measures if own.unit != "money"], 0, 3)
    names, spell, at = (
        _some(chance, domain.who.values, 4, 9),
        _speller(chance),
        chance.randint(0, len(others)),
    )
    measures = [*others[:at], *money, *others[at:]]
    grid = [
        [domain.who.header, *(own.header for own in measures)],
        *([name, *map(spell, measures)] for name in names),
    ]
    terms = {own.header: own for own in (*money, *others, domain.who)}
    return Sheet(grid, "", terms, domain.who, margins={profit.header: f"{margin}|profit"})


def _sized(line: Term, size: float) -> Term:
    return replace(line, bounds=(line.bounds[0] * size, line.bounds[1] * size))


def _some(chance: Random, options: Sequence, fewest: int, most: int) -> list:
    return chance.sample(options, min(chance.randint(fewest, most), len(options)))


def _with_measures(
    chance: Random, domain: Domain, columns: list[list[str]], fields: list[Term], record: Term, total: float
) -> Sheet:
    measures, spell, labels = _some(chance, domain.measures, 1, 4), _speller(chance), len(columns)
    if chance.random() < 0.25:
        measures = [
            replace(own, header=_with_unit(chance, own), unit=own.unit.replace("percent", "level"))
            for own in measures
        ]
    columns += [[own.header, *(spell(own) for _ in columns[0][1:])] for own in measures]
    summed = ["Total", *[""] * (labels - 1)]
    summed += [
        _total(column[1:]) if own.is_summed else ""
        for own, column in zip(measures, columns[labels:], strict=True)
    ]
    grid = [list(row) for row in zip(*columns, strict=True)] + [summed] * (
        chance.random() < total and any(summed[labels:])
    )
    if labels > 2 and chance.random() < 0.25:
        grid = [[*row[: labels - 1], *row[labels:], row[labels - 1]] for row in grid]
    title = _titled(chance, domain.title, dated=False) if chance.random() < 0.3 else ""
    return Sheet(
        grid,
        title,
        {own.header: own for own in (*fields, *measures)},
        record,
        facts=invent_facts(chance) if chance.random() < 0.15 else (),
    )


def _with_unit(chance: Random, measure: Term) -> str:
    units = {"percent": ["(%)", "%"], "money": ["($)", "(£)", "($000)", "USD", "(EUR)"]}.get(
        measure.unit, [""]
    )
    return f"{measure.header} {chance.choice(units)}".strip()


def _speller(chance: Random) -> Callable[[Term], str]:
    currency, grouping, cents = (
        chance.choice(["", "", "$", "$", "£", "€"]),
        chance.choice(["", ","]),
        chance.random() < 0.4,
    )

    def spell(own: Term) -> str:
        value = chance.uniform(*own.bounds)
        decimals = (
            2 * (cents and own.bounds[1] < 5000)
            if own.unit == "money"
            else int(own.unit in ("decimal", "percent"))
        )
        return (
            f"{currency * (own.unit == 'money')}{value:{grouping}.{decimals}f}{'%' * (own.unit == 'percent')}"
        )

    return spell


def _total(texts: Sequence[str]) -> str:
    return f"{sum(float(text.lstrip('$£€').replace(',', '')) for text in texts if text):.10g}"


def _with_totals(chance: Random, rows: list[list[str]]) -> list[list[str]]:
    def totalled(label: str, parts: list[list[str]]) -> list[str]:
        return [label, *map(_total, list(zip(*parts, strict=True))[1:])]

    if len(rows) > 4 and chance.random() < 0.25:
        names = chance.choice(
            [
                ("Core", "Other"),
                ("Domestic", "Overseas"),
                ("Fixed", "Variable"),
                ("Urban", "Rural"),
                ("Income", "Expenses"),
            ]
        )
        parts, closed = (rows[: len(rows) // 2], rows[len(rows) // 2 :]), chance.random() < 0.5
        return [
            row
            for name, part in zip(names, parts, strict=True)
            for row in (
                [name, *[""] * len(part[0][1:])],
                *part,
                *[totalled(f"Total {name.lower()}", part)] * closed,
            )
        ]
    return rows + [totalled("Total", rows)] * (chance.random() < 0.45)


def _titled(chance: Random, title: str, *, dated: bool) -> str:
    year = f" {chance.randint(2015, 2026)}" * (dated and chance.random() < 0.4)
    return f"{title}{year}{chance.choice(['', '', '', ' (in thousands)', ' ($ millions)'])}"


def _periods(chance: Random) -> tuple[str, list[str]]:
    year, kind = chance.randint(2012, 2023), chance.random()
    if kind < 0.6:
        prefix = chance.choice(["", "", "", "", "FY", "FY "])
        return "Year", [f"{prefix}{year + n}" for n in range(chance.randint(2, 6))][
            :: chance.choice([1, 1, -1])
        ]
    suffix = f" {year}" * (chance.random() < 0.25)
    if kind < 0.8:
        return "Quarter", [f"Q{n}{suffix}" for n in range(1, 5)]
    start, letters = chance.choice([0, 0, 0, 3, 6]), chance.choice([3, 9])
    return "Month", [name[:letters] + suffix for name in MONTHS[start : start + chance.choice([3, 4, 6, 12])]]


def _times(chance: Random, count: int) -> list[list[str]]:
    if (kind := chance.random()) < 0.7:
        return [
            [chance.choice(_DATE_NAMES), *sorted(_days(chance, count, chance.choice([80, 120, 300, 700])))]
        ]
    noun, periods = _periods(chance)
    return [[noun, *sorted(chance.choices(periods, k=count), key=periods.index)]] if kind < 0.88 else []


def _days(chance: Random, count: int, span: int) -> list[str]:
    start = date(chance.randint(2016, 2026), chance.choice([1, 1, 1, 4, 7, 10, 11]), 1)
    return [str(start + timedelta(chance.randrange(span))) for _ in range(count)]
