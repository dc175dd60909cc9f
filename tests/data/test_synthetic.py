import re

from hf_tabqa import read
from hf_tabqa.data.synthetic import synthesize
from tests.samples import REPORT


def test_questions_repeat_with_the_seed_and_their_answers_are_right():
    documents = [read(REPORT)]
    made = synthesize(documents, 3000, seed=1)
    assert [e.question.text for e in made] == [e.question.text for e in synthesize(documents, 3000, seed=1)]
    answers = {example.question.text: example.answer for example in made}
    peaks = {answers[text] for text in answers if re.match(r"which year .* (highest|largest) Road", text)}
    lookups = {
        answers[text] for text in answers if re.fullmatch(r"what was (the )?Net income (in|for) 2025\?", text)
    }
    assert (peaks, lookups) == ({"2023"}, {541})
