"""Conditions on the rows of a log or a list, in words and as filters."""

from collections.abc import Callable
from functools import reduce
from random import Random
from typing import NamedTuple

from hf_tabqa.data.synthetic.domains import term
from hf_tabqa.data.synthetic.quoting import quoted_time, threshold
from hf_tabqa.data.synthetic.sheet import Sheet
from hf_tabqa.data.synthetic.wording import one_of, say
from hf_tabqa.documents.dates import MONTHS, Period
from hf_tabqa.documents.document import Cell, Column, Header
from hf_tabqa.documents.profiles import Content, profile_of
from hf_tabqa.programs.language import Program, call, whole

_ORDINALS = ("first", "second", "third", "fourth")


class Condition(NamedTuple):
    """Words such as "for North in March", and their filter. `name` can be a subject before `rest`."""

    words: str = ""
    apply: Callable[[Program], Program] = lambda values: values
    name: str | None = None
    rest: str = ""


def spelled_day(day: Period) -> list[str]:
    month, number, year = day.wording.replace(",", "").split()
    return [
        day.wording,
        f"{month} {number}",
        f"{month[:3]} {number}",
        f"{number} {month} {year}",
        f"{number} {month}",
    ]


def row_name(label: Header, column: str, record: str) -> str:
    """A template for a row that has a name, a number or a date."""
    if label.period and label.period.first == label.period.last:
        return f"[the {record} [on|of]|] {one_of([label.text, *spelled_day(label.period)])}"
    return f"[{record}|{record}|] {label.text}" if column.endswith(("ID", "no.")) else label.wording


def holds_days(column: Column) -> bool:
    return any(cell.period and cell.period.first == cell.period.last for cell in column.cells)


