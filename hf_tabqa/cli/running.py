"""What several commands do before their work."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hf_tabqa.errors import TabQAError
from hf_tabqa.memory import collection_paused


def check_output(output: Path, inputs: list[Path]) -> None:
    if output.is_dir() or not output.parent.is_dir():
        raise TabQAError(f"{output}: the output must be a file in an existing folder")
    if output.exists() and any(path.exists() and output.samefile(path) for path in inputs):
        raise TabQAError(f"{output}: the output would overwrite the data")


@contextmanager
def lasting_objects() -> Iterator[None]:
    """Modules and documents are millions of lasting objects. Searching them for garbage takes seconds."""
    with collection_paused():
        yield
        gc.freeze()
