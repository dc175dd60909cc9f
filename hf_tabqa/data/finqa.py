"""FinQA (Chen et al., 2021) as a `datasets` builder and as `Example`s."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import datasets

from hf_tabqa.data.example import Example
from hf_tabqa.data.finqa_programs import from_finqa
from hf_tabqa.documents.builder import DocumentBuilder
from hf_tabqa.documents.finqa import add_finqa, check_page, restore
from hf_tabqa.documents.question import read_question
from hf_tabqa.errors import TabQAError
from hf_tabqa.files import read_json
from hf_tabqa.programs.executor import Result
from hf_tabqa.programs.language import ProgramError

PUBLISHER_URL = (
    "https://raw.githubusercontent.com/czyssrs/FinQA/0f16e2867befa6840783e58be38c9efb9229d742/dataset"
)
SPLITS = ("train", "dev", "test")

Record = Mapping[str, Any]


class FinQA(datasets.GeneratorBasedBuilder):
    """Reads `train.json`, `dev.json` and `test.json` (plain or gzipped) from `data_dir`, or downloads them.

    `program` and `answer` are None where a file has no gold fields. `gold_inds` is never read.
    """

    VERSION = datasets.Version("1.0.0")

    def __init__(self, data_dir: str | Path | None = None, url: str = PUBLISHER_URL, **kwargs: Any) -> None:
        self._url = url
        self._files = _split_files(Path(data_dir)) if data_dir is not None else {}
        # `datasets` keys its cache on paths, so an edited file would be served stale.
        content = b"".join(split.encode() + path.read_bytes() for split, path in self._files.items())
        super().__init__(config_name=hashlib.sha256(content or url.encode()).hexdigest()[:16], **kwargs)

    def _info(self) -> datasets.DatasetInfo:
        text, texts = datasets.Value("string"), datasets.List(datasets.Value("string"))
        page = {"pre_text": texts, "table": datasets.List(texts), "post_text": texts}
        return datasets.DatasetInfo(
            description="Numerical questions over pages of earnings reports, with programs.",
            features=datasets.Features(
                {"id": text, "question": text, **page, "program": text, "answer": text}
            ),
            homepage="https://github.com/czyssrs/FinQA",
            license="MIT",
        )

    def _split_generators(self, dl_manager: datasets.DownloadManager) -> list[datasets.SplitGenerator]:
        try:
            files = self._files or dl_manager.download(
                {split: f"{self._url}/{split}.json" for split in SPLITS}
            )
        except Exception as error:  # each HTTP client under `datasets` has its own error types
            raise TabQAError(
                f"cannot download FinQA from {self._url}; give a folder that holds it"
            ) from error
        return [datasets.SplitGenerator(split, {"path": Path(path)}) for split, path in files.items()]

    def _generate_examples(self, path: Path) -> Iterator[tuple[int, Record]]:
        yield from enumerate(read_records(path))


def load_records(data: Path | None, split: str) -> Sequence[Record]:
    """The records of one file, or of `split` in a folder, or of `split` from the publisher."""
    if data is not None and not data.is_dir():
        return read_records(data)
    builder = FinQA(data)
    silence = data is not None and not datasets.are_progress_bars_disabled()  # only a download takes long
    try:
        if silence:
            datasets.disable_progress_bars()
        builder.download_and_prepare()
    except datasets.exceptions.DatasetGenerationError as error:
        raise TabQAError(str(error.__cause__)) from None
    finally:
        if silence:
            datasets.enable_progress_bars()
    if split not in builder.info.splits:
        raise TabQAError(f"{data or 'FinQA'} has no {split}.json")
    return builder.as_dataset(split).to_list()


def read_records(path: Path) -> list[Record]:
    """The records of an official file, checked and flattened to the builder's columns."""
    content = read_json(path)
    if not isinstance(content, list) or not content:
        raise TabQAError(f"{path}: expected a non-empty list of FinQA records")
    records: dict[str, Record] = {}
    for number, raw in enumerate(content, start=1):
        where = f"{path}, record {number}"
        record = _flatten(raw, where)
        if records.setdefault(record["id"], record) is not record:
            raise TabQAError(f"{where}: the id '{record['id']}' is used twice")
    return list(records.values())


def to_example(record: Record, *, gold: bool = True) -> Example:
    """With `gold=False`, nothing but the page and the question is read."""
    question = read_question(restore(record["question"]))
    builder = DocumentBuilder(record["id"])
    add_finqa(builder, record)
    document = builder.build()
    if not gold:
        return Example(record["id"], question, document)
    program = None
    with suppress(ProgramError):
        program = from_finqa(record["program"] or "", question, document, record["table"])
    return Example(record["id"], question, document, program, _answer(record["answer"]))


def _split_files(folder: Path) -> dict[str, Path]:
    paths = ((split, folder / f"{split}.json{suffix}") for split in SPLITS for suffix in (".gz", ""))
    files = {split: path for split, path in paths if path.is_file()}
    if not files:
        raise TabQAError(f"{folder}: found none of train.json, dev.json and test.json")
    return files


def _flatten(raw: Any, where: str) -> Record:
    check_page(raw, where)
    qa = raw.get("qa")
    if not isinstance(raw.get("id"), str):
        raise TabQAError(f"{where}: 'id' must be a string")
    if not isinstance(qa, dict) or not isinstance(qa.get("question"), str):
        raise TabQAError(f"{where}: 'qa.question' must be a string")
    if not isinstance(qa.get("program"), str | None):
        raise TabQAError(f"{where}: 'qa.program' must be a string")
    answer = None if qa.get("exe_ans") is None else str(qa["exe_ans"])
    try:
        read_question(qa["question"])
        _answer(answer)
    except TabQAError as error:
        raise TabQAError(f"{where}: {error}") from None
    page = {field: raw[field] for field in ("pre_text", "table", "post_text")}
    return {
        "id": raw["id"],
        "question": qa["question"],
        **page,
        "program": qa.get("program"),
        "answer": answer,
    }


def _answer(text: str | None) -> Result | None:
    if text is None or text in ("yes", "no"):
        return None if text is None else text == "yes"
    try:
        return float(text)
    except ValueError:
        raise TabQAError("'qa.exe_ans' must be a number, 'yes' or 'no'") from None
