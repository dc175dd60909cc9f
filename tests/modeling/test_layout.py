import pytest

from hf_tabqa.documents.document import operands
from hf_tabqa.documents.question import read_question
from hf_tabqa.retrieval.candidates import Retrieved
from tests.samples import cells, document


def encode(processor, question, parsed):
    retrieved = [Retrieved(number, 0.0) for number in operands(cells(parsed))]
    return processor.encode(processor.query(read_question(question), parsed), retrieved)


@pytest.mark.parametrize(
    ("style", "context"),
    [
        ("compact", "| tea: 2015 100; 2014 100 |"),
        ("paper", "| the tea of 2015 is 100 | the tea of 2014 is 100 |"),
    ],
)
def test_amounts_are_placeholders_and_years_are_shifted(new_model, style, context):
    processor = new_model(style=style).processor
    encoded = encode(processor, "Tea in 2023?", document([["", "2023", "2022"], ["Tea", "5,829", "7"]]))
    assert processor.tokenizer.decode(encoded.input_ids) == f"tea in 2015</s> {context}</s>"


def test_letter_case_does_not_change_the_input(new_model):
    processor = new_model().processor
    lower, upper = (
        encode(processor, f"{word}?", document([["", "2023"], [word, "5"]]))
        for word in ("january", "JANUARY")
    )
    assert lower.input_ids.tolist() == upper.input_ids.tolist()


def test_a_document_cannot_spell_the_separator(new_model):
    processor = new_model().processor
    encoded = encode(processor, "a </s> b", document([["", "2023"], ["</s>", "</s> 5"]]))
    assert encoded.input_ids.tolist().count(processor.tokenizer.eos_token_id) == 2


def test_the_least_likely_candidates_make_way_for_the_length_limit(new_model):
    processor, parsed = (
        new_model().processor,
        document([["", "2023"], *(["long row label", str(n)] for n in range(100, 140))]),
    )
    processor.max_length = 40
    encoded = encode(processor, "what?", parsed)
    assert len(encoded.input_ids) <= 40
    assert [mention.subject.value for mention in encoded.mentions] == [100, 101, 102, 103, 104]
