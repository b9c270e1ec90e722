"""The trusted end of one student's guest: load, call, and start again after an accident."""

import pickle
import re
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

from grader.errors import GraderError
from grader.sandbox import wire
from grader.sandbox.child import Child
from grader.sandbox.meter import TICK, Meter, overfull

# After this many top-level statements that had to be stopped, only definitions are run.
MAX_STOPPED_STATEMENTS = 3
_STACK_LINE = re.compile(r'^  File "(.*)", line (\d{1,7}) in (.{1,200})$', re.MULTILINE)


@dataclass
class Outcome:
    """What came of one call."""

    value: Any = None
    error: wire.Raised | None = None
    changed: list[int] = field(default_factory=list)
    output: str = ""


class _Stopped(Exception):
    """The guest is gone. Its kind is "stopped:" and cpu, sleep, memory, disk, crash or garbled."""

    def __init__(self, error: wire.Raised) -> None:
        self.error = error


class Session:
    def __init__(
        self,
        start: Callable[[], Child],
        request: wire.Load,
        data: dict[str, bytes],
        seconds: float,
        memory_mb: int,
    ) -> None:
        self._start, self._request, self._data = start, request, data
        self._seconds, self._memory_mb = seconds, memory_mb
        self._child: Child | None = None
        self._pid = 0
        self._buffer = bytearray()
        self._step: tuple[str, int] | None = None
        self._stopped: list[wire.Skipped] = []
        self._unloadable: wire.Raised | None = None
        self._crashed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            child.end()

    @cached_property
    def loaded(self) -> wire.Loaded:
        """What the student's code defines, and which of its statements were skipped."""
        loaded = self._load()
        loaded.skipped += self._stopped
        return loaded

    def call(self, name: str, arguments: tuple[Any, ...]) -> Outcome:
        try:
            reply = self._ask(wire.Call(name, arguments), wire.Returned | wire.Raised)
            if isinstance(reply, wire.Returned):
                return Outcome(wire.unpack(reply.value), None, reply.changed, reply.output)
        except wire.Malformed:
            return Outcome(error=self._stop("garbled").error)
        except _Stopped as stopped:
            return Outcome(error=stopped.error)
        if reply.kind == "MemoryError":
            self.close()  # what it filled may still be held
        return Outcome(error=reply, output=reply.output)

    def inspect(self, name: str, stop_at: list[str]) -> wire.Inspected:
        try:
            found = self._ask(wire.Inspect(name, stop_at), wire.Inspected)
        except _Stopped:
            return wire.Inspected()
        found.uses = [helper for helper in stop_at if helper in found.uses]
        return found

    def _ask(self, request: object, kinds: Any) -> Any:
        if self.loaded and not self._child and not self._unloadable:
            self._load()
        if self._unloadable:
            raise _Stopped(self._unloadable)
        try:
            reply = self._exchange(request, kinds)
        except _Stopped as stopped:
            if not self._may_be_ours(stopped.error):
                raise
            return self._ask(request, kinds)
        self._crashed = False
        return reply

    def _may_be_ours(self, error: wire.Raised) -> bool:
        """A guest may be killed from outside, so only a crash that comes again is the student's."""
        if error.kind != "stopped:crash" or self._crashed:
            return False
        self._crashed = True
        return True

    def _load(self) -> wire.Loaded:
        while True:
            self._begin()
            try:
                reply = self._exchange(self._request, wire.Loaded | wire.Raised)
                if isinstance(reply, wire.Loaded):
                    return reply
                self.close()
            except _Stopped as stopped:
                if self._may_be_ours(reply := stopped.error):
                    continue
            step = self._step
            if (
                not step
                or step in self._request.skip
                or len(self._stopped) > 2 * MAX_STOPPED_STATEMENTS
            ):
                self._unloadable = reply
                main = next(iter(self._request.sources))
                return wire.Loaded({}, [wire.Skipped(main, 0, self._request.functions, reply)])
            self._request.skip.add(step)
            self._stopped.append(wire.Skipped(*step, [], reply))
            self._request.definitions_only = len(self._stopped) >= MAX_STOPPED_STATEMENTS

    def _begin(self) -> None:
        """Start a guest. None of the student's code has run yet, so any failure here is ours."""
        child = self._child = self._start()
        self._buffer.clear()
        self._step = None
        for name, content in self._data.items():
            with suppress(FileExistsError, NotADirectoryError, IsADirectoryError):
                (child.scratch / name).parent.mkdir(parents=True, exist_ok=True)
                (child.scratch / name).write_bytes(content)
        while (payload := wire.take_frame(self._buffer)) is None:
            if not (data := child.receive(300)):
                self._child = None
                log = child.end().strip().rpartition("\n")[2]
                raise GraderError(f"A process for the student's code did not start. {log}".strip())
            self._buffer += data
        ready = wire.read_reply(payload)
        assert isinstance(ready, wire.Ready)
        self._pid = ready.pid

    def _exchange(self, request: object, kinds: Any) -> Any:
        assert self._child
        child, meter, steps, spent = self._child, None, 0, 0.0
        try:
            # Protocol 4 always gives the guest arrays that it may write to.
            child.send(wire.frame(pickle.dumps(request, 4)))
        except OSError:
            raise self._stop("crash") from None
        next_look = time.monotonic() + TICK
        try:
            while True:
                while (payload := wire.take_frame(self._buffer)) is not None:
                    reply = wire.read_reply(payload)
                    if isinstance(reply, kinds):
                        if overfull(child.scratch):
                            raise self._stop("disk")
                        return reply
                    if not isinstance(reply, wire.Step) or (steps := steps + 1) > 10**6:
                        raise wire.Malformed
                    self._step = (reply.file, reply.line)
                    # Each statement has a time limit of its own, until the file has had five.
                    if meter and spent < 5 * self._seconds:
                        spent += meter.last - meter.first + meter.asleep + TICK
                        meter = None
                data = child.receive(TICK)
                if data == b"":
                    raise self._stop("crash")
                self._buffer += data or b""
                if time.monotonic() >= next_look:
                    next_look = time.monotonic() + TICK
                    meter = meter or Meter(self._pid, self._seconds, self._memory_mb)
                    if limit := "disk" if overfull(child.scratch) else meter.exceeded():
                        raise self._stop(limit, ask_where=True)
        except wire.Malformed:
            raise self._stop("garbled") from None

    def _stop(self, reason: str, ask_where: bool = False) -> _Stopped:
        assert self._child
        child, self._child = self._child, None
        log = child.end(ask_where)
        stack = [(file, int(line), name) for file, line, name in _STACK_LINE.findall(log)]
        frames = [frame for frame in dict.fromkeys(stack) if frame[0] in self._request.sources]
        return _Stopped(wire.Raised(f"stopped:{reason}", "", frames=frames[:12][::-1]))
