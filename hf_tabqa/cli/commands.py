"""What each subcommand does. Input is checked before the model, which takes seconds to load."""

import gc
import json
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING

from hf_tabqa.cli.printing import format_answer, format_scores
from hf_tabqa.errors import TabQAError

if TYPE_CHECKING:
    from hf_tabqa.data.finqa import Record
    from hf_tabqa.metrics.submissions import Submission
    from hf_tabqa.pipelines.answering import Answerer


def ask(options: Namespace) -> None:
    from tqdm import tqdm

    from hf_tabqa.documents.question import read_question
    from hf_tabqa.documents.sources import read

    for question in options.question:
        read_question(question)
    with _lasting_objects():
        document = read(options.files, options.decimal)
    answerer = _answerer(options.model)
    for question in tqdm(options.question, "Answering", unit="question", leave=False, delay=3, disable=None):
        answer = answerer(document, question)
        tqdm.write(json.dumps(answer.to_dict()) if options.json else format_answer(answer))


def train(options: Namespace) -> None:
    with _lasting_objects():
        from hf_tabqa.training import recipe

    settings = recipe.read_recipe(options.recipe, options.overrides)
    with redirect_stdout(sys.stderr):  # the trainer prints its log
        scores = recipe.train(*settings)
    print(format_scores(scores))


def predict(options: Namespace) -> None:
    from hf_tabqa.data.finqa import load_records
    from hf_tabqa.metrics.submissions import write_submission

    records = load_records(options.data, options.split)
    inputs = [] if options.data is None else [options.data, *options.data.glob(f"{options.split}.json*")]
    _check_output(options.output, inputs)
    write_submission(options.output, _predictions(options.model, records))


def evaluate(options: Namespace) -> None:
    from hf_tabqa.data.finqa import load_records
    from hf_tabqa.metrics.submissions import check_gold, read_submission, score

    records = load_records(options.data, options.split)
    check_gold(records)
    if options.predictions:
        submission = read_submission(options.predictions)
    else:
        submission = _predictions(options.model, records)
    scores = score(submission, records)
    print(json.dumps(scores) if options.json else format_scores(scores))


def project(options: Namespace) -> None:
    from hf_tabqa.ontology import projection
    from hf_tabqa.ontology.triples import View, write_triples

    _check_output(options.output, [options.ontology])
    with _lasting_objects():
        projected = projection.project(options.ontology, imports=not options.ignore_imports)
    write_triples(options.output, projected.triples)
    sizes = Counter(triple.view for triple in projected.triples)
    left_out = {f"left out, {kind}": count for kind, count in projected.left_out.items()}
    print(format_scores({view.value: sizes[view] for view in View} | left_out))


def _check_output(output: Path, inputs: list[Path]) -> None:
    if output.is_dir() or not output.parent.is_dir():
        raise TabQAError(f"{output}: the output must be a file in an existing folder")
    if output.exists() and any(path.exists() and output.samefile(path) for path in inputs):
        raise TabQAError(f"{output}: the output would overwrite the data")


def _predictions(model: str, records: Sequence["Record"]) -> "Submission":
    answerer = _answerer(model)
    from hf_tabqa.pipelines.prediction import predict_finqa

    return predict_finqa(answerer, records)


def _answerer(model: str) -> "Answerer":
    with _lasting_objects():
        from hf_tabqa.pipelines.answering import Answerer

        return Answerer(model)


@contextmanager
def _lasting_objects() -> Iterator[None]:
    """Modules and documents are millions of lasting objects. Searching them for garbage takes seconds."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
