"""The network that scores candidates. Each sees the best of its row, of its column and of the document."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from hf_tabqa.retrieval.features import WIDTH, Features
from hf_tabqa.retrieval.words import BUCKETS

_HIDDEN, _WORD = 64, 16


class Scorer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.question_words = nn.EmbeddingBag(BUCKETS, _WORD)
        self.label_words = nn.EmbeddingBag(BUCKETS, _WORD, padding_idx=0)
        for table in (self.question_words, self.label_words):
            nn.init.normal_(table.weight, std=0.05)
        self.dropout = nn.Dropout(0.3)
        self.first = nn.Sequential(
            nn.Linear(WIDTH + 3 * _WORD, _HIDDEN), nn.ReLU(), nn.Linear(_HIDDEN, _HIDDEN)
        )
        self.rounds = nn.ModuleList(
            nn.Sequential(nn.Linear(4 * _HIDDEN, _HIDDEN), nn.ReLU(), nn.Linear(_HIDDEN, _HIDDEN))
            for _ in range(2)
        )
        self.last = nn.Linear(_HIDDEN, 1)
        nn.init.constant_(self.last.bias, -3.0)

    def forward(self, batch: Sequence[Features]) -> Tensor:
        """The log-odds that each candidate is needed, for all questions end to end: (candidates,)."""
        sizes = [len(features.candidates) for features in batch]
        owner = np.repeat(np.arange(len(batch)), sizes)
        groups = np.concatenate([features.groups for features in batch]) + np.cumsum([0, *sizes])[owner, None]
        pools = [torch.from_numpy(members) for members in (*groups.T, owner)]
        starts = torch.tensor([0, *(len(features.question) for features in batch[:-1])]).cumsum(0)
        question = self.question_words(_joined([features.question for features in batch]), starts)
        labels = self.label_words(_joined([features.labels for features in batch]).flatten(0, 1))
        words = torch.cat(
            [self.dropout(question)[pools[-1]], self.dropout(labels).view(len(owner), -1)], dim=1
        )
        hidden = self.first(torch.cat([_joined([features.dense for features in batch]), words], dim=1))
        for layer in self.rounds:
            hidden = hidden + layer(
                torch.cat([hidden, *(_best(hidden, members) for members in pools)], dim=1)
            )
        return self.last(hidden).squeeze(1)

    @torch.inference_mode()
    def score(self, features: Features) -> np.ndarray:
        """`forward` for one question, outside training."""
        return self([features]).numpy()


def _joined(arrays: list[np.ndarray]) -> Tensor:
    return torch.from_numpy(np.concatenate(arrays))


def _best(hidden: Tensor, members: Tensor) -> Tensor:
    """For each candidate, the maximum over its group."""
    index = members[:, None].expand_as(hidden)
    return torch.zeros_like(hidden).scatter_reduce(0, index, hidden, "amax").index_select(0, members)
