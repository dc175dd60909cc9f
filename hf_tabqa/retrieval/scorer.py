"""The first stage of retrieval. Each candidate sees the best of its row, its column and the document."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

import numpy as np
import torch
from torch import Tensor, nn

from hf_tabqa.retrieval.candidates import Kind
from hf_tabqa.retrieval.features import WIDTH, Features, scorer_inputs
from hf_tabqa.retrieval.meanings import Meanings
from hf_tabqa.retrieval.rescorer import Rescorer
from hf_tabqa.retrieval.words import BUCKETS

_HIDDEN, _WORD = 64, 16


class Scorer(nn.Module):
    def __init__(self, meanings: Meanings | None = None) -> None:
        super().__init__()
        self.meanings = meanings or Meanings()
        self.question_words = nn.EmbeddingBag(BUCKETS, _WORD, padding_idx=0)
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
        self.rescorer: Rescorer | None = None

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
            scorer = cls(Meanings.from_arrays({"stems": stems.numpy(), "vectors": vectors.numpy()}))
        if any(name.startswith("rescorer.") for name in weights):
            scorer.rescorer = Rescorer(scorer.meanings)
        scorer.load_state_dict(weights)
        return scorer.eval()

    def tensors(self) -> dict[str, Tensor]:
        return self.state_dict() | {
            name: torch.from_numpy(own) for name, own in self.meanings.arrays().items()
        }

    def forward(
        self, dense: Tensor, labels: Tensor, kinds: Tensor, pools: Tensor, question: Tensor
    ) -> Tensor:
        """The log-odds that each candidate of `scorer_inputs` is needed: (candidates,)."""
        asked = self.dropout(_mean(self.question_words, question)).index_select(0, pools[:, 2])
        named = self.dropout(_mean(self.label_words, labels.flatten(0, 1))).view(-1, 2 * _WORD)
        hidden = self.first(torch.cat([dense.float(), asked, named], dim=1))
        for layer in self.rounds:
            first, activation, second = cast(Any, layer)
            # The first layer applies to each group's maxima before they are copied out to its members.
            own, *others = first.weight.chunk(4, dim=1)
            mixed = nn.functional.linear(hidden, own, first.bias)
            for weight, members in zip(others, pools.unbind(dim=1), strict=True):
                mixed = mixed + (_maxima(hidden, members) @ weight.T).index_select(0, members)
            hidden = hidden + second(activation(mixed))
        return self.last(hidden).squeeze(1) + self.kind_bias[kinds]

    def scores(self, batch: Sequence[Features]) -> Tensor:
        return self(**{name: torch.from_numpy(array) for name, array in scorer_inputs(batch).items()})

    @torch.inference_mode()
    def score(self, features: Features) -> np.ndarray:
        """For one question, outside training."""
        return self.scores([features]).numpy()


def _mean(table: nn.EmbeddingBag, words: Tensor) -> Tensor:
    """Of each row's words, without its padding. Bags train fastest, but ONNX would run them as loops."""
    if not torch.compiler.is_exporting():
        return table(words)
    present = (words > 0).float()[..., None]
    return (nn.functional.embedding(words, table.weight) * present).sum(dim=1) / present.sum(dim=1).clamp(
        min=1
    )


def _maxima(hidden: Tensor, members: Tensor) -> Tensor:
    """Each group's maximum, at least 0."""
    if torch.compiler.is_exporting():
        return torch.zeros_like(hidden).scatter_reduce(0, members[:, None].expand_as(hidden), hidden, "amax")
    order, sizes = members.argsort(), members.bincount()
    return nn.functional.embedding_bag(order, hidden, sizes.cumsum(0) - sizes, mode="max").relu()
