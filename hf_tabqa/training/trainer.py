"""Trains a `TabQAModel` with the generation loss and multi-granularity cell contrast."""

import logging
from collections.abc import Sequence
from typing import Any

import torch
from peft import LoraConfig, get_peft_model
from torch import Tensor, nn
from tqdm import tqdm

from hf_tabqa.data.example import Example
from hf_tabqa.errors import TabQAError
from hf_tabqa.memory import collection_paused
from hf_tabqa.modeling.model import HEADS, TabQAModel
from hf_tabqa.modeling.processor import TabQAProcessor
from hf_tabqa.modeling.search import solve
from hf_tabqa.training.arguments import TabQATrainingArguments
from hf_tabqa.training.collator import TabQACollator
from hf_tabqa.training.components import ComponentTrainer
from hf_tabqa.training.lessons import Lesson, make_lesson
from hf_tabqa.training.rankings import rank
from hf_tabqa.training.sampler import Draws, SeededLengthSampler

logger = logging.getLogger(__name__)

_CONTRASTS = ("sentence", "row", "column", "value")


class TabQATrainer(ComponentTrainer):
    """A `Trainer` whose datasets are sequences of `Example`s.

    Args:
        processing_class: The processor; by default, the model's.
        lora_rank: Train LoRA adapters of this rank and the heads, not the whole backbone.
    """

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
        if train_dataset is not None:
            torch.manual_seed(args.seed)
            model.upgrade()
            model.config.calibration = None
        model.get_input_embeddings().requires_grad_(args.train_embeddings)
        with collection_paused():
            lessons = None if train_dataset is None else _lessons(train_dataset, model, processor, args)
        super().__init__(
            model=_with_lora(model, lora_rank, args.seed) if lora_rank else model,
            args=args,
            data_collator=TabQACollator(
                processor.vocabulary, args.max_positives, args.max_negatives, args.word_dropout
            ),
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
        for name, weight in {"generation": share, **weights}.items():
            component = outputs[f"{name}_loss"].mean()
            self.record(f"{name}_loss", component)
            loss = loss + weight * component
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
        self.model.eval()
        right = 0
        for example in tqdm(
            examples, desc="Evaluating", unit="question", leave=False, disable=self.args.disable_tqdm
        ):
            solutions = solve(self.model, self.processing_class(example.question, example.document))
            right += bool(solutions) and example.is_answered_by(solutions[0].result)
        return self.report({f"{metric_key_prefix}_execution_accuracy": 100 * right / len(examples)})

    def _get_train_sampler(self, train_dataset: Draws | None = None) -> SeededLengthSampler:
        lengths = [len(lesson.encoded.input_ids) for lesson in (train_dataset or self.train_dataset).lessons]
        return SeededLengthSampler(
            self.args.train_batch_size * self.args.gradient_accumulation_steps, lengths, self.args.seed
        )


def _lessons(
    examples: Sequence[Example], model: TabQAModel, processor: TabQAProcessor, args: TabQATrainingArguments
) -> list[Lesson]:
    if not (usable := [example for example in examples if example.program is not None]):
        raise TabQAError("no training example has a gold program that fits its document")
    made = (
        make_lesson(example, ranking, processor, model.config, equal_text=args.equal_text_negatives)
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


def _with_lora(model: TabQAModel, rank: int, seed: int) -> nn.Module:
    layers = [name for name, module in model.named_modules() if isinstance(module, nn.Linear)]
    targets = [name for name in layers if name.startswith("backbone.")]
    torch.manual_seed(seed)
    return get_peft_model(
        model, LoraConfig(r=rank, lora_alpha=rank, target_modules=targets, modules_to_save=list(HEADS))
    )
