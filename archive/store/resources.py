"""The files that ship with the program."""

from __future__ import annotations

from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]


def _shipped(in_wheel: str, in_checkout: str) -> Path:
    return _PACKAGE / in_wheel if (_PACKAGE / in_wheel).is_dir() else _PACKAGE.parent / in_checkout


TEMPLATES = _shipped("templates", "templates")
SAMPLE = _shipped("sample", "recordings")


def _modules() -> list[Path]:
    return [path for package in (_PACKAGE, _PACKAGE.parent / "engine") for path in sorted(package.rglob("*.py"))]


def program_files() -> list[Path]:
    """Return the files that all of a site's own wording comes from."""
    silent = {"app", "audio", "cli", "everyday", "privacy", "recorder", "sheets"}
    speaking = (path for path in _modules() if path.parent.name not in silent)
    return [
        *speaking,
        *(
            path
            for part in ("site", "share", "pad")
            for path in (TEMPLATES / part).rglob("*.*")
            if path.suffix != ".png"
        ),
    ]


@cache
def program_stamp(package: str = "") -> str:
    """Changes whenever the program does, or one `package` of it, so that no other version's work is trusted."""
    import hashlib  # Checking a record needs no cache, and start-up time matters.

    digest = hashlib.sha256()
    for path in (path for path in _modules() if path.is_relative_to(_PACKAGE.parent / package)):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
