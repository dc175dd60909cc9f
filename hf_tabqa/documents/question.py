"""A question is a fragment too: its own numbers can be operands."""

from dataclasses import dataclass

from hf_tabqa.documents.dates import Phrase, find_phrases, spell_dates
from hf_tabqa.documents.document import Fragment, Place
from hf_tabqa.documents.quantities import find_quantities
from hf_tabqa.errors import TabQAError

MAX_QUESTION_LENGTH = 600


@dataclass(frozen=True, slots=True, eq=False)
class Question(Fragment):
    @property
    def years(self) -> list[int]:
        return sorted({int(quantity.figure) for quantity in self.quantities if quantity.is_year})

    @property
    def phrases(self) -> list[Phrase]:
        return find_phrases(self.text)


def read_question(text: str) -> Question:
    text = " ".join(text.split())
    if not any(character.isalnum() for character in text):
        raise TabQAError("the question is empty")
    if len(text) > MAX_QUESTION_LENGTH:
        raise TabQAError(f"the question is longer than the limit of {MAX_QUESTION_LENGTH:,} characters")
    text = spell_dates(text)
    return Question(text, Place("question"), find_quantities(text))
