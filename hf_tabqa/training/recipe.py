"""A training run described by one YAML file."""

import gc
import logging
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from peft import PeftModel
from transformers import set_seed

from hf_tabqa.files import staged
from hf_tabqa.memory import collection_paused
from hf_tabqa.modeling.difference import save_difference
from hf_tabqa.modeling.model import TabQAModel
from hf_tabqa.modeling.processor import TabQAProcessor
from hf_tabqa.training.arguments import TabQATrainingArguments, setting
from hf_tabqa.training.calibrating import calibrate
from hf_tabqa.training.mixture import mixture
from hf_tabqa.training.resuming import checkpoint_to_resume
from hf_tabqa.training.settings import read_settings
from hf_tabqa.training.trainer import TabQATrainer

logger = logging.getLogger(__name__)


@dataclass
class Recipe:
    """What to train, and on what. Every other key of a recipe is one of `TabQATrainingArguments`."""

    backbone: str = setting("google/flan-t5-small", "A T5 or BART model on the Hub or in a folder.")
    backbone_revision: str | None = setting(None, "The backbone's Hub revision.")
    model: str | None = setting(None, "A TabQA model to train further, in place of a new one on `backbone`.")
    decoder_layers: int | None = setting(2, "How many of the backbone's decoder layers to keep.")
    anchor: str = setting("mean", "The contrastive anchor: the question's 'mean', or the 'separator'.")
    contrast_temperature: float = setting(0.1, "τ of the contrastive losses.")
    style: str = setting("compact", "How cells are written: 'compact' or 'paper'.")
    min_probability: float | None = setting(
        None, "Show the model the candidates that are at least this likely."
    )
    most_candidates: int | None = setting(None, "Show the model at most this many candidates.")
    lora_rank: int | None = setting(None, "Train LoRA adapters of this rank, not the whole backbone.")
    benchmarks: str = setting("finqa", "Which of finqa, tatqa and hitab to train on, with commas between.")
    data: str | None = setting(
        None, "A benchmark's folder or file, or a folder of such folders. By default, a download."
    )
    synthetic_questions: int = setting(0, "How many questions to write, over invented and training tables.")
    crowded_share: float = setting(0.0, "The share of the benchmarks' documents that are put among others.")
    max_examples: int | None = setting(None, "Use only this many records of each split.")
    save_difference: bool = setting(False, "Also write the model as an int8 difference from its backbone.")


def read_recipe(path: Path, overrides: Sequence[str] = ()) -> tuple[Recipe, TabQATrainingArguments]:
    """`overrides` are command-line options, such as `["--learning_rate", "1e-4"]`."""
    return read_settings((Recipe, TabQATrainingArguments), path, overrides, "train")


def train(recipe: Recipe, args: TabQATrainingArguments) -> dict[str, float]:
    """Train, or resume from `output_dir`, and write `output_dir/model`. Gives the held-out accuracy."""
    output = Path(args.output_dir)
    names, data = (
        re.findall(r"\w+", recipe.benchmarks.lower()),
        None if recipe.data is None else Path(recipe.data),
    )
    with collection_paused():
        examples, cases = mixture(
            names, data, recipe.synthetic_questions, recipe.crowded_share, recipe.max_examples, args.seed
        )
    dev = [case.example for case in cases] or None
    checkpoint = args.resume_from_checkpoint or checkpoint_to_resume(asdict(recipe), args, examples)
    set_seed(args.seed)
    trainer = TabQATrainer(
        _selecting(_model(recipe), recipe), args, examples, dev, lora_rank=recipe.lora_rank
    )
    if checkpoint:
        logger.warning("Resuming from %s.", checkpoint)
    gc.freeze()  # the examples are millions of lasting objects
    trainer.train(resume_from_checkpoint=checkpoint)
    model = trainer.accelerator.unwrap_model(trainer.model, keep_fp32_wrapper=False)
    scores = {}
    if trainer.is_world_process_zero():
        model = model.merge_and_unload() if isinstance(model, PeftModel) else model
        scores = {"eval_execution_accuracy": calibrate(model.eval(), cases)} if cases else {}
        with staged(output / "model") as staging:
            model.save_pretrained(staging)
        if recipe.save_difference:
            save_difference(model, output / "difference")
    return scores


def _selecting(model: TabQAModel, recipe: Recipe) -> TabQAModel:
    limits = {"min_probability": recipe.min_probability, "most": recipe.most_candidates}
    if model.processor is not None:
        stated: dict[str, Any] = {name: limit for name, limit in limits.items() if limit is not None}
        model.processor.selection = replace(model.processor.selection, **stated)
    return model


def _model(recipe: Recipe) -> TabQAModel:
    if recipe.model:
        return TabQAModel.from_pretrained(recipe.model)
    name, revision = recipe.backbone, recipe.backbone_revision
    contrast = {"anchor": recipe.anchor, "contrast_temperature": recipe.contrast_temperature}
    model = TabQAModel.from_backbone(name, recipe.decoder_layers, revision, **contrast)
    model.processor = TabQAProcessor.from_backbone(name, revision, style=recipe.style)
    return model
