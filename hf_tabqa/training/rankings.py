"""The retriever's stage of training. Its result is kept in the output folder, so a resumed run skips it."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file

from hf_tabqa.data.example import Example
from hf_tabqa.files import staged
from hf_tabqa.modeling.configuration import FORMAT_VERSION
from hf_tabqa.modeling.processor import TabQAProcessor
from hf_tabqa.retrieval.fitting import Labelled, Ranking, Schedule, fit, label, query_of
from hf_tabqa.retrieval.meanings import Meanings
from hf_tabqa.retrieval.retriever import scores_of
from hf_tabqa.retrieval.scorer import Scorer
from hf_tabqa.training.arguments import TabQATrainingArguments
from hf_tabqa.training.word_vectors import distil_meanings


def rank(
    examples: Sequence[Example], processor: TabQAProcessor, args: TabQATrainingArguments
) -> list[Ranking]:
    """Score each example's candidates, first fitting the processor's retriever if it needs that."""
    if processor.scorer is None or args.refit_retriever:
        meanings = distil_meanings(args.word_encoder) if args.word_encoder else Meanings()
        labelled = label(examples, meanings)
        processor.scorer, scores = _fitted(examples, labelled, meanings, args)
    else:
        labelled = label(examples, meanings := processor.scorer.meanings)
        scores = [
            scores_of(query_of(example, meanings), item.inputs, processor.scorer)
            for example, item in zip(examples, labelled, strict=True)
        ]
    return [
        Ranking(item.inputs.candidates, own, item.needs) for item, own in zip(labelled, scores, strict=True)
    ]


def _fitted(
    examples: Sequence[Example], labelled: list[Labelled], meanings: Meanings, args: TabQATrainingArguments
) -> tuple[Scorer, list[np.ndarray]]:
    schedule = Schedule(args.retriever_epochs, args.retriever_folds, args.seed)
    digest = hashlib.sha256(repr((FORMAT_VERSION, *schedule)).encode())
    for item in labelled:
        digest.update(
            item.inputs.dense.tobytes() + item.inputs.question.tobytes() + repr(item.needs).encode()
        )
    path = Path(args.output_dir) / f"rankings-{digest.hexdigest()[:16]}.safetensors"
    with args.main_process_first():
        if not path.exists():
            scorer, parts = fit(examples, labelled, meanings, schedule)
            with staged(path.parent) as staging:
                save_file(
                    scorer.tensors() | {"scores": torch.from_numpy(np.concatenate(parts))},
                    staging / path.name,
                )
    stored = load_file(path)
    scores = stored.pop("scores").numpy()
    return Scorer.from_tensors(stored), np.split(
        scores, np.cumsum([len(item.inputs.candidates) for item in labelled[:-1]])
    )
