"""A run resumes from its output folder only if it is still the same run."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from transformers.trainer_utils import get_last_checkpoint

from hf_tabqa.data.example import Example
from hf_tabqa.errors import TabQAError
from hf_tabqa.files import read_json, write_text
from hf_tabqa.training.arguments import TabQATrainingArguments

RUN_NAME = "run.json"


def checkpoint_to_resume(
    recipe: Mapping[str, Any], args: TabQATrainingArguments, examples: Sequence[Example]
) -> str | None:
    """The last checkpoint, if there is one. A run's length, batches and logging may change."""
    output = Path(args.output_dir)
    output.mkdir(parents=True, exist_ok=True)
    own = [*TabQATrainingArguments.__annotations__, "seed", "weight_decay"]
    run = {**recipe, **{name: getattr(args, name) for name in own}, "data": _digest(examples)}
    del run["save_difference"]
    checkpoint = get_last_checkpoint(output)
    if checkpoint and (output / RUN_NAME).exists():
        before = read_json(output / RUN_NAME)
        if changed := [name for name in run if before.get(name, run[name]) != run[name]]:
            raise TabQAError(f"{output} holds a run with a different {changed[0]}; choose another output_dir")
    write_text(output / RUN_NAME, json.dumps(run, indent=2) + "\n")
    return checkpoint


def _digest(examples: Sequence[Example]) -> str:
    content = [(example.id, example.question.text, example.answer) for example in examples]
    return hashlib.sha256(repr(content).encode()).hexdigest()
