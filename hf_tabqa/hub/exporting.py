"""Writes a model with the code that runs it."""

import json
import re
from pathlib import Path

from huggingface_hub.constants import REPOCARD_NAME

from hf_tabqa.documents.sources import READERS
from hf_tabqa.files import check_empty, read_json, staged
from hf_tabqa.hub.bundling import bundle, flat_name
from hf_tabqa.modeling.backbones import quietly
from hf_tabqa.modeling.model import TabQAModel
from hf_tabqa.modeling.stored import local_folder
from hf_tabqa.pipelines.task import TASK, NumericalQuestionAnsweringPipeline

_ENTRY = "tabqa"
_PIPELINE = NumericalQuestionAnsweringPipeline.__name__
_CLASSES = {
    "TabQAConfig": "hf_tabqa.modeling.configuration",
    "TabQAModel": "hf_tabqa.modeling.model",
    "TabQAProcessor": "hf_tabqa.modeling.processor",
    _PIPELINE: "hf_tabqa.pipelines.task",
}
_ENTRY_SOURCE = '''\
"""The classes of hf-tabqa: the installed package's if there is one, or else the copies here."""

try:
{installed}
except ModuleNotFoundError:
{copied}

if False:  # so that transformers fetches every file
{fetched}
'''


@quietly()
def export(model: str | Path, output: str | Path) -> None:
    """A folder that loads with `trust_remote_code=True`, with the model's card if it has one."""
    check_empty(output := Path(output))
    loaded = TabQAModel.from_pretrained(model)
    readers = {f"hf_tabqa.documents.{reader.module}" for reader in READERS.values()}
    ontology = ["hf_tabqa.modeling.embedded_ontology"] * (loaded.ontology is not None)
    sources = bundle([*_CLASSES.values(), *readers, *ontology])
    sources[_ENTRY] = _ENTRY_SOURCE.format(
        installed="\n".join(f"    from {module} import {name}" for name, module in _CLASSES.items()),
        copied="\n".join(f"    from .{flat_name(module)} import {name}" for name, module in _CLASSES.items()),
        fetched="\n".join(f"    from .{name} import __name__" for name in sorted(sources)),
    )
    kinds = ("Config", "Model", "Processor")[: 3 if loaded.processor else 2]
    code: dict[str, object] = {"auto_map": {f"Auto{kind}": f"{_ENTRY}.TabQA{kind}" for kind in kinds}}
    if loaded.processor:
        code["custom_pipelines"] = {TASK: {"impl": f"{_ENTRY}.{_PIPELINE}", "pt": ["AutoModel"]}}
    with staged(output) as staging:
        loaded.save_pretrained(staging)
        (staging / "config.json").write_text(json.dumps(read_json(staging / "config.json") | code, indent=2))
        for name, source in sources.items():
            (staging / f"{name}.py").write_text(source, "utf-8")
        if (card := local_folder(model) / REPOCARD_NAME).exists():
            (staging / REPOCARD_NAME).write_text(_readdressed(card.read_text("utf-8"), output.name), "utf-8")


def _readdressed(card: str, name: str) -> str:
    """With its snippet loading the export."""
    quoted = r"""(?:'[^']*'|"[^"]*")(?:, trust_remote_code=True)?"""
    card = re.sub(rf"(?<=, model=){quoted}", lambda _: f"{name!r}, trust_remote_code=True", card)
    card = re.sub(rf"(?<=Completer\(){quoted}", lambda _: repr(name), card)
    return card.replace("import hf_tabqa  # registers the task\n\n", "")
