from __future__ import annotations

from pathlib import Path

import click

from archive.cli.common import Records, archive_argument, figure, json_option, print_json, print_table
from archive.index.store import indexed_games
from archive.summaries import GameSummary


@click.command("list")
@archive_argument
@json_option
def command(folder: Path, as_json: bool) -> None:
    """List the games of an archive, oldest first.

    \b
    Example:
      rummy list
    """
    records = Records([folder])
    games = indexed_games(records.archive_of(folder))
    if as_json:
        print_json({"games": [game.to_json() for game in games]})
    elif games:
        print_table([("Date", "Title", "Rules", "Result", "File"), *map(_row, games)])
    else:
        click.echo("There are no games here yet.")
    raise SystemExit(records.exit_status(errors=False))


def _row(game: GameSummary) -> tuple[str, ...]:
    totals = ", ".join(
        f"{name} {figure(total)}{' (won)' * (name == game.winner)}" for name, total in game.totals.items()
    )
    result = totals if game.valid else "has errors: see rummy check"
    return game.date, game.title, game.rules or "", result, game.file
