"""Each true triple with its negatives and their clues, taken from a graph that lacks it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from tqdm import tqdm

from hf_tabqa.matching.shortlist import Shortlist, batches, shortlist
from hf_tabqa.modeling.backbones import ByteDropout
from hf_tabqa.modeling.embedded_ontology import EmbeddedOntology, Sight
from hf_tabqa.modeling.triple_heads import FALSE, HARD, PADDING, TRUE
from hf_tabqa.ontology.negatives import KnownTriples, corrupt
from hf_tabqa.ontology.ontology import HEAD, TAIL, VIEW, VIEWS
from hf_tabqa.ontology.splits import by_relation
from hf_tabqa.ontology.triples import View
from hf_tabqa.training.triples.arguments import TripleTrainingArguments

Fold = tuple[np.ndarray, np.ndarray]
"""Triples to score, and the mask of the ontology's triples that may be seen meanwhile."""


@dataclass(frozen=True)
class Rows(torch.utils.data.Dataset):
    """The inputs of `TripleHeads` for all rows. An item is its number, and `TripleCollator` fetches it."""

    vectors: Tensor
    triples: Tensor
    views: Tensor
    clues: Tensor
    labels: Tensor
    clue_names: list[str]

    def __len__(self) -> int:
        return len(self.views)

    def __getitem__(self, number: int) -> tuple["Rows", int]:
        return self, number


@dataclass(frozen=True)
class TripleCollator:
    vector_dropout: float = 0.0

    def __call__(self, items: Sequence[tuple[Rows, int]]) -> dict[str, Tensor]:
        rows, numbers = items[0][0], torch.tensor([number for _, number in items])
        used, triples = rows.triples[numbers].unique(return_inverse=True)
        vectors = rows.vectors.index_select(0, used).float()
        return {
            "vectors": ByteDropout(self.vector_dropout)(vectors),
            "triples": triples,
            "views": rows.views[numbers],
            "clues": rows.clues.index_select(0, numbers).float(),
            "labels": rows.labels[numbers],
        }


def make_rows(
    embedded: EmbeddedOntology,
    folds: Sequence[Fold],
    known: np.ndarray,
    args: TripleTrainingArguments,
    *,
    negatives: int,
    hard: int,
) -> Rows:
    """No negative is one of the `known` triples. A row has `negatives` sampled ones and `hard` hard ones."""
    maker = _RowMaker(KnownTriples(known, len(embedded.own)), args, negatives, hard if args.clues else 0)
    tables: list[Tensor] = []
    parts: list[tuple[Tensor, ...]] = []
    with tqdm(
        desc="Gathering clues",
        total=sum(len(scored) for scored, _ in folds),
        unit="triple",
        leave=False,
        disable=args.disable_tqdm,
    ) as progress:
        for scored, visible in folds:
            sight = embedded.seen_through(visible)
            made = []
            for batch in maker.batches(sight, by_relation(scored)):
                made.append(batch)
                progress.update(len(batch[0]))
            triples, clues, labels = (torch.cat(part) for part in zip(*made, strict=True))
            # Pooled vectors differ from fold to fold, so each fold has its own part of the table.
            used, places = triples[..., HEAD:].unique(return_inverse=True)
            parts.append((places + sum(map(len, tables)), triples[:, 0, VIEW], clues, labels))
            tables.append(sight.vectors[used].half())
    triples, views, clues, labels = (torch.cat(part) for part in zip(*parts, strict=True))
    return Rows(torch.cat(tables), triples, views, clues, labels, maker.clue_names)


class _RowMaker:
    def __init__(self, known: KnownTriples, args: TripleTrainingArguments, negatives: int, hard: int) -> None:
        self.known, self.args, self.negatives, self.hard = known, args, negatives, hard
        self.random = np.random.default_rng(args.seed)
        self.clue_names: list[str] = []

    def batches(self, sight: Sight, scored: np.ndarray) -> Iterator[tuple[Tensor, Tensor, Tensor]]:
        """Triples, (rows, candidates, 4), with their clues and labels."""
        for rows in batches(len(scored), len(sight.vectors)):
            true = scored[rows]
            false, found = corrupt(
                sight.index.ontology, true.repeat(self.negatives, axis=0), self.known, self.random
            )
            triples = torch.from_numpy(
                np.concatenate([true[:, None], false.reshape(len(true), -1, 4)], axis=1)
            )
            sampled = np.where(found, FALSE, PADDING).reshape(len(true), -1)
            labels = torch.from_numpy(np.hstack([np.full((len(true), 1), TRUE), sampled]))
            yield (
                self.with_clues(sight, triples, labels)
                if self.args.clues
                else (triples, torch.zeros(*labels.shape, 0), labels)
            )

    def with_clues(self, sight: Sight, triples: Tensor, labels: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        true, sampled = triples[:, 0], triples.shape[1]
        found = self.match(sight, true, triples[..., TAIL])
        self.clue_names = list(found.clues)
        columns = torch.cat([torch.arange(sampled).expand(len(true), -1), self.hard_columns(found)], dim=1)
        clues = torch.stack([values.gather(1, columns) for values in found.clues.values()], dim=-1).half()
        hard = true[:, None].repeat(1, self.hard, 1)
        hard[..., TAIL] = found.tails.gather(1, columns[:, sampled:])
        usable = found.listed.gather(1, columns[:, sampled:]) & torch.from_numpy(
            ~self.known.holds(hard.numpy())
        )
        usable &= true[:, [VIEW]] != VIEWS.index(View.DATA)  # literals are classified, and never suggested

        # A negative with another head is another query.
        rows, places = (triples[..., HEAD] != true[:, [HEAD]]).nonzero().T
        for part in batches(len(rows), len(sight.vectors)):
            others = triples[rows[part], places[part]]
            clues[rows[part], places[part]] = (
                self.match(sight, others, others[:, [TAIL]]).stacked()[:, 0].half()
            )
        return (
            torch.cat([triples, hard], dim=1),
            clues,
            torch.cat([labels, torch.where(usable, HARD, PADDING)], dim=1),
        )

    def match(self, sight: Sight, triples: Tensor, extra: Tensor) -> Shortlist:
        return shortlist(
            sight.index, sight.queries(triples.numpy()), self.args.clues, self.args.shortlist, extra
        )

    def hard_columns(self, found: Shortlist) -> Tensor:
        """The best half of the hard negatives, then any of the other listed tails. Column 0 pads."""
        order = torch.from_numpy(self.random.random(found.tails.shape))
        order[:, found.extras : found.extras + self.hard // 2] = -1
        columns = order.masked_fill(~found.listed, 2).argsort(dim=1, stable=True)[:, : self.hard]
        return torch.nn.functional.pad(columns, (0, self.hard - columns.shape[1]))
