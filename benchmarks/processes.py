"""Times a whole process. Unix only."""

import os
import subprocess
import sys
import time
from typing import NamedTuple

MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10  # in the units of `ru_maxrss`


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def python(*arguments: object) -> Cost:
    """Offline, so that nothing waits for the network."""
    command, offline = [sys.executable, *map(str, arguments)], os.environ | {"HF_HUB_OFFLINE": "1"}
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=offline)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(time.perf_counter() - started, usage.ru_maxrss / MEGABYTE)


def command(*arguments: object) -> Cost:
    return python("-m", "hf_tabqa", *arguments)
