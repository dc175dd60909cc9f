"""The model card that a trainer writes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from huggingface_hub import EvalResult, ModelCardData

from hf_tabqa.files import write_text

_MARK = "<!-- Written by an hf-tabqa trainer. Delete this line to keep your edits from being replaced. -->"

_ANSWERING = """import pandas as pd
from transformers import pipeline

import hf_tabqa  # registers the task

ask = pipeline("numerical-question-answering", model={location!r})
sales = pd.DataFrame({{"Region": ["North", "South"], "Sales": [120, 80]}})
print(ask(sales, "What were sales in the South?")["display"])"""

_COMPLETING = """from hf_tabqa import Completer

for completion in Completer({location!r}).suggest(top=1)[:5]:
    print(completion.label, completion.relation_label, completion.suggestions[0].label)"""


class Task(NamedTuple):
    tag: str
    summary: str
    snippet: str
    limits: tuple[str, ...]


ANSWERING = Task(
    "table-question-answering",
    "It answers numerical questions over text and tables by writing a program over the document.",
    _ANSWERING,
    (
        "It reads English, and no scans or charts.",
        "It can answer from a related measure where the document lacks the one asked for. Check the program.",
        "Its scores and its confidence hold for questions like those that it was scored on.",
    ),
)
COMPLETING = Task(
    "graph-ml",
    "It suggests the parents, types and relations that one OWL ontology lacks.",
    _COMPLETING,
    (
        "It stores the ontology, whose licence therefore applies, and knows no other.",
        "Suggestions rest on English names, are checked by a partial reasoner, and need review.",
        "The scores are for telling a true triple from one random false one, which is easier than ranking.",
    ),
)


class Source(NamedTuple):
    name: str
    examples: int
    licence: str


@dataclass(frozen=True)
class Card:
    """`scores` are by data set, then by measure. `base` is the model or backbone that training began from."""

    task: Task
    base: str
    sources: Sequence[Source]
    scores: Mapping[str, Mapping[str, float]]
    settings: Mapping[str, Any]

    def write(self, folder: Path, location: str) -> None:
        """`location` is what the snippet loads: a repository or a folder."""
        if not may_write_card(folder):
            return
        name, scores = Path(location).name or "model", self.scores.items()
        results = [(data, measure, round(value, 2)) for data, own in scores for measure, value in own.items()]
        metadata = ModelCardData(
            model_name=name,
            language="en",
            library_name="transformers",
            pipeline_tag=self.task.tag,
            tags=["hf-tabqa"],
            base_model=None if Path(self.base).exists() else self.base,
            eval_results=[
                EvalResult(
                    self.task.tag, "-".join(data.lower().replace(",", "").split()), data, measure, value
                )
                for data, measure, value in results
            ]
            or None,
        )
        base = Path(self.base).name if Path(self.base).exists() else self.base
        sections = [
            f"---\n{metadata.to_yaml()}\n---",
            _MARK,
            f"# {name}\n\nAn hf-tabqa model on the backbone `{base}`. {self.task.summary}",
            f"```python\n{self.task.snippet.format(location=location)}\n```",
            "## Results",
            _table(("data", "measure", "percent"), results) if results else "It has not been evaluated.",
            "## Training",
            "This run trained on the data below. A model that it continued brings its own data and licences.",
            _table(("data", "examples", "licence"), self.sources),
            _table(("setting", "value"), list(self.settings.items())),
            "## Limits",
            "\n".join(f"- {limit}" for limit in self.task.limits),
        ]
        write_text(folder / "README.md", "\n\n".join(sections) + "\n")


def may_write_card(folder: Path) -> bool:
    """A README that someone wrote stays."""
    return not (path := folder / "README.md").exists() or _MARK.encode() in path.read_bytes()


def _table(header: Sequence[str], rows: Sequence[Sequence[Any]]) -> str:
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in (header, ["---"] * len(header), *rows))
