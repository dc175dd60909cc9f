"""What a person would call a table's rows, columns and figures."""

from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from hf_tabqa.data.synthetic.conditions import row_name
from hf_tabqa.data.synthetic.domains import Term
from hf_tabqa.data.synthetic.sheet import Sheet
from hf_tabqa.data.synthetic.wording import literal, one_of, only_if
from hf_tabqa.documents.document import Cell, Column, Header, Line, Operand, Row, Table
from hf_tabqa.documents.periods import path_year

_QUARTERS = {
    "Q1": "the first quarter",
    "Q2": "the second quarter",
    "Q3": "the third quarter",
    "Q4": "the fourth quarter",
}


class Name(NamedTuple):
    """`role` is "time", "measure" or "thing"."""

    words: str
    role: str
    term: Term | None = None

    @property
    def scope(self) -> str:
        return f"[in|in|for] {self.words}" if self.role == "time" else f"[for|for|in|at|on] {self.words}"


class Figure(NamedTuple):
    """A number in a line, with the line that crosses it there."""

    number: Operand
    line: Row | Column
    name: Name


class Naming:
    """Draws figures from a table. A borrowed table has an empty sheet.

    `subject` is the latest header without which the question would have no answer.
    """

    def __init__(self, table: Table, sheet: Sheet, chance: Random) -> None:
        self.table, self.sheet, self.chance = table, sheet, chance
        self.names = {**self._named(table.rows), **self._named(table.columns)}
        self._lines = [
            {cell: line for line in lines for cell in line.cells} for lines in (table.rows, table.columns)
        ]
        self.subject = ""

    def _named(self, lines: Sequence[Row | Column]) -> dict[Row | Column, Name]:
        """Lines that no short name tells apart are left out."""
        counts = Counter(self._header(line).text for line in lines if line.path)
        names = {
            line: self._name(line) for line in lines if line.path and counts[self._header(line).text] == 1
        }
        alike = Counter(names.values())
        return {line: name for line, name in names.items() if name and alike[name] == 1}

    def _header(self, line: Line) -> Header:
        return line.path[0 if len(self.table.keys) > 1 and isinstance(line, Row) else -1]

    def _name(self, line: Line) -> Name | None:
        header, sheet = self._header(line), self.sheet
        text, period = literal(header.text), header.period
        if isinstance(line, Row) and sheet.record:
            words = row_name(header, self.table.keys[0].label, sheet.record.word)
            return None if period and period.first < period.last else Name(words, "thing")
        if period or (path_year(line.path) and not sheet.grid):
            text = header.wording if sheet.grid else str(path_year(line.path) or header.wording)
            return Name(
                one_of([text, text, text.removeprefix("FY").strip(), _QUARTERS.get(text, text)]), "time"
            )
        if term := sheet.terms.get(header.text):
            return Name(term.word, "measure", term)
        role = "thing" if sheet.grid or isinstance(line, Column) else "measure"
        return Name(one_of([text, text.lower()]), role) if 0 < len(text.split()) <= 7 else None

    def crossing(self, line: Line, cell: Cell) -> Row | Column:
        return self._lines[isinstance(line, Row)][cell]

    def figures(self, line: Line) -> list[Figure]:
        pairs = ((cell, self.crossing(line, cell)) for cell in line.cells if cell.is_number)
        return [
            Figure(Operand(c, c.quantities[0]), other, self.names[other])
            for c, other in pairs
            if other in self.names
        ]

    def totals(self, line: Line) -> list[Operand]:
        return [
            Operand(c, c.quantities[0])
            for c in line.cells
            if c.is_number and self.crossing(line, c).is_summary
        ]

    def pick(self, count: int, *roles: str, totals: bool = False) -> tuple[Row | Column, list[Figure]]:
        """A line, and some of its figures in order of time or of reading, whose role is one of `roles`."""
        role, options = self.chance.choice(roles), []
        for line in self.chance.sample([*self.names], min(len(self.names), 8)):
            found = [
                f for f in self.figures(line) if f.name.role == role and (totals or not f.line.is_summary)
            ]
            if len(found) >= count and not self.names[line].role == "time" == role:
                options.append((line, found))
        line, found = self.chance.choice(options)
        chosen = sorted(self.chance.sample(found, count), key=found.index)
        if role == "time":
            chosen.sort(key=lambda figure: (path_year(figure.line.path), figure.line.path[-1].period or ()))
        owner = self.chance.choice([line, chosen[0].line])
        self.subject = "" if owner.is_summary else self._header(owner).text
        return line, chosen

    def term(self, *names: Name) -> Term | None:
        return next((name.term for name in names if name.term), self.sheet.subject)

    def phrase(self, *names: Name, bare: bool = False) -> str:
        """A noun phrase for the figure that some lines name: "North's sales in 2023"."""
        times, measures, things = (
            [n.words for n in names if n.role == role] for role in ("time", "measure", "thing")
        )
        measure = " ".join(measures) or (self.sheet.subject.word if self.sheet.subject and not bare else "")
        thing = " [in|for|at|] ".join(self.chance.sample(things, len(things)))
        core = measure or thing or "[amount|figure|value]"
        if measure and thing:
            forms = [
                f"{thing}'s {measure}",
                f"{measure} [for|for|of|in|at|on|from] {thing}",
                f"{thing} {measure}",
            ]
            core = one_of(forms if measures else [*forms, thing])
        return (
            f"[{core} [in|in|for|during] {times[0]}|{core} in {times[0]}|{times[0]} {core}]"
            if times
            else core
        )

    def slots(self, *names: Name) -> dict[str, str | None]:
        """`x` is the figure as a noun. "How {much} did {acts}" is "how much did North sell in 2023"."""
        term = self.term(*names)
        measure = next((name.words for name in names if name.role == "measure"), term.word if term else "")
        who = next((name.words for name in names if name.role == "thing"), None)
        rest = " ".join(name.scope for name in names if name.role != "measure" and name.words != who)
        if who and term and term.unit == "money" and self.chance.random() < 0.3:
            who, rest = None, f"[on|from|for] {who} {rest}"
        verb = (term and term.verb) or "[have|have|record|report|get]"
        is_single = not any(name.role == "measure" and name.term is None for name in names)
        return {
            "x": self.phrase(*names),
            "m": measure,
            "much": term.how_much if term and is_single else f"much {measure}",
            "acts": f"{who or '[we|we|I|they]'} {verb} {rest}",
            "owner": who,
            "verb": verb,
            "if_verb": only_if(term and term.verb and is_single),
            "past": (term and term.past) or "had",
            "counted": measure if term and term.unit == "count" else None,
            "scope": names[-1].scope,
        }


def joined(figures: Sequence[Figure]) -> Name:
    words = [figure.name.words for figure in figures]
    return Name(f"{', '.join(words[:-1])} and {words[-1]}", figures[0].name.role)
