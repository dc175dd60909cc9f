"""Times a whole process, on Unix only, and waits for one that serves."""

import os
import socket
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


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def wait_until_listening(process: subprocess.Popen, port: int) -> None:
    """Or until it has ended."""
    while process.poll() is None:
        with socket.socket() as probe:
            if not probe.connect_ex(("127.0.0.1", port)):
                return
        time.sleep(0.02)
