"""Tells transformers of our classes as its parts are imported, so that `import hf_tabqa` stays quick."""

from importlib import import_module
from typing import Any

from wrapt import register_post_import_hook

_AUTO = "transformers.models.auto"


class _Deferred(type):
    """Stands in for one of our classes, whose module may not be importable in the middle of an import."""

    def __getattr__(cls, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return (
            _config()
            if name == "config_class"
            else getattr(getattr(import_module(__package__), cls.__name__), name)
        )


def _config() -> Any:
    return import_module(f"{__package__}.modeling.configuration").TabQAConfig


def _register(auto: Any, name: str) -> None:
    auto.register(_config(), _Deferred(name, (), {}), exist_ok=True)


def register_on_import() -> None:
    """The configuration and the pipeline register themselves when their modules are imported."""
    hooks = {
        f"{_AUTO}.configuration_auto": lambda _: import_module(f"{__package__}.modeling.configuration"),
        f"{_AUTO}.modeling_auto": lambda module: _register(module.AutoModel, "TabQAModel"),
        f"{_AUTO}.processing_auto": lambda module: _register(module.AutoProcessor, "TabQAProcessor"),
        "transformers.pipelines": lambda _: import_module(f"{__package__}.pipelines.task"),
    }
    for name, hook in hooks.items():
        register_post_import_hook(hook, name)
