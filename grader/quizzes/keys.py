"""Released variants, kept so that no later edit or upgrade can change a key.

keys/ASSIGNMENT/VARIANT.json         the questions, figures and key
keys/ASSIGNMENT/owners/DIGEST.json   the ids released to one owner, oldest first
"""

import hashlib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec
from filelock import FileLock
from msgspec import Struct

from grader.course.secret import open_state
from grader.errors import InputError
from grader.files import write_atomic
from grader.quizzes.answers import VARIANT_ID
from grader.quizzes.variants import FORMAT, Variant


class _Versioned(Struct, frozen=True):
    format: int


class _Releases(_Versioned, frozen=True):
    owner: str
    variants: tuple[str, ...]


@dataclass(frozen=True)
class Keys:
    """The keys in a course's private folder. Only `save` writes or makes anything."""

    state: Path

    def save(self, variant: Variant) -> None:
        """Keep `variant` as its owner's latest, beside any that were released before."""
        name, owner = variant.assignment, variant.owner
        with FileLock(open_state(self.state) / "keys.lock"):
            earlier = [known for known in self.released(name, owner) if known != variant.id]
            releases = _Releases(FORMAT, owner, (*earlier, variant.id))
            write_atomic(self._key(name, variant.id), msgspec.json.encode(variant), mode=0o600)
            write_atomic(self._releases(name, owner), msgspec.json.encode(releases), mode=0o600)

    def find(self, assignment: str, variant_id: str) -> Variant | None:
        """`variant_id` may be anything that a student typed."""
        if not VARIANT_ID.fullmatch(variant_id):
            return None
        return _load(self._key(assignment, variant_id), Variant)

    def released(self, assignment: str, owner: str) -> tuple[str, ...]:
        """The ids of the variants released to `owner`, oldest first."""
        releases = _load(self._releases(assignment, owner), _Releases)
        return releases.variants if releases else ()

    def latest(self, assignment: str, owner: str) -> Variant | None:
        ids = self.released(assignment, owner)
        return self.find(assignment, ids[-1]) if ids else None

    def _key(self, assignment: str, variant_id: str) -> Path:
        return self.state / "keys" / assignment / f"{variant_id}.json"

    def _releases(self, assignment: str, owner: str) -> Path:
        digest = hashlib.sha256(owner.encode(errors="replace")).hexdigest()[:24]
        return self.state / "keys" / assignment / "owners" / f"{digest}.json"


def _load(path: Path, kind: type) -> Any:
    try:
        return _decode(path.read_bytes(), kind)
    except FileNotFoundError:
        return None
    except (OSError, ValueError) as error:
        raise InputError(f"{path} cannot be read as a quiz key: {error}") from None


@lru_cache(maxsize=16)
def _decode(content: bytes, kind: type) -> Any:
    """Cached, so that a class which shares a variant shares one copy of its figures."""
    version = msgspec.json.decode(content, type=_Versioned).format
    if version > FORMAT:
        raise ValueError(f"it has format {version}, and this grader reads {FORMAT}. Upgrade it.")
    return msgspec.json.decode(content, type=kind)
