"""Batches lessons, drawing fresh contrastive samples and word dropout each time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from hf_tabqa.modeling.batching import batch_inputs, padded
from hf_tabqa.modeling.vocabulary import Vocabulary
from hf_tabqa.training.lessons import Lesson
from hf_tabqa.training.sampler import Draw


@dataclass(frozen=True)
class TabQACollator:
    vocabulary: Vocabulary
    max_positives: int
    max_negatives: int
    word_dropout: float

    def __call__(self, draws: Sequence[Draw]) -> dict[str, Tensor]:
        """The arguments of `TabQAModel.forward`."""
        lessons = [lesson for lesson, _ in draws]
        batch = batch_inputs([lesson.encoded for lesson in lessons], self.vocabulary.padding)
        ids = batch["input_ids"]
        is_word = (batch["token_features"][..., 0] > 0) & (ids != self.vocabulary.number[0])
        dropped = [
            chance.random(len(lesson.encoded.input_ids)) < self.word_dropout for lesson, chance in draws
        ]
        ids[is_word & padded(dropped)] = self.vocabulary.unknown
        limits = self.max_positives, self.max_negatives
        granularities = [[unit.granularity for unit in lesson.pairs.units] for lesson in lessons]
        return batch | {
            "choices": padded([lesson.choices for lesson in lessons]),
            "allowed": padded([lesson.allowed for lesson in lessons]),
            "labels": padded([lesson.labels for lesson in lessons]),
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
