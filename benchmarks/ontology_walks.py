"""Times loading, projecting and walking beside mOWL. Needs Java and `pip install mowl-borg`.

python benchmarks/ontology_walks.py ONTOLOGY...

Both sides read the unpacked file and write equally many walks of two triples, as lines of IRIs. Each does
the job three times in a new process, after its imports and the JVM's start. The first time is what a user
gets; by the third, the JVM has compiled its code. Figures are medians over five processes.
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from math import ceil
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from hf_tabqa.files import read_text
from hf_tabqa.ontology.loading import load_ontology
from hf_tabqa.ontology.walks import walk

WALKS_PER_NODE, PROCESSES = 10, 5


def timed(job: Callable[[], object], output: Path) -> list[float]:
    times = []
    for _ in range(3):
        output.unlink(missing_ok=True)  # mOWL appends
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return times


def peer(source: Path, output: Path) -> list[float]:
    import mowl

    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    mowl.init_jvm("8g")
    from mowl.datasets import PathDataset
    from mowl.projection import OWL2VecStarProjector
    from mowl.walking import DeepWalk

    def job() -> None:
        edges = OWL2VecStarProjector().project(PathDataset(str(source)).ontology)
        walker = DeepWalk(WALKS_PER_NODE, 3, outfile=str(output), workers=os.cpu_count())
        walker.wait_for_all_walks = lambda: None  # it only sleeps, which is not counted
        walker.walk(edges)

    return timed(job, output)


def own(source: Path, output: Path, wanted: int) -> list[float]:
    def job() -> None:
        ontology = load_ontology(source)
        walks = walk(ontology, ceil(wanted / len(walk(ontology, 1, seed=0))), seed=0)[:wanted]
        names = np.array([*(entity.iri or entity.label for entity in ontology.entities), ""], dtype=object)
        with output.open("w", encoding="utf-8") as file:
            file.writelines(map("{} {} {} {} {}\n".format, *names[walks.T]))

    return timed(job, output)


def main() -> None:
    pool = ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1)
    with pool, tempfile.TemporaryDirectory() as scratch:
        source, output = Path(scratch, "ontology.owl"), Path(scratch, "walks.txt")
        for path in map(Path, sys.argv[1:]):
            source.write_text(read_text(path), "utf-8")
            runs = []
            for _ in range(PROCESSES):
                times, wanted = pool.submit(peer, source, output).result(), output.read_bytes().count(b"\n")
                runs.append([times, pool.submit(own, source, output, wanted).result()])
            for name, (theirs, ours) in zip(("first", "third"), np.median(runs, axis=0).T[::2], strict=True):
                figures = f"mOWL {theirs:.2f} s, hf-tabqa {ours:.2f} s, {theirs / ours:.1f} times as fast"
                print(f"{path.name}, {wanted:,} walks, {name} time: {figures}")


if __name__ == "__main__":
    main()
