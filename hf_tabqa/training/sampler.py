"""The order in which lessons are taught."""

from collections.abc import Iterator

import torch
from transformers.trainer_pt_utils import LengthGroupedSampler


class SeededLengthSampler(LengthGroupedSampler):
    """Batches of similar length, in an order that a resumed run repeats."""

    def __init__(self, batch_size: int, lengths: list[int], seed: int) -> None:
        super().__init__(batch_size, lengths=lengths, generator=torch.Generator().manual_seed(seed))
        self.seed = seed

    def set_epoch(self, epoch: int) -> None:
        self.generator.manual_seed(self.seed + epoch)

    def __iter__(self) -> Iterator[int]:
        order = torch.tensor(list(super().__iter__()))
        whole = len(order) // self.batch_size * self.batch_size
        batches = order[:whole].view(-1, self.batch_size)
        # Unshuffled, the batches would run from long to short over and over.
        shuffled = batches[torch.randperm(len(batches), generator=self.generator)]
        return iter(torch.cat([shuffled.flatten(), order[whole:]]).tolist())
