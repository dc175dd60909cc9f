"""The package's modules as one flat folder, which is all that `trust_remote_code` can fetch."""

import ast
import sys
from collections.abc import Iterable
from pathlib import Path

_PACKAGE = "hf_tabqa"
_ROOT = Path(__file__).parents[1]
_ALWAYS_THERE = {*sys.stdlib_module_names, "numpy", "safetensors", "tokenizers", "torch", "transformers"}


def flat_name(module: str) -> str:
    """
    >>> flat_name("hf_tabqa.modeling.model")
    'modeling_model'
    """
    return module.removeprefix(f"{_PACKAGE}.").replace(".", "_")


def bundle(modules: Iterable[str]) -> dict[str, str]:
    """The source of some modules and of all that they import at once, by flat name."""
    trees: dict[str, ast.Module] = {}
    waiting = list(modules)
    while waiting:
        if (name := waiting.pop()) not in trees:
            trees[name] = ast.parse(_path(name).read_text("utf-8"))
            imports = (node for node in trees[name].body if isinstance(node, ast.ImportFrom))
            waiting += (own for node in imports for own in _imported(node) if own.startswith(f"{_PACKAGE}."))
    return {
        flat_name(name): ast.unparse(_Flattener(trees).visit(tree)) + "\n" for name, tree in trees.items()
    }


def _path(module: str) -> Path:
    return _ROOT.joinpath(*module.split(".")[1:]).with_suffix(".py")


def _imported(node: ast.ImportFrom) -> list[str]:
    inner = [f"{node.module}.{own.name}" for own in node.names]
    return inner if inner[0].startswith(f"{_PACKAGE}.") and _path(inner[0]).exists() else [node.module or ""]


class _Flattener(ast.NodeTransformer):
    def __init__(self, bundled: Iterable[str]) -> None:
        self.bundled = set(bundled)

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.stmt:
        if (module := _imported(node)[0]) not in self.bundled:
            return _on_use(node, module)
        if module == node.module:
            return ast.ImportFrom(flat_name(module), node.names, level=1)
        names = [
            ast.alias(flat_name(f"{node.module}.{own.name}"), own.asname or own.name) for own in node.names
        ]
        return ast.ImportFrom(None, names, level=1)

    def visit_Import(self, node: ast.Import) -> ast.stmt:
        return _on_use(node, node.names[0].name)


def _on_use(node: ast.stmt, module: str) -> ast.stmt:
    """Transformers demands each library that a file names, except within `try`. CSV needs no lxml."""
    return node if module.split(".")[0] in _ALWAYS_THERE else ast.Try([node], [], [], [ast.Pass()])
