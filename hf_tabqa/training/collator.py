"""Batches lessons, drawing fresh contrastive samples and word dropout each time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from hf_tabqa.modeling.batching import batch_inputs, padded
from hf_tabqa.modeling.vocabulary import Vocabulary
from hf_tabqa.training.arguments import TabQATrainingArguments
from hf_tabqa.training.lessons import Lesson
from hf_tabqa.training.sampler import Draw
from hf_tabqa.training.table_triples import table_triples


@dataclass(frozen=True)
class TabQACollator:
    vocabulary: Vocabulary
    args: TabQATrainingArguments

    def __call__(self, draws: Sequence[Draw]) -> dict[str, Tensor]:
        """The arguments of `TabQAModel.forward`."""
        lessons = [lesson for lesson, _ in draws]
        batch = batch_inputs([lesson.encoded for lesson in lessons], self.vocabulary.padding)
        ids = batch["input_ids"]
        is_word = (batch["token_features"][..., 0] > 0) & (ids != self.vocabulary.number[0])
        dropped = [
            chance.random(len(lesson.encoded.input_ids)) < self.args.word_dropout for lesson, chance in draws
        ]
        ids[is_word & padded(dropped)] = self.vocabulary.unknown
        for name in ("choices", "allowed", "labels"):
            batch[name] = padded([getattr(lesson, name) for lesson in lessons])
        if self.args.generation_weight < 1:
            batch |= self._contrast(draws)
        if self.args.triples_weight:
            batch["table_triples"] = padded(
                [table_triples(own.encoded.mentions, chance) for own, chance in draws]
            )
        return batch

    def _contrast(self, draws: Sequence[Draw]) -> dict[str, Tensor]:
        lessons, limits = [lesson for lesson, _ in draws], (self.args.max_positives, self.args.max_negatives)
        granularities = [[unit.granularity for unit in lesson.pairs.units] for lesson in lessons]
        return {
            "question_span": torch.tensor([lesson.encoded.question for lesson in lessons]),
            "contrast_spans": padded([_token_masks(lesson) for lesson in lessons]),
            "granularities": padded([np.array(kinds, dtype=np.int64) for kinds in granularities]),
            "negatives": padded([lesson.pairs.sampled(*limits, chance) for lesson, chance in draws]),
        }


def _token_masks(lesson: Lesson) -> np.ndarray:
    masks = np.zeros((len(lesson.pairs.units), len(lesson.encoded.input_ids)), dtype=bool)
    for mask, unit in zip(masks, lesson.pairs.units, strict=True):
        for start, end in unit.tokens:
            mask[start:end] = True
    return masks
