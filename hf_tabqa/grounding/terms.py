"""The words of a question that name an entity, and that the document does not spell itself."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hf_tabqa.grounding.labels import Labels, Predictor
from hf_tabqa.grounding.lexicon import REMARK, WORD, Lexicon, key_of
from hf_tabqa.retrieval.words import stem

_LONGEST, _LONGEST_GUESS = 6, 3  # words
_TRIMMINGS = re.compile(rf"{REMARK.pattern}|^total\b", re.IGNORECASE)
_ASKING = re.compile(  # what any question may say, also as a verb
    r"total|sum|average|mean|share|ratio|change|growth|rate|amount|number|value|much|many|most|least"
    r"|item|kind|type|cost|expense|spend|pay|use",
    re.IGNORECASE,
)


class Term(NamedTuple):
    start: int
    end: int
    text: str
    entities: set[int]
    predicted: bool = False


class Wording:
    """What a document's labels spell and name, worked out once for all its questions."""

    def __init__(self, lines: Sequence[Labels]) -> None:
        labels = [label for line in lines for label in line.labels]
        self.lines = lines
        self.spelled = {key_of(form) for own in labels for form in (own.text, _TRIMMINGS.sub("", own.text))}
        self.headers = [key_of(own.text) for line in lines if line.column is None for own in line.labels]
        self.entities: set[int] = set().union(*(own.likely_same | own.likely_above for own in labels))


def terms_of(question: str, wording: Wording, lexicon: Lexicon, predictor: Predictor | None) -> list[Term]:
    """The longest first, and none within another or within one of the document's own labels."""
    known = wording.entities
    taken: list[tuple[int, int]] = []

    def is_free(start: int, end: int) -> bool:
        return all(end <= first or last <= start for first, last in taken)

    terms = []
    for start, end in _spans(question, _LONGEST):
        if not is_free(start, end):
            continue
        key = key_of(text := question[start:end])
        if key in wording.spelled or any(map(key.issubset, wording.headers)):
            taken.append((start, end))
        elif entities := lexicon.named(text):
            taken.append((start, end))
            terms.append(Term(start, end, text, entities))
    if predictor is not None:
        spans = [span for span in _spans(question, _LONGEST_GUESS) if is_free(*span)]
        for span, entities in zip(
            spans, predictor.nearest([question[slice(*s)] for s in spans]), strict=True
        ):
            if entities & known and is_free(*span):
                taken.append(span)
                terms.append(Term(*span, question[slice(*span)], entities, predicted=True))
    return [
        term for term in terms if term.entities & known and not _is_narrowed(term, question, wording.lines)
    ]


def _is_narrowed(term: Term, question: str, lines: Sequence[Labels]) -> bool:
    """In "admin costs", the word before picks the row "Administration", and "costs" is no class."""
    before = "".join(WORD.findall(question[: term.start].rpartition(",")[2])[-1:])
    if not stem(before or "the") or _ASKING.fullmatch(before) or before.isdigit():
        return False
    related = (line for line in lines if any(term.entities & label.likely_above for label in line.labels))
    return any(label.text.lower().startswith(before.lower()) for line in related for label in line.labels)


def _spans(question: str, longest: int) -> Iterator[tuple[int, int]]:
    words = list(WORD.finditer(question))
    for size in range(longest, 0, -1):
        for first, last in zip(words, words[size - 1 :], strict=False):
            is_bounded = all(stem(word[0]) or word[0].isupper() for word in (first, last))
            if is_bounded and not (first is last and (_ASKING.fullmatch(first[0]) or first[0].isdigit())):
                yield first.start(), last.end()
