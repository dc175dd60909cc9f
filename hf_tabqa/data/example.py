"""The one shape in which every dataset reaches the retriever and the model."""

from dataclasses import dataclass

from hf_tabqa.documents.document import Document
from hf_tabqa.documents.question import Question
from hf_tabqa.programs.executor import Result
from hf_tabqa.programs.language import UNANSWERABLE, Program


@dataclass(frozen=True, slots=True)
class Example:
    """`program` is None when there is no gold program, or when it cannot be bound to the document.

    `exact` says that its numbers are bound to the very cells that are meant, and not to any with their value.
    `origin` names its data set in a model card.
    """

    id: str
    question: Question
    document: Document
    program: Program | None = None
    answer: Result | None = None
    exact: bool = False
    origin: str = "own questions"

    def is_answered_by(self, result: Result | None) -> bool:
        """Numbers must agree to five decimal places."""
        if result is None:
            return self.program == UNANSWERABLE
        return _agree(result, self.answer)


def _agree(found: object, wanted: object) -> bool:
    if isinstance(found, float) and isinstance(wanted, float):
        return round(found, 5) == round(wanted, 5)
    if isinstance(found, list) and isinstance(wanted, list):
        return len(found) == len(wanted) and all(map(_agree, found, wanted))
    return type(found) is type(wanted) and found == wanted
