"""Asked for "the total for North in March", a program over a whole column answers another question."""

from hf_tabqa.documents.document import Column, Line
from hf_tabqa.documents.profiles import Content, profile_of
from hf_tabqa.programs.filters import overlapping
from hf_tabqa.programs.language import Excerpt, Program, references
from hf_tabqa.retrieval.query import Query
from hf_tabqa.retrieval.words import stems


def overlooked(program: Program, query: Query) -> str:
    """The category or the time that the question names and the program does not filter by, if any."""
    pieces = references(program)
    columns = [piece for piece in pieces if isinstance(piece, Column)]
    if not columns:
        return ""
    table, question = query.index.table_at(columns[0].place), query.question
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
