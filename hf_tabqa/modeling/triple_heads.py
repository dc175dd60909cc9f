"""The five classifiers of MSV-KRL (Yang et al., Journal of Software 36(12), 2025), and their losses."""

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, embedding

from hf_tabqa.modeling.pointer import masked_mean, span_mask
from hf_tabqa.ontology.triples import VIEWS, View

UNLABELLED, FALSE, TRUE = -1, 0, 1

HIDDEN = 200
_READING, _PRIOR_WEIGHT, _VECTOR_GAIN = 128, 0.5, 0.2


class TripleHead(nn.Module):
    """[h; r; t; read clues] → 200 → ReLU → 1. The first layer is applied once to each distinct entity."""

    def __init__(self, width: int, has_clues: bool) -> None:
        super().__init__()
        self.roles = nn.ModuleList(nn.Linear(width, HIDDEN, bias=not role) for role in range(3))
        self.clues = nn.Linear(_READING, HIDDEN, bias=False) if has_clues else None
        self.output = nn.Linear(HIDDEN, 1)
        nn.init.zeros_(self.output.weight)  # so that an untrained head ranks as the prior does

    def forward(self, vectors: Tensor, triples: Tensor, reading: Tensor) -> Tensor:
        hidden = reading.new_zeros(()) if self.clues is None else self.clues(reading)
        for layer, entities in zip(self.roles, triples.unbind(dim=-1), strict=True):
            shared = entities[:, :1] if (entities == entities[:, :1]).all() else entities
            distinct, places = shared.unique(return_inverse=True)
            hidden = hidden + embedding(places, _VECTOR_GAIN * layer(vectors.index_select(0, distinct)))
        return self.output(hidden.expand(*triples.shape[:2], -1).relu()).squeeze(-1)


class TripleHeads(nn.Module):
    """One head for each view, on one shared reading of the clues."""

    clue_mean: Tensor
    clue_scale: Tensor
    calibration: Tensor
    loss_moments: Tensor

    def __init__(self, width: int, clues: int) -> None:
        super().__init__()
        self.reader = nn.Linear(clues, _READING) if clues else None
        self.views = nn.ModuleList(TripleHead(width, clues > 0) for _ in VIEWS)
        self.register_buffer("clue_mean", torch.zeros(clues))
        self.register_buffer("clue_scale", torch.ones(clues))
        self.register_buffer("calibration", torch.eye(1, 4).repeat(len(VIEWS), 1))
        self.register_buffer("loss_moments", torch.zeros(2, len(VIEWS), dtype=torch.float32))  # for SLAW

    def forward(self, vectors: Tensor, triples: Tensor, views: Tensor, clues: Tensor) -> Tensor:
        """Logits, (rows, candidates).

        Args:
            vectors: (entities, width)
            triples: (rows, candidates, 3), places in `vectors`
            views: (rows,), places in `VIEWS`
            clues: (rows, candidates, clues), of which the first is the prior
        """
        reading = (
            clues if self.reader is None else self.reader((clues - self.clue_mean) / self.clue_scale).relu()
        )
        logits = _PRIOR_WEIGHT * clues[..., :1].sum(dim=-1).float()
        for view in views.unique().tolist():
            rows = (views == view).nonzero().squeeze(1)
            scores = self.views[view](vectors, triples[rows], reading.index_select(0, rows))
            logits = logits.index_add(0, rows, scores.float())
        return logits

    @torch.no_grad()
    def temper(self, triples: Tensor) -> None:
        """A head trained on few `triples`, (views,), overfits, so it gets as little as half its say."""
        for head, count in zip(self.views, triples.tolist(), strict=True):
            for values in head.get_submodule("output").parameters():
                values.mul_((count + 100) / (count + 200))


def table_loss(heads: TripleHeads, hidden: Tensor, spans: Tensor) -> Tensor:
    """The classification loss of a batch's `table_triples`, summed over their two views.

    Args:
        hidden: (batch, tokens, width)
        spans: (batch, triples, 4, 2), all empty in a padding triple
    """
    vectors = masked_mean(span_mask(spans.flatten(1, 2), hidden.shape[1]), hidden).flatten(0, 1)
    ends = spans[..., 1].flatten(0, 1)
    if not len(real := ends[:, 0].nonzero().squeeze(1)):
        return hidden.new_zeros((), dtype=torch.float32)
    triples = 4 * real[:, None, None] + real.new_tensor([[0, 1, 2], [0, 1, 3]])
    views = torch.where(ends[real, 1] > 0, VIEWS.index(View.DATA), VIEWS.index(View.SUBCLASS))
    logits = heads(vectors, triples, views, vectors.new_zeros(len(real), 2, 0))
    labels = real.new_tensor([TRUE, FALSE]).expand(len(real), 2)
    return view_losses(logits, labels, torch.ones_like(logits), views)[0].sum()


def view_losses(logits: Tensor, labels: Tensor, counts: Tensor, views: Tensor) -> tuple[Tensor, Tensor]:
    """The classification loss and the ranking loss, each (views,), as means over a view's rows.

    Each row starts with its true triple, t. N are its triples labelled `FALSE`. A triple u stands for
    `counts` c_u of the shortlist, and a row whose c_t is 0 is not ranked.

        classification = −log σ(s_t) − mean_{n ∈ N} log(1 − σ(s_n))
        ranking = −log(exp s_t / Σ_u c_u exp s_u)
    """
    is_true, is_false = labels == TRUE, labels == FALSE
    weights = is_true + is_false / is_false.sum(dim=1, keepdim=True).clamp(min=1)
    errors = binary_cross_entropy_with_logits(logits, is_true.float(), weights, reduction="none").sum(dim=1)
    ranking = -(logits + counts.masked_fill(is_true, 1).log()).log_softmax(dim=1)[:, 0]
    members = nn.functional.one_hot(views, len(VIEWS)).float()
    shares = members / members.sum(dim=0).clamp(min=1)
    return (errors[:, None] * shares).sum(dim=0), ((ranking * counts[:, 0])[:, None] * shares).sum(dim=0)
