"""A builder's splits as Parquet files under a dataset card, which `load_dataset` reads without our code."""

from pathlib import Path
from typing import ClassVar

import datasets
from huggingface_hub import DatasetCardData

from hf_tabqa.errors import TabQAError
from hf_tabqa.files import check_empty, staged

_HUB_LICENCES = {"MIT": "mit", "CC BY 4.0": "cc-by-4.0", "Computational Use of Data Agreement 1.0": "c-uda"}


class Publishable(datasets.GeneratorBasedBuilder):
    TITLE: ClassVar[str]
    TASK: ClassVar[str] = "table-question-answering"

    def prepared(self) -> datasets.DatasetDict:
        try:
            self.download_and_prepare()
        except datasets.exceptions.DatasetGenerationError as error:
            raise TabQAError(str(error.__cause__)) from None
        return self.as_dataset()

    def export(self, output: str | Path) -> None:
        check_empty(output := Path(output))
        splits, info = self.prepared(), self.info
        files = [{"split": str(name), "path": f"{name}.parquet"} for name in splits]
        metadata = DatasetCardData(
            pretty_name=self.TITLE,
            language="en",
            license=_HUB_LICENCES.get(info.license, "unknown"),
            task_categories=[self.TASK],
            tags=["hf-tabqa"],
            configs=[{"config_name": "default", "data_files": files}],
        )
        origin = f"The data is from <{info.homepage}>, under its licence: {info.license}. Credit its authors."
        lines = [
            f"---\n{metadata.to_yaml()}\n---\n\n# {self.TITLE}\n\n{info.description}\n",
            origin if info.homepage else "The source's licence and credit apply.",
            "\n| split | rows |\n|---|---|",
            *(f"| {name} | {len(split):,} |" for name, split in splits.items()),
            f"\nThe columns are {', '.join(f'`{name}`' for name in info.features)}.\n",
        ]
        with staged(output) as staging:
            for name, split in splits.items():
                split.to_parquet(staging / f"{name}.parquet")
            (staging / "README.md").write_text("\n".join(lines), "utf-8")
