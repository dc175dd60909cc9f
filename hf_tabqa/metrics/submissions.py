"""The benchmarks' submission files: a list of entries that carry their id, or an object from id to entry."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hf_tabqa.errors import TabQAError
from hf_tabqa.files import is_strings, read_json, write_text

Submission = Mapping[str, Any]
"""Each question's prediction, by id."""


@dataclass(frozen=True)
class Layout:
    """In a list, `key` names an entry's id, and its prediction is its `field` or else the rest of it."""

    expected: str
    is_valid: Callable[[Any], bool]
    key: str = ""
    field: str = ""

    def write(self, path: Path, submission: Submission) -> None:
        if self.key:
            entries = [
                {self.key: name, **({self.field: p} if self.field else p)} for name, p in submission.items()
            ]
            write_text(path, "[\n" + ",\n".join(map(json.dumps, entries)) + "\n]\n")
        else:
            lines = (
                f"{json.dumps(name)}: {json.dumps(prediction)}" for name, prediction in submission.items()
            )
            write_text(path, "{\n" + ",\n".join(lines) + "\n}\n")

    def read(self, path: Path) -> Submission:
        content = read_json(path)
        if not isinstance(content, list if self.key else dict):
            raise TabQAError(f"{path}: expected {'a list' if self.key else 'an object'} of predictions")
        submission: dict[str, Any] = {}
        for number, (name, prediction) in enumerate(
            content.items() if isinstance(content, dict) else map(self._pair, content), 1
        ):
            if not isinstance(name, str) or not self.is_valid(prediction):
                raise TabQAError(f"{path}, prediction {number}: expected {self.expected}")
            if name in submission:
                raise TabQAError(f"{path}, prediction {number}: the id '{name}' is used twice")
            submission[name] = prediction
        return submission

    def _pair(self, entry: Any) -> tuple[Any, Any]:
        if not isinstance(entry, dict):
            return None, None
        return entry.get(self.key), entry.get(self.field) if self.field else entry


def _is_answer(value: Any) -> bool:
    return all(
        isinstance(item, str | int | float) for item in (value if isinstance(value, list) else [value])
    )


FINQA = Layout("an 'id' and a 'predicted' list of strings", is_strings, "id", "predicted")
TATQA = Layout(
    "[answer, scale]",
    lambda pair: (
        isinstance(pair, list) and len(pair) == 2 and _is_answer(pair[0] or "") and isinstance(pair[1], str)
    ),
)
HITAB = Layout("a list of numbers or strings", _is_answer)
MULTIHIERTT = Layout(
    "a 'uid', a 'predicted_ans' and a 'predicted_program' list of strings",
    lambda entry: (
        entry is not None
        and "predicted_ans" in entry
        and is_strings(entry.get("predicted_program") or [])
        and "predicted_program" in entry
    ),
    "uid",
)
