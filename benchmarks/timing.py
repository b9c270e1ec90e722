"""Running a command on given cores, with its time and its memory."""

import os
import subprocess
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil

ENVIRONMENT = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"} | {
    f"{library}_NUM_THREADS": "1" for library in ("OPENBLAS", "OMP", "MKL")
}


@dataclass
class Run:
    seconds: float = 0
    output: str = ""
    largest: list[float] = field(default_factory=list)  # MB of the largest process, over time
    total: list[float] = field(default_factory=list)  # MB of all; shared pages count in each


def run(
    command: list[str | Path],
    folder: Path,
    *,
    cores: int = 1,
    watch: bool = False,
    codes: tuple[int, ...] = (0,),
    **environment: str,
) -> Run:
    """Wall time from start to exit. With `watch`, resident memory is sampled twice a second."""
    allowed = sorted(os.sched_getaffinity(0))[-cores:]
    found = Run()
    with tempfile.TemporaryFile("w+") as log:
        start = time.perf_counter()
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=ENVIRONMENT | environment,
            stdout=log,
            stderr=log,
            preexec_fn=lambda: os.sched_setaffinity(0, allowed),
        )
        while process.poll() is None:
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.5 if watch else None)
                break
            with suppress(psutil.Error):
                top = psutil.Process(process.pid)
                sizes = [p.memory_info().rss / 2**20 for p in (top, *top.children(recursive=True))]
                found.largest.append(max(sizes))
                found.total.append(sum(sizes))
        found.seconds = time.perf_counter() - start
        log.seek(0)
        found.output = log.read()
    if process.returncode not in codes:
        raise SystemExit(f"{command} ended with {process.returncode}:\n{found.output[-3000:]}")
    return found
