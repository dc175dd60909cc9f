"""Training settings. Each is also a key of a recipe and an option of `hf-tabqa train`."""

from dataclasses import dataclass, field
from typing import Any

import torch
from transformers import TrainingArguments

from hf_tabqa.errors import TabQAError


def setting(default: Any, description: str) -> Any:
    return field(default=default, metadata={"help": description})


@dataclass
class CommonArguments(TrainingArguments):
    bf16_if_fast: bool = setting(True, "Train in bfloat16 where the hardware has instructions for it.")

    def __post_init__(self) -> None:
        if self.label_smoothing_factor:
            raise TabQAError("label smoothing is not supported")
        self.use_cpu: bool = self.use_cpu or not torch.accelerator.is_available()
        if self.bf16_if_fast and not self.fp16:
            self.bf16: bool = self.bf16 or _has_fast_bf16(self.use_cpu)
        if self.push_to_hub and not self.hub_model_id:
            raise TabQAError("push_to_hub needs a hub_model_id")
        self.hub_strategy = "end"  # checkpoints hold pickles
        self.remove_unused_columns = False
        self.label_names = ["labels"]
        super().__post_init__()

    @property
    def whole_batch_size(self) -> int:
        """The examples of one update, over all processes."""
        return self.train_batch_size * self.gradient_accumulation_steps * self.world_size


@dataclass
class TabQATrainingArguments(CommonArguments):
    """L = λ·L_gen + (1 − λ)·(w_s·L_sentence + w_r·L_row + w_c·L_column + w_v·L_value)."""

    generation_weight: float = setting(0.95, "λ. At 1, contrast is off.")
    sentence_weight: float = setting(1.0, "The weight of the cell-sentence loss.")
    row_weight: float = setting(1.0, "The weight of the row-header loss.")
    column_weight: float = setting(1.0, "The weight of the column-header loss.")
    value_weight: float = setting(1.0, "The weight of the value loss.")
    max_positives: int = setting(20, "K1: positives sampled per question and granularity.")
    max_negatives: int = setting(10, "K2: negatives sampled per positive.")
    equal_text_negatives: bool = setting(
        True, "Keep negatives that read as their positive does, like the paper."
    )
    header_levels: bool = setting(True, "Contrast each level of a header, and not only the combined header.")
    triples_weight: float = setting(0.0, "The weight of the tables-as-triples loss, which is added to L.")
    word_dropout: float = setting(0.05, "The share of words replaced by the unknown token.")
    train_embeddings: bool = setting(False, "Also train the backbone's word embeddings.")
    refit_retriever: bool = setting(False, "Fit a new retriever even if the processor has one.")
    word_encoder: str | None = setting(
        None, "A sentence encoder that gives a new retriever its word vectors."
    )
    retriever_epochs: int = setting(3, "Passes over the examples for each of the retriever's stages.")
    retriever_folds: int = setting(4, "Cross-fitting folds that score the training examples; 1 for none.")
    learning_rate: float = setting(5e-4, "The peak learning rate.")

    def __post_init__(self) -> None:
        if not 0 < self.generation_weight <= 1:
            raise TabQAError("generation_weight must be above 0 and at most 1")
        if min(self.max_positives, self.max_negatives, self.retriever_epochs, self.retriever_folds) < 1:
            raise TabQAError(
                "max_positives, max_negatives, retriever_epochs and retriever_folds must be at least 1"
            )
        super().__post_init__()


def _has_fast_bf16(on_cpu: bool) -> bool:
    """Emulated bfloat16 is many times slower than float32."""
    if on_cpu:
        return any(torch.cpu.get_capabilities().get(feature) for feature in ("avx512_bf16", "amx_bf16"))
    return torch.cuda.is_available() and torch.cuda.is_bf16_supported(including_emulation=False)
