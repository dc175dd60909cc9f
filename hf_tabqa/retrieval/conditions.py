"""Asked for "the total for North in March", a program over a whole column answers another question."""

import re

from hf_tabqa.documents.document import Column, Line, Table
from hf_tabqa.documents.profiles import Content, profile_of
from hf_tabqa.documents.question import Question
from hf_tabqa.programs.filters import overlapping
from hf_tabqa.programs.language import Call, Excerpt, Program, references, walk
from hf_tabqa.programs.operators import THRESHOLDS
from hf_tabqa.retrieval.query import Query
from hf_tabqa.retrieval.words import stems

_HOW_MANY = re.compile(r"\b(?:how many|number of) (.*)", re.IGNORECASE)


def overlooked(program: Program, query: Query) -> str:
    """The category, time or measure that the question names and the program passes over, if any."""
    pieces = references(program)
    columns = [piece for piece in pieces if isinstance(piece, Column)]
    if not columns:
        return ""
    table, question = query.index.table_at(columns[0].place), query.question
    if measure := _counted_measure(program, table, question):
        return f"the question asks for '{measure.label}', and the model only counted rows"
    used = [piece.label if isinstance(piece, Line) else piece.text for piece in pieces]
    free = set(query.stems) - set(
        stems(" ".join([*used, table.caption, *(c.label for c in table.all_columns)]))
    )
    for text in (text for word in sorted(free) for text in query.index.categories.get((table, word), ())):
        if set(stems(text)) - {""} <= free and len(text) > 2:
            return f"the question names '{text}', and the model did not limit the rows to it"
    if any(isinstance(piece, Excerpt) and piece.fragment is question for piece in pieces):
        return ""
    lines = [line for line in map(profile_of, table.keys) if line.content == Content.TIMES]
    for phrase in question.phrases:
        text = question.text[phrase.start : phrase.end]
        if set(stems(text)) & free and any(
            not overlapping(line, phrase.periods)[line.counted].all() for line in lines
        ):
            return f"the question names '{text}', and the model did not limit the rows to it"
    return ""


def _counted_measure(program: Program, table: Table, question: Question) -> Column | None:
    """With a column of units, "how many units" asks for their sum."""
    steps = [node for node in walk(program) if isinstance(node, Call)]
    asked = _HOW_MANY.search(question.text)
    if not asked or not any(step.operator in ("count", "group_count") for step in steps):
        return None
    tested, words = (
        [step.arguments[1] for step in steps if step.operator in THRESHOLDS],
        list(filter(None, stems(asked[1]))),
    )
    for column in table.columns:
        name = list(filter(None, stems(column.label)))
        if (
            name
            and name == words[: len(name)]
            and column not in tested
            and profile_of(column).content == Content.NUMBERS
        ):
            return column
    return None
