"""What each subcommand of `onto` does."""

import json
import sys
from argparse import Namespace
from collections import Counter
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING

from hf_tabqa.cli.printing import format_completion, format_doubt, format_scores
from hf_tabqa.cli.running import check_output, lasting_objects

if TYPE_CHECKING:
    from hf_tabqa.pipelines.completion.completer import Completer


def project(options: Namespace) -> None:
    from hf_tabqa.ontology import projection
    from hf_tabqa.ontology.triples import View, write_triples

    check_output(options.output, [options.ontology])
    with lasting_objects():
        projected = projection.project(options.ontology, imports=not options.ignore_imports)
    write_triples(options.output, projected.triples)
    sizes = Counter(triple.view for triple in projected.triples)
    left_out = {f"left out, {kind}": count for kind, count in projected.left_out.items()}
    print(format_scores({view.value: sizes[view] for view in View} | left_out))


def train(options: Namespace) -> None:
    with lasting_objects():
        from hf_tabqa.pipelines.completion.learning import train_ontology

    files = {"valid": options.valid, "holdout": options.holdout, "recipe": options.recipe}
    with redirect_stdout(sys.stderr):  # the trainer prints its log
        scores = train_ontology(
            options.ontology,
            options.output,
            **files,
            imports=not options.ignore_imports,
            options=options.overrides,
        )
    print(format_scores(scores))


def evaluate(options: Namespace) -> None:
    scores = _completer(options.model).evaluate(options.test, options.candidates, options.ancestors)
    print(json.dumps(scores) if options.json else format_scores(scores, digits=3))


def suggest(options: Namespace) -> None:
    from hf_tabqa.ontology.lists import read_terms

    entities = read_terms(options.entities) if options.entities else options.entity
    if options.output:
        check_output(options.output, list(filter(None, [options.entities, options.rejected])))
    completer = _completer(options.model)
    from hf_tabqa.pipelines.completion.exports import check_destination, write_suggestions

    if options.output:
        check_destination(options.output)
    completions = completer.suggest(
        entities, options.relation, options.top, options.min_score, options.rejected or ()
    )
    if options.output:
        write_suggestions(options.output, completions)
    for completion in completions:
        print(json.dumps(completion.to_dict()) if options.json else format_completion(completion))


def audit(options: Namespace) -> None:
    doubts = _completer(options.model).audit(options.relation, options.top)
    for doubt in doubts:
        print(json.dumps(doubt.to_dict()) if options.json else format_doubt(doubt))
    if not doubts:
        print("No statement is doubtful.", file=sys.stderr)


def embed(options: Namespace) -> None:
    stored = [Path(options.model, name) for name in ("model.safetensors", "vectors.safetensors")]
    check_output(options.output, [*stored, *Path(options.model).glob("*.json")])
    iris, vectors = _completer(options.model).embed(options.output)
    print(format_scores({"entities": len(iris), "dimensions": vectors.shape[1]}))


def _completer(model: str) -> "Completer":
    with lasting_objects():
        from hf_tabqa.pipelines.completion.completer import Completer

        return Completer(model)
