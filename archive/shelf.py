"""An archive at a glance: its records and tapes, what needs mending, and whether its site is up to date."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from archive.catalogue.index import Filters, find_games
from archive.catalogue.summaries import GameSummary, doubts_in_archive
from archive.errors import Notice
from archive.store.folder import Archive, files_in, survey, wish_in_path
from archive.store.freshness import is_up_to_date
from archive.store.media import MediaNotFound, find_media
from archive.store.records import read_record
from archive.store.requests import MEDIA_NAME, Requests, requests_of
from archive.store.sites import SITE_LOCK, SITE_MANIFEST, is_locked_site
from archive.store.twins import twins_among, twins_warning
from engine.wording import counted

_MOST_EXPLAINED = 30


class Shelved(NamedTuple):
    game: GameSummary
    requests: Requests

    @property
    def tapes(self) -> list[str]:
        return [side.file for side in self.requests.sides[1:]]


class Shelf(NamedTuple):
    records: list[Shelved]  # the latest first
    loose_tapes: list[Path]  # those that no record names
    to_mend: list[Notice]
    site: str  # none, old or current


def shelf_of(archive: Archive, site: Path) -> Shelf:
    found, games = survey(archive.root), find_games(archive, Filters()).everything
    dated = [game for game in games if game.sort_date]
    records = [Shelved(game, requests_of(archive.root / game.file)) for game in (*games[len(dated) :], *dated[::-1])]
    named: set[Path] = set()
    to_mend = [Notice(why, "error", str(path)) for path, why in found.unread.items()]
    to_mend += errors_in(archive, [each.game for each in records])
    for game, requests in records:
        path = archive.root / game.file
        wish = None if requests.says_publish else wish_in_path(archive, path)
        to_mend += (Notice.of(path, warning) for warning in (*requests.warnings, *filter(None, [wish])))
        for name, line in (
            *((side.file, side.line) for side in requests.sides[1:]),
            *((n, 0) for n in requests.photos),
        ):
            try:
                named.add(find_media(archive, path, name))
            except MediaNotFound as missing:
                to_mend.append(Notice(str(missing), "warning", str(path), line))
    to_mend += map(twins_warning, twins_among([*found.records, *found.unread]))
    to_mend += (Notice(doubt, "warning") for doubt in doubts_in_archive(games, archive.settings.people))
    loose = [path for path in tapes_in(archive) if path.resolve() not in named]
    return Shelf(records, loose, to_mend, state_of_site(archive, site))


def tapes_in(archive: Archive) -> list[Path]:
    """Return the recordings in an archive and its media folders, going by their names."""
    folders = (archive.root, *filter(Path.is_dir, archive.settings.media_folders))
    return sorted({path for folder in folders for path in files_in(folder) if MEDIA_NAME.fullmatch(path.suffix)})


def errors_in(archive: Archive, games: list[GameSummary]) -> Iterator[Notice]:
    """Yield the first error of each game that has one."""
    for at, game in enumerate(game for game in games if not game.valid):
        path = archive.root / game.file
        problems = archive.replay(read_record(path)).problems if at < _MOST_EXPLAINED else []
        errors = [problem for problem in problems if problem.severity == "error"]
        more = f" (and {counted(len(errors) - 1, 'more error')})" if errors[1:] else ""
        message, line = (errors[0].message + more, errors[0].line) if errors else ("this has an error", 0)
        yield Notice(message, "error", str(path), line)


def state_of_site(archive: Archive, site: Path) -> str:
    """Return `none`, `old` or `current`."""
    if not (site / (SITE_LOCK if is_locked_site(site) else "index.html")).exists():
        return "none"
    return "current" if is_up_to_date(archive, site / SITE_MANIFEST) else "old"
