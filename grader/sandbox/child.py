"""What the two ways of starting a guest, `forked` and `plain`, have in common."""

import json
import os
import sys
from pathlib import Path
from typing import Protocol

_BOOT = (
    "import importlib, json, sys; paths, module, arguments = json.loads(sys.argv[1]); "
    "sys.path += [path for path in paths if path not in sys.path]; "
    "importlib.import_module(module).main(*arguments)"
)
ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "MPLBACKEND": "agg",
    **{f"{library}_NUM_THREADS": "1" for library in ("OPENBLAS", "OMP", "MKL")},
    # What it takes for Python and numpy to work at all on some machines.
    **{
        name: os.environ[name]
        for name in ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "SYSTEMROOT")
        if name in os.environ
    },
}


class Child(Protocol):
    """A running guest."""

    scratch: Path

    def send(self, data: bytes) -> None:
        """Raises OSError if the guest has gone or does not listen."""

    def receive(self, seconds: float) -> bytes | None:
        """Whatever has arrived: None if nothing did in time, empty if the guest has gone."""

    def end(self, ask_where: bool = False) -> str:
        """End it and clear up. Returns what it wrote to its crash log."""


def command(module: str, *arguments: object) -> list[str]:
    """Run `module.main(*arguments)` in an interpreter that ignores the current folder."""
    paths = [path for path in sys.path if Path(path).resolve() != Path.cwd().resolve()]
    paths.append(str(Path(__file__).resolve().parents[2]))
    order = json.dumps([paths, module, arguments])
    return [sys.executable, "-S", "-P", "-X", "utf8", "-c", _BOOT, order]
