"""The filters that `list`, `stats`, `export` and `rename` share."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from archive.catalogue.summaries import GameSummary, doubts_in_archive
from archive.cli.common import archive_argument, rules_option_value, tell
from archive.store.folder import Archive
from engine.notation.dates import Date, read_date
from engine.notation.text import fold, printable
from engine.wording import counted, did_you_mean

_MOST_WARNINGS = 20
_MOST_WORDS = 100
_FILTER_NAMES = ("players", "since", "until", "date", "rules", "place", "text")


def _date(_context: click.Context, _option: click.Parameter, text: str | None) -> Date:
    if text is None:
        return Date("")
    try:
        date = read_date(text)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None
    if date.doubt or not date.year:
        raise click.BadParameter(f"'{text}' is not a clear date; write it like 1990, 1990-12 or 1990-12-24")
    return date._replace(last=date.last or date.sort_key)


def _words(_context: click.Context, _option: click.Parameter, text: str) -> str:
    if len(text.split()) > _MOST_WORDS:
        raise click.BadParameter(f"give at most {_MOST_WORDS} words")
    return text


_FILTERS = (
    archive_argument,
    click.option("--player", "players", metavar="NAME", multiple=True, help="Games with this person. May be repeated."),
    click.option("--from", "--since", "since", metavar="DATE", callback=_date, help="From this year, month or day."),
    click.option("--to", "--until", "until", metavar="DATE", callback=_date, help="To the end of this one."),
    click.option("--date", "--year", "date", metavar="DATE", callback=_date, help="Within this one."),
    click.option("--rules", metavar="NAME", help="Games of this rule set."),
    click.option("--place", metavar="WORDS", default="", callback=_words, help="Games whose place has these words."),
    click.option(
        "--text", metavar="WORDS", default="", callback=_words, help="Search titles, places, notes, talk and stories."
    ),
)


def with_chosen_games(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the archive argument and the filters, and calls it with the games that they choose."""

    @wraps(command)
    def choose(
        *, folder: Path, players: tuple[str, ...], since: Date, until: Date, date: Date, rules: str | None,
        place: str, text: str, **others: Any,
    ) -> None:  # fmt: skip
        # sqlmodel takes half a second, which --help should not.
        from archive.catalogue.index import Filters, find_games

        if date.year and (since.year or until.year):
            raise click.UsageError("give either --date, or --from and --to")
        first, last = since.sort_key or date.sort_key, until.last or date.last
        if first and last and first[: len(last)] > last:
            raise click.UsageError(f"--from {first} is after --to {last}")
        archive = Archive.around(folder)
        rules = rules and rules_option_value(rules, archive.settings).name
        found = find_games(archive, Filters(players, first, last, rules, place, text))
        _warn_of_names(archive, found.everything, players)
        if not found.games:
            tell("No games match." if found.everything else "There are no games here yet.")
        command(found.games, **others)

    for option in reversed(_FILTERS):
        choose = option(choose)
    return choose


def is_filtered() -> bool:
    """Whether the command that is running was given any filter."""
    source = click.get_current_context().get_parameter_source
    return any(source(name) is not ParameterSource.DEFAULT for name in _FILTER_NAMES)


def _warn_of_names(archive: Archive, games: list[GameSummary], asked_for: tuple[str, ...]) -> None:
    people = archive.settings.people
    names = {
        fold(name): name
        for name in (*(name for game in games for name in (*game.players, *game.people)), *people.every_name)
    }
    warnings = [
        f"nobody here is called '{name}'{did_you_mean(name, names.values())}"
        for name in asked_for
        if fold(name) not in names
    ]
    warn(warnings + doubts_in_archive(games, people))


def warn(warnings: list[str]) -> None:
    for warning in warnings[:_MOST_WARNINGS]:
        tell(f"Warning: {printable(warning)}")
    if len(warnings) > _MOST_WARNINGS:
        tell(f"... and {counted(len(warnings) - _MOST_WARNINGS, 'more warning')}")


def warn_of_errors(games: list[GameSummary]) -> None:
    if broken := sum(not game.valid for game in games):
        tell(f"Warning: errors in {counted(broken, 'record')} may leave some scores unknown; see rummy check")
