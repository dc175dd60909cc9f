"""Questions about the sentences of a document."""

import re
from collections.abc import Callable, Sequence
from random import Random

from hf_tabqa.data.synthetic.facts import Fact
from hf_tabqa.data.synthetic.wording import Draft, say
from hf_tabqa.documents.document import Document, Operand
from hf_tabqa.documents.periods import amount_lists, amount_years
from hf_tabqa.documents.words import words_of
from hf_tabqa.programs.language import Excerpt, call, whole

_SUBJECT = re.compile(
    r"(?:^|, )(?:the |our )?((?:[a-z-]+ ){1,6})(?:was|were|totaled|amounted to)(?: approximately)? $",
    re.IGNORECASE,
)
_TOPIC = re.compile(r"\b(?:of|for|to|in|on) (?:the |our )?((?:[a-z]{5,} ?){2,3})")


def stated_amount(document: Document, _: Sequence[Fact], chance: Random) -> Draft:
    drafts: list[Draft] = []
    for passage in document.passages:
        for amounts in amount_lists(passage):
            if subject := _SUBJECT.search(passage.text, 0, amounts[0].start):
                years = amount_years(passage)
                for amount in amounts if years else amounts[:1]:
                    text = say(
                        "asked figure", subject=subject[1], time=f"in {years[amount]}" if years else ""
                    )
                    drafts.append((text, Operand(passage, amount)))
    return chance.choice(drafts)


def quotation(document: Document, _: Sequence[Fact], chance: Random) -> Draft:
    passage = chance.choice([p for p in document.passages if len(p.text) < 250 and _TOPIC.search(p.text)])
    topic = _TOPIC.findall(passage.text)[0]
    if sum(topic in other.text for other in document.passages) > 1:
        raise LookupError(topic)
    return say("quotation", topic=topic), whole(passage)


def invented_fact(document: Document, facts: Sequence[Fact], chance: Random) -> Draft:
    fact = chance.choice(facts)
    passage = next(passage for passage in document.passages if passage.text == fact.sentence)
    start = passage.text.lower().index(fact.answer.lower())
    words = [word for word in words_of(passage) if start <= word.start < start + len(fact.answer)]
    if len(words) == 1 and words[0].quantity:
        return fact.question, Operand(passage, words[0].quantity)
    ends = (Excerpt(passage, word.start, word.start + len(word.text)) for word in (words[0], words[-1]))
    return fact.question, call("span", *ends)


KINDS: dict[Callable[[Document, Sequence[Fact], Random], Draft], float] = {
    stated_amount: 1,
    quotation: 0.4,
    invented_fact: 2.5,
}
