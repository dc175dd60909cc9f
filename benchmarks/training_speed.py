"""Training steps with and without the contrastive losses, and against a stock `Seq2SeqTrainer`.

    python -m benchmarks.training_speed --data FINQA_FOLDER

All use the same backbone, precision, batch size and FinQA questions. The stock trainer reads the linearised
page, cut at 512 tokens. A step is from the end of one update to the end of the next, so it counts collating.
"""

import argparse
import random
import sys
import tempfile
import time
from contextlib import redirect_stdout
from pathlib import Path
from statistics import fmean

import numpy as np
from transformers import (
    AutoModelForSeq2SeqLM,
    AutoTokenizer,
    DataCollatorForSeq2Seq,
    Seq2SeqTrainer,
    Seq2SeqTrainingArguments,
    TrainerCallback,
)

from benchmarks.peers import BACKBONE, MAX_TOKENS, SHIPPED, linearised
from hf_tabqa import DEFAULT_MODEL, TabQAModel, TabQAProcessor, TabQATrainer, TabQATrainingArguments
from hf_tabqa.data.finqa import load_records, to_example

BATCH, STEPS, STOCK_STEPS, ROUNDS = 16, 12, 3, 4


class Clock(TrainerCallback):
    def on_train_begin(self, *_, **__) -> None:
        self.ends = []

    def on_step_end(self, *_, **__) -> None:
        self.ends.append(time.perf_counter())


def step_time(trainer) -> float:
    trainer.add_callback(clock := Clock())
    with redirect_stdout(sys.stderr):
        trainer.train()
    return np.diff(clock.ends).mean()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path)
    records = random.Random(0).sample(load_records(parser.parse_args().data, "train"), BATCH * STEPS)
    examples = list(map(to_example, records))
    with tempfile.TemporaryDirectory() as folder:
        usual = {"output_dir": folder, "per_device_train_batch_size": BATCH, "save_strategy": "no"}
        model = TabQAModel.from_backbone(SHIPPED.backbone, 2, SHIPPED.backbone_revision)
        model.processor = TabQAProcessor.from_pretrained(DEFAULT_MODEL)
        started = time.perf_counter()
        ours = [
            TabQATrainer(
                model, TabQATrainingArguments(**usual, max_steps=STEPS, generation_weight=weight), examples
            )
            for weight in (1.0, 0.8)
        ]
        preparing = (time.perf_counter() - started) / len(ours) / len(examples)
        step_time(ours[0])  # warming up
        plain, contrasted = map(fmean, zip(*(map(step_time, ours) for _ in range(ROUNDS)), strict=True))
        tokenizer = AutoTokenizer.from_pretrained(**BACKBONE)
        pages = [
            tokenizer(
                linearised(e.question.text, e.document),
                text_target=r["program"],
                truncation=True,
                max_length=MAX_TOKENS,
            )
            for e, r in zip(examples, records, strict=True)
        ]
        args = Seq2SeqTrainingArguments(
            **usual, max_steps=1 + STOCK_STEPS, use_cpu=True, bf16=ours[0].args.bf16
        )
        backbone = AutoModelForSeq2SeqLM.from_pretrained(**BACKBONE)
        stock = step_time(Seq2SeqTrainer(backbone, args, DataCollatorForSeq2Seq(tokenizer), pages))
    print(f"without contrast {BATCH / plain:6.1f} examples/s")
    print(
        f"with contrast    {BATCH / contrasted:6.1f} examples/s; a step takes {contrasted / plain - 1:+.1%}"
    )
    print(f"Seq2SeqTrainer   {BATCH / stock:6.1f} examples/s; ours is {stock / contrasted:.1f} times as fast")
    print(f"retrieving and encoding take {1000 * preparing:.0f} ms an example, once for all epochs")


if __name__ == "__main__":
    main()
