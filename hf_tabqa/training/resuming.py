"""A run resumes from its output folder only if it is still the same run."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from transformers.trainer import TRAINER_STATE_NAME

from hf_tabqa.errors import TabQAError
from hf_tabqa.files import read_json, write_text
from hf_tabqa.training.arguments import CommonArguments

RUN_NAME = "run.json"

_MAY_CHANGE = ("save_difference", "save_strategy", "num_train_epochs", "per_device_train_batch_size")


def checkpoint_to_resume(recipe: Mapping[str, Any], args: CommonArguments, data: object) -> str | None:
    """The last whole checkpoint, if there is one. A run's length, batches and logging may change."""
    if args.resume_from_checkpoint or args.save_strategy == "no":
        return args.resume_from_checkpoint
    output = Path(args.output_dir)
    output.mkdir(parents=True, exist_ok=True)
    own = {name: getattr(args, name) for name in (*type(args).__annotations__, "seed", "weight_decay")}
    run = {**recipe, **own, "data": hashlib.sha256(repr(data).encode()).hexdigest()}
    run = {name: value for name, value in run.items() if name not in _MAY_CHANGE}
    checkpoint = max(output.glob("checkpoint-*"), key=_step, default=None)
    if not checkpoint or not _step(checkpoint):
        write_text(output / RUN_NAME, json.dumps(run, indent=2) + "\n")
        return None
    before = read_json(output / RUN_NAME) if (output / RUN_NAME).exists() else run
    if changed := [name for name in run if before.get(name, run[name]) != run[name]]:
        raise TabQAError(f"{output} holds a run with a different {changed[0]}; choose another output_dir")
    return str(checkpoint)


def _step(checkpoint: Path) -> int:
    """0 for one that a killed run left unfinished. The state is written last."""
    try:
        return read_json(checkpoint / TRAINER_STATE_NAME)["global_step"]
    except TabQAError:
        return 0
