"""The one shape in which every dataset reaches the retriever and the model."""

from dataclasses import dataclass

from hf_tabqa.documents.document import Document
from hf_tabqa.documents.question import Question
from hf_tabqa.programs.executor import Result
from hf_tabqa.programs.language import Program


@dataclass(frozen=True, slots=True)
class Example:
    """`program` is None when there is no gold program, or when it cannot be bound to the document."""

    id: str
    question: Question
    document: Document
    program: Program | None = None
    answer: Result | None = None

    def is_answered_by(self, result: Result | None) -> bool:
        """Numbers must agree to five decimal places."""
        if isinstance(result, float) and isinstance(self.answer, float):
            return round(result, 5) == round(self.answer, 5)
        return result is not None and type(result) is type(self.answer) and result == self.answer
