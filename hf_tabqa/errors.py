"""The error that the package raises for input it cannot use."""

from collections.abc import Iterator
from contextlib import contextmanager


class TabQAError(ValueError):
    """Bad input. The message is one line that names the cause."""


@contextmanager
def located(where: str) -> Iterator[None]:
    try:
        yield
    except TabQAError as error:
        raise TabQAError(f"{where}: {error}") from None
