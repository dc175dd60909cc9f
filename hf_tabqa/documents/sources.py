"""Whatever a user hands over becomes one `Document`."""

import os
from collections.abc import Mapping, Sequence
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, Union

from hf_tabqa.documents.builder import DocumentBuilder
from hf_tabqa.documents.document import Document
from hf_tabqa.documents.finqa import add_finqa
from hf_tabqa.documents.quantities import DecimalMark
from hf_tabqa.documents.stacking import stack_records
from hf_tabqa.errors import TabQAError
from hf_tabqa.files import read_text
from hf_tabqa.memory import collection_paused

if TYPE_CHECKING:
    import pandas as pd

Source: TypeAlias = Union[str, PathLike[str], Mapping[str, Any], "pd.DataFrame", Document]
Sources: TypeAlias = Source | Sequence[Source]

MAX_FILE_LENGTH = 50_000_000  # characters of a text file
MAX_FILE_SIZE = 300_000_000  # bytes of any other


class Reader(NamedTuple):
    """A function that fills a `DocumentBuilder` from a file's text or its path. It is imported on use."""

    module: str
    function: str
    takes_text: bool = True
    extra: str = ""  # what installs the library that it needs


READERS = {
    **dict.fromkeys((".csv", ".tsv"), Reader("delimited", "add_delimited")),
    ".xlsx": Reader("workbooks", "add_workbook", takes_text=False),
    ".xlsm": Reader("workbooks", "add_workbook", takes_text=False),
    ".docx": Reader("word_files", "add_word_file", takes_text=False),
    ".pdf": Reader("pdfs", "add_pdf", takes_text=False, extra="pdf"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), Reader("webpages", "add_html")),
    **dict.fromkeys((".md", ".markdown"), Reader("markdown", "add_markdown")),
    ".txt": Reader("plain_text", "add_plain_text"),
    ".json": Reader("records", "add_json"),
    **dict.fromkeys((".jsonl", ".ndjson"), Reader("records", "add_json_lines")),
    ".parquet": Reader("frames", "add_parquet", takes_text=False),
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
    if len(distinct) == 1 and isinstance(listed[0], Document):
        return listed[0]
    with collection_paused():
        documents = [
            _read(source, number, decimal, titled=len(distinct) > 1)
            for number, source in enumerate(distinct.values(), start=1)
        ]
        return Document(stack_records([block for document in documents for block in document.blocks]))


def _read(source: Any, number: int, decimal: DecimalMark | None, *, titled: bool) -> Document:
    if isinstance(source, Document):
        return source
    if isinstance(source, str | PathLike):
        title = Path(source).name.split(".")[0].replace("_", " ").replace("-", " ") if titled else ""
        builder = DocumentBuilder(str(source), decimal, title)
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
    if not os.path.isfile(path) and (suffix not in READERS or not READERS[suffix].takes_text):  # noqa: PTH113
        suffix = ".txt"  # reading it names the cause, or reads a pipe
    if suffix not in READERS:
        raise TabQAError(f"{path}: cannot read this type of file; the types are {', '.join(READERS)}")
    reader = READERS[suffix]
    if not reader.takes_text and path.stat().st_size > MAX_FILE_SIZE:
        raise TabQAError(f"{path}: larger than the limit of {MAX_FILE_SIZE:,} bytes")
    try:  # an exported model has these modules side by side, under other names
        add = getattr(import_module(__name__.removesuffix("sources") + reader.module), reader.function)
    except ModuleNotFoundError:
        if not reader.extra:
            raise
        raise TabQAError(
            f"{path}: to read {suffix} files, install the extra, as in: pip install '.[{reader.extra}]'"
        ) from None
    add(builder, read_text(path, MAX_FILE_LENGTH) if reader.takes_text else path)
