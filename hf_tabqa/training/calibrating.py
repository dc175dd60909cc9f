"""Fits a model's confidence to how often it is right on held-out questions."""

from collections.abc import Sequence

import numpy as np
from tqdm import tqdm

from hf_tabqa.modeling.confidence import SIGNS, Reading, read_out
from hf_tabqa.modeling.model import TabQAModel
from hf_tabqa.training.mixture import Case

_FEWEST = 200  # answers; a fit to fewer would be noise
_RIDGE, _STEPS = 5.0, 25


def calibrate(model: TabQAModel, cases: Sequence[Case], *, fit: bool = True) -> list[bool]:
    """Set `model.config.calibration`, if there are cases enough. Gives whether each is answered right."""
    readings: list[Reading] = []
    verdicts, right = [], []
    for case in tqdm(cases, desc="Calibrating", unit="question", delay=2):
        found = read_out(model, case.example.question, case.example.document).readings
        verdict = case.is_answered_by([reading.solution for reading in found])
        right.append(verdict)
        if found and found[0].solution.result is not None:
            readings.append(found[0])
            verdicts.append(verdict)
    if fit and len(readings) >= _FEWEST:
        weights = fit_logistic(
            np.array([[reading.signs[name] for name in SIGNS] for reading in readings]), np.array(verdicts)
        )
        model.config.calibration = dict(zip(SIGNS, weights.round(4).tolist(), strict=True))
    return right


def fit_logistic(inputs: np.ndarray, outcomes: np.ndarray) -> np.ndarray:
    """Ridge-penalised logistic regression, by Newton's method."""
    weights = np.zeros(inputs.shape[1])
    for _ in range(_STEPS):
        chances = 1 / (1 + np.exp(-inputs @ weights))
        curvature = (inputs.T * chances * (1 - chances)) @ inputs + _RIDGE * np.eye(len(weights))
        weights += np.linalg.solve(curvature, inputs.T @ (outcomes - chances) - _RIDGE * weights)
    return weights
