"""Our whole path against stock `generate` on the same backbone, question by question in one run.

    python -m benchmarks.speed --data FINQA_FOLDER

Ours starts from the raw record and ends with the answer and its evidence; nothing is kept between questions.
The baseline reads the question and the linearised page, cut at 512 tokens, with the same beam width, and is
forced to write as many tokens as the gold program has. Run it on an idle machine.
"""

import argparse
import random
import time
from collections import Counter
from pathlib import Path

import torch
from tqdm import tqdm
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from hf_tabqa import DEFAULT_MODEL, Answerer
from hf_tabqa.data.finqa import load_records, to_example
from hf_tabqa.data.split_files import Record

WARM_UP = 3


class Baseline:
    def __init__(self, name: str, revision: str | None, beams: int) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(name, revision=revision)
        self.model = AutoModelForSeq2SeqLM.from_pretrained(name, revision=revision).eval()
        self.beams = beams

    def __call__(self, record: Record) -> str:
        table = [" | ".join(row) for row in record["table"]]
        page = " ".join([record["question"], *record["pre_text"], *table, *record["post_text"]])
        inputs = self.tokenizer(page, truncation=True, max_length=512, return_tensors="pt")
        length = len(self.tokenizer(record["program"]).input_ids)
        output = self.model.generate(
            **inputs, num_beams=self.beams, min_new_tokens=length, max_new_tokens=length
        )
        return self.tokenizer.decode(output[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--count", type=int, default=100, help="how many dev questions to draw")
    options = parser.parse_args()
    answerer = Answerer(options.model)
    config = answerer.model.config

    def ours(record: Record) -> None:
        example = to_example(record, gold=False)
        if answerer(example.document, example.question.text).answer is None:
            answerer.solutions(example.question, example.document)  # abstaining must not save time

    systems = {
        "hf-tabqa": ours,
        "generate": Baseline(config.backbone, config.backbone_revision, config.beam_width),
    }
    records = random.Random(0).sample(load_records(options.data, "dev"), options.count + WARM_UP)
    wall, processor = Counter(), Counter()
    for number, record in enumerate(tqdm(records, unit="question")):
        for name, system in systems.items():
            started, used = time.perf_counter(), time.process_time()
            system(record)
            if number >= WARM_UP:
                wall[name] += time.perf_counter() - started
                processor[name] += time.process_time() - used
    print(f"{options.count} questions, {torch.get_num_threads()} threads, beam width {config.beam_width}")
    for name in systems:
        elapsed, spent = (1000 * clock[name] / options.count for clock in (wall, processor))
        print(f"{name:10}{elapsed:7.1f} ms{spent:7.1f} CPU ms")
    print(f"speed-up  {wall['generate'] / wall['hf-tabqa']:7.1f}x")


if __name__ == "__main__":
    main()
