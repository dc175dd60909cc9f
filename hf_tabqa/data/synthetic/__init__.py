"""Questions that are written for a sampled program, over invented sheets and over a benchmark's documents.

They teach what the benchmarks seldom ask and analysts often do, in many domains, and when to give no answer.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from random import Random

from hf_tabqa.data.example import Example
from hf_tabqa.data.synthetic import figures, lines, prose, records
from hf_tabqa.data.synthetic.conditions import Conditions
from hf_tabqa.data.synthetic.facts import invent_facts
from hf_tabqa.data.synthetic.gaps import lacking
from hf_tabqa.data.synthetic.inventing import (
    invent_accounts,
    invent_ledger,
    invent_list,
    invent_log,
    invent_series,
)
from hf_tabqa.data.synthetic.naming import Naming
from hf_tabqa.data.synthetic.quoting import bound
from hf_tabqa.data.synthetic.sheet import Sheet
from hf_tabqa.data.synthetic.wording import Draft, worded
from hf_tabqa.documents.document import Document
from hf_tabqa.documents.question import read_question
from hf_tabqa.programs.executor import execute
from hf_tabqa.programs.language import UNANSWERABLE
from hf_tabqa.programs.units import aligned

ORIGIN = "synthetic questions"

Kind = Callable[..., Draft]

_KINDS: dict[Kind, float] = {
    kind: weight for own in (records, figures, lines, prose) for kind, weight in own.KINDS.items()
}
_UNANSWERABLE, _BORROWED, _CROWDED = 0.22, 0.1, 0.15  # shares of the questions
_TRIES = 30


def synthesize(documents: Sequence[Document], count: int, seed: int = 0) -> list[Example]:
    """Up to `count` examples, spread over the kinds of question."""
    chance = Random(seed)
    examples: list[Example] = []
    for kind in chance.choices(list(_KINDS), list(_KINDS.values()), k=count):
        for _ in range(_TRIES):
            with suppress(LookupError, ValueError, StopIteration):  # the table has nothing for this kind
                examples.append(_example(f"synthetic-{seed}-{len(examples)}", kind, documents, chance))
                break
    return examples


def among(document: Document, others: Sequence[Document], chance: Random) -> Document:
    """A document at a random place among others."""
    parts = chance.sample([document, *others], len(others) + 1)
    return Document(tuple(block for part in parts for block in part.blocks))


def _example(name: str, kind: Kind, documents: Sequence[Document], chance: Random) -> Example:
    sheet = _sheet(kind, bool(documents), chance)
    document, subject = sheet.document if sheet.grid else chance.choice(documents), ""
    if kind in prose.KINDS:
        template, program = kind(document, sheet.facts, chance)
    else:
        on = Conditions(sheet, chance) if kind in records.KINDS else Naming(document.tables[0], sheet, chance)
        (template, program), subject = kind(on), on.subject
    question = read_question(worded(template, chance))
    program = bound(program, question)
    answer = execute(aligned(program))
    if sheet.grid and kind not in prose.KINDS and chance.random() < _UNANSWERABLE:
        return Example(
            name,
            question,
            lacking(sheet, subject, program, question, chance),
            UNANSWERABLE,
            exact=True,
            origin=ORIGIN,
        )
    if sheet.grid and documents and chance.random() < _CROWDED:
        document = among(document, [chance.choice(documents)], chance)
    return Example(name, question, document, program, answer, exact=True, origin=ORIGIN)


def _sheet(kind: Kind, may_borrow: bool, chance: Random) -> Sheet:
    """An empty one if a document is to be borrowed."""
    if kind is prose.invented_fact:
        return replace(
            chance.choice([invent_log, invent_list, invent_series])(chance), facts=invent_facts(chance)
        )
    if kind is figures.margin and chance.random() < 0.4:
        return invent_accounts(chance)
    if kind is records.category_over_time or (kind in records.ON_LEDGERS and chance.random() < 0.15):
        return invent_ledger(chance)
    if kind in records.KINDS:
        return chance.choice([invent_list, invent_log, invent_log])(chance)
    if kind in prose.KINDS or (may_borrow and chance.random() < _BORROWED):
        return Sheet([])
    return chance.choices([invent_list, invent_series, invent_log], [2, 4, kind in figures.BY_ROW])[0](chance)
