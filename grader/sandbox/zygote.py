"""A clean, warm interpreter that forks one confined guest on each request. Linux only.

It talks JSON on its standard input, a socket. When that closes, for whatever reason, it ends its
guests and removes their scratch folders.
"""

import gc
import importlib.util
import json
import os
import pickle
import signal
import socket
import subprocess
from contextlib import suppress
from pathlib import Path

import numpy as np

from grader.sandbox import guest, wire
from grader.sandbox.confine import Confinement, Unavailable

_WARM_UP = '''
import numpy as np
def f(X):
    """Touch what most solutions use."""
    A = np.vstack([np.ones((1, 200)), X])
    return np.linalg.inv(A @ A.T).mean(), np.linalg.lstsq(A.T, X[0])[0], np.std(X), str(X)
'''


def main(packages: list[str], folder: str) -> None:
    control = socket.socket(fileno=os.dup(0))
    guests: set[int] = set()
    Path(folder).mkdir(0o700)
    try:
        Path(folder).chmod(0o711)
        os.dup2(1, 0)  # the null device
        with suppress(ConnectionError):
            _work(control, packages, guests)
    finally:
        for pid in guests:
            _end(pid)
        subprocess.run(["/bin/rm", "-rf", folder], check=False)


def _work(control: socket.socket, packages: list[str], guests: set[int]) -> None:
    guest.prepare(packages)
    with suppress(ImportError):  # for carried errors, which a handout's checker does without
        importlib.import_module("cloudpickle")
    try:
        confinement = Confinement()
    except Unavailable as error:
        control.send(json.dumps({"unavailable": str(error)}).encode())
        return
    _warm_up()
    os.environ.clear()
    gc.freeze()  # or a guest's first collection would copy every page
    control.send(json.dumps({"isolation": confinement.name}).encode())
    while True:
        message, descriptors, _, _ = socket.recv_fds(control, 65536, 2)
        if not message:
            return
        request = json.loads(message)
        if "end" in request:
            guests.remove(request["end"])
            _end(request["end"])
            control.send(b"{}")
            continue
        scratch = Path(request["scratch"])
        confinement.prepare(scratch)
        if (pid := os.fork()) == 0:
            _become_guest(confinement, scratch, request["memory_mb"], descriptors)
        guests.add(pid)
        for descriptor in descriptors:
            os.close(descriptor)
        control.send(json.dumps({"pid": pid}).encode())


def _become_guest(confinement: Confinement, scratch: Path, memory: int, keep: list[int]) -> None:
    try:
        try:
            confinement.apply(scratch, memory, keep)
        except OSError as error:
            os.write(2, f"a guest could not be confined: {error}\n".encode())
            raise
        requests, replies = os.fdopen(3, "rb"), os.fdopen(3, "wb", closefd=False)
        guest.serve(guest.read_frames(requests), replies, crash_log=4)
    finally:
        guest.end_process(1)


def _end(pid: int) -> None:
    os.kill(pid, signal.SIGKILL)
    os.waitpid(pid, 0)


def _warm_up() -> None:
    """Do once what every guest would otherwise do for the first time."""
    # Guests cannot list the folders on sys.path, so the import system must already know them.
    importlib.util.find_spec("a_module_that_is_nowhere")
    scope: dict[str, object] = {}
    exec(_WARM_UP + "\nresult = f(np.sin(np.arange(600.0) ** 2).reshape(3, 200))", scope)
    wire.unpack(wire.pack(pickle.loads(pickle.dumps(np.eye(2), 4))))
