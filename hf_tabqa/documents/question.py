"""A question is a fragment too: its own numbers can be operands."""

import re
from collections.abc import Container
from dataclasses import dataclass, replace

from hf_tabqa.documents.dates import Phrase, find_phrases, spell_dates
from hf_tabqa.documents.document import Fragment, Place
from hf_tabqa.documents.quantities import find_quantities
from hf_tabqa.errors import TabQAError

MAX_QUESTION_LENGTH = 600

_LIMIT = re.compile(
    r"\b(?:over|above|under|below|exceed\w*|(?:more|less|fewer) than|at (?:least|most)) "
    r"(\d{4})(?![-–/]| to | and | through )",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True, eq=False)
class Question(Fragment):
    @property
    def years(self) -> list[int]:
        return sorted({int(quantity.figure) for quantity in self.quantities if quantity.is_year})

    @property
    def phrases(self) -> list[Phrase]:
        amounts = {(q.start, q.end) for q in self.quantities if not q.is_year}
        return [phrase for phrase in find_phrases(self.text) if (phrase.start, phrase.end) not in amounts]

    def given_years(self, years: Container[int]) -> "Question":
        """In "over 2000", the number is an amount unless the document has that year."""
        limits = {match.start(1) for match in _LIMIT.finditer(self.text) if int(match[1]) not in years}
        quantities = (replace(q, is_year=False) if q.start in limits else q for q in self.quantities)
        return replace(self, quantities=tuple(quantities)) if limits else self


def read_question(text: str) -> Question:
    text = " ".join(text.split())
    if not any(character.isalnum() for character in text):
        raise TabQAError("the question is empty")
    if len(text) > MAX_QUESTION_LENGTH:
        raise TabQAError(f"the question is longer than the limit of {MAX_QUESTION_LENGTH:,} characters")
    text = spell_dates(text)
    return Question(text, Place("question"), find_quantities(text))
