"""Batches lessons, drawing fresh contrastive samples and word dropout each time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from hf_tabqa.modeling.batching import batch_inputs, padded
from hf_tabqa.modeling.vocabulary import Vocabulary
from hf_tabqa.training.lessons import Lesson


@dataclass(frozen=True)
class TabQACollator:
    vocabulary: Vocabulary
    max_positives: int = 20
    max_negatives: int = 10
    word_dropout: float = 0.0

    def __call__(self, lessons: Sequence[Lesson]) -> dict[str, Tensor]:
        """The arguments of `TabQAModel.forward`."""
        batch = batch_inputs([lesson.encoded for lesson in lessons], self.vocabulary.padding)
        ids = batch["input_ids"]
        is_word = (batch["token_features"][..., 0] > 0) & (ids != self.vocabulary.number[0])
        ids[is_word & (torch.rand(ids.shape) < self.word_dropout)] = self.vocabulary.unknown
        granularities = [[unit.granularity for unit in lesson.pairs.units] for lesson in lessons]
        return batch | {
            "choices": padded([lesson.choices for lesson in lessons]),
            "allowed": padded([lesson.allowed for lesson in lessons]),
            "labels": padded([lesson.labels for lesson in lessons]),
            "question_span": torch.tensor([lesson.encoded.question for lesson in lessons]),
            "contrast_spans": padded([_token_masks(lesson) for lesson in lessons]),
            "granularities": padded([np.array(kinds, dtype=np.int64) for kinds in granularities]),
            "negatives": padded([lesson.pairs.sampled(self.max_positives, self.max_negatives) for lesson in lessons]),
        }


def _token_masks(lesson: Lesson) -> np.ndarray:
    masks = np.zeros((len(lesson.pairs.units), len(lesson.encoded.input_ids)), dtype=bool)
    for mask, unit in zip(masks, lesson.pairs.units, strict=True):
        for start, end in unit.tokens:
            mask[start:end] = True
    return masks
