"""Multi-granularity cell contrast (Ju et al., Journal of Software 36(5), 2025)."""

from enum import IntEnum

import torch
from torch import Tensor, nn

from hf_tabqa.modeling.pointer import masked_mean, span_mask


class Granularity(IntEnum):
    SENTENCE = 0
    ROW = 1
    COLUMN = 2
    VALUE = 3


def contrast_terms(logits: Tensor, negatives: Tensor) -> Tensor:
    """For each span p: −log( exp(s_p) / Σ_{u ∈ N(p) ∪ {p}} exp(s_u) ), with s = sim(span, question) / τ.

    Other positives are not in the denominator. A span without negatives gives 0.

    Args:
        logits: (batch, spans)
        negatives: (batch, spans, spans); row p marks N(p), and is empty unless p is a positive.
    """
    itself = torch.eye(logits.shape[1], dtype=torch.bool, device=logits.device)
    return logits[:, None].masked_fill(~(negatives | itself), -torch.inf).logsumexp(dim=-1) - logits


class ContrastHead(nn.Module):
    """One projection per granularity, shared by the question and the spans. sim is the cosine."""

    def __init__(self, width: int, size: int, anchor: str, temperature: float) -> None:
        super().__init__()
        self.anchor = anchor
        self.temperature = temperature
        self.projections = nn.Linear(width, len(Granularity) * size)

    def forward(
        self, hidden: Tensor, question: Tensor, spans: Tensor, granularities: Tensor, negatives: Tensor
    ) -> Tensor:
        """Each granularity's loss, summed over positives and averaged over the batch: (granularities,).

        Args:
            hidden: (batch, tokens, width)
            question: (batch, 2), the question's span; the separator follows it
            spans: (batch, spans, tokens), the tokens of each span
            granularities: (batch, spans)
            negatives: (batch, spans, spans)
        """
        if self.anchor == "separator":
            question = torch.stack([question[:, 1], question[:, 1] + 1], dim=1)
        masks = torch.cat([span_mask(question[:, None], hidden.shape[1]), spans], dim=1)
        vectors = self.projections(masked_mean(masks, hidden)).float().unflatten(-1, (len(Granularity), -1))
        similarities = torch.cosine_similarity(vectors[:, 1:], vectors[:, :1], dim=-1)
        own = nn.functional.one_hot(granularities, len(Granularity))
        terms = contrast_terms((similarities * own).sum(dim=-1) / self.temperature, negatives)
        return (terms[..., None] * own).sum(dim=1).mean(dim=0)
