"""Numerical question answering over reports: an answer, its program and the cells it used."""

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
    from hf_tabqa.training.arguments import TabQATrainingArguments
    from hf_tabqa.training.trainer import TabQATrainer

__version__ = "0.1.0"

DEFAULT_MODEL = str(Path(__file__).parent / "pretrained")

# Loaded on first use, so that importing the package does not import torch.
_MODULES = {
    "Answer": "pipelines.answer",
    "Answerer": "pipelines.answering",
    "TabQAConfig": "modeling.configuration",
    "TabQAModel": "modeling.model",
    "TabQAProcessor": "modeling.processor",
    "TabQATrainer": "training.trainer",
    "TabQATrainingArguments": "training.arguments",
    "ask": "pipelines.answering",
    "read": "documents.sources",
}

__all__ = [
    "DEFAULT_MODEL",
    "Answer",
    "Answerer",
    "TabQAConfig",
    "TabQAError",
    "TabQAModel",
    "TabQAProcessor",
    "TabQATrainer",
    "TabQATrainingArguments",
    "ask",
    "read",
]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
