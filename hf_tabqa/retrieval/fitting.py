"""Trains the two stages, and scores the training set as a retriever that had not seen it would."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import softplus
from tqdm import tqdm

from hf_tabqa.data.example import Example
from hf_tabqa.retrieval.candidates import Candidate, needed
from hf_tabqa.retrieval.features import extract
from hf_tabqa.retrieval.finalists import best_places, blended, finalists
from hf_tabqa.retrieval.index import index_of
from hf_tabqa.retrieval.meanings import Meanings
from hf_tabqa.retrieval.muon import Descent
from hf_tabqa.retrieval.query import Query
from hf_tabqa.retrieval.rescorer import Rescorer
from hf_tabqa.retrieval.scorer import Scorer

_BATCH, _SORTED_BATCHES = 32, 20

Stage = TypeVar("Stage", Scorer, Rescorer)


@dataclass(frozen=True, slots=True)
class Labelled:
    """One question for one stage. Each of `needs` lists the candidates of which any one supplies a piece."""

    inputs: Any  # `Features` or `Finalists`
    needs: list[list[int]]
    page: int  # equal for questions on the same text
    cost: int  # batches of equal cost need the least padding


@dataclass(frozen=True, slots=True)
class Ranking:
    """One training question's candidates, their scores, and the alternatives for each piece it needs."""

    candidates: list[Candidate]
    scores: np.ndarray
    needs: list[list[int]]


class Schedule(NamedTuple):
    epochs: int
    folds: int
    seed: int


def query_of(example: Example, meanings: Meanings) -> Query:
    return Query(example.question, index_of(example.document), meanings)


def label(examples: Sequence[Example], meanings: Meanings) -> list[Labelled]:
    labelled = []
    for example in tqdm(examples, desc="Indexing", unit="question"):
        features, program = extract(query := query_of(example, meanings)), example.program
        needs = needed(program, example.question, features.candidates, exact=example.exact) if program else []
        labelled.append(
            Labelled(features, list(filter(None, needs)), zlib.crc32(query.index.words.tobytes()), 0)
        )
    return labelled


def fit(
    examples: Sequence[Example], labelled: Sequence[Labelled], meanings: Meanings, schedule: Schedule
) -> tuple[Scorer, list[np.ndarray]]:
    """A retriever, and the scores of each example's candidates."""
    scorer, first = _cross_fit(partial(Scorer, meanings), labelled, schedule)
    finals = [
        _final(query_of(example, meanings), item, scores)
        for example, item, scores in zip(examples, labelled, first, strict=True)
    ]
    scorer.rescorer, second = _cross_fit(partial(Rescorer, meanings), finals, schedule)
    return scorer, list(map(blended, first, second))


def _final(query: Query, item: Labelled, scores: np.ndarray) -> Labelled:
    inputs = finalists(query, item.inputs, scores)
    ranks = {at: rank for rank, at in enumerate(best_places(scores).tolist())}
    needs = [[ranks[at] for at in places if at in ranks] for places in item.needs]
    return Labelled(inputs, list(filter(None, needs)), item.page, len(inputs.words))


def _cross_fit(
    make: Callable[[], Stage], labelled: Sequence[Labelled], schedule: Schedule
) -> tuple[Stage, list[np.ndarray]]:
    """A stage ranks its own training questions too well, which would hide realistic distractors."""
    epochs, folds, seed = schedule
    whole = _trained(make, labelled, epochs, seed)
    rests = [[item for item in labelled if item.page % folds != fold] for fold in range(folds)]
    stages = [_trained(make, rest, epochs, seed + 1 + at) if rest else whole for at, rest in enumerate(rests)]
    return whole, [stages[item.page % folds].score(item.inputs) for item in labelled]


def _trained(make: Callable[[], Stage], labelled: Sequence[Labelled], epochs: int, seed: int) -> Stage:
    """Questions that need nothing, as unanswerable ones, are left out: they are shown the nearest pieces."""
    torch.manual_seed(seed)
    labelled = [item for item in labelled if item.needs] or labelled
    stage, random = make(), np.random.default_rng(seed)
    batches = [batch for _ in range(epochs) for batch in _batches(labelled, random)]
    descent = Descent(stage, len(batches))
    for batch in tqdm(batches, desc="Training the retriever", unit="batch"):
        descent.step(_loss(stage.scores([item.inputs for item in batch]), batch))
    return stage.eval()


def _batches(labelled: Sequence[Labelled], random: np.random.Generator) -> list[list[Labelled]]:
    shuffled, size = [labelled[at] for at in random.permutation(len(labelled))], _BATCH * _SORTED_BATCHES
    runs = (
        sorted(shuffled[at : at + size], key=lambda item: item.cost) for at in range(0, len(shuffled), size)
    )
    batches = [run[at : at + _BATCH] for run in runs for at in range(0, len(run), _BATCH)]
    return [batches[at] for at in random.permutation(len(batches))]


def _loss(scores: Tensor, batch: Sequence[Labelled]) -> Tensor:
    """Binary cross-entropy in which a value that stands in several places needs to be found in only one."""
    starts = np.cumsum([0, *(len(item.inputs.dense) for item in batch)])
    needs = [
        start + np.array(places) for start, item in zip(starts, batch, strict=False) for places in item.needs
    ]
    supplies = torch.zeros(len(needs), len(scores), dtype=torch.bool)
    for row, places in zip(supplies, needs, strict=True):
        row[places] = True
    log_absent = -softplus(scores)
    found = torch.log(-torch.expm1((supplies * log_absent).sum(dim=1) - 1e-9))
    return -(found.sum() + log_absent[~supplies.any(dim=0)].sum()) / len(batch)
