"""Files of questions, and files of answers."""

import csv
import json
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from hf_tabqa.documents.entries import read_entries
from hf_tabqa.documents.question import read_question
from hf_tabqa.errors import TabQAError, located
from hf_tabqa.files import replacing
from hf_tabqa.pipelines.answer import Answer

_COLUMNS = ("question", "answer", "display", "confidence", "program", "formula", "evidence")
_LONGEST_CELL = 32_767  # Excel's limit
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def read_questions(path: Path) -> list[str]:
    """One a line; a column "question" of a CSV or TSV file; or JSON strings or objects with that field."""
    entries = read_entries(path)
    for number, entry in entries.items():
        with located(f"{path}, entry {number}"):
            read_question(entry["question"])
    return [entry["question"] for entry in entries.values()]


def writer_for(path: Path) -> Callable[[Sequence[Answer]], None]:
    """The extension is checked at once, before any question is answered."""
    writers = {".csv": _write_csv, ".xlsx": _write_workbook, ".jsonl": _write_lines}
    if (write := writers.get(path.suffix.lower())) is None:
        raise TabQAError(f"{path}: cannot write this type of file; the types are {', '.join(writers)}")

    def write_atomically(answers: Sequence[Answer]) -> None:
        with replacing(path) as partial:
            write(partial, answers)

    return write_atomically


def _rows(answers: Sequence[Answer]) -> list[Sequence[Any]]:
    """Other readings follow their question's answer."""
    rows = [
        (
            a.question,
            a.answer,
            a.display,
            round(a.confidence, 3),
            a.program,
            a.formula,
            "; ".join(map(str, (*a.evidence, *a.links))),
        )
        for answer in answers
        for a in (answer, *answer.alternatives)
    ]
    texts = ([json.dumps(v, ensure_ascii=False) if isinstance(v, list) else v for v in row] for row in rows)
    return [_COLUMNS, *([_CONTROL.sub(" ", v) if isinstance(v, str) else v for v in row] for row in texts)]


def _write_lines(path: Path, answers: Sequence[Answer]) -> None:
    path.write_text("".join(f"{json.dumps(answer.to_dict())}\n" for answer in answers), "utf-8")


def _write_csv(path: Path, answers: Sequence[Answer]) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_as_text, row) for row in _rows(answers))


def _as_text(value: Any) -> Any:
    """A spreadsheet takes nothing for a formula after an apostrophe."""
    return (
        f"'{value}" if isinstance(value, str) and value.lstrip().startswith(tuple("=+-@＝＋－＠")) else value
    )


def _write_workbook(path: Path, answers: Sequence[Answer]) -> None:
    from openpyxl import Workbook  # slow to import

    book = Workbook()
    for number, row in enumerate(_rows(answers), start=1):
        if any(isinstance(value, str) and len(value) > _LONGEST_CELL for value in row):
            raise TabQAError(
                f"the answer to '{row[0]}' is too long for a workbook's cell; write a .jsonl file"
            )
        for column, value in enumerate(row, start=1):
            cell = book.active.cell(number, column, value)
            if isinstance(value, str):
                cell.data_type, cell.quotePrefix = "s", value.startswith(tuple("=+-@"))
    book.save(path)
