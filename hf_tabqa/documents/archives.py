"""Limits on compressed files, checked before anything is unpacked."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hf_tabqa.errors import TabQAError

MAX_UNPACKED_BYTES = 300_000_000
MAX_ENTRIES = 10_000


def check_unpacked_size(path: Path, size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise TabQAError(f"{path}: unpacks to more than the limit of {MAX_UNPACKED_BYTES:,} bytes")


@contextmanager
def office_file(path: Path, kind: str) -> Iterator[zipfile.ZipFile]:
    """An XLSX or DOCX file's archive. Whatever a library raises while reading it becomes one line."""
    try:
        with zipfile.ZipFile(path) as archive:
            if len(archive.infolist()) > MAX_ENTRIES:
                raise TabQAError(f"{path}: holds more parts than the limit of {MAX_ENTRIES:,}")
            # zipfile never unpacks more than an entry declares.
            check_unpacked_size(path, sum(entry.file_size for entry in archive.infolist()))
            yield archive
    except TabQAError:
        raise
    except (
        Exception
    ) as error:  # a damaged part fails in zipfile, zlib, the XML parser or the library above them
        raise TabQAError(f"{path}: not a valid {kind} file, or protected by a password") from error
