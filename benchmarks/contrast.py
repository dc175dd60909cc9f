"""What each loss adds: short runs from the backbone, at equal steps, with paired bootstrap intervals.

    python -m benchmarks.contrast --dataset finqa --data FOLDER --output runs/contrast

All runs share the shipped retriever. FinQA is scored on dev, and HiTab on the held-out training tables. Each
run's verdicts are kept in the output folder, so the same command resumes.
"""

import argparse
import gc
import json
import random
import sys
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np
from transformers import set_seed

from hf_tabqa import (
    DEFAULT_MODEL,
    Answerer,
    TabQAConfig,
    TabQAModel,
    TabQAProcessor,
    TabQATrainer,
    TabQATrainingArguments,
)
from hf_tabqa.files import read_json, write_text
from hf_tabqa.training.mixture import mixture

BATCH = 16
VARIANTS = {
    "finqa": {
        "no contrast": (3, {"generation_weight": 1.0}),
        "all": (3, {}),
        "sentence only": (1, {"row_weight": 0.0, "column_weight": 0.0, "value_weight": 0.0}),
        "fine-grained only": (1, {"sentence_weight": 0.0}),
        "all, λ = 0.95": (3, {"generation_weight": 0.95}),
    },
    "hitab": {
        "hierarchical": (1, {}),
        "flat": (1, {"header_levels": False}),
        "hierarchical, tables as triples": (1, {"triples_weight": 0.2}),
    },
}
"""Each variant's number of seeds and its settings. The others are compared with the first. λ is 0.8."""


def verdicts(examples, cases, output: Path, steps: int, seed: int, settings: dict) -> list[bool]:
    set_seed(seed)
    shipped = TabQAConfig.from_pretrained(DEFAULT_MODEL)
    model = TabQAModel.from_backbone(shipped.backbone, 2, shipped.backbone_revision)
    model.processor = TabQAProcessor.from_pretrained(DEFAULT_MODEL)
    schedule = {"max_steps": steps, "warmup_steps": steps // 10, "per_device_train_batch_size": BATCH}
    args = TabQATrainingArguments(
        str(output), seed=seed, save_strategy="no", **schedule, **{"generation_weight": 0.8} | settings
    )
    with redirect_stdout(sys.stderr):
        TabQATrainer(model, args, random.Random(seed).sample(examples, steps * BATCH)).train()
    answerer = Answerer(model, compiled=True)
    return [
        case.is_answered_by(answerer.solutions(case.example.question, case.example.document))
        for case in cases
    ]


def interval(gains: np.ndarray) -> np.ndarray:
    """95%, from resampling the seeds and the questions of (seeds, questions) paired differences."""
    chance, (seeds, questions) = np.random.default_rng(0), gains.shape
    draws = (np.ix_(chance.choice(seeds, seeds), chance.choice(questions, questions)) for _ in range(5000))
    return np.percentile([gains[draw].mean() for draw in draws], [2.5, 97.5])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--dataset", choices=VARIANTS, required=True)
    parser.add_argument("--data", type=Path)
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("--steps", type=int, default=150)
    options = parser.parse_args()
    options.output.mkdir(parents=True, exist_ok=True)
    examples, cases = mixture([options.dataset], options.data, 0, 0, None, 0)
    examples, control = [example for example in examples if example.program is not None], None
    for name, (seeds, settings) in VARIANTS[options.dataset].items():
        paths = [options.output / f"{options.dataset}-{name}-{options.steps}-{n}.json" for n in range(seeds)]
        for seed, path in enumerate(paths):
            if not path.exists():
                found = verdicts(examples, cases, options.output, options.steps, seed, settings)
                write_text(path, json.dumps(list(map(bool, found))))
                gc.collect()  # a trainer is a cycle that holds its model
        right = 100.0 * np.array([read_json(path) for path in paths])
        control = right if control is None else control
        gains = right - control[:seeds]
        print(f"{name}: {right.mean():.1f} of {len(cases)}, by seed {right.mean(axis=1).round(1)};", end=" ")
        print(f"gain {gains.mean():+.1f}, 95% interval {interval(gains).round(1)}", flush=True)


if __name__ == "__main__":
    main()
