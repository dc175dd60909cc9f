"""Trains a model on an ontology's file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hf_tabqa.errors import TabQAError
from hf_tabqa.modeling.embedded_ontology import ONTOLOGY_NAME, VECTORS_NAME
from hf_tabqa.ontology.lists import read_held_out
from hf_tabqa.ontology.loading import load_ontology
from hf_tabqa.training.resuming import RUN_NAME
from hf_tabqa.training.settings import as_options, read_settings
from hf_tabqa.training.triples.arguments import TripleTrainingArguments
from hf_tabqa.training.triples.recipe import OntologyRecipe, train


def train_ontology(
    ontology: str | Path,
    output: str | Path,
    *,
    valid: str | Path | None = None,
    holdout: str | Path | Sequence[str | Path] = (),
    recipe: str | Path | None = None,
    imports: bool = True,
    options: Sequence[str] = (),
    **settings: Any,
) -> dict[str, float]:
    """Write a folder for `Completer`. Gives each view's size and classification scores.

    Args:
        valid, holdout: Files of pairs, which are removed from the graph. Only `valid` guides training.
        recipe: A YAML file of settings.
        options, settings: More of them, as command-line options or by name.
    """
    _check_folder(Path(output))
    overrides = [*options, *as_options(settings), "--output_dir", str(output)]
    kinds = OntologyRecipe, TripleTrainingArguments
    chosen = read_settings(kinds, None if recipe is None else Path(recipe), overrides, "onto train")
    return _train(ontology, chosen, valid, holdout, imports)


def train_from_recipe(path: Path, overrides: Sequence[str]) -> dict[str, float]:
    """`hf-tabqa train`, for a recipe that names an `ontology`."""
    chosen = read_settings((OntologyRecipe, TripleTrainingArguments), path, overrides, "train")
    _check_folder(Path(chosen[1].output_dir))
    return _train(chosen[0].ontology, chosen)


def _train(
    ontology: str | Path, chosen: Any, valid: Any = None, holdout: Any = (), imports: bool = True
) -> dict[str, float]:
    loaded = load_ontology(ontology, imports=imports)
    return train(loaded, *read_held_out(loaded, valid, holdout), *chosen)


def _check_folder(output: Path) -> None:
    if output.is_file():
        raise TabQAError(f"{output}: the output must be a folder")
    names = {
        path.name for path in output.glob("[!.]*") if not path.name.startswith(("checkpoint-", RUN_NAME))
    }
    if names and not names >= {ONTOLOGY_NAME, VECTORS_NAME}:
        raise TabQAError(f"{output}: the folder holds other files than an ontology's model; choose another")
