"""The course secret, from which every dataset and quiz variant is seeded."""

import hashlib
import hmac
import os
import secrets
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock

from grader.errors import InputError
from grader.files import write_atomic


@dataclass(frozen=True)
class Secret:
    text: str = field(repr=False)

    def derive(self, *purpose: str) -> str:
        """A seed, in hex, that says nothing of the secret or of any other seed."""
        message = "\0".join(purpose).encode(errors="replace")
        return hmac.new(self.text.encode(errors="replace"), message, hashlib.sha256).hexdigest()

    @property
    def fingerprint(self) -> str:
        return self.derive("fingerprint")[:12]


def open_state(state: Path) -> Path:
    """Make the private folder, closed to other users and to git, if it is not there."""
    state.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not (state / ".gitignore").exists():
        write_atomic(state / ".gitignore", "*\n")
    return state


def find_secret(state: Path, seed: str | None = None) -> Secret:
    """`seed` if given, else `GRADER_SECRET`, else the file in `state`, made on first use."""
    if seed is not None:
        return Secret(seed)
    if text := os.environ.get("GRADER_SECRET", "").strip():
        return Secret(text)
    path = state / "secret"
    if not path.exists():
        if os.environ.get("CI", "").lower() not in ("", "0", "false"):
            raise InputError(
                "GRADER_SECRET is not set. In CI a new secret would be lost with the runner, so "
                "put yours in the secret store, or pass --seed for a trial."
            )
        with FileLock(open_state(state) / "secret.lock"):
            if not path.exists():
                write_atomic(path, secrets.token_hex(32) + "\n", mode=0o600)
    if text := path.read_text(encoding="utf-8-sig", errors="replace").strip():
        return Secret(text)
    raise InputError(f"{path} is empty. Restore it, or delete it to start with a new secret.")
