"""What an ontology contributed to an answer."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Link:
    """
    Args:
        term: Words of the question.
        header: A row's, a column's or a category's name in the document.
        relation: The header is the "same" as the term, "under" it, or "unknown" to the ontology and left out.
        entity, label: The IRI and the name of what the term stands for.
        predicted: Whether the link rests on a trained model, and not only on what the ontology asserts.
    """

    term: str
    header: str
    relation: Literal["same", "under", "unknown"]
    entity: str
    label: str
    predicted: bool = False

    def __str__(self) -> str:
        if self.relation == "unknown":
            return f'"{self.header}" is not in the ontology, so it is not counted under "{self.term}"'
        verb, basis = (
            "is" if self.relation == "same" else "is under",
            "predicted" if self.predicted else "asserted",
        )
        return f'"{self.header}" {verb} "{self.term}"  [{basis}: {self.label}, {self.entity}]'
