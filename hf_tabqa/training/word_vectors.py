"""The retriever's word vectors, taken from a sentence encoder one word at a time."""

import numpy as np
import torch
from transformers import AutoTokenizer

from hf_tabqa.modeling.backbones import load_backbone
from hf_tabqa.modeling.pooling import pool
from hf_tabqa.retrieval.meanings import Meanings
from hf_tabqa.retrieval.words import stem

_WIDTH = 160


def distil_meanings(name: str) -> Meanings:
    """Each stem takes the vector of its commonest word in the encoder's vocabulary, reduced and in int8."""
    tokenizer = AutoTokenizer.from_pretrained(name)
    words: dict[str, str] = {}
    for word, _ in sorted(tokenizer.get_vocab().items(), key=lambda pair: pair[1]):
        if word.isascii() and word.isalpha() and len(word) > 2 and stem(word):
            words.setdefault(stem(word), word)
    encoder = load_backbone(name, None)[0].eval()
    vectors = pool(encoder, tokenizer, [(word,) for word in words.values()], all_layers=False)[:, 0].float()
    vectors -= vectors.mean(dim=0)
    reduced = (vectors @ torch.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -_WIDTH:]).numpy()
    return Meanings(
        list(words), np.round(127 * reduced / np.abs(reduced).max(axis=1, keepdims=True)).astype(np.int8)
    )
