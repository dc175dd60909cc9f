"""MultiHiertt (Zhao et al., 2022) as a `datasets` builder, as `Example`s, and the answers that it expects."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from hf_tabqa.data.example import Example
from hf_tabqa.data.finqa_programs import from_finqa, to_finqa
from hf_tabqa.data.split_files import TEXT, TEXTS, Record, SplitFiles, listed_records
from hf_tabqa.documents.builder import DocumentBuilder
from hf_tabqa.documents.document import Operand
from hf_tabqa.documents.question import read_question
from hf_tabqa.documents.webpages import add_html
from hf_tabqa.errors import TabQAError
from hf_tabqa.files import is_strings
from hf_tabqa.programs.display import display
from hf_tabqa.programs.executor import Result
from hf_tabqa.programs.language import Program, ProgramError

_PLACEHOLDER = re.compile(r"## Table (\d{1,4}) ##")


class MultiHiertt(SplitFiles):
    """`answer` is JSON text. It and `program` are None where a file lacks them."""

    TITLE = "MultiHiertt"
    DESCRIPTION = "Numerical questions over several hierarchical tables and their text from annual reports."
    HOMEPAGE, LICENSE = "https://github.com/psunlpgroup/MultiHiertt", "MIT"
    URL = ""
    FILE_NAMES = ("{}.json",)
    COLUMNS = (("paragraphs", TEXTS), ("tables", TEXTS), ("program", TEXT), ("answer", TEXT))

    @staticmethod
    def flatten(path: Path) -> Iterator[tuple[str, Record]]:
        for where, raw in listed_records(path, "MultiHiertt"):
            match raw:
                case {
                    "uid": str(name),
                    "paragraphs": text,
                    "tables": tables,
                    "qa": {"question": str(question)} as qa,
                } if is_strings(text) and is_strings(tables) and isinstance(qa.get("program"), str | None):
                    answer = None if qa.get("answer") is None else json.dumps(qa["answer"])
                    gold = {"program": qa.get("program"), "answer": answer}
                    yield (
                        where,
                        {"id": name, "question": question, "paragraphs": text, "tables": tables, **gold},
                    )
                case _:
                    raise TabQAError(f"{where}: expected a 'uid', 'paragraphs', 'tables' and 'qa.question'")


def to_example(record: Record, *, gold: bool = True) -> Example:
    """With `gold=False`, nothing but the document and the question is read."""
    builder, tables = DocumentBuilder(record["id"], "point"), dict(enumerate(record["tables"]))
    for text in record["paragraphs"]:
        if placeholder := _PLACEHOLDER.fullmatch(text):
            add_html(builder, tables.pop(int(placeholder[1]), "<p>"))
        else:
            builder.add_paragraph(text)
    for table in tables.values():
        add_html(builder, table)
    question, document = read_question(record["question"]), builder.build()
    if not gold or record["answer"] is None:
        return Example(record["id"], question, document)
    program = None
    with suppress(ProgramError):
        program = from_finqa(re.sub(", ?", ", ", record["program"] or ""), question, document, [])
    return Example(record["id"], question, document, program, json.loads(record["answer"]))


def to_prediction(program: Program, result: Result, example: Example, record: Record) -> dict[str, Any]:
    """Arithmetic is submitted as a program, and anything else as text."""
    if not isinstance(result, float):
        spans = result if isinstance(result, list) else [display(result, program, "")]
        return {"predicted_ans": " ".join(map(_text, spans)), "predicted_program": []}
    with suppress(ProgramError):
        if not isinstance(program, Operand) and (tokens := to_finqa(program, []))[2] != "const_0":
            return {"predicted_ans": result, "predicted_program": tokens}
    figure = program.quantity.figure if isinstance(program, Operand) else result
    return {"predicted_ans": _text(figure), "predicted_program": []}


def _text(value: Any) -> str:
    return f"{value:.15g}" if isinstance(value, float) else str(value)
