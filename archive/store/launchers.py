"""Files to double-click, which open the archive that they lie in: one for each system, since archives travel."""

from __future__ import annotations

import os
import shlex
import sys
from pathlib import Path

from archive.errors import ArchiveError, shown
from archive.store.files import write_whole

_SIGN = "Made by rummy init --shortcut."
LAUNCHERS = {"win32": "Open on Windows.cmd", "darwin": "Open on a Mac.command", "linux": "Open on Linux.sh"}


def _batch_file(python: str) -> str:
    python = python.replace("%", "%%")
    lines = [
        "@echo off",
        f"rem {_SIGN}",
        "chcp 65001 >nul",
        'pushd "%~dp0"',
        f'if exist "{python}" ("{python}" -P -m archive open) else (rummy open)' if python else "rummy open",
        "if errorlevel 1 pause",
    ]
    return "".join(f"{line}\r\n" for line in lines)


def _shell_script(python: str) -> str:
    lines = [
        "#!/bin/sh",
        f"# {_SIGN}",
        'cd "$(dirname "$0")" || exit',
        *([f'[ -x {shlex.quote(python)} ] && exec {shlex.quote(python)} -P -m archive open "$@"'] if python else []),
        'PATH="$PATH:$HOME/.local/bin" exec rummy open "$@"',
    ]
    return "".join(f"{line}\n" for line in lines)


def write_launchers(folder: Path) -> Path:
    """Return the one for this computer. That names its Python, as a double-click may lack the terminal's PATH."""
    here = sys.platform if sys.platform in LAUNCHERS else "linux"
    for system, name in LAUNCHERS.items():
        path, python = folder / name, sys.executable if system == here else ""
        if os.path.lexists(path) and _SIGN.encode() not in path.read_bytes():
            raise ArchiveError(f"{shown(path)} already exists, and was left alone")
        if system == here or not path.exists():
            write_whole(path, os.fsencode(_batch_file(python) if system == "win32" else _shell_script(python)))
        path.chmod(path.stat().st_mode | 0o111)
    return folder / LAUNCHERS[here]
