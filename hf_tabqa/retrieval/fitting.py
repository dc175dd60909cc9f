"""Trains the scorer, and scores the training set as a scorer that had not seen it would."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import softplus
from tqdm import tqdm

from hf_tabqa.data.example import Example
from hf_tabqa.retrieval.candidates import Candidate, needed
from hf_tabqa.retrieval.features import Features, extract
from hf_tabqa.retrieval.index import index_of
from hf_tabqa.retrieval.meanings import Meanings
from hf_tabqa.retrieval.query import Query
from hf_tabqa.retrieval.scorer import Scorer

_BATCH, _LEARNING_RATE = 16, 4e-3


@dataclass(frozen=True, slots=True)
class Labelled:
    features: Features
    needs: list[list[int]]
    page: int  # equal for questions on the same text


@dataclass(frozen=True, slots=True)
class Ranking:
    """One training question's candidates, their scores, and the alternatives for each piece it needs."""

    candidates: list[Candidate]
    scores: np.ndarray
    needs: list[list[int]]


def label(examples: Sequence[Example], meanings: Meanings | None = None) -> list[Labelled]:
    labelled, meanings = [], meanings or Meanings()
    for example in tqdm(examples, desc="Indexing", unit="question"):
        index, program = index_of(example.document), example.program
        features = extract(Query(example.question, index, meanings))
        needs = needed(program, example.question, features.candidates, exact=example.exact) if program else []
        labelled.append(
            Labelled(features, [places for places in needs if places], zlib.crc32(index.words.tobytes()))
        )
    return labelled


def fit(labelled: Sequence[Labelled], epochs: int, seed: int, meanings: Meanings | None = None) -> Scorer:
    """Questions that need nothing, as unanswerable ones, are left out: they are shown the nearest pieces."""
    torch.manual_seed(seed)
    labelled = [item for item in labelled if item.needs] or labelled
    scorer, random = Scorer(meanings), np.random.default_rng(seed)
    orders = np.concatenate([random.permutation(len(labelled)) for _ in range(epochs)])
    batches = [orders[start : start + _BATCH] for start in range(0, len(orders), _BATCH)]
    optimizer = torch.optim.AdamW(scorer.parameters(), _LEARNING_RATE, weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, len(batches))
    for chosen in tqdm(batches, desc="Training the retriever", unit="batch"):
        batch = [labelled[at] for at in chosen]
        _loss(scorer.scores([item.features for item in batch]), batch).backward()
        torch.nn.utils.clip_grad_norm_(scorer.parameters(), 5.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
    return scorer.eval()


def _loss(scores: Tensor, batch: Sequence[Labelled]) -> Tensor:
    """Binary cross-entropy in which a value that stands in several places needs to be found in only one."""
    starts = np.cumsum([0, *(len(item.features.candidates) for item in batch)])
    needs = [
        start + np.array(places) for start, item in zip(starts, batch, strict=False) for places in item.needs
    ]
    supplies = torch.zeros(len(needs), len(scores), dtype=torch.bool)
    for row, places in zip(supplies, needs, strict=True):
        row[places] = True
    log_absent = -softplus(scores)
    found = torch.log(-torch.expm1((supplies * log_absent).sum(dim=1) - 1e-9))
    return -(found.sum() + log_absent[~supplies.any(dim=0)].sum()) / len(batch)


def cross_fit(labelled: Sequence[Labelled], folds: int, epochs: int, seed: int) -> list[np.ndarray]:
    """A scorer ranks its own training questions too well, which would hide realistic distractors."""
    rests = [[item for item in labelled if item.page % folds != fold] for fold in range(folds)]
    scorers = [fit(rest or labelled, epochs, seed + 1 + fold) for fold, rest in enumerate(rests)]
    return [scorers[item.page % folds].score(item.features) for item in labelled]
