"""The one exception that the command line shows as a plain message."""

from pathlib import Path


class ArchiveError(Exception):
    """Something that the user can put right. The message names the file and the cause."""


def shown(path: Path) -> str:
    """A path as the user would type it from here."""
    try:
        return str(path.absolute().relative_to(Path.cwd()))
    except ValueError:
        return str(path)


def cause_of(error: OSError) -> str:
    return (error.strerror or str(error)).lower()
