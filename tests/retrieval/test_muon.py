import torch
from torch import nn

from hf_tabqa.retrieval.muon import Descent


def test_a_matrix_takes_a_step_of_even_spectrum_and_a_bias_one_of_adam():
    torch.manual_seed(0)
    layer = nn.Linear(32, 32)
    before = [weight.detach().clone() for weight in layer.parameters()]
    Descent(layer, steps=10).step((layer.weight.diag() + layer.bias) @ torch.linspace(1, 20, 32))
    spectrum = torch.linalg.svdvals(layer.weight.detach() - before[0])
    assert 0 < spectrum.max() < 2 * spectrum.min()
    torch.testing.assert_close(layer.bias.detach() - before[1], torch.full((32,), -3e-3), atol=1e-4, rtol=0)
