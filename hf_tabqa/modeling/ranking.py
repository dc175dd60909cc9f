"""Ranks the tails of queries: the shortlist, then the heads, then calibration."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize
from tqdm import tqdm

from hf_tabqa.errors import TabQAError
from hf_tabqa.matching.index import NEW, Queries
from hf_tabqa.matching.shortlist import Shortlist, batches, shortlist
from hf_tabqa.modeling.embedded_ontology import Sight
from hf_tabqa.modeling.model import TabQAModel
from hf_tabqa.modeling.pooling import pool
from hf_tabqa.ontology.entities import Entity
from hf_tabqa.ontology.ontology import HEAD, RELATION, VIEW, in_views
from hf_tabqa.ontology.triples import View

_TRIPLES_AT_ONCE = 2**13


@dataclass(frozen=True)
class Ranking:
    """
    Args:
        logits: (queries, candidates), of `shortlist.tails`.
        evidence: (queries, candidates, 4), what calibration reads: the log-odds of a tail against the other
            listed ones, the logit of all listed ones together, whether the head has such a triple, and 1.
        scores: (queries, candidates), the chance that each triple is a missing one.
    """

    shortlist: Shortlist
    logits: Tensor
    evidence: Tensor
    scores: Tensor

    def everything(self) -> np.ndarray:
        """(queries, entities) scores: the heads' where they have spoken, and below those, the prior."""
        found = self.shortlist
        prior, logits = found.prior.T.contiguous().double(), self.logits.double()
        spoken = found.listed | (torch.arange(found.tails.shape[1]) < found.extras)
        lifted = (logits - logits.min() + prior.max() + 1).where(spoken, -torch.inf)
        return prior.scatter_reduce_(1, found.tails, lifted, "amax").numpy()


def text_vectors(model: TabQAModel, texts: list[str]) -> Tensor:
    """As the model's own entities are embedded: (texts, width)."""
    embedded, all_layers = model.ontology_parts()[0], model.config.triples["all_layers"]
    own = pool(model.text_encoder, embedded.tokenizer, [(text,) for text in texts], all_layers)
    return embedded.standardised(own[:, 0])


class Ranker:
    def __init__(self, model: TabQAModel, visible: np.ndarray | None = None, at_least: int = 0) -> None:
        """
        Args:
            visible: A mask of the triples of the model's ontology. By default all are.
            at_least: Lengthens the shortlist to this.
        """
        self.embedded, self.heads = model.ontology_parts()
        self._model, self._settings = model, model.config.triples
        self._size = max(self._settings["shortlist"], at_least)
        learned = in_views(self.embedded.ontology.triples, *map(View, self._settings["views"]))
        self.sight: Sight = self.embedded.seen_through(learned if visible is None else learned & visible)

    def rank(
        self, triples: np.ndarray, extra: np.ndarray | None = None, allowed: np.ndarray | None = None
    ) -> Iterator[tuple[slice, Ranking]]:
        """For each batch of `triples`, of which the tails are not read. See `shortlist` for the others."""
        with tqdm(
            desc="Ranking", total=len(triples), unit="query", leave=False, delay=3, disable=None
        ) as progress:
            for rows in batches(len(triples), len(self.sight.vectors)):
                queries = self.sight.queries(triples[rows])
                tails = None if extra is None else torch.from_numpy(extra[rows])
                yield rows, self._rank(queries, self.sight.vectors[triples[rows, HEAD]], tails, allowed)
                progress.update(len(queries.triples))

    def rank_new(
        self, terms: list[Entity], view: int, relation: int, allowed: np.ndarray
    ) -> Iterator[tuple[slice, Ranking]]:
        """Terms that are not in the ontology are embedded from their labels."""
        for rows in batches(len(terms), len(self.sight.vectors)):
            vectors = text_vectors(self._model, [term.text for term in terms[rows]])
            queries = Queries(
                np.tile([view, NEW, relation], (len(vectors), 1)), terms[rows], normalize(vectors)
            )
            yield rows, self._rank(queries, vectors, None, allowed)

    @torch.no_grad()
    def _rank(
        self, queries: Queries, subjects: Tensor, extra: Tensor | None, allowed: np.ndarray | None
    ) -> Ranking:
        index, settings = self.sight.index, self._settings
        extra = torch.zeros(len(subjects), 0, dtype=torch.int64) if extra is None else extra
        found = shortlist(index, queries, settings["clue_groups"], self._size, extra, allowed)
        if list(found.clues) != settings["clues"]:
            raise TabQAError("the model was trained on clues that this release does not compute")
        logits = self._logits(queries, subjects, found)
        total = (
            logits.masked_fill(~found.listed, -torch.inf)
            .logsumexp(dim=1, keepdim=True)
            .nan_to_num(neginf=0.0)
        )
        share = logits - total.where(found.listed, torch.logaddexp(total, logits))
        odds = share - (-share.expm1()).clamp(min=1e-4).log()
        is_stated = [
            head != NEW and len(index.statements(view, relation).tails_of(head)) > 0
            for view, head, relation, *_ in queries.triples.tolist()
        ]
        parts = odds, total, torch.tensor(is_stated)[:, None], torch.ones(())
        evidence = torch.stack([part.float().expand_as(odds) for part in parts], dim=-1)
        weights = self.heads.calibration.cpu().float()[queries.triples[:, VIEW]]
        return Ranking(found, logits, evidence, (evidence * weights[:, None]).sum(dim=-1).sigmoid())

    def _logits(self, queries: Queries, subjects: Tensor, found: Shortlist) -> Tensor:
        """The heads get a table of the batch's subjects, then its other entities."""
        count, like = len(subjects), self.heads.clue_mean
        others = torch.cat([torch.from_numpy(queries.triples[:, [RELATION]]), found.tails], dim=1)
        used, places = others.unique(return_inverse=True)
        vectors = torch.cat([subjects, self.sight.vectors.index_select(0, used)]).to(like)
        roles = torch.broadcast_tensors(
            torch.arange(count)[:, None], count + places[:, :1], count + places[:, 1:]
        )
        triples, clues = torch.stack(roles, dim=-1).to(like.device), found.stacked().to(like)
        views, width = (
            torch.from_numpy(queries.triples[:, VIEW]).to(like.device),
            max(_TRIPLES_AT_ONCE // count, 256),
        )
        parts = zip(triples.split(width, dim=1), clues.split(width, dim=1), strict=True)
        return torch.cat([self.heads(vectors, some, views, their) for some, their in parts], dim=1).cpu()
