"""Question and document in, model input out: the retriever, the layout and the tokenizer together."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, get_args

from safetensors.torch import load_file, save_file
from transformers import AutoTokenizer, PreTrainedTokenizerFast
from transformers.utils import cached_file

from hf_tabqa.documents.document import Document
from hf_tabqa.documents.question import Question
from hf_tabqa.errors import TabQAError
from hf_tabqa.files import read_json, write_text
from hf_tabqa.modeling.encoded import Encoded
from hf_tabqa.modeling.layout import Style, lay_out
from hf_tabqa.modeling.vocabulary import Vocabulary
from hf_tabqa.retrieval.candidates import Retrieved
from hf_tabqa.retrieval.index import index_of
from hf_tabqa.retrieval.meanings import Meanings
from hf_tabqa.retrieval.query import Query
from hf_tabqa.retrieval.retriever import Selection, retrieve
from hf_tabqa.retrieval.scorer import Scorer

PROCESSOR_NAME = "tabqa_processor.json"
RETRIEVER_NAME = "retriever.safetensors"


def stored_file(model: str | Path, name: str, **hub: Any) -> str | None:
    """The local path of a file in a model's folder or Hub repository; None if there is no such file."""
    return cached_file(model, name, _raise_exceptions_for_missing_entries=False, **hub)


class TabQAProcessor:
    """
    Args:
        tokenizer: The backbone's.
        scorer: The retriever's network. `TabQATrainer` fits one if there is none.
        selection: How many of the scored candidates the model is shown.
        style: "compact", or the paper's "The [row] of [column] is [value]".
        max_length: In tokens. The least likely candidates make way until the context fits.
    """

    def __init__(
        self,
        tokenizer: PreTrainedTokenizerFast,
        scorer: Scorer | None = None,
        selection: Selection | None = None,
        style: Style = "compact",
        max_length: int = 256,
    ) -> None:
        if style not in get_args(Style):
            raise TabQAError(f"style must be 'compact' or 'paper', not '{style}'")
        self.tokenizer = tokenizer
        self.vocabulary = Vocabulary(tokenizer)
        self.scorer = scorer
        self.selection = selection or Selection()
        self.style = style
        self.max_length = max_length

    @classmethod
    def from_backbone(cls, name: str, revision: str | None = None, **settings: Any) -> "TabQAProcessor":
        return cls(AutoTokenizer.from_pretrained(name, revision=revision), **settings)

    @classmethod
    def from_pretrained(cls, name: str | Path, **hub: Any) -> "TabQAProcessor":
        if not (path := stored_file(name, PROCESSOR_NAME, **hub)):
            raise TabQAError(f"{name}: not a TabQA model; it has no {PROCESSOR_NAME}")
        settings, scorer = read_json(Path(path)), None
        if weights := stored_file(name, RETRIEVER_NAME, **hub):
            scorer = Scorer.from_tensors(load_file(weights))
        if stored_file(name, "tokenizer.json", **hub):
            tokenizer = AutoTokenizer.from_pretrained(name, **hub)
        else:
            config = read_json(Path(cached_file(name, "config.json", **hub)))
            tokenizer = AutoTokenizer.from_pretrained(
                config["backbone"], revision=config["backbone_revision"]
            )
        return cls(tokenizer, scorer, Selection(**settings.pop("selection")), **settings)

    def save_pretrained(self, folder: str | Path, *, tokenizer: bool = True) -> None:
        """Without `tokenizer`, loading takes the backbone's."""
        folder = Path(folder)
        folder.mkdir(parents=True, exist_ok=True)
        if tokenizer:
            self.tokenizer.save_pretrained(folder)
        if self.scorer is not None:
            save_file(self.scorer.tensors(), folder / RETRIEVER_NAME)
        settings = {"selection": asdict(self.selection), "style": self.style, "max_length": self.max_length}
        write_text(folder / PROCESSOR_NAME, json.dumps(settings, indent=2) + "\n")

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
