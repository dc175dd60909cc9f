"""`pipeline("numerical-question-answering")`."""

from collections.abc import Iterable, Mapping, Sized
from functools import lru_cache
from os import PathLike
from typing import Any

from transformers import AutoModel
from transformers.pipelines import PIPELINE_REGISTRY
from transformers.pipelines.base import Pipeline

from hf_tabqa.documents.document import Document
from hf_tabqa.documents.sources import read
from hf_tabqa.errors import TabQAError
from hf_tabqa.pipelines.answer import Answer
from hf_tabqa.pipelines.answering import Answerer
from hf_tabqa.shipped import DEFAULT_MODEL

TASK = "numerical-question-answering"

_FILES_KEPT = 8  # read and indexed, within one call


class NumericalQuestionAnsweringPipeline(Pipeline):
    """Gives what `hf-tabqa ask --json` prints: one dictionary for one question, and a list for several.

    Args:
        compiled: Run in int8 with ONNX Runtime. By default it does on a CPU, if the package is installed.
        ontology: As for `Answerer`.
    """

    _load_processor = _load_tokenizer = _load_feature_extractor = False
    _load_image_processor = _load_video_processor = False

    def __init__(self, model: Any, compiled: bool | None = None, ontology: Any = None, **kwargs: Any) -> None:
        super().__init__(model, **kwargs)
        can_compile = self.device.type == "cpu" and __name__.startswith("hf_tabqa.")
        self.answerer = Answerer(model, can_compile if compiled is None else compiled, ontology)

    def __call__(self, document: Any, question: str | Iterable[str] | None = None, **options: Any) -> Any:
        """A source with one or more questions; or rows, each with a `question` and its `document`.

        Rows are one dictionary, a list, a generator or a `datasets` dataset. In place of `document`, a row
        may have `file`, or a `table` with or without FinQA's `pre_text` and `post_text`.
        """
        reading, asking, _ = self._sanitize_parameters(**options)
        reading, asking = self._preprocess_params | reading, self._forward_params | asking
        if question is not None:
            document = read(document, reading.get("decimal"))
            if isinstance(question, str):
                document = {"document": document, "question": question}
            else:
                document = [{"document": document, "question": each} for each in question]
        reading["read_file"] = lru_cache(_FILES_KEPT)(read)
        if isinstance(document, Mapping):
            return self.run_single(document, reading, asking, {})
        if isinstance(document, str | PathLike | Document) or hasattr(document, "iloc"):
            raise TabQAError("give a question after the document")
        rows = (self.preprocess(row, **reading) for row in document)
        asked = ((row["sources"], row["question"]) for row in rows)
        answers = map(self.postprocess, self.answerer.answer_all(asked, **asking))
        return list(answers) if isinstance(document, Sized) else answers

    def _sanitize_parameters(
        self, decimal: str | None = None, top_k: int | None = None, batch_size: int | None = None
    ) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        """`batch_size` changes nothing: no question is padded, so it gets the answer that it would alone."""
        return {"decimal": decimal} if decimal else {}, {} if top_k is None else {"top": top_k}, {}

    def preprocess(self, row: Any, decimal: Any = None, read_file: Any = read) -> dict[str, Any]:
        if not isinstance(row, Mapping) or not isinstance(row.get("question"), str):
            raise TabQAError("each row needs a 'question', and a 'document', a 'file' or a 'table'")
        source = next(
            (row[name] for name in ("document", "file", "table") if row.get(name) is not None), None
        )
        if source is None:
            raise TabQAError(f"the row of '{row['question']}' has no 'document', 'file' or 'table'")
        if isinstance(source, list) and source is row.get("table"):
            source = {"pre_text": [], "post_text": [], **row}
        reader = read_file if isinstance(source, str | PathLike) else read
        return {"sources": reader(source, decimal), "question": row["question"]}

    def _forward(self, asked: dict[str, Any], top: int = 1) -> Answer:
        return self.answerer(**asked, top=top)

    def postprocess(self, answer: Answer) -> dict[str, Any]:
        return answer.to_dict()

    def save_pretrained(self, folder: str | PathLike[str], **kwargs: Any) -> None:
        """The base class would copy this file, which is no use without the rest; `export` copies it all."""
        self.model.save_pretrained(folder, **kwargs)


if TASK not in PIPELINE_REGISTRY.supported_tasks or __name__.startswith("hf_tabqa."):
    PIPELINE_REGISTRY.register_pipeline(
        TASK, NumericalQuestionAnsweringPipeline, AutoModel, {"model": (DEFAULT_MODEL, "main")}, "text"
    )
