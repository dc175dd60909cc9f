"""Post-trains an encoder on an ontology's walks, with the denoising that it was pretrained by."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import (
    AutoModelForMaskedLM,
    AutoModelForSeq2SeqLM,
    PreTrainedTokenizerFast,
    Trainer,
    TrainingArguments,
)

from hf_tabqa.errors import TabQAError
from hf_tabqa.modeling.backbones import quietly, streamline
from hf_tabqa.modeling.model import TabQAModel
from hf_tabqa.ontology.ontology import Ontology
from hf_tabqa.ontology.walks import verbalise, walk
from hf_tabqa.training.triples.arguments import TripleTrainingArguments

_MASKED, _BATCH, _WINDOW, _IGNORED = 0.15, 32, 128, -100


def post_train(
    model: TabQAModel, tokenizer: PreTrainedTokenizerFast, ontology: Ontology, args: TripleTrainingArguments
) -> None:
    """Replaces the weights of the model's encoder."""
    if model.processor is not None:
        raise TabQAError("post-training would undo what the model has learned about answering questions")
    walks = np.unique(walk(ontology, args.walks_per_entity, args.seed), axis=0)
    walks = np.random.default_rng(args.seed).permutation(walks)[: args.post_training_steps * _BATCH]
    windows = tokenizer(
        verbalise(ontology, walks),
        truncation=True,
        max_length=_WINDOW,
        return_overflowing_tokens=True,
        split_special_tokens=True,
    )
    config = model.config
    loader = AutoModelForSeq2SeqLM if config.text_config.is_encoder_decoder else AutoModelForMaskedLM
    with quietly():
        denoiser = loader.from_pretrained(
            config.backbone, revision=config.backbone_revision, use_safetensors=True
        )
    streamline(denoiser)
    shared = {
        name: getattr(args, name)
        for name in ("seed", "bf16", "fp16", "use_cpu", "disable_tqdm", "logging_steps")
    }
    with tempfile.TemporaryDirectory() as scratch:
        settings = TrainingArguments(
            scratch,
            max_steps=args.post_training_steps,
            per_device_train_batch_size=_BATCH,
            learning_rate=args.post_training_rate,
            warmup_steps=0.05,
            save_strategy="no",
            train_sampling_strategy="group_by_length",
            **shared,
        )
        examples = [{"input_ids": ids} for ids in windows["input_ids"]]
        Trainer(denoiser, settings, Noise(tokenizer, config.text_config.model_type), examples).train()
    encoder = denoiser.get_encoder() if config.text_config.is_encoder_decoder else denoiser.base_model
    model.text_encoder.load_state_dict(model.text_encoder.state_dict() | encoder.state_dict())


@dataclass(frozen=True)
class Noise:
    """Masks 15% of the tokens. T5 writes the masked spans, BART the whole text, and others fill the gaps."""

    tokenizer: PreTrainedTokenizerFast
    model_type: str

    def __call__(self, examples: Sequence[dict[str, list[int]]]) -> dict[str, Tensor]:
        inputs, labels = zip(*(self.corrupt(example["input_ids"]) for example in examples), strict=True)
        return {
            "input_ids": _padded(inputs, self.tokenizer.pad_token_id),
            "attention_mask": _padded([[1] * len(ids) for ids in inputs], 0),
            "labels": _padded(labels, _IGNORED),
        }

    def corrupt(self, ids: list[int]) -> tuple[list[int], list[int]]:
        tokenizer, special = self.tokenizer, set(self.tokenizer.all_special_ids)
        ordinary = torch.tensor([place for place, token in enumerate(ids) if token not in special])
        chosen = set(
            ordinary[torch.randperm(len(ordinary))[: max(round(_MASKED * len(ordinary)), 1)]].tolist()
        )
        inputs, labels = list[int](), list[int]()
        sentinels = (f"<extra_id_{number}>" for number in range(_WINDOW))
        for is_masked, places in groupby(range(len(ids)), chosen.__contains__):
            span = [ids[place] for place in places]
            if self.model_type == "t5":
                marker = [tokenizer.convert_tokens_to_ids(next(sentinels))] if is_masked else []
                inputs, labels = inputs + (marker or span), labels + (marker and marker + span)
            elif self.model_type == "bart":
                inputs, labels = inputs + ([tokenizer.mask_token_id] if is_masked else span), labels + span
            else:
                inputs += [tokenizer.mask_token_id] * len(span) if is_masked else span
                labels += span if is_masked else [_IGNORED] * len(span)
        return inputs, labels + [tokenizer.eos_token_id] * (self.model_type == "t5")


def _padded(rows: Sequence[list[int]], value: int) -> Tensor:
    return pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=value)
