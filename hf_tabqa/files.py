"""Reading users' files with clear errors, and writing outputs atomically."""

import gzip
import json
import os
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from hf_tabqa.errors import TabQAError


def read_text(path: Path, limit: int = 1_000_000_000) -> str:
    """The text of a UTF-8 file, plain or gzipped, of at most `limit` characters."""
    opener = gzip.open if path.suffix == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as file:
            text = file.read(limit + 1)
    except UnicodeDecodeError:
        raise TabQAError(f"{path}: not UTF-8 text; save it as UTF-8") from None
    except (OSError, EOFError, zlib.error) as error:
        raise TabQAError(f"{path}: {getattr(error, 'strerror', None) or error}") from None
    if len(text) > limit:
        raise TabQAError(f"{path}: longer than the limit of {limit:,} characters")
    if "\0" in text:
        raise TabQAError(f"{path}: not UTF-8 text; save it as UTF-8")
    if not text or text.isspace():
        raise TabQAError(f"{path}: the file is empty")
    return text


def read_json(path: Path) -> Any:
    return parse_json(read_text(path), str(path))


def parse_json(text: str, source: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise TabQAError(f"{source}: not valid JSON: {error}") from None


def parse_json_lines(text: str, source: str) -> list[Any]:
    lines = enumerate(text.split("\n"), start=1)
    return [parse_json(line, f"{source}, line {number}") for number, line in lines if line.strip()]


def write_text(path: Path, text: str) -> None:
    with replacing(path) as partial:
        partial.write_text(text, encoding="utf-8")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch file that replaces `path` in one step, so that a failure leaves the old file whole."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        yield partial
        partial.replace(path)
    except OSError as error:
        raise TabQAError(f"{path}: cannot write: {error.strerror}") from None
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """A scratch folder whose files replace those of `folder`, once all of them are written."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as staging:
        yield Path(staging)
        for path in Path(staging).iterdir():
            path.replace(folder / path.name)


def check_empty(folder: Path) -> None:
    if folder.is_file() or any(folder.glob("[!.]*")):
        raise TabQAError(f"{folder}: the output must be a new or empty folder")


def is_grid(value: Any) -> bool:
    return isinstance(value, list) and all(is_strings(row) for row in value)


def is_strings(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)
