"""Where the shipped model is."""

from pathlib import Path

DEFAULT_MODEL = str(Path(__file__).parent / "pretrained")
