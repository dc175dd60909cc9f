"""From an ontology's file to a folder that completes it."""

import logging
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
from transformers import set_seed

from hf_tabqa.errors import TabQAError
from hf_tabqa.files import staged
from hf_tabqa.modeling.backbones import quietly
from hf_tabqa.modeling.model import TabQAModel
from hf_tabqa.ontology.ontology import Ontology, in_views
from hf_tabqa.ontology.splits import split
from hf_tabqa.ontology.triples import View
from hf_tabqa.training.arguments import setting
from hf_tabqa.training.resuming import checkpoint_to_resume
from hf_tabqa.training.triples.arguments import TripleTrainingArguments
from hf_tabqa.training.triples.trainer import TripleTrainer

logger = logging.getLogger(__name__)


@dataclass
class OntologyRecipe:
    """What to train, and on what. Every other key of a recipe is one of `TripleTrainingArguments`."""

    ontology: str | None = setting(None, "The ontology's file, for `hf-tabqa train`.")
    backbone: str = setting("sentence-transformers/all-MiniLM-L6-v2", "A BERT-like, T5 or BART model.")
    backbone_revision: str | None = setting(None, "The backbone's Hub revision.")
    views: list[str] = field(
        default_factory=lambda: [view.value for view in View], metadata={"help": "The views to train on."}
    )
    valid_share: float = setting(0.1, "The share of each view that is hidden in training, for calibration.")
    test_share: float = setting(
        0.0, "The share of each view that is removed for good, and scored at the end."
    )

    def __post_init__(self) -> None:
        if unknown := [name for name in self.views if name not in tuple(View)]:
            raise TabQAError(f"unknown view '{unknown[0]}'; choose from {', '.join(View)}")


def train(
    ontology: Ontology,
    valid: np.ndarray,
    holdout: np.ndarray,
    recipe: OntologyRecipe,
    args: TripleTrainingArguments,
) -> dict[str, float]:
    """Train, and write the model to `output_dir`. Gives each view's size and classification scores."""
    views = [View(name) for name in recipe.views]
    splits = split(ontology, recipe.valid_share, recipe.test_share, args.seed, valid, holdout)
    train, valid, test = (part[in_views(part, *views)] for part in (splits.train, splits.valid, splits.test))
    sizes = {view: int(in_views(train, view).sum()) for view in views}
    if absent := [view for view in views if not sizes[view]]:
        logger.warning("Training without these views, which have no triples: %s.", ", ".join(absent))
    set_seed(args.seed)
    model = TabQAModel.from_backbone(recipe.backbone, 1, recipe.backbone_revision)
    trainer = TripleTrainer(model, args, splits.ontology, train, valid)
    data = ontology.entities, train.tobytes(), valid.tobytes()
    trainer.train(resume_from_checkpoint=checkpoint_to_resume(asdict(recipe), args, data))
    metrics: dict[str, float] = {f"{view}_triples": size for view, size in sizes.items() if size}
    for prefix, triples in (("valid", valid), ("test", test)):
        metrics |= trainer.evaluate(triples, metric_key_prefix=prefix) if len(triples) else {}
    if trainer.is_world_process_zero():
        with staged(Path(args.output_dir)) as staging, quietly():
            model.save_pretrained(staging)
            trainer.publish(staging, args.output_dir)
    return metrics if trainer.is_world_process_zero() else {}
