"""Answering against stock `generate` and CTranslate2 int8 on the same backbone, in turns within one run.

    pip install ctranslate2
    python -m benchmarks.speed --dataset finqa --data FOLDER

The whole path starts from a parsed document that nothing has indexed. Peers read the question and the
linearised page, cut at 512 tokens, and write as many tokens as the gold program has; in a batch, as many as
the batch's mean. The model step gives every system our compact input. Run it on an idle machine.
"""

import argparse
import random
import time
from collections import Counter
from pathlib import Path
from statistics import fmean

import torch

from benchmarks.peers import MAX_TOKENS, CTranslate2, Generate, linearised
from hf_tabqa import DEFAULT_MODEL, Answerer
from hf_tabqa.compiled.runtime import thread_count
from hf_tabqa.documents.document import Document
from hf_tabqa.metrics.benchmarks import BENCHMARKS
from hf_tabqa.modeling.search import solve
from hf_tabqa.programs.rendering import source

BATCH = 16


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--dataset", choices=BENCHMARKS, default="finqa")
    parser.add_argument("--data", type=Path)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument(
        "--batches", type=int, default=3, help=f"how many times {BATCH} dev questions to draw"
    )
    options = parser.parse_args()
    torch.set_num_threads(threads := thread_count())
    answerer, benchmark = Answerer(options.model), BENCHMARKS[options.dataset]
    peers = {"generate": Generate(), "CTranslate2": CTranslate2(threads)}
    peers["CTranslate2, one thread"] = CTranslate2(1)  # which can be its fastest, on so small a model
    batched = peers | {"CTranslate2, a worker a thread": CTranslate2(threads, workers=threads)}
    tokenizer = peers["generate"].tokenizer
    records = random.Random(0).sample(list(benchmark.builder.load(options.data, "dev")), 10 * BATCH)
    records = [record for record in records if benchmark.to_example(record).program is not None]
    wall, processor = Counter(), Counter()

    def timed(job, name, run, *arguments):
        started, used = time.perf_counter(), time.process_time()
        run(*arguments)
        wall[job, name] += time.perf_counter() - started
        processor[job, name] += time.process_time() - used

    def fresh(some):
        """Parsed anew, and a new object, since a benchmark may keep the documents that it has parsed."""
        examples = (benchmark.to_example(record, gold=False) for record in some)
        return [(Document(example.document.blocks), example.question.text) for example in examples]

    def pages(peer, asked, length):
        texts = [linearised(question, document) for document, question in asked]
        peer(tokenizer(texts, truncation=True, max_length=MAX_TOKENS).input_ids, length)

    for number in range(-1, options.batches):
        some = records[number * BATCH :][: BATCH if number >= 0 else 2]
        golds = [benchmark.to_example(record) for record in some]
        lengths = [
            len(tokenizer(r.get("program") or source(g.program)).input_ids)
            for r, g in zip(some, golds, strict=True)
        ]
        for asked, gold, length in zip(fresh(some), golds, lengths, strict=True):
            timed("one question", "hf-tabqa", answerer, *asked)
            encoded = answerer.engine.processor(gold.question, gold.document)
            timed("model step", "hf-tabqa", solve, answerer.engine, encoded)
            for name, peer in peers.items():
                timed("one question", name, pages, peer, [asked], length)
                timed("model step", name, peer, [encoded.input_ids.tolist()], length)
        timed("batches", "hf-tabqa", lambda asked: list(answerer.answer_all(asked)), fresh(some))
        for name, peer in batched.items():
            timed("batches", name, pages, peer, fresh(some), round(fmean(lengths)))
        if number < 0:  # warming up
            wall.clear()
            processor.clear()
    print(
        f"{options.batches * BATCH} questions, {threads} threads; for each: ms, CPU ms, and the ratio to ours"
    )
    for job, name in sorted(wall, key=lambda key: key[0]):
        elapsed, spent = (1000 * clock[job, name] / options.batches / BATCH for clock in (wall, processor))
        print(f"{job:14}{name:32}{elapsed:7.1f}{spent:8.1f}{wall[job, name] / wall[job, 'hf-tabqa']:6.1f}")


if __name__ == "__main__":
    main()
