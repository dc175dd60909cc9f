"""Questions in, answers out. The command line, `ask` and `predict` all come through here."""

from functools import cache
from pathlib import Path

from hf_tabqa import DEFAULT_MODEL
from hf_tabqa.documents.document import Document
from hf_tabqa.documents.quantities import DecimalMark
from hf_tabqa.documents.question import Question, read_question
from hf_tabqa.documents.sources import Sources, read
from hf_tabqa.errors import TabQAError
from hf_tabqa.modeling.backbones import quietly
from hf_tabqa.modeling.model import TabQAModel
from hf_tabqa.modeling.search import Solution, solve
from hf_tabqa.pipelines.abstention import ignored_label, objection, unread_cell
from hf_tabqa.pipelines.answer import Answer, evidence_of
from hf_tabqa.pipelines.display import display
from hf_tabqa.programs.rendering import formula, source


class Answerer:
    """Keeps a model loaded. `model` is a `TabQAModel`, a folder, or a Hub repository."""

    def __init__(self, model: TabQAModel | str | Path = DEFAULT_MODEL) -> None:
        with quietly():
            self.model = TabQAModel.from_pretrained(model) if isinstance(model, str | Path) else model.eval()
        if self.model.processor is None:
            raise TabQAError("the model has no processor, so it was not trained to answer questions")
        self._processor = self.model.processor

    def solutions(self, question: Question, document: Document) -> list[Solution]:
        """Every distinct result that the model finds, best first, without abstaining."""
        return solve(self.model, self._processor(question, document))

    def __call__(self, sources: Sources, question: str) -> Answer:
        """For several questions on the same files, pass the `Document` that `hf_tabqa.read` makes."""
        parsed, document = read_question(question), read(sources)
        if reason := objection(parsed, document):
            return Answer(question, None, f"No answer: {reason}.")
        if not (solutions := self.solutions(parsed, document)):
            return Answer(question, None, "No answer: no program over the document gives a result.")
        program, result = solutions[0].program, solutions[0].result
        if reason := unread_cell(program) or ignored_label(program, parsed, document):
            return Answer(question, None, f"No answer: {reason}.")
        shown = display(result, program, question)
        return Answer(
            question=question,
            answer=shown if isinstance(result, bool) else result,
            display=shown,
            program=formula(program),
            expression=source(program),
            evidence=evidence_of(program),
            confidence=min(solutions[0].probability, 1.0),
        )


def ask(
    sources: Sources,
    question: str,
    *,
    model: TabQAModel | str | Path | None = None,
    decimal: DecimalMark | None = None,
) -> Answer:
    """Answer a question from a file, a DataFrame, a FinQA record, or a list of them.

    The default model is loaded once and kept. `decimal` settles numbers such as 1.234 where a table does not.
    """
    read_question(question)  # bad input is reported before the model is loaded
    document = read(sources, decimal)
    return (_default_answerer() if model is None else Answerer(model))(document, question)


@cache
def _default_answerer() -> Answerer:
    return Answerer()
