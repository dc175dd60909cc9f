"""Finding and opening a stored model."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hf_tabqa.errors import TabQAError
from hf_tabqa.files import read_json

if TYPE_CHECKING:
    from hf_tabqa.modeling.model import TabQAModel

ADAPTER_NAME, BASE_NAME = "adapter_config.json", "base"

_HUB_OPTIONS = ("revision", "cache_dir", "token", "local_files_only", "force_download")


def load_model(name: str | Path) -> "TabQAModel":
    """Without the libraries' reports. Only this imports torch, of which a compiled model has no need."""
    from hf_tabqa.modeling.backbones import quietly
    from hf_tabqa.modeling.model import TabQAModel

    with quietly():
        return TabQAModel.from_pretrained(name)


def local_folder(name: str | Path, options: Mapping[str, Any] | None = None) -> Path:
    """A folder as it is, or a Hub repository's data files. `options` are those of `from_pretrained`."""
    options = options or {}
    if not Path(name).is_dir():
        from huggingface_hub import snapshot_download  # slow to import

        hub = {key: options[key] for key in _HUB_OPTIONS if key in options}
        try:
            name = snapshot_download(
                str(name),
                allow_patterns=["*.json", "*.safetensors", "README.md"],
                ignore_patterns="checkpoint-*",
                **hub,
            )
        except (OSError, ValueError) as error:
            raise TabQAError(
                f"{name}: no such folder, and no such model could be fetched from the Hub"
            ) from error
    return Path(name, options.get("subfolder") or "")


def adapter_base(folder: Path) -> Path | None:
    """The stored model that an adapter changes; None if it changes a bare backbone."""
    if (folder / BASE_NAME).is_dir():
        return folder / BASE_NAME
    name, config = read_json(folder / ADAPTER_NAME).get("base_model_name_or_path"), folder / "config.json"
    if not name:
        raise TabQAError(f"{folder}: the adapter names no base model; save it with TabQATrainer.save_model")
    return None if config.exists() and read_json(config).get("backbone") == name else local_folder(name)
