import numpy as np
import pytest

from hf_tabqa.documents.document import Operand, operands
from hf_tabqa.documents.question import read_question
from hf_tabqa.modeling.contrast import Granularity
from hf_tabqa.programs.language import call
from hf_tabqa.retrieval.candidates import Retrieved
from hf_tabqa.training.pairs import contrast_pairs
from tests.samples import cells, document

PLANS, OBLIGATION, ASSETS = (
    "defined benefit pension plans",
    "change in benefit obligation",
    "change in plan assets",
)
PENSIONS = document(
    [
        ["", PLANS, ""],
        ["", "U.S.", "Non-U.S."],
        ["", "2004(a)", "2004(a)"],
        [OBLIGATION],
        ["interest cost", "348", ""],
        [ASSETS],
        ["actual return on plan assets", "", "198"],
    ],
    [["", "2004"], ["U.S.", "77"]],
)


@pytest.fixture
def pairs_of(new_model):
    def make(parsed, program, style="compact", equal_text=True):
        retrieved = [Retrieved(number, 0.0) for number in operands(cells(parsed))]
        processor = new_model(style=style).processor
        encoded = processor.encode(processor.query(read_question("what was it?"), parsed), retrieved)
        return contrast_pairs(encoded.mentions, program, equal_text=equal_text)

    return make


def negatives_by_positive(pairs, granularity):
    return {
        unit.text: sorted(pairs.units[at].text for at in np.flatnonzero(row))
        for unit, row in zip(pairs.units, pairs.negatives, strict=True)
        if unit.granularity == granularity and row.any()
    }


@pytest.mark.parametrize("style", ["compact", "paper"])
def test_the_papers_pension_example(pairs_of, style):
    pairs = pairs_of(PENSIONS, operands(cells(PENSIONS))[0], style)
    assert negatives_by_positive(pairs, Granularity.COLUMN) == {
        PLANS: [PLANS],
        "U.S.": ["Non-U.S."],
        "2004(a)": ["2004(a)"],
        f"{PLANS} / U.S. / 2004(a)": ["2004", f"{PLANS} / Non-U.S. / 2004(a)"],
    }
    assert negatives_by_positive(pairs, Granularity.ROW) == {
        OBLIGATION: [ASSETS],
        "interest cost": ["actual return on plan assets"],
        f"{OBLIGATION} / interest cost": ["U.S.", f"{ASSETS} / actual return on plan assets"],
    }
    assert negatives_by_positive(pairs, Granularity.VALUE) == {"348": ["198", "77"]}
    assert [len(found) for found in negatives_by_positive(pairs, Granularity.SENTENCE).values()] == [2]


def test_negatives_that_read_like_their_positive_can_be_left_out(pairs_of):
    pairs = pairs_of(PENSIONS, operands(cells(PENSIONS))[0], equal_text=False)
    assert set(negatives_by_positive(pairs, Granularity.COLUMN)) == {"U.S.", f"{PLANS} / U.S. / 2004(a)"}


def test_tokens_that_a_distractor_shares_with_a_supporting_cell_are_no_negative(pairs_of):
    parsed = document([["", "2023", "2022"], ["tea", "5", "6"], ["cocoa", "7", "8"]])
    pairs = pairs_of(parsed, operands(cells(parsed))[0])
    assert negatives_by_positive(pairs, Granularity.ROW) == {"tea": ["cocoa"]}


def test_a_value_supports_at_each_of_its_places(pairs_of):
    parsed = document([["", "2023"], ["tea", "5"], ["drinks", "5"], ["cocoa", "7"]])
    pairs = pairs_of(parsed, operands(cells(parsed))[0])
    assert negatives_by_positive(pairs, Granularity.ROW) == {"tea": ["cocoa"], "drinks": ["cocoa"]}


def test_sampling_keeps_k1_positives_per_granularity_and_k2_negatives_each(pairs_of):
    parsed = document([["", "2023"], *([f"item {letter}", str(50 + ord(letter))] for letter in "abcdefghij")])
    pairs = pairs_of(parsed, call("sum", *(Operand(cell, cell.quantities[0]) for cell in cells(parsed)[:4])))
    draws = [pairs.sampled(2, 3, np.random.default_rng(seed)) for seed in range(60)]
    for kept in draws:
        kinds = [unit.granularity for unit, row in zip(pairs.units, kept, strict=True) if row.any()]
        assert kinds.count(Granularity.ROW) == kinds.count(Granularity.VALUE) == 2
        assert set(kept.sum(axis=1)) == {0, 3}
    assert (np.any(draws, axis=0) == pairs.negatives).all()
