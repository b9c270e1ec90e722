"""Starting confined guests, by asking a zygote for them. Linux only."""

import json
import os
import select
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from grader.errors import CannotConfine, GraderError
from grader.sandbox.child import ENVIRONMENT, command


class Zygote:
    def __init__(self, packages: list[str]) -> None:
        """Returns at once, while the new interpreter loads `packages`."""
        # The zygote makes the folder, so that it never exists without someone to remove it.
        self.folder = Path(tempfile.gettempdir(), f"grader-{os.urandom(8).hex()}")
        self.clean: list[Path] = []
        self.control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs, Path(os.devnull).open("r+b") as nothing:
            self.process = subprocess.Popen(
                command("grader.sandbox.zygote", packages, str(self.folder)),
                stdin=theirs.fileno(),
                stdout=nothing,
                stderr=subprocess.PIPE,
                cwd="/",
                env=ENVIRONMENT,
                start_new_session=True,  # so that it outlives a Ctrl-C long enough to clear up
            )

    @cached_property
    def isolation(self) -> str:
        hello = self._answer()
        if "unavailable" in hello:
            raise CannotConfine(hello["unavailable"])
        return hello["isolation"]

    def wait(self) -> None:
        """Until its first answer: by then it is warm and has made its folder."""
        _ = self.isolation

    def start(self, memory_mb: int) -> "Forked":
        self.wait()
        scratch = self.clean.pop() if self.clean else Path(tempfile.mkdtemp(dir=self.folder))
        scratch.chmod(0o755)
        ours, theirs = socket.socketpair()
        log, their_log = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
        try:
            order = {"scratch": str(scratch), "memory_mb": memory_mb}
            pid = self.ask(order, theirs.fileno(), their_log)["pid"]
        finally:
            theirs.close()
            os.close(their_log)
        return Forked(self, pid, ours, log, scratch)

    def ask(self, request: dict[str, Any], *descriptors: int) -> dict[str, Any]:
        with suppress(OSError):
            socket.send_fds(self.control, [json.dumps(request).encode()], descriptors)
        return self._answer()

    def _answer(self) -> dict[str, Any]:
        with suppress(OSError):
            if message := self.control.recv(65536):
                return json.loads(message)
        last_words = self.close().strip().rpartition("\n")[2] or "it was killed"
        raise GraderError(f"The process that starts the students' code has ended: {last_words}")

    def close(self) -> str:
        self.control.close()
        if self.process.returncode is not None:
            return ""
        errors = self.process.communicate()[1].decode(errors="replace")
        if self.folder.exists():
            _remove(self.folder)
        return errors


class Forked:
    def __init__(
        self, zygote: Zygote, pid: int, channel: socket.socket, log: int, scratch: Path
    ) -> None:
        self.zygote, self.pid, self.channel, self.log = zygote, pid, channel, log
        self.scratch = scratch
        self.poll = select.poll()
        self.poll.register(channel, select.POLLIN)

    def send(self, data: bytes) -> None:
        with suppress(BlockingIOError):
            data = data[self.channel.send(data, socket.MSG_DONTWAIT) :]
        if data:
            self.channel.settimeout(30)
            self.channel.sendall(data)
            self.channel.settimeout(None)

    def receive(self, seconds: float) -> bytes | None:
        try:
            return self.channel.recv(65536) if self.poll.poll(seconds * 1000) else None
        except ConnectionError:
            return b""

    def end(self, ask_where: bool = False) -> str:
        try:
            if ask_where:
                with suppress(ProcessLookupError):
                    os.kill(self.pid, signal.SIGTERM)
            log = self._read_log(2 if ask_where else 0)
            self.zygote.ask({"end": self.pid})
        finally:
            self.channel.close()
            os.close(self.log)
        with os.scandir(self.scratch) as entries:
            used = any(entries)
        if used:
            _remove(self.scratch)
        else:
            self.zygote.clean.append(self.scratch)
        return log

    def _read_log(self, seconds: float) -> str:
        """Wait until the guest has written out its whole stack, which it does bit by bit."""
        deadline, log = time.monotonic() + seconds, b""
        poll = select.poll()
        poll.register(self.log, select.POLLIN)
        while len(log) < 65536 and b" in serve\n" not in log and b"  ...\n" not in log:
            ready = poll.poll(max(0, deadline - time.monotonic()) * 1000)
            if not ready or not (more := os.read(self.log, 65536)):
                break
            log += more
        return log.decode(errors="replace")


def _remove(folder: Path) -> None:
    # Not shutil.rmtree, which recurses and so fails on folders nested a thousand deep.
    subprocess.run(["/bin/rm", "-rf", folder], check=False)
