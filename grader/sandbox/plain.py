"""Starting a guest as a plain child process, where nothing can confine it. Works anywhere."""

import os
import queue
import subprocess
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

from grader.sandbox.child import ENVIRONMENT, command

# matplotlib keeps its list of fonts under these.
_HOME = {name: os.environ[name] for name in ("USERPROFILE", "LOCALAPPDATA") if name in os.environ}


class Plain:
    def __init__(self, packages: list[str]) -> None:
        self.folder = tempfile.TemporaryDirectory(prefix="grader-", ignore_cleanup_errors=True)
        self.scratch = Path(self.folder.name)
        self.log = tempfile.TemporaryFile()  # noqa: SIM115 (closed in `end`)
        self.process = subprocess.Popen(
            command("grader.sandbox.guest", packages),
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.log,
            cwd=self.scratch,
            env=ENVIRONMENT | _HOME,
        )
        # Windows cannot wait on a pipe with a time limit, so a thread does the reading.
        self.inbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        assert self.process.stdout
        with self.process.stdout as stream:
            while data := stream.read(65536):
                self.inbox.put(data)
        self.inbox.put(b"")

    def send(self, data: bytes) -> None:
        assert self.process.stdin
        rest = memoryview(data)
        while rest:
            rest = rest[self.process.stdin.write(rest) :]

    def receive(self, seconds: float) -> bytes | None:
        try:
            return self.inbox.get(timeout=seconds)
        except queue.Empty:
            return None

    def end(self, ask_where: bool = False) -> str:
        assert self.process.stdin
        if ask_where:
            self.process.terminate()
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(2)
        self.process.kill()
        self.process.wait()
        self.process.stdin.close()
        with self.log:
            self.log.seek(0)
            log = self.log.read(65536).decode(errors="replace")
        self.folder.cleanup()
        return log
