"""Compiles each model once, and keeps the result in the Hugging Face cache, by the content of its files."""

import hashlib
import logging
import shutil
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import onnxruntime
from huggingface_hub import constants

from hf_tabqa.compiled.runtime import CompiledModel
from hf_tabqa.files import write_text
from hf_tabqa.modeling.engine import SETTINGS, processor_of
from hf_tabqa.modeling.stored import ADAPTER_NAME, adapter_base, load_model, local_folder

if TYPE_CHECKING:
    from hf_tabqa.modeling.model import TabQAModel

logger = logging.getLogger(__name__)

KEPT = 8  # compiled models; the least recently used make way

_TRACED = (
    "compiled/graphs.py",
    "modeling/backbones.py",
    "modeling/difference.py",
    "modeling/model.py",
    "modeling/pointer.py",
    "retrieval/rescorer.py",
    "retrieval/scorer.py",
)


def load_compiled(model: "TabQAModel | str | Path") -> CompiledModel:
    """A stored model that was compiled before opens without importing torch."""
    root = Path(constants.HF_ASSETS_CACHE, "hf_tabqa")
    root.mkdir(parents=True, exist_ok=True)
    if not isinstance(model, str | Path):
        return CompiledModel(_compile(model, root))
    note = root / f"{_digest(_contents(folder := local_folder(model)))}.txt"
    if not (note.exists() and (graphs := root / note.read_text()).is_dir()):
        graphs = _compile(load_model(folder), root)
        write_text(note, graphs.name)
    with suppress(OSError):  # a cache may be read-only
        graphs.touch()
    return CompiledModel(graphs)


def _compile(model: "TabQAModel", root: Path) -> Path:
    if not (graphs := root / _digest(_state(model))).is_dir():
        logger.warning("Compiling the model for the CPU. This is done once, and takes about 25 seconds.")
        from hf_tabqa.compiled.graphs import write_graphs

        with tempfile.TemporaryDirectory(prefix=".", dir=root) as staging:
            (made := Path(staging, "graphs")).mkdir()
            write_graphs(model, made)
            with suppress(OSError):  # another process was quicker
                made.rename(graphs)
        for old in sorted(root.glob("[!.]*/"), key=lambda path: -path.stat().st_mtime)[KEPT:]:
            shutil.rmtree(old, ignore_errors=True)
        for note in root.glob("*.txt"):
            with suppress(FileNotFoundError):  # another process was quicker
                if not (root / note.read_text()).is_dir():
                    note.unlink()
    return graphs


def _contents(folder: Path) -> Iterable[bytes]:
    for path in sorted((*folder.glob("*.json"), *folder.glob("*.safetensors"))):
        with path.open("rb") as file:
            yield hashlib.file_digest(file, "sha256").digest()
    if (folder / ADAPTER_NAME).exists() and (base := adapter_base(folder)):
        yield from _contents(base)


def _state(model: "TabQAModel") -> Iterable[bytes]:
    processor = processor_of(model)
    shape = {name: value for name, value in model.config.text_config.to_dict().items() if name[0] != "_"}
    yield repr((shape, [getattr(model.config, name) for name in SETTINGS], processor.settings())).encode()
    yield processor.tokenizer.backend_tokenizer.to_str().encode()
    for tensor in (*model.state_dict().values(), *processor.scorer.tensors().values()):
        yield tensor.detach().cpu().float().numpy().tobytes()


def _digest(parts: Iterable[bytes]) -> str:
    """Graphs also depend on the code that was traced, and on the runtime."""
    digest = hashlib.sha256(onnxruntime.__version__.encode())
    for part in chain((Path(__file__).parents[1].joinpath(name).read_bytes() for name in _TRACED), parts):
        digest.update(part)
    return digest.hexdigest()[:32]
