"""The order in which lessons are taught, and the chance that each gets. A resumed run repeats both."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from transformers.trainer_pt_utils import LengthGroupedSampler

from hf_tabqa.training.lessons import Lesson


class Draw(NamedTuple):
    lesson: Lesson
    chance: np.random.Generator


@dataclass(frozen=True)
class Draws:
    """The training dataset. Index `epoch * len(lessons) + i` is lesson i, with that epoch's randomness."""

    lessons: list[Lesson]
    seed: int

    def __len__(self) -> int:
        return len(self.lessons)

    def __getitem__(self, index: int) -> Draw:
        return Draw(self.lessons[index % len(self)], np.random.default_rng([self.seed, index]))


class SeededLengthSampler(LengthGroupedSampler):
    """Indices into `Draws`, in batches of similar length."""

    def __init__(self, batch_size: int, lengths: list[int], seed: int) -> None:
        super().__init__(batch_size, lengths=lengths, generator=torch.Generator())
        self.seed = seed
        self.epoch = 0

    def set_epoch(self, epoch: int) -> None:
        self.epoch = epoch

    def __iter__(self) -> Iterator[int]:
        self.generator.manual_seed(self.seed + self.epoch)
        order = torch.tensor(list(super().__iter__())) + self.epoch * len(self)
        whole = len(order) // self.batch_size * self.batch_size
        batches = order[:whole].view(-1, self.batch_size)
        # Unshuffled, the batches would run from long to short over and over.
        shuffled = batches[torch.randperm(len(batches), generator=self.generator)]
        return iter(torch.cat([shuffled.flatten(), order[whole:]]).tolist())
