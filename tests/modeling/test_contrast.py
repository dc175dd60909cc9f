import math

import pytest
import torch

from hf_tabqa.modeling.contrast import ContrastHead, Granularity, contrast_terms


def test_other_positives_stay_out_of_the_denominator():
    logits = torch.tensor([[4.0, 2.0, 1.0, 3.0]]).log()
    negatives = torch.tensor([[[0, 0, 1, 1], [0, 0, 1, 0], [0] * 4, [0] * 4]], dtype=torch.bool)
    # −log(4 / (4 + 1 + 3)) and −log(2 / (2 + 1))
    assert contrast_terms(logits, negatives)[0].tolist() == pytest.approx([math.log(2), math.log(1.5), 0, 0])


@pytest.mark.parametrize("granularity", Granularity)
@pytest.mark.parametrize(
    ("anchor", "loss"),
    [
        # Means: question (1, 0), positive (3, 4), negative (0, 1). Cosines 0.6 and 0; τ = 0.5.
        ("mean", math.log(1 + math.exp(-1.2))),
        # The separator is (0, 2): cosines 0.8 and 1.
        ("separator", math.log(1 + math.exp(0.4))),
    ],
)
def test_each_loss_equals_its_value_on_paper(granularity, anchor, loss):
    head = ContrastHead(2, 2, anchor, temperature=0.5)
    head.projections.load_state_dict({"weight": torch.eye(2).repeat(4, 1), "bias": torch.zeros(8)})
    hidden = torch.tensor([[[1.0, 1], [1, -1], [0, 2], [6, 0], [0, 8], [0, 1]]])
    spans = torch.tensor([[[0, 0, 0, 1, 1, 0], [0, 0, 0, 0, 0, 1]]], dtype=torch.bool)
    negatives = torch.tensor([[[False, True], [False, False]]])
    losses = head(hidden, torch.tensor([[0, 2]]), spans, torch.full((1, 2), granularity), negatives)
    assert losses.tolist() == pytest.approx([loss * (kind == granularity) for kind in Granularity])
