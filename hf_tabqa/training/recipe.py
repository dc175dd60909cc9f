"""A training run described by one YAML file."""

import logging
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from peft import PeftModel
from transformers import set_seed

from hf_tabqa.data.example import Example
from hf_tabqa.data.finqa import load_records, to_example
from hf_tabqa.data.synthetic import synthesize
from hf_tabqa.files import staged
from hf_tabqa.modeling.difference import save_difference
from hf_tabqa.modeling.model import TabQAModel
from hf_tabqa.modeling.processor import TabQAProcessor
from hf_tabqa.training.arguments import TabQATrainingArguments, setting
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
    lora_rank: int | None = setting(None, "Train LoRA adapters of this rank, not the whole backbone.")
    data: str | None = setting(None, "A folder of FinQA files, or one training file. By default, a download.")
    synthetic_questions: int = setting(0, "How many template questions to add, over the training pages.")
    max_examples: int | None = setting(None, "Use only this many records of each split.")
    save_difference: bool = setting(False, "Also write the model as an int8 difference from its backbone.")


def read_recipe(path: Path, overrides: Sequence[str] = ()) -> tuple[Recipe, TabQATrainingArguments]:
    """`overrides` are command-line options, such as `["--learning_rate", "1e-4"]`."""
    return read_settings((Recipe, TabQATrainingArguments), path, overrides, "train")


def train(recipe: Recipe, args: TabQATrainingArguments) -> dict[str, float]:
    """Train, or resume from `output_dir`, and write `output_dir/model`. Gives the dev metrics."""
    output = Path(args.output_dir)
    examples, dev = _examples(recipe, args.seed)
    checkpoint = args.resume_from_checkpoint or checkpoint_to_resume(asdict(recipe), args, examples)
    set_seed(args.seed)
    trainer = TabQATrainer(_model(recipe), args, examples, dev, lora_rank=recipe.lora_rank)
    if checkpoint:
        logger.warning("Resuming from %s.", checkpoint)
    trainer.train(resume_from_checkpoint=checkpoint)
    model = trainer.accelerator.unwrap_model(trainer.model, keep_fp32_wrapper=False)
    if trainer.is_world_process_zero():
        model = model.merge_and_unload() if isinstance(model, PeftModel) else model
        with staged(output / "model") as staging:
            model.save_pretrained(staging)
        if recipe.save_difference:
            save_difference(model, output / "difference")
    return trainer.evaluate() if dev else {}


def _examples(recipe: Recipe, seed: int) -> tuple[list[Example], list[Example] | None]:
    data = None if recipe.data is None else Path(recipe.data)

    def split(name: str) -> list[Example]:
        return [to_example(record) for record in load_records(data, name)[: recipe.max_examples]]

    examples = split("train")
    examples += synthesize([example.document for example in examples], recipe.synthetic_questions, seed)
    return examples, split("dev") if data is None or any(data.glob("dev.json*")) else None


def _model(recipe: Recipe) -> TabQAModel:
    if recipe.model:
        return TabQAModel.from_pretrained(recipe.model)
    name, revision = recipe.backbone, recipe.backbone_revision
    contrast = {"anchor": recipe.anchor, "contrast_temperature": recipe.contrast_temperature}
    model = TabQAModel.from_backbone(name, recipe.decoder_layers, revision, **contrast)
    model.processor = TabQAProcessor.from_backbone(name, revision, style=recipe.style)
    return model
