import pandas as pd
import pytest
from datasets import Dataset
from transformers import pipeline

from hf_tabqa import TabQAError
from tests.samples import PAGE, REPORT

NET_INCOME, REVENUE = "What was net income in 2024?", "What was total revenue in 2025?"


@pytest.fixture(scope="module")
def ask():
    return pipeline("numerical-question-answering", device="cpu")


def test_it_gives_what_the_answerer_gives(ask, answerer):
    assert ask(REPORT, NET_INCOME, top_k=3) == answerer(REPORT, NET_INCOME, 3).to_dict()


def test_it_takes_frames_and_several_questions(ask):
    frame = pd.DataFrame({"Region": ["North", "South"], "Sales": [120, 80]})
    assert ask(document=frame, question="What were sales in the South?")["answer"] == 80
    assert [found["answer"] for found in ask(str(REPORT), [NET_INCOME, REVENUE])] == [468, 5829]


@pytest.mark.parametrize("kind", [list, iter, Dataset.from_list])
def test_rows_get_the_answers_that_they_get_alone(ask, kind):
    rows = [{"file": str(REPORT), "question": question} for question in (NET_INCOME, REVENUE)]
    assert list(ask(kind(rows), batch_size=2)) == [ask(row) for row in rows]


def test_a_dataset_may_hold_its_tables(ask):
    question = "What was revenue in 2022?"
    for row in ({"table": PAGE["table"], "question": question}, {**PAGE, "question": question}):
        assert ask(Dataset.from_list([row]))[0]["answer"] == 5735


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (REPORT, "give a question"),
        ([{"file": "a.csv"}], "needs a 'question'"),
        ({"question": "Why?"}, "no 'document'"),
    ],
)
def test_what_is_missing_is_named(ask, given, cause):
    with pytest.raises(TabQAError, match=cause):
        ask(given)
