"""FinQA (Chen et al., 2021) as a `datasets` builder and as `Example`s."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from hf_tabqa.data.example import Example
from hf_tabqa.data.finqa_programs import from_finqa
from hf_tabqa.data.split_files import GRID, TEXT, TEXTS, Record, SplitFiles, listed_records
from hf_tabqa.documents.builder import DocumentBuilder
from hf_tabqa.documents.finqa import add_finqa, check_page, restore
from hf_tabqa.documents.question import read_question
from hf_tabqa.errors import TabQAError, located
from hf_tabqa.programs.executor import Result
from hf_tabqa.programs.language import ProgramError


class FinQA(SplitFiles):
    """`program` and `answer` are None where a file has no gold fields. `gold_inds` is never read."""

    TITLE = "FinQA"
    DESCRIPTION = "Numerical questions over pages of earnings reports, with programs."
    HOMEPAGE, LICENSE = "https://github.com/czyssrs/FinQA", "MIT"
    URL = "https://raw.githubusercontent.com/czyssrs/FinQA/0f16e2867befa6840783e58be38c9efb9229d742/dataset"
    FILE_NAMES = ("{}.json",)
    COLUMNS = (
        ("pre_text", TEXTS),
        ("table", GRID),
        ("post_text", TEXTS),
        ("program", TEXT),
        ("answer", TEXT),
    )

    @staticmethod
    def flatten(path: Path) -> Iterator[tuple[str, Record]]:
        for where, raw in listed_records(path, "FinQA"):
            yield where, _flatten(raw, where)


load_records, read_records = FinQA.load, FinQA.read


def to_example(record: Record, *, gold: bool = True) -> Example:
    """With `gold=False`, nothing but the page and the question is read."""
    question = read_question(restore(record["question"]))
    builder = DocumentBuilder(record["id"])
    add_finqa(builder, record)
    document = builder.build()
    if not gold:
        return Example(record["id"], question, document)
    program = None
    with suppress(ProgramError):
        program = from_finqa(record["program"] or "", question, document, record["table"])
    return Example(record["id"], question, document, program, _answer(record["answer"]), origin=FinQA.TITLE)


def _flatten(raw: Any, where: str) -> Record:
    check_page(raw, where)
    qa = raw.get("qa")
    if not isinstance(raw.get("id"), str):
        raise TabQAError(f"{where}: 'id' must be a string")
    if not isinstance(qa, dict) or not isinstance(qa.get("question"), str):
        raise TabQAError(f"{where}: 'qa.question' must be a string")
    if not isinstance(qa.get("program"), str | None):
        raise TabQAError(f"{where}: 'qa.program' must be a string")
    answer = None if qa.get("exe_ans") is None else str(qa["exe_ans"])
    with located(where):
        _answer(answer)
    page = {field: raw[field] for field in ("pre_text", "table", "post_text")}
    return {
        "id": raw["id"],
        "question": qa["question"],
        **page,
        "program": qa.get("program"),
        "answer": answer,
    }


def _answer(text: str | None) -> Result | None:
    if text is None or text in ("yes", "no"):
        return None if text is None else text == "yes"
    try:
        return float(text)
    except ValueError:
        raise TabQAError("'qa.exe_ans' must be a number, 'yes' or 'no'") from None
