"""The library's messages in the app's words, and its pages and addresses."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from flask import Response, render_template

from archive.errors import ArchiveError, Choice, cause_of, worded

# The app's fields for what a terminal has options for.
CHOICE_LABELS = {
    "rules": "The game", "house": "House rules", "players": "The players’ columns", "figures": "The figures are",
    "blank": "A blank score", "split": "A new game starts at", "rows": "Each row is", "game": "Only this game",
    "skip-rows": "Rows to leave out", "anyway": "Keep both", "totals": "The figures are running totals",
}  # fmt: skip
_COMMANDS = {
    r"'?rummy check'? says more": "the editor says more",
    r"; rummy build --dry-run says": "; the Publish page says",
    r"with rummy rename": "under Settings",
    r"under \[people\] in rummy\.toml": "under People in the settings",
    r"add one with rummy audio attach": "drop one on the shelf",
    r"Add this line, with its times cut down": "Bleep it in the tape room, or add this line, with its times cut down",
    r" Give a name such as base or small.*": " Check the connection, and try again.",
    r"\S*\.rummy[/\\]uploads[/\\]\w+[/\\]": "",
}


def in_app_words(text: str) -> str:
    def field(choice: Choice) -> str:
        return f"“{': '.join(filter(None, [CHOICE_LABELS.get(choice.name, choice.name), str(choice.value)]))}”"

    text = worded(text, field)
    for command, place in _COMMANDS.items():
        text = re.sub(command, place, text)
    return text


def what_went_wrong(error: BaseException | None) -> str:
    if isinstance(error, ArchiveError):
        message: str = error.args[0]  # It may be `Advice`, whose choices `str` would lose.
        return message
    return cause_of(error) if isinstance(error, OSError) else f"something went wrong in the program itself ({error!r})"


def sentence(text: str) -> str:
    """A file's name at the start keeps its own letters."""
    text = in_app_words(text).strip()
    first = text[:1] if re.match(r"\S*[./\\]\w", text) else text[:1].upper()
    return first + text[1:] + "." * (text[-1:].isalnum() or text[-1:] in "'’”)")


def link(path: str, /, **query: object) -> str:
    given = {name: str(value).encode(errors="replace") for name, value in query.items() if value}
    return f"{path}?{urlencode(given)}" if given else path


def name_within(root: Path, file: str | Path) -> str:
    """Return how the app's addresses name a file, or nothing if it is not in the archive."""
    path = Path(file).absolute()
    return path.relative_to(root).as_posix() if file and path.is_relative_to(root) else ""


def page(template: str, status: int = 200, **values: Any) -> Response:
    """A file's name may not be Unicode."""
    return Response(render_template(template, **values).encode(errors="replace"), status, mimetype="text/html")
