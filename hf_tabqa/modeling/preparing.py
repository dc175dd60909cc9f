"""Question and document in, model input out: the retriever, the layout and the vocabulary together."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any, get_args

from hf_tabqa.documents.document import Document
from hf_tabqa.documents.question import Question
from hf_tabqa.errors import TabQAError
from hf_tabqa.modeling.encoded import Encoded
from hf_tabqa.modeling.layout import Style, lay_out
from hf_tabqa.modeling.vocabulary import Vocabulary
from hf_tabqa.retrieval.candidates import Retrieved
from hf_tabqa.retrieval.index import index_of
from hf_tabqa.retrieval.meanings import Meanings
from hf_tabqa.retrieval.query import Query
from hf_tabqa.retrieval.retriever import Scoring, Selection, retrieve


class Preparer:
    """
    Args:
        scorer: The retriever's network. `TabQATrainer` fits one if there is none.
        selection: How many of the scored candidates the model is shown.
        style: "compact", or the paper's "The [row] of [column] is [value]".
        max_length: In tokens. The least likely candidates make way until the context fits.
    """

    def __init__(
        self,
        vocabulary: Vocabulary,
        scorer: Scoring | None = None,
        selection: Selection | None = None,
        style: Style = "compact",
        max_length: int = 256,
    ) -> None:
        if style not in get_args(Style):
            raise TabQAError(f"style must be 'compact' or 'paper', not '{style}'")
        self.vocabulary = vocabulary
        self.scorer = scorer
        self.selection = selection or Selection()
        self.style = style
        self.max_length = max_length

    def settings(self) -> dict[str, Any]:
        return {"selection": asdict(self.selection), "style": self.style, "max_length": self.max_length}

    def __call__(self, question: Question, document: Document) -> Encoded:
        query = self.query(question, document)
        return self.encode(query, self.retrieve(query))

    def query(self, question: Question, document: Document) -> Query:
        return Query(question, index_of(document), self.scorer.meanings if self.scorer else Meanings())

    def retrieve(self, query: Query) -> list[Retrieved]:
        if self.scorer is None:
            raise TabQAError("the processor has no trained retriever; train the model first")
        return retrieve(query, self.scorer, self.selection)

    def encode(self, query: Query, retrieved: Sequence[Retrieved]) -> Encoded:
        """`retrieved` runs from the most to the least wanted."""
        count = len(retrieved)
        while True:
            encoded = lay_out(self.vocabulary, query, retrieved[:count], self.style)
            # A very long question must not crowd out the context.
            limit = max(self.max_length, encoded.question[1] + self.max_length * 3 // 4)
            if len(encoded.input_ids) <= limit or count <= 1:
                return encoded
            count -= max(1, count * (len(encoded.input_ids) - limit) // len(encoded.input_ids) // 2)


def read_settings(stored: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments that `Preparer.settings` stored."""
    return {**stored, "selection": Selection(**stored["selection"])}
