"""Questions in, answers out. The command line, `ask` and `predict` all come through here."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hf_tabqa.documents.document import Document
from hf_tabqa.documents.quantities import DecimalMark
from hf_tabqa.documents.question import Question, read_question
from hf_tabqa.documents.sources import Sources, read
from hf_tabqa.errors import TabQAError
from hf_tabqa.modeling.confidence import Reading, read_out
from hf_tabqa.modeling.engine import Engine, processor_of
from hf_tabqa.modeling.search import Solution
from hf_tabqa.modeling.stored import load_model
from hf_tabqa.pipelines.abstention import objection, within
from hf_tabqa.pipelines.answer import Answer, evidence_of, nearest_evidence
from hf_tabqa.programs.display import display
from hf_tabqa.programs.rendering import formula, source
from hf_tabqa.programs.spreadsheets import spreadsheet_formula
from hf_tabqa.shipped import DEFAULT_MODEL

if TYPE_CHECKING:
    from hf_tabqa.modeling.model import TabQAModel


class Answerer:
    """Keeps a model loaded. `model` is a `TabQAModel`, a folder, or a Hub repository.

    Args:
        compiled: Run in int8 on the CPU. By default a stored model does, and a `TabQAModel` runs as it is.
        ontology: An ontology's file; or the folder or repository of one that was trained, which adds
            predicted links.
    """

    def __init__(
        self,
        model: "TabQAModel | str | Path" = DEFAULT_MODEL,
        compiled: bool | None = None,
        ontology: str | Path | None = None,
    ) -> None:
        self.ontology = ontology
        self._grounder = None if ontology is None else _grounder(ontology)
        self._given = model if isinstance(model, str | Path) else model.eval()
        if isinstance(model, str | Path) if compiled is None else compiled:
            from hf_tabqa.compiled.cache import load_compiled  # an exported repository lacks it

            self.engine: Engine = load_compiled(self._given)
        else:
            self.engine = self.model
        processor_of(self.engine)

    @cached_property
    def model(self) -> "TabQAModel":
        return load_model(self._given) if isinstance(self._given, str | Path) else self._given

    def solutions(self, question: Question, document: Document) -> list[Solution]:
        """Every distinct result that the model finds, best first, without abstaining."""
        readings = read_out(self.engine, question, document).readings
        return [reading.solution for reading in readings if reading.solution.result is not None]

    def __call__(self, sources: Sources, question: str, top: int = 1) -> Answer:
        """For several questions on the same files, pass the `Document` that `hf_tabqa.read` makes.

        With `top` above 1, the answer lists up to `top - 1` other readings.
        """
        if top < 1:
            raise TabQAError("top must be at least 1")
        asked, document = read_question(question), read(sources)
        links, classes = (), ()
        if self._grounder is not None:
            text, document, links, classes = self._grounder(asked.text, document)
            asked = read_question(text)
        found = read_out(self.engine, asked, document)
        found = found._replace(readings=within(found.readings, classes)) if classes else found
        readings = [reading for reading in found.readings if reading.solution.result is not None]
        if reason := objection(found):
            answer = Answer(
                question, None, f"No answer: {reason}.", evidence=nearest_evidence(found.retrieved)
            )
        else:
            answer = _answer(question, readings.pop(0))
        others = tuple(_answer(question, reading) for reading in readings[: top - 1])
        return replace(answer, alternatives=others, links=links)

    def answer_all(self, asked: Iterable[tuple[Sources, str]], top: int = 1) -> Iterator[Answer]:
        """The answers that the pairs would get alone, in their order, but sooner."""
        return self.engine.each(lambda pair: self(pair[0], pair[1], top), asked)


def _grounder(ontology: str | Path) -> Any:
    from hf_tabqa.grounding.grounder import Grounder
    from hf_tabqa.ontology.loading import load_ontology

    if Path(ontology).is_file() or (Path(ontology).suffix and not Path(ontology).is_dir()):
        return Grounder(load_ontology(ontology))
    from hf_tabqa.pipelines.completion.completer import Completer
    from hf_tabqa.pipelines.completion.predicting import LearnedLinks

    completer = Completer(ontology)
    return Grounder(completer.ontology, LearnedLinks(completer))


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
    model: "TabQAModel | str | Path | None" = None,
    decimal: DecimalMark | None = None,
    top: int = 1,
    ontology: str | Path | None = None,
) -> Answer:
    """Answer a question from a file, a DataFrame, a FinQA record, or a list of them.

    The default model is loaded once and kept. `decimal` settles numbers such as 1.234 where a table does not.
    """
    read_question(question)  # bad input is reported before the model is loaded
    document = read(sources, decimal)
    is_usual = model is None and ontology is None
    answerer = _default_answerer() if is_usual else Answerer(model or DEFAULT_MODEL, ontology=ontology)
    return answerer(document, question, top)


@cache
def _default_answerer() -> Answerer:
    return Answerer()
