import numpy as np
import pytest

from benchmarks.trust import calibration_error
from hf_tabqa import Answerer
from hf_tabqa.training import calibrating
from hf_tabqa.training.mixture import Case
from tests.samples import STORED, examples


def test_the_fit_recovers_the_weights_that_made_the_outcomes():
    chance = np.random.default_rng(0)
    inputs = np.stack([np.ones(20_000), chance.normal(size=20_000)], axis=1)
    outcomes = chance.random(20_000) < 1 / (1 + np.exp(-inputs @ [-1, 2]))
    assert calibrating.fit_logistic(inputs, outcomes) == pytest.approx([-1, 2], abs=0.08)


def test_a_sure_model_that_is_right_half_the_time_learns_to_say_so(monkeypatch):
    answerer, example = Answerer(STORED, compiled=False), examples()[0]
    monkeypatch.setattr(calibrating, "_FEWEST", 20)
    assert answerer(example.document, example.question.text).confidence > 0.99
    cases = [Case(example, lambda _, right=right: right) for right in (True, False) * 10]
    assert calibrating.calibrate(answerer.model, cases) == [True, False] * 10
    assert answerer(example.document, example.question.text).confidence == pytest.approx(0.5, abs=0.02)


def test_the_calibration_error_equals_its_value_on_paper():
    assert calibration_error([0.9, 0.9, 0.25, 0.25], [True, False, False, False]) == pytest.approx(
        (0.8 + 0.5) / 4
    )
