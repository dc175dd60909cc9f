"""Numerical question answering over reports, and the completion of OWL ontologies."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hf_tabqa.errors import TabQAError

if TYPE_CHECKING:
    from hf_tabqa.documents.sources import read
    from hf_tabqa.modeling.configuration import TabQAConfig
    from hf_tabqa.modeling.model import TabQAModel
    from hf_tabqa.modeling.processor import TabQAProcessor
    from hf_tabqa.pipelines.answer import Answer
    from hf_tabqa.pipelines.answering import Answerer, ask
    from hf_tabqa.pipelines.completion.completer import Completer
    from hf_tabqa.pipelines.completion.exports import write_suggestions
    from hf_tabqa.pipelines.completion.learning import train_ontology
    from hf_tabqa.training.arguments import TabQATrainingArguments
    from hf_tabqa.training.trainer import TabQATrainer
    from hf_tabqa.training.triples.arguments import TripleTrainingArguments
    from hf_tabqa.training.triples.trainer import TripleTrainer

__version__ = "0.2.0"

DEFAULT_MODEL = str(Path(__file__).parent / "pretrained")

# Loaded on first use, so that importing the package does not import torch.
_MODULES = {
    "Answer": "pipelines.answer",
    "Answerer": "pipelines.answering",
    "Completer": "pipelines.completion.completer",
    "TabQAConfig": "modeling.configuration",
    "TabQAModel": "modeling.model",
    "TabQAProcessor": "modeling.processor",
    "TabQATrainer": "training.trainer",
    "TabQATrainingArguments": "training.arguments",
    "TripleTrainer": "training.triples.trainer",
    "TripleTrainingArguments": "training.triples.arguments",
    "ask": "pipelines.answering",
    "read": "documents.sources",
    "train_ontology": "pipelines.completion.learning",
    "write_suggestions": "pipelines.completion.exports",
}

__all__ = [
    "DEFAULT_MODEL",
    "Answer",
    "Answerer",
    "Completer",
    "TabQAConfig",
    "TabQAError",
    "TabQAModel",
    "TabQAProcessor",
    "TabQATrainer",
    "TabQATrainingArguments",
    "TripleTrainer",
    "TripleTrainingArguments",
    "ask",
    "read",
    "train_ontology",
    "write_suggestions",
]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
