"""Questions written from templates over any document.

They teach what FinQA never asks and analysts do: look a figure up, name the best row, total a column, quote.
They also drill the order of operands, which FinQA alone has too few questions for.
"""

import random
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import permutations

from hf_tabqa.data.example import Example
from hf_tabqa.documents.document import Cell, Column, Document, Operand, Row, Table
from hf_tabqa.documents.headers import is_total
from hf_tabqa.documents.periods import amount_lists, amount_years, path_year
from hf_tabqa.documents.question import read_question
from hf_tabqa.programs.canonical import canonical
from hf_tabqa.programs.executor import execute
from hf_tabqa.programs.language import Constant, Excerpt, Program, ProgramError, call

Draft = tuple[str, Program]
"""A question in which "[a|b]" offers a choice of words, and its program."""

_SUBJECT = re.compile(
    r"(?:^|, )(?:the |our )?((?:[a-z-]+ ){1,6})(?:was|were|totaled|amounted to)(?: approximately)? $",
    re.IGNORECASE,
)
_EXTREMES = {"max": "[highest|largest|greatest]", "min": "[lowest|smallest]"}


def synthesize(documents: Sequence[Document], count: int, seed: int = 0) -> list[Example]:
    """Up to `count` examples, spread over the kinds of question."""
    chance = random.Random(seed)
    examples: list[Example] = []
    for writer in chance.choices(list(_WRITERS), list(_WRITERS.values()), k=count):
        for document in chance.choices(documents, k=50):
            if drafts := list(writer(document)):
                text, program = chance.choice(drafts)
                text = re.sub(r"\[(.*?)\]", lambda choice: chance.choice(choice[1].split("|")), text)
                with suppress(ProgramError):
                    name, question = f"synthetic-{len(examples)}", read_question(text)
                    examples.append(Example(name, question, document, program, execute(program)))
                break
    return examples


def _names(lines: Sequence[Row | Column]) -> dict[Row | Column, str]:
    """What a person would call each line, leaving out those that no short name tells apart."""
    plain = {
        line: re.sub(r" ?\(.*?\)|[\[\]:|]", "", line.path[-1].text).strip() for line in lines if line.path
    }
    names = {line: str(path_year(line.path) or name) for line, name in plain.items()}
    counts = Counter(names.values())
    return {line: name for line, name in names.items() if counts[name] == 1 and 0 < len(name.split()) <= 7}


def _named_cells(table: Table) -> dict[tuple[str, str], Cell]:
    """Cells by subject and by period or column, whichever way round the table has them."""
    columns = {cell: name for line, name in _names(table.columns).items() for cell in line.cells}
    found = {}
    for line, name in _names(table.rows).items():
        for cell in filter(columns.__contains__, line.cells):
            found[(columns[cell], name) if name.isdigit() else (name, columns[cell])] = cell
    return {key: cell for key, cell in found.items() if not key[0].isdigit()}


def _figures(document: Document) -> Iterator[dict[tuple[str, str], Operand]]:
    for table in document.tables:
        yield {
            key: Operand(cell, cell.quantities[0])
            for key, cell in _named_cells(table).items()
            if cell.is_number
        }


def _lookups(document: Document) -> Iterator[Draft]:
    for figures in _figures(document):
        for (subject, where), figure in figures.items():
            opening = "[what was|what was the|what were|what is the|how much was|how much were]"
            if where.isdigit():
                yield f"{opening} [{subject} in {where}|{subject} for {where}|{where} {subject}]?", figure
            else:
                yield f"{opening} [{where} of {subject}|{where} for {subject}|{subject} for {where}]?", figure


def _changes(document: Document) -> Iterator[Draft]:
    for figures in _figures(document):
        for (subject, year), new in figures.items():
            if year.isdigit() and (old := figures.get((subject, before := str(int(year) - 1)))):
                period = f"[from {before} to {year}|between {before} and {year}|in {year}]"
                moved = f"{subject} [change|change|grow|rise|increase] {period}?"
                yield f"[by how much|how much] did {moved}", call("subtract", new, old)
                if new.value < old.value:
                    yield (
                        f"[by how much|how much] did {subject} [fall|drop] {period}?",
                        call("subtract", old, new),
                    )
                yield f"[by what percentage|by what percent|how fast] did {moved}", call("growth", new, old)


def _shares(document: Document) -> Iterator[Draft]:
    for figures in _figures(document):
        totals = [key for key in figures if key[0].lower().startswith("total")]
        for (subject, where), part in figures.items():
            for total in (key for key in totals if key[1] == where and key[0] != subject):
                if 0 < part.value < figures[total].value:
                    whole = f"{where} {total[0]}" if where.isdigit() else f"total {where}"
                    text = f"what [share|fraction|proportion] of {whole} [came from|was|is due to] {subject}?"
                    yield text, call("divide", part, figures[total])


def _two_subjects(document: Document) -> Iterator[Draft]:
    for figures in _figures(document):
        for ((one, where), first), ((other, there), second) in permutations(figures.items(), 2):
            if where == there and first.value > 0 < second.value and first.unit == second.unit:
                scope = f"in {where}" if where.isdigit() else f"for {where}"
                for text, program in _relations(one, other, first, second):
                    yield from ((f"{text} {scope}?", program), (f"{scope}[,|] {text}?", program))


def _two_columns(document: Document) -> Iterator[Draft]:
    for figures in _figures(document):
        for ((subject, where), first), ((other, there), second) in permutations(figures.items(), 2):
            if subject == other and first.value > 0 < second.value and first.unit == second.unit:
                if where.isdigit() and there.isdigit():
                    yield from _two_years(subject, where, there, first, second)
                else:
                    yield from (
                        (f"for {subject}, {t}?", p) for t, p in _relations(where, there, first, second)
                    )


