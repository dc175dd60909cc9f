"""Trains a `TabQAModel` with the generation loss and multi-granularity cell contrast."""

import logging
from collections import Counter
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from tqdm import tqdm

from hf_tabqa.data import synthetic
from hf_tabqa.data.example import Example
from hf_tabqa.errors import TabQAError
from hf_tabqa.memory import collection_paused
from hf_tabqa.metrics.benchmarks import BENCHMARKS
from hf_tabqa.modeling.adapters import with_lora
from hf_tabqa.modeling.confidence import read_out
from hf_tabqa.modeling.contrast import Granularity
from hf_tabqa.modeling.model import TabQAModel
from hf_tabqa.modeling.processor import TabQAProcessor
from hf_tabqa.training.arguments import TabQATrainingArguments
from hf_tabqa.training.cards import ANSWERING, Source
from hf_tabqa.training.collator import TabQACollator
from hf_tabqa.training.components import ComponentTrainer
from hf_tabqa.training.lessons import Lesson, make_lesson
from hf_tabqa.training.rankings import rank
from hf_tabqa.training.sampler import Draws, SeededLengthSampler

logger = logging.getLogger(__name__)

_LICENCES = {own.builder.TITLE: own.builder.LICENSE for own in BENCHMARKS.values()} | {
    synthetic.ORIGIN: "Apache-2.0; some are over the other data's tables"
}
_CONTRASTS = [granularity.name.lower() for granularity in Granularity]


class TabQATrainer(ComponentTrainer):
    """A `Trainer` whose datasets are sequences of `Example`s.

    Args:
        processing_class: The processor; by default, the model's.
        lora_rank: Train LoRA adapters of this rank and the heads, not the whole backbone.
    """

    task = ANSWERING

    def __init__(
        self,
        model: TabQAModel,
        args: TabQATrainingArguments,
        train_dataset: Sequence[Example] | None = None,
        eval_dataset: Sequence[Example] | None = None,
        processing_class: TabQAProcessor | None = None,
        lora_rank: int | None = None,
        **kwargs: Any,
    ) -> None:
        if not model.backbone.config.is_encoder_decoder:
            raise TabQAError(f"{model.config.backbone} has no decoder; the backbone must be T5 or BART")
        if (processor := processing_class or model.processor) is None:
            raise TabQAError("the model has no processor; pass one as processing_class")
        model.processor = processor
        counts = Counter(example.origin for example in train_dataset or () if example.program is not None)
        self.sources = [
            Source(name, count, _LICENCES.get(name, "its owner's")) for name, count in counts.items()
        ]
        if train_dataset is not None:
            torch.manual_seed(args.seed)
            model.upgrade()
            if args.triples_weight:
                model.add_table_heads()
        model.get_input_embeddings().requires_grad_(args.train_embeddings)
        with collection_paused():
            lessons = None if train_dataset is None else _lessons(train_dataset, model, processor, args)
        torch.manual_seed(args.seed)
        super().__init__(
            model=with_lora(model, lora_rank) if lora_rank else model,
            args=args,
            data_collator=TabQACollator(processor.vocabulary, args),
            train_dataset=lessons and Draws(lessons, args.seed),
            eval_dataset=eval_dataset,
            processing_class=processor,
            **kwargs,
        )

    def compute_loss(
        self, model: nn.Module, inputs: dict[str, Tensor], return_outputs: bool = False, **_: Any
    ) -> Tensor | tuple[Tensor, Any]:
        outputs, share = model(**inputs), self.args.generation_weight
        weights = {name: (1 - share) * getattr(self.args, f"{name}_weight") for name in _CONTRASTS}
        loss = torch.zeros((), device=outputs["logits"].device)
        for name, weight in {"generation": share, **weights, "triples": self.args.triples_weight}.items():
            if (component := outputs.get(f"{name}_loss")) is not None:
                self.record(f"{name}_loss", component.mean())
                loss = loss + weight * component.mean()
        return (loss, outputs) if return_outputs else loss

    def evaluate(
        self,
        eval_dataset: Sequence[Example] | None = None,
        ignore_keys: Any = None,
        metric_key_prefix: str = "eval",
    ) -> dict[str, float]:
        """Execution accuracy in percent, through retrieval and search, as when answering."""
        if not (examples := eval_dataset or self.eval_dataset):
            raise TabQAError("there are no examples to evaluate on")
        if self.is_fsdp_enabled:
            raise TabQAError("a sharded model cannot search; save it, and evaluate the saved model")
        self.model.eval()
        right = 0
        for example in tqdm(
            examples, desc="Evaluating", unit="question", leave=False, disable=self.args.disable_tqdm
        ):
            readings = read_out(self.model, example.question, example.document).readings
            right += bool(readings) and example.is_answered_by(readings[0].solution.result)
        return self.report(metric_key_prefix, {"execution_accuracy": 100 * right / len(examples)})

    def _get_train_sampler(self, train_dataset: Draws | None = None) -> SeededLengthSampler:
        lengths = [len(lesson.encoded.input_ids) for lesson in (train_dataset or self.train_dataset).lessons]
        return SeededLengthSampler(self.args.whole_batch_size, lengths, self.args.seed)


def _lessons(
    examples: Sequence[Example], model: TabQAModel, processor: TabQAProcessor, args: TabQATrainingArguments
) -> list[Lesson]:
    if not (usable := [example for example in examples if example.program is not None]):
        raise TabQAError("no training example has a gold program that fits its document")
    contrast = {"equal_text": args.equal_text_negatives, "levels": args.header_levels}
    made = (
        make_lesson(example, ranking, processor, model.config, **contrast)
        for example, ranking in zip(usable, rank(usable, processor, args), strict=True)
    )
    lessons = [lesson for lesson in tqdm(made, "Encoding", len(usable), unit="question") if lesson]
    if skipped := len(examples) - len(lessons):
        logger.warning(
            "Skipping %d of %d examples: the model cannot write their programs.", skipped, len(examples)
        )
    if not lessons:
        raise TabQAError("the model can write none of the gold programs")
    return lessons
