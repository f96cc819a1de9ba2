"""Values kept between runs. A cache that is missing, damaged or another version's is simply not there."""

from __future__ import annotations

import dataclasses
import enum
import hashlib
import io
import pickle
from contextlib import suppress
from pathlib import Path
from typing import Any

from archive.errors import ArchiveError
from archive.store.files import write_whole
from archive.store.resources import program_stamp
from engine.cards import Card, card_with


class _PlainDataOnly(pickle.Unpickler):
    """An archive may come from someone else, with its caches, so loading one must not be able to run anything."""

    def find_class(self, module: str, name: str) -> Any:
        if module.split(".")[0] in ("archive", "engine") and "." not in name:
            found = super().find_class(module, name)
            if found is card_with or isinstance(found, Card):
                return found
            if isinstance(found, type) and (issubclass(found, tuple | enum.Enum) or dataclasses.is_dataclass(found)):
                return found
        raise pickle.UnpicklingError(f"{module}.{name} is not plain data")


def digest_of_text(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="surrogatepass")).hexdigest()[:20]


def _seal(body: bytes, edition: str) -> bytes:
    return hashlib.sha256((edition or program_stamp()).encode() + body).digest()


def recall(path: Path, edition: str = "") -> Any:
    """What `remember` left there, or None."""
    with suppress(OSError, pickle.UnpicklingError):
        content = path.read_bytes()
        seal, body = content[:32], content[32:]
        if seal == _seal(body, edition):
            return _PlainDataOnly(io.BytesIO(body)).load()
    return None


def remember(path: Path, value: object, edition: str = "") -> None:
    """Keeps built-in values, and this project's cards, named tuples and dataclasses. Failing to is no error.

    With an `edition`, built-in values outlive this version of the program, for as long as the edition stays the same.
    """
    body = pickle.dumps(value)
    with suppress(ArchiveError):
        write_whole(path, _seal(body, edition) + body, sync=False)
