"""What each loss adds: short runs from the backbone, at equal steps, with paired bootstrap intervals.

    python -m benchmarks.contrast --dataset finqa --data FOLDER --output runs/contrast

FinQA is scored on dev, and HiTab on the held-out training tables. The same command resumes.
"""

import argparse
import random
import sys
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path

from transformers import set_seed

from benchmarks.paired import compared, kept, verdicts_of
from hf_tabqa import (
    DEFAULT_MODEL,
    Answerer,
    TabQAConfig,
    TabQAModel,
    TabQAProcessor,
    TabQATrainer,
    TabQATrainingArguments,
)
from hf_tabqa.training.mixture import mixture

BATCH = 16
VARIANTS = {
    "finqa": {
        "no contrast": (3, {"generation_weight": 1.0}),
        "all": (3, {}),
        "sentence only": (1, {"row_weight": 0.0, "column_weight": 0.0, "value_weight": 0.0}),
        "fine-grained only": (1, {"sentence_weight": 0.0}),
        "all, λ = 0.95": (3, {"generation_weight": 0.95}),
        "all, λ = 0.95, τ = 0.05": (1, {"generation_weight": 0.95, "τ": 0.05}),
        "all, λ = 0.95, τ = 0.5": (1, {"generation_weight": 0.95, "τ": 0.5}),
    },
    "hitab": {
        "hierarchical": (1, {}),
        "flat": (1, {"header_levels": False}),
        "hierarchical, tables as triples": (1, {"triples_weight": 0.2}),
    },
}
"""Each variant's number of seeds and its settings. The others are compared with the first. λ is 0.8."""


def verdicts(examples, cases, options, seed: int, settings: dict) -> list[bool]:
    set_seed(seed)
    settings, steps = {"generation_weight": 0.8} | settings, options.steps
    shipped = TabQAConfig.from_pretrained(DEFAULT_MODEL)
    model = TabQAModel.from_backbone(
        shipped.backbone, 2, shipped.backbone_revision, contrast_temperature=settings.pop("τ", 0.1)
    )
    model.processor = TabQAProcessor.from_pretrained(options.retriever)
    schedule = {"max_steps": steps, "warmup_steps": steps // 10, "per_device_train_batch_size": BATCH}
    args = TabQATrainingArguments(str(options.output), seed=seed, save_strategy="no", **schedule, **settings)
    with redirect_stdout(sys.stderr):
        TabQATrainer(model, args, random.Random(seed).sample(examples, steps * BATCH)).train()
    return verdicts_of(Answerer(model, compiled=True), cases)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--dataset", choices=VARIANTS, required=True)
    parser.add_argument("--data", type=Path)
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("--retriever", default=DEFAULT_MODEL, help="the model whose retriever all runs share")
    parser.add_argument("--steps", type=int, default=150)
    options = parser.parse_args()
    options.output.mkdir(parents=True, exist_ok=True)
    examples, cases = mixture([options.dataset], options.data, 0, 0, None, 0)
    examples, control = [example for example in examples if example.program is not None], None
    for name, (seeds, settings) in VARIANTS[options.dataset].items():
        right = [
            kept(
                options.output / f"{options.dataset}-{name}-{options.steps}-{seed}.json",
                partial(verdicts, examples, cases, options, seed, settings),
            )
            for seed in range(seeds)
        ]
        print(f"{name}: {compared(right, control := control or right)}", flush=True)


if __name__ == "__main__":
    main()
