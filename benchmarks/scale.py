"""Time and peak memory of `hf-tabqa ask`, start to exit, on generated files of growing size. Unix only."""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

REPORT = Path(__file__).parent.parent / "examples" / "report.md"


def sheet(rows: int) -> str:
    chance = random.Random(0)
    lines = (
        f"Store {n},{chance.randrange(9999)},{chance.randrange(9999)},{chance.randrange(99)}"
        for n in range(rows)
    )
    return "\n".join(["Store,Sales,Costs,Staff", *lines])


def measure(name: str, *arguments: str) -> None:
    started = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "hf_tabqa", *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{name} failed")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(f"{name:28}{time.perf_counter() - started:7.2f} s{megabytes:7.0f} MB", flush=True)


def main() -> None:
    measure("--help", "--help")
    revenue, sales = "What was total revenue in 2025?", "What is the total sales?"
    cases = {
        f"the example report x {n}": (".md", REPORT.read_text("utf-8") * n, revenue) for n in (1, 100, 1000)
    }
    cases |= {f"a sheet of {n:,} rows": (".csv", sheet(n), sales) for n in (3000, 30_000)}
    with tempfile.TemporaryDirectory() as folder:
        for name, (suffix, text, question) in cases.items():
            path = Path(folder, "input").with_suffix(suffix)
            path.write_text(text, "utf-8")
            measure(name, "ask", str(path), "-q", question)


if __name__ == "__main__":
    main()
