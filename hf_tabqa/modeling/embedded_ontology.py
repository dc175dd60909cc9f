"""An ontology with its entities' vectors, as stored beside a model's weights."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn.functional import normalize
from transformers import AutoTokenizer, PreTrainedModel, PreTrainedTokenizerFast
from transformers.utils import cached_file

from hf_tabqa.matching.index import Index, Queries
from hf_tabqa.matching.wording import Wording
from hf_tabqa.modeling.pooling import pool
from hf_tabqa.ontology.entities import Entity
from hf_tabqa.ontology.ontology import HEAD, Ontology

ONTOLOGY_NAME, VECTORS_NAME = "ontology.json", "vectors.safetensors"


@dataclass(frozen=True, eq=False)
class EmbeddedOntology:
    """
    Args:
        own: (entities, width), from each entity's name alone.
        mentions: (triples, 3, width): head, relation and tail as read in each triple's sentence. With no
            rows, vectors are not pooled.
    """

    ontology: Ontology
    tokenizer: PreTrainedTokenizerFast
    own: Tensor
    mentions: Tensor

    @classmethod
    def embed(
        cls,
        ontology: Ontology,
        encoder: PreTrainedModel,
        tokenizer: PreTrainedTokenizerFast,
        *,
        pooled: bool,
        all_layers: bool,
    ) -> "EmbeddedOntology":
        texts = [entity.text for entity in ontology.entities]
        own = pool(encoder, tokenizer, [(text,) for text in texts], all_layers)[:, 0]
        mentions = own.new_zeros(0, 3, own.shape[1])
        if pooled:
            sentences = [(texts[h], texts[r], texts[t]) for _, h, r, t in ontology.triples.tolist()]
            mentions = pool(encoder, tokenizer, sentences, all_layers)
        return cls(ontology, tokenizer, own, mentions)

    @classmethod
    def from_pretrained(cls, name: str | Path, **hub: Any) -> "EmbeddedOntology":
        ontology = Ontology.load(Path(cached_file(name, ONTOLOGY_NAME, **hub)))
        tensors = load_file(cached_file(name, VECTORS_NAME, **hub))
        return cls(ontology, AutoTokenizer.from_pretrained(name, **hub), **tensors)

    def save_pretrained(self, folder: str | Path) -> None:
        self.ontology.save(Path(folder) / ONTOLOGY_NAME)
        self.tokenizer.save_pretrained(folder)
        save_file({"own": self.own.contiguous(), "mentions": self.mentions}, Path(folder) / VECTORS_NAME)

    def standardised(self, vectors: Tensor) -> Tensor:
        spread, mean = self._moments
        return (vectors.float() - mean).div_(spread + 1e-3)

    @cached_property
    def _moments(self) -> tuple[Tensor, Tensor]:
        return torch.std_mean(self.own.float(), dim=0)

    @cached_property
    def _text(self) -> tuple[Wording, Tensor, Tensor]:
        vectors = self.standardised(self.own)
        return Wording(self.ontology.entities), vectors, normalize(vectors)

    def seen_through(self, visible: np.ndarray) -> "Sight":
        """`visible` is a mask over the triples. The others leave no trace in the result."""
        wording, vectors, units = self._text
        triples = self.ontology.triples[visible]
        if len(self.mentions):
            sums, counts = self.own.float(), torch.ones(len(self.own))
            for role, entities in enumerate(torch.from_numpy(triples[:, HEAD:]).T):
                sums.index_add_(0, entities, self.mentions[torch.from_numpy(visible), role].float())
                counts += entities.bincount(minlength=len(counts))
            vectors = self.standardised(sums / counts[:, None])
        return Sight(Index(self.ontology.with_triples(triples), wording, units), vectors)


@dataclass(frozen=True)
class Sight:
    """All that a scorer may know of an ontology. `vectors`, (entities, width), are what the heads read."""

    index: Index
    vectors: Tensor

    def queries(self, triples: np.ndarray) -> Queries:
        heads = triples[:, HEAD]
        subjects: Sequence[Entity] = [self.index.ontology.entities[head] for head in heads]
        return Queries(triples, subjects, self.index.vectors[heads])
