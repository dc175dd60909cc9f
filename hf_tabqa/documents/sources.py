"""Whatever a user hands over becomes one `Document`."""

import os
from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, Union

from hf_tabqa.documents.builder import DocumentBuilder
from hf_tabqa.documents.delimited import add_delimited
from hf_tabqa.documents.document import Document
from hf_tabqa.documents.finqa import add_finqa, add_finqa_file
from hf_tabqa.documents.markdown import add_markdown
from hf_tabqa.documents.plain_text import add_plain_text
from hf_tabqa.documents.quantities import DecimalMark
from hf_tabqa.errors import TabQAError
from hf_tabqa.files import read_text

if TYPE_CHECKING:
    import pandas as pd

Source: TypeAlias = Union[str, PathLike[str], Mapping[str, Any], "pd.DataFrame", Document]
Sources: TypeAlias = Source | Sequence[Source]

MAX_FILE_LENGTH = 50_000_000  # characters

READERS: dict[str, Callable[[DocumentBuilder, str], None]] = {
    ".csv": add_delimited,
    ".tsv": add_delimited,
    ".md": add_markdown,
    ".markdown": add_markdown,
    ".txt": add_plain_text,
    ".json": add_finqa_file,
}


def read(sources: Sources, decimal: DecimalMark | None = None) -> Document:
    """Read a path, a DataFrame, a FinQA record, or a list of them. A string is always a path."""
    if decimal not in (None, "point", "comma"):
        raise TabQAError(f"decimal must be 'point' or 'comma', not {decimal!r}")
    listed = list(sources) if isinstance(sources, list | tuple) else [sources]
    if not listed:
        raise TabQAError("there is no document to read")
    # A file that is named twice is read once.
    distinct = {Path(s).absolute() if isinstance(s, str | PathLike) else id(s): s for s in listed}
    documents = [_read(source, number, decimal) for number, source in enumerate(distinct.values(), start=1)]
    return documents[0] if len(documents) == 1 else Document(tuple(b for d in documents for b in d.blocks))


def _read(source: Any, number: int, decimal: DecimalMark | None) -> Document:
    if isinstance(source, Document):
        return source
    if isinstance(source, str | PathLike):
        builder = DocumentBuilder(str(source), decimal)
        _add_file(builder, Path(source))
    elif isinstance(source, Mapping):
        builder = DocumentBuilder(f"record {number}", decimal)
        add_finqa(builder, source)
    else:
        import pandas as pd  # slow to import, and files do not need it

        from hf_tabqa.documents.frames import add_frame

        if not isinstance(source, pd.DataFrame):
            raise TabQAError(
                f"cannot read a {type(source).__name__}; give a path, a DataFrame or a FinQA record"
            )
        builder = DocumentBuilder(f"DataFrame {number}", decimal)
        add_frame(builder, source)
    document = builder.build()
    if not document.blocks:
        raise TabQAError(f"{builder.source}: there is no text and no table in it")
    return document


def _add_file(builder: DocumentBuilder, path: Path) -> None:
    suffix = Path(path.name.removesuffix(".gz")).suffix.lower()
    if suffix not in READERS and os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises on an overlong name
        raise TabQAError(f"{path}: cannot read this type of file; the types are {', '.join(READERS)}")
    text = read_text(path, MAX_FILE_LENGTH)
    READERS.get(suffix, add_plain_text)(builder, text)
