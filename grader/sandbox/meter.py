"""Watching a guest from outside while it works on one call or top-level statement."""

import os
import sys
import time
from pathlib import Path

TICK = 0.05  # seconds between looks; the usual call is over before the first
MAX_THREADS = 64
MAX_SCRATCH_BYTES = 64 * 2**20
MAX_SCRATCH_FILES = 2000


class Meter:
    """Counts CPU time and time asleep, but not time spent waiting for a busy processor."""

    def __init__(self, pid: int, seconds: float, memory_mb: int) -> None:
        import psutil

        self.psutil, self.pid, self.seconds, self.memory_mb = psutil, pid, seconds, memory_mb
        self.deadline = time.monotonic() + 60 * seconds + 60
        self.first = self.last = -1.0
        self.asleep = 0.0

    def exceeded(self) -> str:
        """Call once a tick. Returns "cpu", "sleep" or "memory" when a limit has been passed."""
        try:
            process = self.psutil.Process(self.pid)
            with process.oneshot():
                used = sum(process.cpu_times()[:2])
                resident, threads = process.memory_info().rss, process.num_threads()
                # Only Linux tells a process that sleeps from one that is waiting its turn.
                runnable = sys.platform == "linux" and process.status() in ("running", "disk-sleep")
        except self.psutil.Error:
            return ""
        if self.first < 0:
            self.first = used
        elif used == self.last and not runnable:
            self.asleep += TICK
        self.last = used
        # 200 MB stand for Python and the libraries. A confined guest hits its own limit first.
        if resident > (self.memory_mb + 200) * 2**20 or threads > MAX_THREADS:
            return "memory"
        if used - self.first > self.seconds or time.monotonic() > self.deadline:
            return "cpu"
        return "sleep" if self.asleep > self.seconds else ""


def overfull(scratch: Path) -> bool:
    size, count, folders = 0, 0, [str(scratch)]
    try:
        while folders and count <= MAX_SCRATCH_FILES:
            with os.scandir(folders.pop()) as entries:
                for entry in entries:
                    count += 1
                    size += entry.stat(follow_symlinks=False).st_size
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
    except FileNotFoundError:
        return False  # the guest is removing files as we look
    except OSError:
        return True
    return size > MAX_SCRATCH_BYTES or count > MAX_SCRATCH_FILES
