"""TAT-QA (Zhu et al., 2021) as a `datasets` builder, as `Example`s, and the answers that it expects."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from hf_tabqa.data.example import Example
from hf_tabqa.data.split_files import GRID, TEXT, TEXTS, Record, SplitFiles, listed_records
from hf_tabqa.data.tatqa_programs import from_tatqa
from hf_tabqa.documents.builder import DocumentBuilder
from hf_tabqa.documents.document import Document, Operand
from hf_tabqa.documents.quantities import SCALE_NAMES, stated_scale
from hf_tabqa.documents.question import read_question
from hf_tabqa.errors import TabQAError
from hf_tabqa.files import is_grid
from hf_tabqa.programs.display import parts, shown_unit
from hf_tabqa.programs.executor import Result, execute
from hf_tabqa.programs.language import Program, ProgramError
from hf_tabqa.programs.units import aligned, unit_of

_GOLD = ("derivation", "answer_type", "answer_from", "scale")
_LEAD_IN = re.compile(r"\btable\b|\bfollow(?:s|ing)\b|\bbelow\b|:\s*$", re.IGNORECASE)


class TatQA(SplitFiles):
    """`answer` is JSON text. It and the other gold fields are None where a file lacks them."""

    TITLE = "TAT-QA"
    DESCRIPTION = "Questions over a table and its paragraphs from annual reports."
    HOMEPAGE, LICENSE = "https://github.com/NExTplusplus/TAT-QA", "CC BY 4.0"
    URL = "https://raw.githubusercontent.com/NExTplusplus/TAT-QA/870accc41953dcde885aabeb963d94aabdc0fbc3/dataset_raw"
    FILE_NAMES = ("tatqa_dataset_{}.json", "{}.json")
    COLUMNS = (
        ("table", GRID),
        ("paragraphs", TEXTS),
        *((name, TEXT) for name in ("table_id", "answer", *_GOLD)),
    )

    @staticmethod
    def flatten(path: Path) -> Iterator[tuple[str, Record]]:
        for where, raw in listed_records(path, "TAT-QA"):
            match raw:
                case {
                    "table": {"uid": str(name), "table": table},
                    "paragraphs": list(),
                    "questions": list(),
                } if is_grid(table):
                    context = {
                        "table_id": name,
                        "table": table,
                        "paragraphs": _texts(raw["paragraphs"], where),
                    }
                    yield from ((where, context | _question(asked, where)) for asked in raw["questions"])
                case _:
                    raise TabQAError(
                        f"{where}: expected a 'table' with 'uid' and 'table', 'paragraphs' and 'questions'"
                    )


def _texts(paragraphs: list[Any], where: str) -> list[str]:
    if not all(
        isinstance(paragraph, dict) and isinstance(paragraph.get("text"), str) for paragraph in paragraphs
    ):
        raise TabQAError(f"{where}: each paragraph needs a 'text'")
    return [paragraph["text"] for paragraph in paragraphs]


def _question(asked: Any, where: str) -> dict[str, Any]:
    match asked:
        case {"uid": str(name), "question": str(text)} if all(
            isinstance(asked.get(f), str | None) for f in _GOLD
        ):
            answer = None if asked.get("answer") is None else json.dumps(asked["answer"])
            return {
                "id": name,
                "question": text,
                "answer": answer,
                **{field: asked.get(field) for field in _GOLD},
            }
    raise TabQAError(f"{where}: each question needs a 'uid' and a 'question'")


def to_example(record: Record, *, gold: bool = True) -> Example:
    """With `gold=False`, nothing but the context and the question is read."""
    question = read_question(record["question"])
    document = _document(record["table_id"], tuple(map(tuple, record["table"])), tuple(record["paragraphs"]))
    if gold and record["answer"] is not None:
        with suppress(ProgramError):
            program = from_tatqa(record, json.loads(record["answer"]), question, document)
            return Example(
                record["id"], question, document, program, execute(aligned(program)), origin=TatQA.TITLE
            )
    return Example(record["id"], question, document, origin=TatQA.TITLE)


@lru_cache(maxsize=8)
def _document(name: str, table: tuple[tuple[str, ...], ...], paragraphs: tuple[str, ...]) -> Document:
    """The files do not say where the table stood. It goes after the likeliest lead-in."""
    builder = DocumentBuilder(name)
    signs = [2 * (stated_scale(text[-150:]) > 1) + bool(_LEAD_IN.search(text[-250:])) for text in paragraphs]
    position = signs.index(max(signs)) + 1 if signs else 0
    for text in paragraphs[:position]:
        builder.add_paragraph(text)
    builder.add_table(table, "point")
    for text in paragraphs[position:]:
        builder.add_paragraph(text)
    return builder.build()


def to_prediction(program: Program, result: Result, example: Example, record: Record) -> list[Any]:
    """`[answer, scale]`. Items with different scales each carry their own."""
    spelled = [_spelled(value, part, example.question.text) for value, part in parts(result, program)]
    if len({scale for _, scale in spelled}) == 1:
        return [[text for text, _ in spelled], spelled[0][1]]
    return [[f"{text}{'%' if scale == 'percent' else f' {scale}'}".strip() for text, scale in spelled], ""]


def _spelled(value: Any, program: Program, question: str) -> tuple[str, str]:
    if isinstance(value, bool | str | list):
        return ("yes" if value else "no") if isinstance(value, bool) else str(value), ""
    unit = shown_unit(value, program, question)
    scale = "percent" if unit.kind in ("percent", "points") else SCALE_NAMES.get(round(unit.scale or 1), "")
    if unit.kind == "year":
        return f"{value:g}", ""
    if (
        unit.kind == "percent"
        and not re.search("%|percent", question, re.IGNORECASE)
        and unit_of(program).kind != "percent"
    ):
        return f"{value:.4f}", ""  # a ratio stays a fraction unless a percentage is asked for
    if isinstance(
        program, Operand
    ):  # the scorer reads "(1,234)" its own way, so a figure is quoted as written
        return program.text, "" if "%" in program.text or program.quantity.scale > 1 else scale
    return f"{round(100 * value if unit.kind == 'percent' else value, 4):.15g}", scale
