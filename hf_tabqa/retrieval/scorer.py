"""The network that scores candidates. Each sees the best of its row, of its column and of the document."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

import numpy as np
import torch
from torch import Tensor, nn

from hf_tabqa.retrieval.candidates import Kind
from hf_tabqa.retrieval.features import WIDTH, Features
from hf_tabqa.retrieval.meanings import Meanings
from hf_tabqa.retrieval.words import BUCKETS

_HIDDEN, _WORD = 64, 16


class Scorer(nn.Module):
    def __init__(self, meanings: Meanings | None = None) -> None:
        super().__init__()
        self.meanings = meanings or Meanings()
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
        self.kind_bias = nn.Parameter(torch.zeros(len(Kind)))

    @classmethod
    def from_tensors(cls, stored: Mapping[str, Tensor]) -> "Scorer":
        """The reverse of `tensors`. A scorer of format 1 ignores later features and kinds of candidate."""
        weights = dict(stored)
        stems, vectors = weights.pop("stems", None), weights.pop("vectors", None)
        if stems is None or vectors is None:
            scorer, first = cls(), weights["first.0.weight"]
            dense, words = first.split([first.shape[1] - 3 * _WORD, 3 * _WORD], dim=1)
            weights["first.0.weight"] = torch.cat(
                [nn.functional.pad(dense, (0, WIDTH - dense.shape[1])), words], 1
            )
            weights["kind_bias"] = -1e4 * (torch.arange(len(Kind)) >= Kind.KEY)
        else:
            scorer = cls(Meanings(stems.numpy().tobytes().decode().split(), vectors.numpy()))
        scorer.load_state_dict(weights)
        return scorer.eval()

    def tensors(self) -> dict[str, Tensor]:
        stems = torch.tensor(list(" ".join(self.meanings.stems).encode()), dtype=torch.uint8)
        return self.state_dict() | {"stems": stems, "vectors": torch.from_numpy(self.meanings.vectors)}

    def forward(self, batch: Sequence[Features]) -> Tensor:
        """The log-odds that each candidate is needed, for all questions end to end: (candidates,)."""
        sizes = [len(features.candidates) for features in batch]
        owner = np.repeat(np.arange(len(batch)), sizes)
        counts = np.cumsum([(0, 0), *(features.groups.max(axis=0) + 1 for features in batch)], axis=0)
        groups = np.concatenate([features.groups for features in batch]) + counts[owner]
        pools = [torch.from_numpy(np.ascontiguousarray(members)) for members in (*groups.T, owner)]
        starts = torch.tensor([0, *(len(features.question) for features in batch[:-1])]).cumsum(0)
        question = self.question_words(_joined([features.question for features in batch]), starts)
        labels = self.label_words(_joined([features.labels for features in batch]).flatten(0, 1).long())
        words = torch.cat(
            [self.dropout(question).index_select(0, pools[-1]), self.dropout(labels).view(len(owner), -1)],
            dim=1,
        )
        hidden = self.first(
            torch.cat([_joined([features.dense for features in batch]).float(), words], dim=1)
        )
        for layer in self.rounds:
            first, activation, second = cast(Any, layer)
            # The first layer applies to each group's maxima before they are copied out to its members.
            own, *others = first.weight.chunk(4, dim=1)
            mixed = nn.functional.linear(hidden, own, first.bias)
            for weight, members in zip(others, pools, strict=True):
                mixed = mixed + (_maxima(hidden, members) @ weight.T).index_select(0, members)
            hidden = hidden + second(activation(mixed))
        return self.last(hidden).squeeze(1) + self.kind_bias[_joined([features.kinds for features in batch])]

    @torch.inference_mode()
    def score(self, features: Features) -> np.ndarray:
        """`forward` for one question, outside training."""
        return self([features]).numpy()


def _joined(arrays: list[np.ndarray]) -> Tensor:
    return torch.from_numpy(np.concatenate(arrays))


def _maxima(hidden: Tensor, members: Tensor) -> Tensor:
    """Each group's maximum, at least 0. A bag's gradient is faster than a scatter's."""
    order, sizes = members.argsort(), members.bincount()
    return nn.functional.embedding_bag(order, hidden, sizes.cumsum(0) - sizes, mode="max").relu()