def _relations(one: str, other: str, first: Operand, second: Operand) -> Iterator[Draft]:
    yield f"what [is|was] the ratio of {one} to {other}", call("divide", first, second)
    yield (
        f"what [is|was] the [sum|total|combined amount] of {one} and {other}",
        canonical(call("add", first, second)),
    )
    yield f"[was|were|is] {one} [greater|higher|larger|more] than {other}", call("greater", first, second)
    if first.value > second.value:
        gap = call("subtract", first, second)
        yield f"what [is|was] the difference between [{one} and {other}|{other} and {one}]", gap
        yield f"how much [higher|larger|greater|more] was {one} than {other}", gap
    else:
        yield (
            f"what [is|was|were] {one} as a [percentage|percent|share] of {other}",
            call("divide", first, second),
        )
        yield f"what [percentage|percent|portion] of {other} [is|was] {one}", call("divide", first, second)


def _two_years(subject: str, year: str, other: str, first: Operand, second: Operand) -> Iterator[Draft]:
    yield (
        f"what [is|was] the ratio of {subject} in {year} [to|compared to] {other}?",
        call("divide", first, second),
    )
    yield f"was {subject} [greater|higher|larger] in {year} than in {other}?", call("greater", first, second)
    if year > other:
        both, total = f"[{year} and {other}|{other} and {year}]", canonical(call("add", first, second))
        yield f"what [is|was] the [combined|total] {subject} [for|in] {both}?", total
        yield (
            f"what [is|was] the average {subject} [for|in] {both}?",
            canonical(call("divide", total, Constant(2))),
        )
        period = f"[from {other} to {year}|between {other} and {year}]"
        yield f"what [is|was] the [change|net change] in {subject} {period}?", call("subtract", first, second)
        yield (
            f"what [is|was] the [growth|percentage change] in {subject} {period}?",
            call("growth", first, second),
        )


def _series(document: Document) -> Iterator[tuple[Row | Column, str, str]]:
    """Lines of comparable numbers, each with its name and a word for what its cells stand for."""
    for table in document.tables:
        for lines, others in ((table.rows, table.columns), (table.columns, table.rows)):
            dated = all(path_year(other.path) for other in others if not is_total(other.path))
            noun = table.corner if table.corner.isalpha() else "[segment|item|category|region|product|one]"
            for line, name in _names(lines).items():
                numeric = len(line.cells) > 1 + (not dated) and all(cell.is_number for cell in line.cells)
                if numeric and (dated or lines is table.columns) and not (dated and name.isdigit()):
                    subject = f"[amount|value|figure] in {name}" if name.isdigit() else name
                    yield line, subject, "year" if dated else noun


def _rankings(document: Document) -> Iterator[Draft]:
    for line, subject, noun in _series(document):
        for extreme, word in _EXTREMES.items():
            yield f"which {noun} [had|has|shows] the {word} {subject}?", call(f"arg{extreme}", line)
            if noun == "year":
                yield f"[in which year|in what year|when] was {subject} {word}?", call(f"arg{extreme}", line)


def _aggregates(document: Document) -> Iterator[Draft]:
    for line, subject, noun in _series(document):
        over = "[ over all years| across the years|]" if noun == "year" else "[ across all rows| overall||]"
        words = {"sum": "[total|combined|sum of]", "mean": "[average|mean]", **_EXTREMES}
        for operator, word in words.items():
            if operator != "sum" or not any(is_total(cell.row_path) for cell in line.cells):
                yield f"what [is|was] the {word} {subject}{over}?", call(operator, line)


def _text_cells(document: Document) -> Iterator[Draft]:
    for table in document.tables:
        for (subject, column), cell in _named_cells(table).items():
            if not cell.quantities and cell.text[0].isalpha() and not column.isdigit():
                yield f"what [is|was] the {column} [of|for] {subject}?", Excerpt(cell, 0, len(cell.text))


def _stated_amounts(document: Document) -> Iterator[tuple[str, str, Operand]]:
    for passage in document.passages:
        for amounts in amount_lists(passage):
            if subject := _SUBJECT.search(passage.text, 0, amounts[0].start):
                years = amount_years(passage)
                for amount in amounts if years else amounts[:1]:
                    yield (
                        subject[1].strip(),
                        f" in {years[amount]}" if years else "",
                        Operand(passage, amount),
                    )


def _text_lookups(document: Document) -> Iterator[Draft]:
    for subject, when, amount in _stated_amounts(document):
        yield f"[what was|what was the|what were the|how much was the] {subject}{when}?", amount


def _quotations(document: Document) -> Iterator[Draft]:
    for passage in document.passages:
        topic = re.search(r"\b(?:of|for|to|in|on) (?:the |our )?((?:[a-z]{5,} ?){2,3})", passage.text)
        if topic and len(passage.text) < 250 and sum(topic[1] in p.text for p in document.passages) == 1:
            text = f"what [does the report say|is said|do they say] about {topic[1].strip()}?"
            yield text, Excerpt(passage, 0, len(passage.text))


_WRITERS: dict[Callable[[Document], Iterator[Draft]], int] = {
    _lookups: 6,
    _changes: 3,
    _shares: 2,
    _two_subjects: 9,
    _two_columns: 6,
    _rankings: 3,
    _aggregates: 3,
    _text_cells: 1,
    _text_lookups: 2,
    _quotations: 1,
}
