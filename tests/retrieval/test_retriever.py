from statistics import fmean

import numpy as np
import pytest

from benchmarks.errors import in_context
from hf_tabqa import read
from hf_tabqa.data.finqa import read_records, to_example
from hf_tabqa.documents.question import read_question
from hf_tabqa.programs.language import Excerpt
from hf_tabqa.retrieval.fitting import fit, label
from hf_tabqa.retrieval.retriever import Selection
from tests.samples import REPORT, document, examples


@pytest.mark.parametrize(
    ("scores", "kept"), [([-9, -8, -7, -6], "dc"), ([3, 1, -9, 2], "adb"), ([1, 2, 3, 4], "dcb")]
)
def test_selection_keeps_the_likely_between_its_bounds(scores, kept):
    assert "".join(found.candidate for found in Selection(0.5, 2, 3).apply("abcd", np.array(scores))) == kept


def test_fitting_puts_a_needed_candidate_first():
    labelled = label(examples())
    scorer = fit(labelled, epochs=150, seed=0)
    assert all(scorer.score(item.features).argmax() in np.concatenate(item.needs) for item in labelled)


@pytest.mark.parametrize(
    ("parsed", "question", "text"),
    [
        (
            read(REPORT),
            "What does the report say about electric demand?",
            "Demand for electric bicycles drove",
        ),
        (read(REPORT), "What was the change in net income?", "Net income"),
        (
            document([["Site", "Use", "Area"], ["Leeds", "Warehouse", "12"], ["York", "Office", "9"]]),
            "What is the use of Leeds?",
            "Warehouse",
        ),
    ],
)
def test_sentences_headers_and_text_cells_reach_the_context(answerer, parsed, question, text):
    offered = answerer.model.processor(read_question(question), parsed).references
    assert any(isinstance(piece, Excerpt) and piece.text.startswith(text) for piece in offered)


def test_recall_and_input_length_on_finqa_dev(answerer, shared_qa):
    dev = [to_example(record) for record in read_records(shared_qa / "finqa" / "dev.json.gz")]
    inputs = [answerer.model.processor(example.question, example.document) for example in dev]
    assert fmean(map(in_context, [example.program for example in dev], inputs)) >= 0.93
    assert fmean(len(encoded.input_ids) for encoded in inputs) <= 160
