"""Whether augmentation or a larger teacher helps: short runs from a trained model on HiTab, at equal steps.

    hf-tabqa train recipes/teacher.yaml --data FOLDER
    python -m benchmarks.continuing --data FOLDER --teacher runs/teacher/model --output runs/continuing

All are scored on the held-out training tables, with the student's retriever. The same command resumes.
"""

import argparse
import random
import sys
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path

import torch
from transformers import set_seed

from benchmarks.paired import compared, kept, verdicts_of
from hf_tabqa import DEFAULT_MODEL, Answerer, TabQAModel, TabQAProcessor, TabQATrainer, TabQATrainingArguments
from hf_tabqa.modeling.token_features import SIZES, Columns, Segment
from hf_tabqa.training.mixture import mixture

BATCH, TEMPERATURE = 16, 2.0
SEGMENT, SHARED, MAGNITUDE = map(Columns._fields.index, ("segment", "shared", "magnitude"))
MATCHES = list(map(Columns._fields.index, ("shared", "asked_at", "named")))


class Augmenting(TabQATrainer):
    """Scales each document's amounts by up to 100, and renames or unlinks some of its headers' words."""

    def compute_loss(self, model, inputs, **options):
        ids, features = inputs["input_ids"], inputs["token_features"]
        sizes = features[..., MAGNITUDE]
        moved = (sizes + torch.randint(-4, 5, (len(ids), 1))).clamp(1, SIZES.magnitude - 1)
        features[..., MAGNITUDE] = moved * (sizes > 0)
        in_header = torch.isin(features[..., SEGMENT], torch.tensor([Segment.ROW, Segment.COLUMN]))
        for own, marks, headers in zip(ids, features, in_header, strict=True):
            for word in own[headers & (marks[:, SHARED] > 0)].unique():
                if (chance := random.random()) < 0.1:  # as if both had another word
                    own[own == word] = random.choice(ids[in_header])
                elif chance < 0.2:  # as if the question had a synonym
                    marks[(own == word).nonzero(), MATCHES] = 0
        return super().compute_loss(model, inputs, **options)


class Distilling(TabQATrainer):
    """Half of the loss is the divergence from the teacher's choice at each gold step."""

    def __init__(self, *arguments, teacher: TabQAModel):
        super().__init__(*arguments)
        self.teacher = teacher

    def compute_loss(self, model, inputs, **_):
        loss, outputs = super().compute_loss(model, inputs, return_outputs=True)
        with torch.no_grad(), self.accelerator.autocast():
            wanted = (self.teacher(**inputs).logits / TEMPERATURE).log_softmax(dim=-1)
        found = (outputs["logits"] / TEMPERATURE).log_softmax(dim=-1)
        divergence = (wanted.exp() * (wanted - found)).sum(dim=-1) * inputs["labels"].any(dim=-1)
        return (loss + TEMPERATURE**2 * divergence.sum(dim=1).mean()) / 2


def verdicts(trainer, examples, cases, options) -> list[bool]:
    set_seed(0)
    model, steps = TabQAModel.from_pretrained(options.model), options.steps
    schedule = {"max_steps": steps, "warmup_steps": steps // 10, "per_device_train_batch_size": BATCH}
    args = TabQATrainingArguments(
        str(options.output), save_strategy="no", learning_rate=2e-4, generation_weight=1, **schedule
    )
    with redirect_stdout(sys.stderr):
        trainer(model, args, random.sample(examples, steps * BATCH)).train()
    return verdicts_of(Answerer(model), cases)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--teacher", required=True)
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("--steps", type=int, default=100)
    options = parser.parse_args()
    options.output.mkdir(parents=True, exist_ok=True)
    examples, cases = mixture(["hitab"], options.data, 0, 0, None, 0)
    examples = [example for example in examples if example.program is not None]
    teacher = TabQAModel.from_pretrained(options.teacher)
    teacher.processor = TabQAProcessor.from_pretrained(options.model)
    trainers = {
        "plain": TabQATrainer,
        "augmented": Augmenting,
        "taught": partial(Distilling, teacher=teacher),
    }
    runs = {name: partial(verdicts, trainer, examples, cases, options) for name, trainer in trainers.items()}
    runs["the teacher itself"] = partial(verdicts_of, Answerer(teacher), cases)
    control = None
    for name, run in runs.items():
        right = [kept(options.output / f"{name}-{options.steps}.json", run)]
        print(f"{name}: {compared(right, control := control or right)}", flush=True)


if __name__ == "__main__":
    main()
