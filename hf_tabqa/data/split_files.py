"""What the benchmarks' `datasets` builders share: finding, fetching and checking one file per split."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

import datasets

from hf_tabqa.data.publishing import Publishable
from hf_tabqa.documents.question import read_question
from hf_tabqa.errors import TabQAError, located
from hf_tabqa.files import read_json

SPLITS = ("train", "dev", "test")
TEXT = datasets.Value("string")
TEXTS = datasets.List(TEXT)
GRID = datasets.List(TEXTS)

Record = Mapping[str, Any]


class SplitFiles(Publishable):
    """Reads the publisher's files (plain or gzipped) from `data_dir`, or downloads them.

    A record is one question: its `id`, its `question`, and the `COLUMNS`. `FILE_NAMES` are the
    publisher's name for a split's file, then others that are accepted.
    """

    VERSION = datasets.Version("1.0.0")
    DESCRIPTION: ClassVar[str]
    HOMEPAGE: ClassVar[str]
    LICENSE: ClassVar[str]
    URL: ClassVar[str]
    FILE_NAMES: ClassVar[tuple[str, ...]]
    COLUMNS: ClassVar[tuple[tuple[str, Any], ...]]

    def __init__(self, data_dir: str | Path | None = None, url: str | None = None, **kwargs: Any) -> None:
        self._url = url or self.URL
        self._files = self.split_files(Path(data_dir)) if data_dir is not None else {}
        # `datasets` keys its cache on paths, so an edited file would be served stale.
        digest = hashlib.sha256(self._url.encode())
        for path in self.inputs(Path(data_dir)) if data_dir is not None else ():
            digest.update(path.name.encode() + path.read_bytes())
        super().__init__(config_name=digest.hexdigest()[:16], **kwargs)

    @staticmethod
    def flatten(path: Path) -> Iterator[tuple[str, Record]]:
        """Each checked record of an official file, after the words that say where it stands."""
        raise NotImplementedError

    @staticmethod
    def companions(path: Path) -> list[Path]:
        """The other files that a split's records are read from."""
        return []

    @classmethod
    def split_files(cls, folder: Path) -> dict[str, Path]:
        names = [f"{name}{suffix}" for name in reversed(cls.FILE_NAMES) for suffix in (".gz", "")]
        files = {
            split: path
            for split in SPLITS
            for name in names
            if (path := folder / name.format(split)).is_file()
        }
        if not files:
            first, second, third = map(cls.FILE_NAMES[0].format, SPLITS)
            raise TabQAError(f"{folder}: found none of {first}, {second} and {third}")
        return files

    @classmethod
    def inputs(cls, data: Path) -> list[Path]:
        """Every file that is read from a split's file or a folder of splits."""
        splits = list(cls.split_files(data).values()) if data.is_dir() else [data]
        return [*splits, *cls.companions(splits[0])]

    @classmethod
    def read(cls, path: Path) -> list[Record]:
        """The records of one file."""
        records: dict[str, Record] = {}
        for where, record in cls.flatten(path):
            with located(where):
                read_question(record["question"])
            if records.setdefault(record["id"], record) is not record:
                raise TabQAError(f"{where}: the id '{record['id']}' is used twice")
        if not records:
            raise TabQAError(f"{path}: there is no question in it")
        return list(records.values())

    @classmethod
    def load(cls, data: Path | None, split: str) -> Sequence[Record]:
        """The records of one file, or of `split` in a folder, or of `split` from the publisher."""
        if data is not None and not data.is_dir():
            return cls.read(data)
        if data is not None and split in (files := cls.split_files(data)):
            return cls.read(files[split])
        if data is not None:
            raise TabQAError(f"{data} has no {cls.FILE_NAMES[0].format(split)}")
        return cls().prepared()[split].to_list()

    def download(self, manager: datasets.DownloadManager) -> Mapping[str, str]:
        return manager.download(
            {split: f"{self._url}/{self.FILE_NAMES[0].format(split)}" for split in SPLITS}
        )

    def _info(self) -> datasets.DatasetInfo:
        features = datasets.Features({"id": TEXT, "question": TEXT, **dict(self.COLUMNS)})
        return datasets.DatasetInfo(
            self.DESCRIPTION, features=features, homepage=self.HOMEPAGE, license=self.LICENSE
        )

    def _split_generators(self, dl_manager: datasets.DownloadManager) -> list[datasets.SplitGenerator]:
        if not self._files and not self._url:
            raise TabQAError(
                f"{self.TITLE} cannot be downloaded; get it from {self.HOMEPAGE} and give its folder"
            )
        try:
            files = self._files or self.download(dl_manager)
        except Exception as error:  # each HTTP client under `datasets` has its own error types
            raise TabQAError(
                f"cannot download {self.TITLE} from {self._url}; give a folder that holds it"
            ) from error
        return [datasets.SplitGenerator(split, {"path": Path(path)}) for split, path in files.items()]

    def _generate_examples(self, path: Path) -> Iterator[tuple[int, Record]]:
        yield from enumerate(self.read(path))


def listed_records(path: Path, title: str) -> Iterator[tuple[str, Any]]:
    content = read_json(path)
    if not isinstance(content, list) or not content:
        raise TabQAError(f"{path}: expected a non-empty list of {title} records")
    return ((f"{path}, record {number}", raw) for number, raw in enumerate(content, start=1))
