"""A user's own questions: a file of `file`, `question`, and a `formula` or an `answer`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from hf_tabqa.data.example import Example
from hf_tabqa.data.own.formulas import from_formula
from hf_tabqa.data.own.guessing import from_answer
from hf_tabqa.data.own.stated import gives
from hf_tabqa.documents.document import Document
from hf_tabqa.documents.entries import Entry, read_entries
from hf_tabqa.documents.question import read_question
from hf_tabqa.documents.sources import read
from hf_tabqa.errors import TabQAError, located
from hf_tabqa.files import is_strings
from hf_tabqa.programs.executor import Result, execute
from hf_tabqa.programs.language import UNANSWERABLE, ProgramError
from hf_tabqa.programs.rendering import source
from hf_tabqa.programs.units import aligned


@dataclass(frozen=True, slots=True)
class OwnExample(Example):
    """`stated` is the answer as the user wrote it. `problem` says why there is no program to train on."""

    stated: Any = None
    problem: str = ""

    def is_answered_by(self, result: Result | None) -> bool:
        if self.program is not None or self.stated is None:
            return Example.is_answered_by(self, result)
        return gives(result, self.stated)


def read_examples(path: str | Path) -> list[OwnExample]:
    """From a CSV, TSV, JSON or JSON Lines file, or from each `questions.*` below a folder.

    Each `file` is relative to the folder of the file that names it.

    A wrong formula is an error. An answer that no program gives, or that several do, is a `problem`.
    """
    path, examples = Path(path), []
    if path.is_dir():
        if not (files := sorted(path.rglob("questions.*"))):
            raise TabQAError(f"{path}: no file in it is named 'questions.csv' or 'questions.jsonl'")
        return [example for file in files for example in read_examples(file)]
    document = cache(lambda *names: read([path.parent / name for name in names]))
    for number, entry in read_entries(path).items():
        name = f"{path}, entry {number}"
        with located(name):
            examples.append(_example(name, entry, document))
    return examples


def _example(name: str, entry: Entry, document_of: Callable[..., Document]) -> OwnExample:
    files, formula, stated = entry.get("file"), entry.get("formula"), entry.get("answer")
    files = [files] if isinstance(files, str) else files
    if not files or not is_strings(files):
        raise TabQAError("it names no 'file'")
    if formula is None and "answer" not in entry:
        raise TabQAError("it has neither a 'formula' nor an 'answer'")
    question, document = read_question(entry["question"]), document_of(*files)
    try:
        if formula is not None:
            program = from_formula(str(formula), question, document)
        else:
            program = UNANSWERABLE if stated is None else from_answer(stated, question, document)
    except ProgramError as error:
        if formula is not None:
            raise
        return OwnExample(name, question, document, stated=stated, problem=str(error))
    result = None if program == UNANSWERABLE else execute(aligned(program))
    if stated is not None and not gives(result, stated):
        raise TabQAError(f"{source(program)} gives {result}, not {stated}")
    return OwnExample(name, question, document, program, result, stated=stated)
