"""Answers as HTML, each above its tables with the cells that it used marked."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup, escape

from hf_tabqa.documents.document import Column, Document, Place, Row, Table
from hf_tabqa.pipelines.answer import Answer, Evidence

FIRST_ROWS = 40
"""Of a longer table, only these and the rows that were used are shown, and the page says how many are not."""

# Gradio reads "${...}" and "{{...}}" as templates.
_BRACES = str.maketrans({"{": "&#123;", "}": "&#125;", "`": "&#96;"})


class _Box(NamedTuple):
    text: str
    is_used: bool
    is_label: bool = False


class _Grid(NamedTuple):
    caption: str
    header: list[_Box]
    rows: list[list[_Box]]
    hidden: int


@cache
def _templates() -> Environment:
    def as_text(value: Any) -> Markup:
        return value if isinstance(value, Markup) else Markup(str(escape(value)).translate(_BRACES))

    return Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True, finalize=as_text)


def render(template: str, **values: Any) -> str:
    """Every value stays text."""
    return _templates().get_template(f"{template}.html").render(**values)


def view(document: Document, answers: Sequence[Answer]) -> str:
    return render("answers", shown=[(answer, *_sources(document, answer.evidence)) for answer in answers])


def page(document: Document, answers: Sequence[Answer]) -> str:
    """One file, which runs no script and fetches nothing."""
    return render("page", body=Markup(view(document, answers)))


def _sources(document: Document, evidence: Sequence[Evidence]) -> tuple[list[_Grid], list[Evidence]]:
    used = {(piece.source, piece.table, piece.row, piece.column) for piece in evidence}
    grids = (_grid(table, used) for table in document.tables if _holds(table, used))
    sentences = [piece for piece in evidence if piece.passage or not (piece.column or piece.row_header)]
    return list(grids), sentences


def _holds(table: Table, used: set[Any]) -> bool:
    tables = {place[:2] for place in used}
    return any(row.place[:2] in tables for row in table.rows)


def _grid(table: Table, used: set[Any]) -> _Grid:
    def is_used(place: Place) -> bool:
        return place[:4] in used

    def heading(column: Column) -> _Box:
        return _Box(column.label, is_used(column.place) or any(is_used(own.place) for own in column.path))

    def boxes(row: Row) -> list[_Box]:
        pieces = {piece.place.column: piece for piece in (*row.path, *row.cells)}
        if len(table.keys) == 1 and row.path:
            label = row.path[-1]
            pieces[table.keys[0].place.column] = type(label)(row.label, label.place, ())
        found = ((pieces.get(column.place.column), column) for column in columns)
        return [
            _Box(
                own.text if own else "",
                is_used(row.place) or bool(own and is_used(own.place)),
                at in table.keys,
            )
            for own, at in found
        ]

    columns = sorted((c for c in table.all_columns if c.place.column), key=lambda c: c.place.column or 0)
    marked = {place[:3] for place in used}
    rows = [row for at, row in enumerate(table.rows) if at < FIRST_ROWS or row.place[:3] in marked]
    caption = " – ".join(filter(None, [Path(table.rows[0].place.source).name, table.caption]))
    return _Grid(caption, list(map(heading, columns)), list(map(boxes, rows)), len(table.rows) - len(rows))
