"""What completing and auditing give."""

from dataclasses import asdict, dataclass
from typing import Any

from hf_tabqa.ontology.triples import View


@dataclass(frozen=True)
class Suggestion:
    """
    Args:
        score: The calibrated chance that the ontology lacks this statement.
        similar: The IRIs of the entities behind `reason`, which resemble the subject and have this tail.
    """

    iri: str
    label: str
    score: float
    reason: str
    similar: tuple[str, ...]
    is_class: bool


@dataclass(frozen=True)
class Completion:
    """`entity` is an IRI, or the label of a `new` term. `suggestions` come best first."""

    entity: str
    label: str
    new: bool
    view: View
    relation: str
    relation_label: str
    suggestions: tuple[Suggestion, ...]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class Doubt:
    """A stated triple that the rest of the ontology does not support.

    Args:
        support: How much of the model's belief `tail` gets with the triple hidden, from 0 to 1.
        instead: The best other tail, if any is admissible.
    """

    entity: str
    label: str
    relation: str
    relation_label: str
    tail: str
    tail_label: str
    support: float
    instead: Suggestion | None

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)
