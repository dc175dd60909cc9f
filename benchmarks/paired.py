"""Short training runs, compared question by question."""

import gc
import json
from collections.abc import Callable
from pathlib import Path

import numpy as np

from hf_tabqa import Answerer
from hf_tabqa.files import read_json, write_text


def verdicts_of(answerer: Answerer, cases) -> list[bool]:
    return [
        bool(case.is_answered_by(answerer.solutions(case.example.question, case.example.document)))
        for case in cases
    ]


def kept(path: Path, run: Callable[[], list[bool]]) -> list[bool]:
    """A run's verdicts are stored, so that the same command resumes."""
    if not path.exists():
        write_text(path, json.dumps(run()))
        gc.collect()  # a trainer is a cycle that holds its model
    return read_json(path)


def compared(verdicts: list[list[bool]], control: list[list[bool]]) -> str:
    """Both are by seed. The interval is 95%, from resampling the seeds and the questions."""
    right = 100.0 * np.array(verdicts)
    gains = right - 100.0 * np.array(control[: len(right)])
    chance, (seeds, questions) = np.random.default_rng(0), gains.shape
    draws = (np.ix_(chance.choice(seeds, seeds), chance.choice(questions, questions)) for _ in range(5000))
    interval = np.percentile([gains[draw].mean() for draw in draws], [2.5, 97.5]).round(1)
    scores = f"{right.mean():.1f} of {questions}, by seed {right.mean(axis=1).round(1)}"
    return f"{scores}; gain {gains.mean():+.1f}, 95% interval {interval}"
