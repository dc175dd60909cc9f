"""The decoder's input and output layers: it emits a symbol or points at a referent."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from hf_tabqa.modeling.arrays import REFERENT_KINDS

_RELATIONS = 8


class Memory(NamedTuple):
    """All that decoding needs from the encoder. A batch of one question serves any number of beams."""

    hidden: Tensor  # (batch, tokens, width)
    attention_mask: Tensor | None  # (batch, tokens)
    options: Tensor  # (batch, symbols + referents, width)
    traits: Tensor  # (batch, symbols + referents, 4): row, column, year, rank by size
    question: Tensor  # (batch, 1, width)


def span_mask(spans: Tensor, length: int) -> Tensor:
    """(..., 2) → (..., length)"""
    positions = torch.arange(length, device=spans.device)
    return (spans[..., :1] <= positions) & (positions < spans[..., 1:])


def masked_mean(mask: Tensor, hidden: Tensor) -> Tensor:
    """(batch, spans, tokens), (batch, tokens, width) → (batch, spans, width). An empty span gives zeros."""
    weights = mask.to(hidden.dtype)
    return weights / weights.sum(dim=-1, keepdim=True).clamp(min=1) @ hidden


class PointerHead(nn.Module):
    def __init__(self, width: int, symbols: int) -> None:
        super().__init__()
        self.symbols = nn.Embedding(symbols, width)
        self.start = nn.Embedding(1, width)
        self.kinds = nn.Embedding(len(REFERENT_KINDS), width)
        self.key = nn.Linear(3 * width, width)
        self.refine = nn.Sequential(nn.Linear(4 * width, width), nn.GELU())
        self.option_norm = nn.LayerNorm(width)
        self.feedback = nn.Linear(width, width)
        self.decoder_norm = nn.LayerNorm(width)
        self.mix = nn.Sequential(nn.Linear(5 * width, width), nn.GELU())
        self.query = nn.Linear(width, width + _RELATIONS)

    def forward(
        self, tokens: Tensor, question: Tensor, spans: Tensor, traits: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Each option's vector and traits. A referent's vector comes from its own tokens, row and column."""
        batch, length, _ = tokens.shape
        means = torch.cat(
            [masked_mean(span_mask(own, length), tokens) for own in spans.unbind(dim=2)], dim=-1
        )
        refined = self.refine(torch.cat([means, question.expand(-1, means.shape[1], -1)], dim=-1))
        keys = self.key(means) + refined + self.kinds(traits[..., 0])
        options = self.option_norm(torch.cat([self.symbols.weight.expand(batch, -1, -1), keys], dim=1))
        return options, nn.functional.pad(traits[..., 1:], (0, 0, self.symbols.num_embeddings, 0))

    def embed(self, memory: Memory, choices: Tensor) -> Tensor:
        """The decoder's inputs: a start vector, then what was chosen. (batch, n) → (batch, n + 1, width)"""
        chosen = _picked(memory.options, choices)
        start = self.option_norm(self.start.weight).expand(choices.shape[0], 1, -1)
        return self.feedback(torch.cat([start, chosen], dim=1))

    def score(self, memory: Memory, choices: Tensor, inputs: Tensor, decoded: Tensor) -> Tensor:
        """Logits for the last `decoded.shape[1]` steps: (batch, steps, options)."""
        width = decoded.shape[-1]
        decoded = self.decoder_norm(decoded)
        # A direct path from the question and the choices so far, which a cut-down decoder is slow to learn.
        steps = torch.arange(1, inputs.shape[1] + 1, device=inputs.device)[:, None]
        history = torch.cat(
            [inputs, nn.functional.pad(inputs, (0, 0, 1, -1)), inputs.cumsum(dim=1) / steps**0.5], dim=-1
        )
        mixed = self.mix(
            torch.cat([decoded, history[:, -decoded.shape[1] :], memory.question.expand_as(decoded)], dim=-1)
        )
        query, gates = self.query(decoded + mixed).split([width, _RELATIONS], dim=-1)
        relations = _relations(memory.traits, choices)[:, -decoded.shape[1] :]
        return (query @ memory.options.mT).float() / width**0.5 + (relations * gates[:, :, None]).sum(dim=-1)


def _picked(values: Tensor, places: Tensor) -> Tensor:
    """(batch or 1, n, width), (batch, k) → (batch, k, width)"""
    return values.expand(places.shape[0], -1, -1).gather(1, places[..., None].expand(-1, -1, values.shape[2]))


def _relations(traits: Tensor, choices: Tensor) -> Tensor:
    """How each option stands to the referent chosen last: (batch, n + 1, options, _RELATIONS).

    A second operand is usually in the first one's row or column, or a year earlier.
    """
    choices = nn.functional.pad(choices, (1, 0))
    chosen = _picked(traits, choices)
    steps = torch.arange(choices.shape[1], device=choices.device)
    pointed = chosen[..., 0] > 0
    last = _picked(chosen, ((steps * pointed)[:, None] * (steps <= steps[:, None])).amax(dim=2))[:, :, None]
    both = (last > 0) & (traits[:, None] > 0)
    gap = traits[:, None] - last
    same, above, below = both & (gap == 0), both & (gap > 0), both & (gap < 0)
    is_chosen = choices[..., None] == torch.arange(traits.shape[1], device=choices.device)
    used = (is_chosen & pointed[..., None]).long().cumsum(dim=1) > 0
    year_before = both[..., 2] & (gap[..., 2] == -1)
    flags = [*same[..., :3].unbind(-1), below[..., 2], year_before, above[..., 3], above[..., 0], used]
    return torch.stack(flags, dim=-1)
