"""Gives true triples their negatives, and all of them their clues."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from hf_tabqa.matching.shortlist import Shortlist, batches, shortlist
from hf_tabqa.modeling.embedded_ontology import Sight
from hf_tabqa.modeling.triple_heads import FALSE, TRUE, UNLABELLED
from hf_tabqa.ontology.negatives import KnownTriples, corrupt
from hf_tabqa.ontology.ontology import HEAD, TAIL, in_views
from hf_tabqa.ontology.splits import by_relation
from hf_tabqa.ontology.triples import View
from hf_tabqa.training.triples.arguments import TripleTrainingArguments


class Candidates(NamedTuple):
    """Each row has a true triple, its view's negatives, then hard ones. See `view_losses`."""

    triples: Tensor
    clues: Tensor
    labels: Tensor
    counts: Tensor


class CandidateMaker:
    """No negative is one of the `known` triples."""

    def __init__(self, known: KnownTriples, args: TripleTrainingArguments, negatives: int, hard: int) -> None:
        self._known, self._args, self._negatives, self._hard = known, args, negatives, hard
        self._random = np.random.default_rng(args.seed)
        self.clue_names: list[str] = []

    def make(self, sight: Sight, scored: np.ndarray) -> Iterator[Candidates]:
        scored = by_relation(scored)
        for rows in batches(len(scored), len(sight.vectors)):
            triples, labels = self._sampled(sight, scored[rows])
            if self._args.clues:
                yield self._with_clues(sight, triples, labels)
            else:
                yield Candidates(triples, torch.zeros(*labels.shape, 0), labels, torch.zeros(labels.shape))

    def _sampled(self, sight: Sight, true: np.ndarray) -> tuple[Tensor, Tensor]:
        copies = true.repeat(self._negatives, axis=0)
        false, found = corrupt(sight.index.ontology, copies, self._known, self._random)
        triples = np.concatenate([true[:, None], false.reshape(len(true), -1, 4)], axis=1)
        labels = torch.from_numpy(np.where(found, FALSE, UNLABELLED)).view(len(true), -1)
        return torch.from_numpy(triples), pad(labels, (1, 0), value=TRUE)

    def _with_clues(self, sight: Sight, triples: Tensor, labels: Tensor) -> Candidates:
        true, found = triples[:, 0], self._match(sight, triples[:, 0], triples[..., TAIL])
        self.clue_names = list(found.clues)
        listed = true[:, None].repeat(1, found.tails.shape[1], 1)
        listed[..., TAIL] = found.tails
        hard, counts = self._draw(found.listed & torch.from_numpy(~self._known.holds(listed.numpy())))
        columns = torch.cat([torch.arange(found.extras).expand(len(true), -1), hard], dim=1)
        clues = torch.stack([values.gather(1, columns) for values in found.clues.values()], dim=-1).half()

        # The heads only ever rank a shortlist, and literals are never ranked.
        counts = pad(counts, (found.extras, 0))
        counts[:, 0] = 1
        is_listed = (found.listed & (found.tails == true[:, [TAIL]])).any(dim=1)
        counts[~is_listed | torch.from_numpy(in_views(true.numpy(), View.DATA))] = 0

        # A negative with another head is another query.
        rows, places = (triples[..., HEAD] != true[:, [HEAD]]).nonzero().T
        for part in batches(len(rows), len(sight.vectors)):
            others = triples[rows[part], places[part]]
            theirs = self._match(sight, others, others[:, [TAIL]]).clues.values()
            clues[rows[part], places[part]] = torch.stack([values[:, 0] for values in theirs], dim=1).half()
        triples = torch.cat([triples, listed.take_along_dim(hard[..., None], dim=1)], dim=1)
        return Candidates(triples, clues, pad(labels, (0, self._hard), value=UNLABELLED), counts)

    def _match(self, sight: Sight, triples: Tensor, extra: Tensor) -> Shortlist:
        queries = sight.queries(triples.numpy())
        return shortlist(sight.index, queries, self._args.clues, self._args.shortlist, extra)

    def _draw(self, false: Tensor) -> tuple[Tensor, Tensor]:
        """Columns of the mask `false`, with their counts: half are its first, and half stand for the rest."""
        is_best = false & (false.cumsum(dim=1) <= self._hard // 2)
        order = torch.from_numpy(self._random.random(false.shape)).where(false, 2).masked_fill(is_best, -1)
        columns = order.argsort(dim=1, stable=True)[:, : self._hard]
        columns = pad(columns, (0, self._hard - columns.shape[1]))
        rest = (false & ~is_best).sum(dim=1, keepdim=True) / max(self._hard - self._hard // 2, 1)
        return columns, torch.where(is_best, 1.0, false * rest.clamp(min=1)).gather(1, columns)
