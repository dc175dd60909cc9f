"""A training run described by one YAML file."""

import gc
import logging
import re
import shutil
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from transformers import set_seed

from hf_tabqa.data.example import Example
from hf_tabqa.errors import TabQAError
from hf_tabqa.files import staged
from hf_tabqa.memory import collection_paused
from hf_tabqa.modeling.backbones import quietly
from hf_tabqa.modeling.difference import save_difference
from hf_tabqa.modeling.model import TabQAModel
from hf_tabqa.modeling.processor import TabQAProcessor
from hf_tabqa.shipped import DEFAULT_MODEL
from hf_tabqa.training.arguments import TabQATrainingArguments, setting
from hf_tabqa.training.calibrating import calibrate, judged
from hf_tabqa.training.mixture import Case, mixture, own_questions
from hf_tabqa.training.resuming import checkpoint_to_resume
from hf_tabqa.training.settings import read_settings
from hf_tabqa.training.trainer import TabQATrainer

logger = logging.getLogger(__name__)


@dataclass
class Recipe:
    """What to train, and on what. Every other key of a recipe is one of `TabQATrainingArguments`."""

    backbone: str = setting("google/flan-t5-small", "A T5 or BART model on the Hub or in a folder.")
    backbone_revision: str | None = setting(None, "The backbone's Hub revision.")
    model: str | None = setting(None, "A TabQA model to train further, or 'default', in place of `backbone`.")
    decoder_layers: int | None = setting(2, "How many of the backbone's decoder layers to keep.")
    anchor: str = setting("mean", "The contrastive anchor: the question's 'mean', or the 'separator'.")
    contrast_temperature: float = setting(0.1, "τ of the contrastive losses.")
    style: str = setting("compact", "How cells are written: 'compact' or 'paper'.")
    min_probability: float | None = setting(
        None, "Show the model the candidates that are at least this likely."
    )
    most_candidates: int | None = setting(None, "Show the model at most this many candidates.")
    lora_rank: int | None = setting(None, "Train LoRA adapters of this rank, not the whole backbone.")
    benchmarks: str = setting("finqa", "Which of finqa, tatqa and hitab to train on, with commas; or none.")
    data: str | None = setting(
        None, "A benchmark's folder or file, or a folder of such folders. By default, a download."
    )
    questions: str | None = setting(
        None, "Your own questions: a CSV or JSON Lines file, or a folder of them."
    )
    question_repeats: int = setting(1, "How often each of your questions is taught in an epoch.")
    held_out_share: float = setting(0.0, "The share of your questions that is scored, and not trained on.")
    synthetic_questions: int = setting(0, "How many questions to write, over invented and training tables.")
    crowded_share: float = setting(0.0, "The share of the benchmarks' documents that are put among others.")
    max_examples: int | None = setting(None, "Use only this many records of each split.")
    save_difference: bool = setting(False, "Also write the model as an int8 difference from its backbone.")

    def __post_init__(self) -> None:
        if self.question_repeats < 1 or not 0 <= self.held_out_share < 1:
            raise TabQAError("question_repeats must be at least 1, and held_out_share from 0 to below 1")


def read_recipe(path: Path, overrides: Sequence[str] = ()) -> tuple[Recipe, TabQATrainingArguments]:
    """`overrides` are command-line options, such as `["--learning_rate", "1e-4"]`."""
    return read_settings((Recipe, TabQATrainingArguments), path, overrides, "train")


