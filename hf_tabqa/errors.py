"""The error that the package raises for input it cannot use."""


class TabQAError(ValueError):
    """Bad input. The message is one line that names the cause."""