class Conditions:
    """Draws conditions on a sheet, and one of its measures to ask about.

    `subject` is the latest header or category without which the question would have no answer.
    """

    def __init__(self, sheet: Sheet, chance: Random) -> None:
        self.sheet, self.chance, self.table = sheet, chance, sheet.document.tables[0]
        held = {column: profile_of(column).content for column in self.table.all_columns}
        self.measures = [
            c for c in self.table.columns if c.label in sheet.terms and held[c] == Content.NUMBERS
        ]
        self.fields = [column for column in held if held[column] == Content.CATEGORIES]
        self.times = [column for column in held if held[column] == Content.TIMES]
        self.amount = chance.choice(self.measures)
        self.term = sheet.terms[self.amount.label]
        self.record = sheet.record or self.term
        self.records = one_of([self.record.plural] * 5 + ["[rows|entries|records]"])
        self.subject = ""

    def word(self, column: Column, plural: bool = False) -> str:
        own = self.sheet.terms.get(column.label) or term(column.label)
        return own.plural if plural else own.word

    def draw(self, *sizes: int) -> Condition:
        """One of `sizes` says how many conditions to try for."""
        makers = (
            [self.category] * 5 * bool(self.fields) + [self.time] * 4 * bool(self.times) + [self.bound] * 2
        )
        chosen = sorted(set(self.chance.choices(makers, k=self.chance.choice(sizes))), key=makers.index)
        kind = self.chance.random() if len(chosen) == 1 and self.fields else 1
        if kind < 0.08:
            return self.excluding() if kind < 0.03 else self.either()
        if kind < 0.2 and len(self.fields) > 1 < max(sizes):
            parts = [
                self.category(c) for c in sorted(self.chance.sample(self.fields, 2), key=self.fields.index)
            ]
        else:
            parts = [make() for make in chosen]
        return Condition(
            " ".join(part.words for part in parts),
            lambda values: reduce(lambda kept, part: part.apply(kept), parts, values),
            parts[0].name if parts else None,
            " ".join(part.words for part in parts[1:]),
        )

    def category(self, column: Column | None = None) -> Condition:
        column = column or self.chance.choice(self.fields)
        return self.equal(column, self.chance.choice(column.cells[:-1]))

    def equal(self, column: Column, cell: Cell) -> Condition:
        self.subject, text = cell.text, cell.text
        if text in ("Yes", "No"):
            name = f"{'not ' * (text == 'No')}{column.label.lower()}"
            words = say("flagged", name=name, noun=column.label, value=text)
        else:
            plural = "s" * (text[-1].islower() and text[-1] != "s" and self.chance.random() < 0.5)
            name = one_of([text, text, text.lower(), text.lower() + plural])
            words = say("in category", name=name, noun=self.word(column), records=self.record.plural)
        return Condition(words, lambda values: call("where_equal", values, column, whole(cell)), name)

    def pair(self) -> tuple[Column, list[Cell], list[Condition]]:
        column = self.chance.choice(self.fields)
        cells = self.chance.sample([*{cell.text: cell for cell in column.cells[:-1]}.values()], 2)
        return column, cells, [self.equal(column, cell) for cell in cells]

    def excluding(self) -> Condition:
        column, cells, sides = self.pair()
        self.subject = ""
        words = say("excluding", name=sides[0].name)
        return Condition(words, lambda values: call("where_not", values, column, whole(cells[0])))

    def either(self) -> Condition:
        column, cells, sides = self.pair()
        words = say("either", a=sides[0].name, b=sides[1].name)
        return Condition(words, lambda values: call("where_either", values, column, *map(whole, cells)))

    def bound_slots(self, column: Column, words: str, operator: str) -> dict[str, str | None]:
        own = self.sheet.terms[column.label]
        comparative = (
            own.compared(more=operator == "where_above") if operator[6:] in ("above", "below") else None
        )
        limit = words.rpartition("] ")[2].rstrip("]")
        bare = words if column is self.amount and own.unit == "money" else None
        return {
            "m": own.word,
            "bound": words,
            "bare": bare,
            "compared": comparative and f"{comparative} than {limit}",
        }

    def bound(self) -> Condition:
        column = self.chance.choice([self.amount, *self.measures])
        words, operator, limits = threshold(self.chance, column)
        said = say("bounded", **self.bound_slots(column, words, operator))
        return Condition(said, lambda values: call(operator, values, column, *limits))

    def periods(self, column: Column) -> list[str]:
        """The periods of a column in one spelling, in order."""
        dated = sorted({cell.period: cell.wording for cell in column.cells if cell.period}.items())
        if not holds_days(column):
            return [text.removeprefix("FY").strip() for _, text in dated]
        several = dated[0][0].year != dated[-1][0].year
        forms = ["{month} {year}", "{month} {year}", "Q{quarter} {year}", *["{year}"] * (1 + 3 * several)]
        form = self.chance.choice(
            forms if several else [*forms, *["{month}"] * 5, "Q{quarter}", "the {nth} quarter"]
        )
        months = [(day.year, day.first // 100 % 100 - 1) for day, _ in dated]
        names = (
            form.format(year=y, month=MONTHS[m], quarter=m // 3 + 1, nth=_ORDINALS[m // 3]) for y, m in months
        )
        return list(dict.fromkeys(names))

    def during(self, column: Column, phrase: str, opening: str = "", name: str | None = None) -> Condition:
        return Condition(
            f"{opening} {phrase}", lambda values: call("during", values, column, quoted_time(phrase)), name
        )

    def time(self) -> Condition:
        column, chance = self.chance.choice(self.times), self.chance
        spelled, kind, day = self.periods(column), chance.random(), chance.choice(column.cells).period
        one = chance.choice(spelled)
        if kind < 0.08 and len(spelled) > 2 and "the" not in one:
            a, b = sorted(chance.sample(spelled, 2), key=spelled.index)
            phrase, opening = chance.choice(
                [(f"from {a} to {b}", ""), (f"between {a} and {b}", ""), (f"{a} and {b}", "in")]
            )
            return self.during(column, phrase, opening)
        if kind < 0.18 and "the" not in one:
            return self.during(column, f"{chance.choice(['before', 'after', 'since'])} {one}")
        if kind < 0.25 and day and day.first == day.last:
            return self.during(column, chance.choice(spelled_day(day)), "on")
        return self.during(column, one, "[in|in|in|for|during]", one if chance.random() < 0.3 else None)
