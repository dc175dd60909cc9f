"""Numerical question answering over reports, and the completion of OWL ontologies."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from hf_tabqa.errors import TabQAError
from hf_tabqa.registration import register_on_import
from hf_tabqa.shipped import DEFAULT_MODEL

if TYPE_CHECKING:
    from hf_tabqa.data.own import read_examples
    from hf_tabqa.documents.sources import read
    from hf_tabqa.hub.exporting import export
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

__version__ = "0.4.0"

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
    "export": "hub.exporting",
    "read": "documents.sources",
    "read_examples": "data.own",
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
    "export",
    "read",
    "read_examples",
    "train_ontology",
    "write_suggestions",
]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


register_on_import()
