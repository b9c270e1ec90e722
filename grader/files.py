"""Reading text as people save it, and writing files that are never half there."""

import os
from pathlib import Path

from charset_normalizer import from_bytes

from grader.errors import InputError


def decode_text(data: bytes, name: str) -> str:
    """The text in `data`, whatever its encoding, with plain newlines. `name` is for the error."""
    best = from_bytes(data).best()
    if best is None:
        raise InputError(f"{name} is not a text file")
    return str(best).replace("\r\n", "\n").replace("\r", "\n")


def write_atomic(path: Path, content: str | bytes, mode: int = 0o666) -> None:
    """Replace `path` in one step, making its folder if need be."""
    data = content.encode(errors="replace") if isinstance(content, str) else content
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with open(partial, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
