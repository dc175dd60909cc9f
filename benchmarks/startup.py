"""`hf-tabqa ask` as a whole process, against only importing transformers and loading the backbone.

python -m benchmarks.startup
"""

from statistics import median

from benchmarks.processes import python
from hf_tabqa import DEFAULT_MODEL, TabQAConfig

ROUNDS = 5


def main() -> None:
    config = TabQAConfig.from_pretrained(DEFAULT_MODEL)
    load = f"from_pretrained({config.backbone!r}, revision={config.backbone_revision!r})"
    commands = {
        "hf-tabqa ask": ("-m", "hf_tabqa", "ask", "examples/report.md", "-q", "What was net income in 2024?"),
        "loading the backbone": ("-c", f"from transformers import AutoModelForSeq2SeqLM as M; M.{load}"),
    }
    rounds = [[python(*command).seconds for command in commands.values()] for _ in range(1 + ROUNDS)][1:]
    for name, times in zip(commands, zip(*rounds, strict=True), strict=True):
        print(f"{name:22}{median(times):6.2f} s")


if __name__ == "__main__":
    main()
