"""The second stage of retrieval: it aligns the question with each finalist's names, word by word."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import pad, relu, softplus

from hf_tabqa.retrieval.features import WIDTH
from hf_tabqa.retrieval.finalists import LEVELS, Finalists, rescorer_inputs
from hf_tabqa.retrieval.meanings import Meanings
from hf_tabqa.retrieval.words import BUCKETS

_HIDDEN, _TERM, _HEADS = 64, 24, 4
_PARTS = 5  # a row's innermost header and its others, the same of a column, and the candidate's own text
_NEVER = -1e4


def _mlp(inputs: int, hidden: int = _HIDDEN) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.GELU(), nn.Linear(hidden, _HIDDEN))


def _with_neighbours(words: Tensor) -> Tensor:
    return torch.cat([pad(words, (0, 0, 1, -1)), words, pad(words, (0, 0, -1, 1))], dim=-1)


class _Comparison(nn.Module):
    """Self-attention among the finalists, biased by their relations."""

    def __init__(self) -> None:
        super().__init__()
        self.before, self.after = nn.LayerNorm(_HIDDEN), nn.LayerNorm(_HIDDEN)
        self.project = nn.Linear(_HIDDEN, 3 * _HIDDEN)
        self.bias = nn.Linear(3, _HEADS, bias=False)
        self.mix = _mlp(2 * _HIDDEN, 2 * _HIDDEN)

    def forward(self, hidden: Tensor, relations: Tensor, absent: Tensor) -> Tensor:
        heads = self.project(self.before(hidden)).unflatten(2, (3, _HEADS, -1))
        queries, keys, values = heads.permute(2, 0, 3, 1, 4)
        logits = queries @ keys.mT / 4 + 3 * self.bias(relations).permute(0, 3, 1, 2) + absent[:, None, None]
        seen = (logits.softmax(dim=-1) @ values).transpose(1, 2).flatten(2)
        return hidden + self.mix(torch.cat([self.after(hidden), seen], dim=-1))


class Rescorer(nn.Module):
    """It learns which of the question's words a finalist must hold, and which of its own may go unasked.

    The first stage's scores only say who the rivals are. Given them outright, it learns little else.
    """

    vectors: Tensor
    parts: Tensor

    def __init__(self, meanings: Meanings) -> None:
        super().__init__()
        parts = torch.tensor([0, *[1] * (LEVELS - 1), 2, *[3] * (LEVELS - 1), 4])
        self.register_buffer("parts", (parts == torch.arange(_PARTS)[:, None]).float(), persistent=False)
        self.register_buffer("vectors", pad(torch.tensor(meanings.vectors), (0, 0, 1, 0)), persistent=False)
        self.meaning = nn.Linear(meanings.vectors.shape[1], _HIDDEN, bias=False)
        self.spelling = nn.Embedding(BUCKETS, _HIDDEN, padding_idx=0)
        self.dropout = nn.Dropout(0.1)
        self.asked_traits = nn.Linear(3, _HIDDEN)
        self.asked_phrases = _mlp(3 * _HIDDEN)
        self.key = nn.Linear(_HIDDEN, _HIDDEN, bias=False)
        self.word = nn.Linear(2 * _HIDDEN + 2, _HIDDEN)
        self.phrases = nn.Linear(3 * _HIDDEN, _HIDDEN)
        self.name = _mlp(2 * _HIDDEN)
        self.term = nn.Linear(_HIDDEN, _TERM)
        self.coverage = nn.Linear(_PARTS + 3, _TERM)
        self.finalist = _mlp((_PARTS + 1) * _HIDDEN + _TERM + WIDTH + 1, 2 * _HIDDEN)
        self.comparisons = nn.ModuleList(_Comparison() for _ in range(2))
        self.last = nn.Linear(_HIDDEN, 1)
        nn.init.normal_(self.spelling.weight[1:], std=0.1)
        nn.init.zeros_(self.last.weight)

    def forward(
        self,
        asked: Tensor,
        asked_traits: Tensor,
        words: Tensor,
        sizes: Tensor,
        alike: Tensor,
        names: Tensor,
        context: Tensor,
        dense: Tensor,
        groups: Tensor,
        scores: Tensor,
    ) -> Tensor:
        """The log-odds that each finalist of `rescorer_inputs` is needed: (batch, finalists)."""
        is_asked, absent = (asked[..., :1] > 0).float(), _NEVER * (groups[..., 0] == 0)
        question = (self._embed(asked) + self.asked_traits(asked_traits)) * is_asked
        question = (question + self.asked_phrases(_with_neighbours(question))) * is_asked
        own = self._embed(words)
        links = own @ self.key(question).mT / 8 + 6 * alike - 4 + _NEVER * (1 - is_asked.mT)

        ends, places = (sizes + 1).cumsum(dim=1)[..., None], torch.arange(words.shape[1])
        members = ((ends - sizes[..., None] <= places) & (places < ends)).float()  # (batch, names, words)
        slots = (self.parts @ (names[..., None] == torch.arange(sizes.shape[1])).float()).flatten(1, 2)
        described = slots @ self._read(own, question, links, alike, members)
        held = (slots @ (members @ softplus(links))).unflatten(1, (-1, _PARTS)).mT
        terms = self._terms(question, held, (scores + absent).softmax(dim=-1), context) * is_asked[:, None]
        summary = (question.sum(dim=1) / is_asked.sum(dim=1))[:, None].expand(-1, names.shape[1], -1)
        hidden = self.finalist(
            torch.cat([described.unflatten(1, (-1, _PARTS)).flatten(2), summary, terms.sum(dim=2), dense], -1)
        )

        same = (groups[:, :, None] == groups[:, None]).float()
        relations = torch.cat([same, scores.sigmoid()[:, None, :, None].expand_as(same[..., :1])], dim=-1)
        for comparison in self.comparisons:
            hidden = comparison(hidden, relations, absent)
        return self.last(hidden).squeeze(-1) - 3

    def _embed(self, words: Tensor) -> Tensor:
        vectors = nn.functional.embedding(words[..., 1], self.vectors).float() / 48
        return self.dropout(self.meaning(vectors) + self.spelling(words[..., 0]))

    def _read(self, own: Tensor, question: Tensor, links: Tensor, alike: Tensor, members: Tensor) -> Tensor:
        """Each name's vector, from its words and what they are linked to: (batch, names, width)."""
        aligned = pad(links, (0, 1)).softmax(dim=-1)[..., :-1] @ question
        best = torch.stack([alike.amax(dim=-1), links.amax(dim=-1).sigmoid()], dim=-1)
        read = relu(self.word(torch.cat([own, aligned, best], dim=-1))) * members.sum(dim=1)[..., None]
        total = members @ (read + relu(self.phrases(_with_neighbours(read))))
        sizes = members.sum(dim=-1, keepdim=True)
        return self.name(torch.cat([total / sizes.clamp(min=1), total / 4], dim=-1)) * (sizes > 0)

    def _terms(self, question: Tensor, held: Tensor, chances: Tensor, context: Tensor) -> Tensor:
        """What holding or lacking each of the question's words says: (batch, finalists, asked, width)."""
        anywhere = 1 - torch.exp(-held.sum(dim=-1))
        overall = torch.stack([anywhere, anywhere - chances[:, None] @ anywhere, context], dim=-1)
        coverage = self.coverage(torch.cat([1 - torch.exp(-held), overall], dim=-1))
        base = self.term(question)[:, None]
        return (relu(base + 2 * coverage) - relu(base)) / 2

    def scores(self, batch: Sequence[Finalists]) -> Tensor:
        """The batch's finalists end to end."""
        inputs = {name: torch.from_numpy(array) for name, array in rescorer_inputs(batch).items()}
        return self(**inputs)[inputs["groups"][..., 0] > 0]

    @torch.inference_mode()
    def score(self, finalists: Finalists) -> np.ndarray:
        return self.scores([finalists]).numpy()
