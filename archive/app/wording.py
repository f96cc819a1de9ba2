"""The library's messages in the app's words, and its pages and addresses."""

from __future__ import annotations

import re
import sys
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
# In order. Each is long enough that it is not met with in a passphrase or in someone's own words.
_REWORDINGS = {
    # Commands, for which the app has a page.
    r"'?rummy check'? (says more|shows|explains)": r"the editor \1",
    r"; rummy build --dry-run says": "; the Publish page says",
    r"with rummy rename": "under Correct a name in the settings",
    r"add one with rummy audio attach": "drop one on the shelf",
    r"; to move its times, use rummy audio shift": "",
    r"add some with rummy audio mark": "add some in the tape room",
    r"with its game: rummy note .*": "with its game, by dropping it on the shelf",
    r"in use by another rummy command": "in use by another window of Rummy Archive",
    r"made by rummy build, (so it was left alone); name a new.*": r"made by Rummy Archive, \1; move or rename it",
    r"(Delete it), or (?:build|write) it again .*": r"\1.",
    r"Add this line, with its times cut down": "Bleep it in the tape room, or add this line, with its times cut down",
    # The settings' file, for which it has forms.
    r'add this under \[people\] in rummy\.toml, and build again: "(.*)" = \[\]':
        r"add \1 under People in the settings, and build again.",
    r"under \[people\](?: in rummy\.toml|$)": "under People in the settings",
    r"so \[people\] in rummy\.toml stays": "so the list of people in the settings stays",
    r"that link, delete it under \[renamed\] in rummy\.toml":
        "the old name, then once it is changed, click “edit the settings as text” at the foot of Settings, and delete "
        "the line that has both names",
    r" in rummy\.toml(, so they are counted apart)": r" in the settings\1",
    r"^rummy\.toml: (?='.*' is close to)": "in the settings, ",
    # Extras. Whoever installed in another way than the guide's has no need of the app's advice.
    r"an extra that is not installed\. Close Rummy Archive, and run this in a terminal:":
        "an extra part, which is not installed yet. Copy the line below, and close Rummy Archive. Then open a terminal "
        "as you did to install it, paste the line, and press Enter.",
    r"\nIf you installed with pip or pipx.*": "",
    **({} if sys.platform == "darwin" else {r"\nA Mac needs macOS .*": ""}),
    r"Getting the speech model ready": "Getting ready to listen. The first time, this needs a large download",
    r"the (?:sentence model|model '\w+') could not be loaded: (.*)\n.*needs the internet once.*":
        r"this needs a download the first time, and that did not work. Check the internet connection, and try again."
        r"\nThe computer said: \1",
    # Files.
    r"is not Unicode, and is read as Windows-1252; (if '.*' is wrong), save it as UTF-8":
        r"was saved in an old way, so its accents are a guess; \1, save it again, choosing “UTF-8” in the Save As box",
    r"is neither Unicode nor Windows-1252; save it as UTF-8":
        "was saved in a way that cannot be read; save it again, choosing “UTF-8” in the Save As box",
    r"as UTF-8, because its old encoding cannot hold all of its characters": "in a way that can hold all its letters",
    r"this JSON has no list of segments, as Whisper's has": "this file is not a transcript that can be read",
    r"^this JSON is": "this file is",
    r"\S*\.rummy[/\\]uploads[/\\]\w+[/\\]": "",
    # The Publish page, which has given these lines one by one.
    r"without the talk on lines? \d[\d, andto]*$": "without the talk that is withheld above",
    r"^(it|a copy of it) says Publish: no$": r"\1 has the line “Publish: no”",
}  # fmt: skip


def in_app_words(text: str) -> str:
    def field(choice: Choice) -> str:
        return f"“{': '.join(filter(None, [CHOICE_LABELS.get(choice.name, choice.name), str(choice.value)]))}”"

    text = worded(text, field)
    for jargon, plain in _REWORDINGS.items():
        text = re.sub(jargon, plain, text)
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
