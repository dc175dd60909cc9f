"""Any ontology as a `datasets` builder of split triples."""

import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import datasets
import numpy as np

from hf_tabqa.data.publishing import Publishable
from hf_tabqa.ontology.lists import read_held_out
from hf_tabqa.ontology.loading import load_ontology
from hf_tabqa.ontology.ontology import HEAD
from hf_tabqa.ontology.splits import split

_ENDS = ("head", "relation", "tail")


class OntologyTriples(Publishable):
    """The splits `train`, `validation` and `test`, where they have triples. None restates another.

    Args:
        valid, holdout: Files of pairs. `valid` is its views' validation split; `holdout` is in no split.

    Attributes:
        ontology: Without the test and held-out triples, for `TripleTrainer`.
    """

    VERSION = datasets.Version("1.0.0")
    TITLE, TASK = "Ontology triples", "graph-ml"

    def __init__(
        self,
        path: str | Path,
        valid_share: float = 0.1,
        test_share: float = 0.2,
        seed: int = 42,
        valid: str | Path | None = None,
        holdout: Sequence[str | Path] = (),
        imports: bool = True,
        **kwargs: Any,
    ) -> None:
        whole = load_ontology(path, imports=imports)
        self.ontology, *parts = split(
            whole, valid_share, test_share, seed, *read_held_out(whole, valid, holdout)
        )
        self._parts = dict(zip(("train", "validation", "test"), parts, strict=True))
        # `datasets` keys its cache on paths, so an edited file would be served stale.
        content = repr([whole.entities, *(part.tobytes() for part in self._parts.values())])
        super().__init__(config_name=hashlib.sha256(content.encode()).hexdigest()[:16], **kwargs)

    def _info(self) -> datasets.DatasetInfo:
        columns = ("view", *_ENDS, *(f"{end}_label" for end in _ENDS))
        return datasets.DatasetInfo(
            description="An ontology's triples in five views.",
            features=datasets.Features(dict.fromkeys(columns, datasets.Value("string"))),
        )

    def _split_generators(self, dl_manager: datasets.DownloadManager) -> list[datasets.SplitGenerator]:
        return [
            datasets.SplitGenerator(name, {"triples": part})
            for name, part in self._parts.items()
            if len(part)
        ]

    def _generate_examples(self, triples: np.ndarray) -> Iterator[tuple[int, dict[str, str]]]:
        names = [entity.name for entity in self.ontology.entities]
        for key, (triple, ends) in enumerate(
            zip(self.ontology.spell(triples), triples[:, HEAD:].tolist(), strict=True)
        ):
            labels = {f"{end}_label": names[number] for end, number in zip(_ENDS, ends, strict=True)}
            yield key, triple._asdict() | {"view": triple.view.value} | labels
