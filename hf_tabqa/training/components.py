"""What both trainers share."""

import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import fmean
from typing import Any

from accelerate.utils import gather_object
from huggingface_hub import HfApi
from peft import PeftModel
from torch import Tensor
from transformers import Trainer
from transformers.trainer import TRAINING_ARGS_NAME

from hf_tabqa.errors import TabQAError
from hf_tabqa.modeling.adapters import complete_adapter
from hf_tabqa.modeling.model import TabQAModel
from hf_tabqa.training.cards import Card, Source, Task, may_write_card


class ComponentTrainer(Trainer):
    """A `Trainer` whose loss has named components, and which does its own evaluation.

    Attributes:
        scores: The latest result of each evaluation, by data set and measure, for the model card.
    """

    task: Task
    sources: list[Source]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self._components: dict[str, list[float]] = defaultdict(list)
        self.scores: dict[str, dict[str, float]] = {}
        super().__init__(*args, **kwargs)
        self.model_accepts_loss_kwargs = False

    def record(self, name: str, component: Tensor) -> None:
        self.scores.clear()  # they were of earlier weights
        self._components[name].append(component.item())

    def log(self, logs: dict[str, float], *args: Any, **kwargs: Any) -> None:
        """Adds each component's unweighted mean, over all processes, since the last entry."""
        if "loss" in logs:
            parts = gather_object([dict(self._components)])
            names = dict.fromkeys(name for part in parts for name in part)
            logs |= {name: fmean(value for part in parts for value in part.get(name, ())) for name in names}
            self._components.clear()
        super().log(logs, *args, **kwargs)

    def _load_best_model(self) -> None:
        self.scores.clear()  # they were of the last weights
        super()._load_best_model()

    def report(self, prefix: str, scores: dict[str, float]) -> dict[str, float]:
        self.scores[f"{prefix} split"] = scores
        self.log(dict(metrics := {f"{prefix}_{name}": value for name, value in scores.items()}))
        self.control = self.callback_handler.on_evaluate(self.args, self.state, self.control, metrics)  # type: ignore[has-type]
        return metrics

    def save_model(self, output_dir: str | None = None, _internal_call: bool = False) -> None:
        """With its card, and without the pickled arguments."""
        folder = Path(output_dir or self.args.output_dir)
        super().save_model(str(folder), _internal_call=True)
        if self.args.should_save:
            (folder / TRAINING_ARGS_NAME).unlink(missing_ok=True)
            if isinstance(model := self.accelerator.unwrap_model(self.model), PeftModel):
                complete_adapter(model.get_base_model(), folder)
            self.card().write(folder, self.args.hub_model_id or folder.name)
        if self.args.push_to_hub and not _internal_call:
            self.push_to_hub()

    def card(self) -> Card:
        settings = {
            "steps": self.state.global_step,
            "batch size": self.args.whole_batch_size,
            "processes": self.args.world_size,
            "learning rate": self.args.learning_rate,
            "seed": self.args.seed,
        }
        return Card(self.task, self.model.config.backbone, self.sources, self.scores, settings)

    def create_model_card(self, model_name: str | None = None, **_: Any) -> None:
        if self.is_world_process_zero():
            folder = Path(self.args.output_dir)
            self.card().write(folder, model_name or self.args.hub_model_id or folder.name)

    def push_to_hub(self, commit_message: str = "End of training", **_: Any) -> Any:
        """Uploads the model, with any adapter merged, and its card. The output folder stays at home."""
        with tempfile.TemporaryDirectory() as folder:
            self.save_model(str(saved := Path(folder, "saved")), _internal_call=True)
            if not self.is_world_process_zero():
                return None
            if isinstance(self.accelerator.unwrap_model(self.model), PeftModel):
                TabQAModel.from_pretrained(saved).save_pretrained(saved := Path(folder, "merged"))
            return self.upload(saved, commit_message)

    def publish(self, folder: Path, location: str | Path) -> None:
        """Write the card of a finished model that will stand at `location`, and push it if that is asked."""
        if self.args.push_to_hub:
            self.upload(folder)
        else:
            self.card().write(folder, Path(location).name)
        if not may_write_card(Path(location)):
            (folder / "README.md").unlink()

    def upload(self, folder: Path, commit_message: str = "End of training") -> Any:
        if not (name := self.args.hub_model_id):
            raise TabQAError("set hub_model_id to push to the Hub")
        hub = HfApi(token=self.args.hub_token)
        repository = hub.create_repo(name, private=self.args.hub_private_repo, exist_ok=True).repo_id
        self.card().write(folder, repository)
        return hub.upload_folder(
            repo_id=repository,
            folder_path=folder,
            commit_message=commit_message,
            revision=self.args.hub_revision,
        )
