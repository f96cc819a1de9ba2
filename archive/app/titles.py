"""What the app calls each record: its title and date, where a terminal gives its file."""

from __future__ import annotations

import re
from collections import Counter
from pathlib import Path

from flask import g

from archive.app.desk import desk
from archive.app.wording import in_app_words
from archive.catalogue.index import Filters, find_games
from archive.catalogue.summaries import GameSummary
from archive.errors import shown


def _title(game: GameSummary) -> str:
    if not game.title and not game.date:
        return game.file
    return ", ".join(filter(None, [game.title or game.rules_title, game.date]))


def _titles() -> dict[str, str]:
    """Return them under each way that a message may name a file. Two that are alike are told apart by their files."""
    if "titles" not in g:
        archive = desk().archive_regardless
        titles = {game.file: _title(game) for game in find_games(archive, Filters()).everything}
        uses = Counter(titles.values())
        titles = {file: f"{title} ({file})" if uses[title] > 1 else title for file, title in titles.items()}
        g.titles = titles | {shown(archive.root / file): title for file, title in titles.items()}
    found: dict[str, str] = g.titles
    return found


def title_of(file: str | Path) -> str:
    """Return a record's title, or nothing if it is not one of the archive's."""
    return _titles().get(shown(Path(file)), "")


def with_titles(message: str) -> str:
    """Return a message in the app's words, with a title in place of each record's file."""
    message = in_app_words(message)
    titles = _titles() if ".rummy" in message.lower() else {}
    files = "|".join(map(re.escape, sorted((file for file in titles if file in message), key=len, reverse=True)))

    def titled(found: re.Match[str]) -> str:
        return f"line {found[2]} of " * bool(found[2]) + f"“{titles[found[1]]}”"

    return re.sub(rf"(?<!\S)({files})(?::(\d+))?(?!\.?\w)", titled, message) if files else message
