"""An invented table, with what a question's writer knows of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from hf_tabqa.data.synthetic.domains import Term
from hf_tabqa.data.synthetic.facts import Fact
from hf_tabqa.documents.builder import DocumentBuilder
from hf_tabqa.documents.document import Document


@dataclass(frozen=True)
class Sheet:
    """A grid under its title, with the terms for its headers. `subject` is what bare amounts measure."""

    grid: list[list[str]]
    title: str = ""
    terms: dict[str, Term] = field(default_factory=dict)
    record: Term | None = None
    subject: Term | None = None
    margins: dict[str, str] = field(default_factory=dict)
    facts: Sequence[Fact] = ()

    @cached_property
    def document(self) -> Document:
        builder = DocumentBuilder("invented")
        builder.add_paragraph(" ".join(fact.sentence for fact in self.facts))
        builder.add_sentence(self.title)
        builder.add_table(self.grid, "point", header_rows=1)
        return builder.build()

    def renamed(self, header: str, name: str) -> "Sheet":
        """With another measure in a header and in the title."""
        return replace(
            self,
            title=self.title.replace(header, name),
            grid=[[name if text == header else text for text in row] for row in self.grid],
        )

    def without(self, text: str) -> "Sheet":
        """Without the column that `text` heads, or the rows that hold it."""
        if text in self.grid[0]:
            at = self.grid[0].index(text)
            return replace(self, grid=[row[:at] + row[at + 1 :] for row in self.grid])
        return replace(self, grid=[row for row in self.grid if text not in row])
