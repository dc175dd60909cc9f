"""Ranking and classification scores for triples."""

from collections.abc import Collection

import numpy as np

HITS = (1, 5, 10)


def mean_rank(scores: np.ndarray, answer: int, filtered: Collection[int]) -> float:
    """The answer's rank among the finite scores, without `filtered`. Ties share their mean rank.

    >>> mean_rank(np.array([9, 5, 5, 7, 1]), 1, [3])
    2.5
    """
    own, left_out = scores[answer], scores[list({*filtered} - {answer})]
    higher = np.count_nonzero(scores > own) - np.count_nonzero(left_out > own)
    equal = np.count_nonzero(scores == own) - np.count_nonzero(left_out == own)
    return float(higher + (equal + 1) / 2)


def ranking_scores(ranks: np.ndarray) -> dict[str, float]:
    """MRR and Hits@k, from 0 to 1."""
    return {"mrr": float(np.mean(1 / ranks))} | {f"hits@{k}": float(np.mean(ranks <= k)) for k in HITS}


def classification_scores(true: np.ndarray, false: np.ndarray) -> dict[str, float]:
    """Accuracy, F1 and AUC in percent, from the logits of true and false triples.

    >>> classification_scores(np.array([2, -1]), np.array([-1, -3]))
    {'accuracy': 75.0, 'f1': 66.66666666666667, 'auc': 87.5}
    """
    found, mistaken, ordered = np.sum(true > 0), np.sum(false > 0), np.sort(false)
    beaten = (np.searchsorted(ordered, true) + np.searchsorted(ordered, true, side="right")) / 2
    return {
        "accuracy": float(100 * (found + len(false) - mistaken) / (len(true) + len(false))),
        "f1": float(200 * found / (len(true) + found + mistaken)),
        "auc": float(100 * beaten.mean() / len(false)),
    }
