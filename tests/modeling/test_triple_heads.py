from math import exp, log

import pytest
import torch
from transformers import AutoModel, AutoTokenizer

from hf_tabqa.modeling.pooling import pool
from hf_tabqa.modeling.triple_heads import FALSE, TRUE, UNLABELLED, TripleHeads, view_losses


def test_without_clues_a_head_is_the_papers_network_on_the_joined_vectors():
    torch.manual_seed(0)
    heads, vectors, triples = TripleHeads(8, clues=0), torch.randn(6, 8), torch.randint(6, (2, 4, 3))
    for head in heads.views:
        torch.nn.init.normal_(head.output.weight)
    logits = heads(vectors, triples, torch.tensor([3, 1]), torch.zeros(2, 4, 0))
    for row, head in enumerate((heads.views[3], heads.views[1])):
        first = torch.cat([layer.weight for layer in head.roles], dim=1)
        hidden = 0.2 * (vectors[triples[row]].flatten(1) @ first.T + head.roles[0].bias)
        assert first.shape == (200, 24)
        assert torch.allclose(logits[row], head.output(hidden.relu()).squeeze(1), atol=1e-5)


def test_the_losses_are_those_worked_out_on_paper():
    logits = torch.tensor([[2.0, 0.0, -1.0, 1.0], [0.0, 0.0, 9.0, 9.0], [1.0, 3.0, 3.0, 3.0]])
    labels = torch.tensor(
        [[TRUE, FALSE, FALSE, UNLABELLED], [TRUE, FALSE, UNLABELLED, UNLABELLED], [TRUE] + [UNLABELLED] * 3]
    )
    counts = torch.tensor([[1.0, 0, 0, 3], [0, 0, 0, 0], [1, 0, 0, 0]])
    classification, ranking = view_losses(logits, labels, counts, torch.tensor([0, 0, 4]))
    first = log(1 + exp(-2)) + (log(2) + log(1 + exp(-1))) / 2
    assert classification.tolist() == pytest.approx([(first + 2 * log(2)) / 2, 0, 0, 0, log(1 + exp(-1))])
    assert ranking.tolist() == pytest.approx([log(1 + 3 * exp(-1)) / 2, 0, 0, 0, 0])


@pytest.fixture(scope="module")
def encoding(tiny_backbone):
    return AutoModel.from_pretrained(tiny_backbone).encoder.eval(), AutoTokenizer.from_pretrained(
        tiny_backbone
    )


def test_a_piece_is_the_mean_over_its_tokens_and_all_layers(encoding):
    encoder, tokenizer = encoding
    pieces = ("red fox", "is a", "mammal")
    layers = encoder(
        **tokenizer(" ".join(pieces), return_tensors="pt"), output_hidden_states=True
    ).hidden_states
    states = torch.nn.functional.layer_norm(torch.cat(layers), (32,)).mean(dim=0)[:-1]
    expected = [
        part.mean(dim=0) for part in states.split([len(tokenizer.tokenize(piece)) for piece in pieces])
    ]
    found = pool(encoder, tokenizer, [("a", "b", "c"), pieces], all_layers=True)[1]
    assert torch.allclose(found.float(), torch.stack(expected), atol=2e-3)


def test_the_end_of_a_long_text_counts(encoding):
    one, other = pool(*encoding, [("word " * 300 + end,) for end in ("cat", "dog")], all_layers=False)
    assert not torch.equal(one, other)
