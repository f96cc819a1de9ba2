from __future__ import annotations

import click

from archive.catalogue.summaries import GameSummary
from archive.cli.common import figure, json_option, print_json, print_table
from archive.cli.filters import with_chosen_games


@click.command("list")
@with_chosen_games
@json_option
def command(games: list[GameSummary], as_json: bool) -> None:
    """List the games of an archive, oldest first and undated ones last.

    \b
    Example:
      rummy list --player Gran --from 1990 --to 1999
      rummy list --text "creek froze"
    """
    if as_json:
        print_json({"games": [game.to_json() for game in games]})
    elif games:
        print_table([("Date", "Title", "Rules", "Result", "File"), *map(_row, games)])


def _row(game: GameSummary) -> tuple[str, ...]:
    totals = ", ".join(
        f"{name} {figure(total)}{' (won)' * (name in game.winners)}" for name, total in game.totals.items()
    )
    result = (totals if game.rules else "") if game.valid else "has errors: see rummy check"
    return game.date, game.title, game.rules or "", result, game.file
