"""What each subcommand does. Input is checked before the model, which takes seconds to load."""

import json
import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import redirect_stdout
from typing import TYPE_CHECKING

from hf_tabqa.cli.printing import format_answer, format_scores
from hf_tabqa.cli.running import check_output, lasting_objects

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
    with lasting_objects():
        document = read(options.files, options.decimal)
    answerer = _answerer(options.model)
    for question in tqdm(options.question, "Answering", unit="question", leave=False, delay=3, disable=None):
        answer = answerer(document, question)
        tqdm.write(json.dumps(answer.to_dict()) if options.json else format_answer(answer))


def train(options: Namespace) -> None:
    with lasting_objects():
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
    check_output(options.output, inputs)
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


def _predictions(model: str, records: Sequence["Record"]) -> "Submission":
    answerer = _answerer(model)
    from hf_tabqa.pipelines.prediction import predict_finqa

    return predict_finqa(answerer, records)


def _answerer(model: str) -> "Answerer":
    with lasting_objects():
        from hf_tabqa.pipelines.answering import Answerer

        return Answerer(model)
