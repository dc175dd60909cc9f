"""Questions in, answers out. The command line, `ask` and `predict` all come through here."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from hf_tabqa import DEFAULT_MODEL
from hf_tabqa.documents.document import Document
from hf_tabqa.documents.quantities import DecimalMark
from hf_tabqa.documents.question import Question, read_question
from hf_tabqa.documents.sources import Sources, read
from hf_tabqa.errors import TabQAError
from hf_tabqa.modeling.backbones import quietly
from hf_tabqa.modeling.confidence import Reading, read_out
from hf_tabqa.modeling.model import TabQAModel
from hf_tabqa.modeling.search import Solution
from hf_tabqa.pipelines.abstention import objection
from hf_tabqa.pipelines.answer import Answer, evidence_of, nearest_evidence
from hf_tabqa.programs.display import display
from hf_tabqa.programs.rendering import formula, source
from hf_tabqa.programs.spreadsheets import spreadsheet_formula


class Answerer:
    """Keeps a model loaded. `model` is a `TabQAModel`, a folder, or a Hub repository."""

    def __init__(self, model: TabQAModel | str | Path = DEFAULT_MODEL) -> None:
        with quietly():
            self.model = TabQAModel.from_pretrained(model) if isinstance(model, str | Path) else model.eval()
        if self.model.processor is None:
            raise TabQAError("the model has no processor, so it was not trained to answer questions")

    def solutions(self, question: Question, document: Document) -> list[Solution]:
        """Every distinct result that the model finds, best first, without abstaining."""
        readings = read_out(self.model, question, document).readings
        return [reading.solution for reading in readings if reading.solution.result is not None]

    def __call__(self, sources: Sources, question: str, top: int = 1) -> Answer:
        """For several questions on the same files, pass the `Document` that `hf_tabqa.read` makes.

        With `top` above 1, the answer lists up to `top - 1` other readings.
        """
        if top < 1:
            raise TabQAError("top must be at least 1")
        found = read_out(self.model, read_question(question), read(sources))
        readings = [reading for reading in found.readings if reading.solution.result is not None]
        if reason := objection(found):
            answer = Answer(
                question, None, f"No answer: {reason}.", evidence=nearest_evidence(found.retrieved)
            )
        else:
            answer = _answer(question, readings.pop(0))
        return replace(
            answer, alternatives=tuple(_answer(question, reading) for reading in readings[: top - 1])
        )


def _answer(question: str, reading: Reading) -> Answer:
    program, result = reading.solution.program, reading.solution.result
    assert result is not None
    shown = display(result, program, question)
    return Answer(
        question=question,
        answer=shown if isinstance(result, bool) else result,
        display=shown,
        program=formula(program),
        expression=source(program),
        evidence=evidence_of(program),
        confidence=reading.confidence,
        formula=spreadsheet_formula(program),
    )


def ask(
    sources: Sources,
    question: str,
    *,
    model: TabQAModel | str | Path | None = None,
    decimal: DecimalMark | None = None,
    top: int = 1,
) -> Answer:
    """Answer a question from a file, a DataFrame, a FinQA record, or a list of them.

    The default model is loaded once and kept. `decimal` settles numbers such as 1.234 where a table does not.
    """
    read_question(question)  # bad input is reported before the model is loaded
    document = read(sources, decimal)
    return (_default_answerer() if model is None else Answerer(model))(document, question, top)


@cache
def _default_answerer() -> Answerer:
    return Answerer()