def train(recipe: Recipe, args: TabQATrainingArguments) -> dict[str, float]:
    """Train, or resume from `output_dir`, and write `output_dir/model`. Gives the held-out accuracy."""
    with collection_paused():
        examples, cases, own_cases = _data(recipe, args.seed)
    content = [(example.id, example.question.text, example.answer) for example in examples]
    checkpoint = checkpoint_to_resume(asdict(recipe), args, content)
    set_seed(args.seed)
    model, scores = _selecting(_model(recipe), recipe), {}
    if recipe.model and own_cases:
        scores["own_questions_before"] = _percent([right for _, right in judged(model, own_cases)])
    cases += own_cases
    trainer = TabQATrainer(
        model, args, examples, [case.example for case in cases] or None, lora_rank=recipe.lora_rank
    )
    if checkpoint:
        logger.warning("Resuming from %s.", checkpoint)
    gc.freeze()  # the examples are millions of lasting objects
    trainer.train(resume_from_checkpoint=checkpoint)
    # Only saving gathers a model that is sharded over processes.
    trained = Path(args.output_dir, "adapter" if recipe.lora_rank else ".trained")
    trainer.save_model(str(trained), _internal_call=True)
    if not trainer.is_world_process_zero():
        return {}
    verdicts = _finish(trainer, trained, cases, recipe)
    if own_cases:
        scores["own_questions_after"] = _percent(verdicts[-len(own_cases) :])
    return scores | ({"eval_execution_accuracy": _percent(verdicts)} if cases else {})


def _data(recipe: Recipe, seed: int) -> tuple[list[Example], list[Case], list[Case]]:
    names = [name for name in re.findall(r"\w+", recipe.benchmarks.lower()) if name != "none"]
    data = None if recipe.data is None else Path(recipe.data)
    own, held = own_questions(Path(recipe.questions), recipe.held_out_share) if recipe.questions else ([], [])
    if recipe.questions and not own:
        raise TabQAError(f"{recipe.questions}: no question is left to train on")
    examples, cases = mixture(
        names, data, recipe.synthetic_questions, recipe.crowded_share, recipe.max_examples, seed
    )
    return examples + own * recipe.question_repeats, cases, held


@quietly()
def _finish(trainer: TabQATrainer, trained: Path, cases: list[Case], recipe: Recipe) -> list[bool]:
    """Calibrate, and write the model in each form with its card."""
    output, model = trained.parent, TabQAModel.from_pretrained(trained).to(trainer.args.device)
    verdicts = calibrate(model, cases)
    trainer.scores = scores_by_origin(cases, verdicts)
    with staged(output / "model") as staging:
        model.save_pretrained(staging)
        trainer.publish(staging, output / "model")
    if recipe.save_difference:
        save_difference(model, output / "difference")
        trainer.card().write(output / "difference", "difference")
    if recipe.lora_rank:
        model.config.save_pretrained(trained)
        trainer.card().write(trained, trained.name)
    else:
        shutil.rmtree(trained)
    return verdicts


def scores_by_origin(cases: Sequence[Case], verdicts: Sequence[bool]) -> dict[str, dict[str, float]]:
    by_origin = defaultdict(list)
    for case, verdict in zip(cases, verdicts, strict=True):
        by_origin[case.example.origin].append(verdict)
    return {f"{name}, {len(own)} held out": {"accuracy": _percent(own)} for name, own in by_origin.items()}


def _percent(verdicts: Sequence[bool]) -> float:
    return 100 * sum(verdicts) / len(verdicts)


def _selecting(model: TabQAModel, recipe: Recipe) -> TabQAModel:
    limits = {"min_probability": recipe.min_probability, "most": recipe.most_candidates}
    if model.processor is not None:
        stated: dict[str, Any] = {name: limit for name, limit in limits.items() if limit is not None}
        model.processor.selection = replace(model.processor.selection, **stated)
    return model


def _model(recipe: Recipe) -> TabQAModel:
    if recipe.model:
        return TabQAModel.from_pretrained(DEFAULT_MODEL if recipe.model == "default" else recipe.model)
    name, revision = recipe.backbone, recipe.backbone_revision
    contrast = {"anchor": recipe.anchor, "contrast_temperature": recipe.contrast_temperature}
    model = TabQAModel.from_backbone(name, recipe.decoder_layers, revision, **contrast)
    model.processor = TabQAProcessor.from_backbone(name, revision, style=recipe.style)
    return model
