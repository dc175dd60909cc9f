"""Settings from a YAML recipe and from command-line options."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any, NoReturn

import yaml
from transformers import HfArgumentParser

from hf_tabqa.errors import TabQAError
from hf_tabqa.files import read_text


class _Parser(HfArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise TabQAError(message)


def read_settings(kinds: Sequence[Any], path: Path | None, overrides: Sequence[str], command: str) -> Any:
    """One of each of the dataclasses `kinds`. `overrides` are options, such as `["--seed", "1"]`."""
    options = [] if path is None else _options(path, {field.name for kind in kinds for field in fields(kind)})
    parser = _Parser(kinds, prog=f"hf-tabqa {command}", allow_abbrev=False)
    try:
        return parser.parse_args_into_dataclasses([*options, *overrides], look_for_args_file=False)
    except ValueError as error:
        raise TabQAError(f"{f'{path}: ' if path else ''}{' '.join(str(error).split())}") from None


def names_ontology(path: Path, overrides: Sequence[str]) -> bool:
    return "ontology" in _stated(path) or any(option.split("=")[0] == "--ontology" for option in overrides)


def _stated(path: Path) -> dict[Any, Any]:
    try:
        settings = yaml.safe_load(read_text(path))
    except yaml.YAMLError as error:
        raise TabQAError(f"{path}: not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(settings, dict):
        raise TabQAError(f"{path}: expected lines of the form 'name: value'")
    return settings


def _options(path: Path, known: set[str]) -> list[str]:
    settings = _stated(path)
    if unknown := [str(name) for name in settings if name not in known]:
        raise TabQAError(f"{path}: unknown setting '{unknown[0]}'")
    return as_options(settings)


def as_options(settings: Mapping[str, Any]) -> list[str]:
    return [text for name, value in settings.items() if value is not None for text in _option(name, value)]


def _option(name: str, value: Any) -> list[str]:
    """As text, so that both sources are checked alike. YAML reads `1e-4` as a string and `no` as false."""
    if name.endswith("_strategy") and value is False:
        value = "no"
    values = (value or ["none"]) if isinstance(value, list | tuple) else [value]
    return [f"--{name}", *(json.dumps(part) if isinstance(part, dict) else str(part) for part in values)]
