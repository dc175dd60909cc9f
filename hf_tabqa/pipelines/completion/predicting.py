"""The links that a trained ontology adds when answering questions."""

from collections.abc import Sequence
from contextlib import suppress

from torch.nn.functional import normalize

from hf_tabqa.errors import TabQAError
from hf_tabqa.modeling.ranking import text_vectors
from hf_tabqa.ontology.lookup import current_things
from hf_tabqa.pipelines.completion.completer import Completer

_SAME = 0.8  # cosine
_LIKELY = 0.5  # calibrated chance


class LearnedLinks:
    def __init__(self, completer: Completer) -> None:
        self.completer, embedded = completer, completer.model.ontology_parts()[0]
        self._numbers = list(current_things(completer.ontology))
        self._vectors = normalize(embedded.standardised(embedded.own[self._numbers]))

    def nearest(self, texts: Sequence[str]) -> list[set[int]]:
        if not texts:
            return []
        own = text_vectors(self.completer.model, [text.lower() for text in texts])
        best = (normalize(own) @ self._vectors.T).max(dim=1)
        pairs = zip(best.values.tolist(), best.indices.tolist(), strict=True)
        return [{self._numbers[at]} if cosine >= _SAME else set() for cosine, at in pairs]

    def parents(self, subjects: Sequence[str]) -> list[set[int]]:
        ids = self.completer.ontology.ids
        with suppress(TabQAError):
            completions = self.completer.suggest(subjects, top=2, min_score=_LIKELY)
            return [{ids[suggestion.iri] for suggestion in own.suggestions} for own in completions]
        # The model cannot place one of them, such as a code. The others still count.
        half = len(subjects) // 2
        return (
            self.parents(subjects[:half]) + self.parents(subjects[half:]) if half else [set()] * len(subjects)
        )
