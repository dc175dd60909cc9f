"""Fits a model's confidence to how often it is right on held-out questions."""

from collections.abc import Sequence

import numpy as np
from tqdm import tqdm

from hf_tabqa.modeling.confidence import SIGNS, Reading, read_out
from hf_tabqa.modeling.model import TabQAModel
from hf_tabqa.training.mixture import Case

_FEWEST = 200  # answers; a fit to fewer would be noise
_RIDGE, _STEPS = 5.0, 25


def judged(model: TabQAModel, cases: Sequence[Case]) -> list[tuple[Reading | None, bool]]:
    """Each case's best reading, if it has a result, and whether the case is answered right."""
    outcomes = []
    for case in tqdm(cases, desc="Scoring", unit="question", delay=2):
        found = read_out(model, case.example.question, case.example.document).readings
        best = found[0] if found and found[0].solution.result is not None else None
        outcomes.append((best, case.is_answered_by([reading.solution for reading in found])))
    return outcomes


def calibrate(model: TabQAModel, cases: Sequence[Case]) -> list[bool]:
    """Set `model.config.calibration`, if there are cases enough. Gives whether each is answered right."""
    outcomes = judged(model, cases)
    answered = [([best.signs[name] for name in SIGNS], right) for best, right in outcomes if best]
    if len(answered) >= _FEWEST:
        weights = fit_logistic(*map(np.array, zip(*answered, strict=True)))
        model.config.calibration = dict(zip(SIGNS, weights.round(4).tolist(), strict=True))
    return [right for _, right in outcomes]


def fit_logistic(inputs: np.ndarray, outcomes: np.ndarray) -> np.ndarray:
    """Ridge-penalised logistic regression, by Newton's method."""
    weights = np.zeros(inputs.shape[1])
    for _ in range(_STEPS):
        chances = 1 / (1 + np.exp(-inputs @ weights))
        curvature = (inputs.T * chances * (1 - chances)) @ inputs + _RIDGE * np.eye(len(weights))
        weights += np.linalg.solve(curvature, inputs.T @ (outcomes - chances) - _RIDGE * weights)
    return weights
