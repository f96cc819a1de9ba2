from __future__ import annotations

import json
import sys
from pathlib import Path

import click

from archive.catalogue.summaries import GameSummary
from archive.cli.common import json_option, tell
from archive.cli.filters import warn_of_errors, with_chosen_games
from archive.errors import ArchiveError, shown
from archive.sheets.export import games_csv, hands_csv
from archive.store.files import write_whole
from archive.store.folder import Archive
from archive.store.requests import requests_of
from archive.store.sites import refuse_inside_site
from engine.wording import counted


@click.command("export")
@with_chosen_games
@click.option("--games/--hands", "by_game", help="A row for each player and game, or (the default) player and hand.")
@json_option
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write this .csv or .json file.")
@click.option("--overwrite", is_flag=True, help="Replace that file if it exists.")
def command(games: list[GameSummary], by_game: bool, as_json: bool, output: Path | None, overwrite: bool) -> None:
    """Write the scores as CSV for a spreadsheet, or as JSON.

    An empty cell is a figure that is not known. JSON has both the games and their hands.

    \b
    Example:
      rummy export -o hands.csv
      rummy export --games --rules hillbilly -o games.csv
    """
    if output:
        as_json = as_json or output.suffix.lower() == ".json"
        if output.suffix.lower() != (ending := ".json" if as_json else ".csv"):
            raise click.UsageError(f"the file to write has to end in {ending}")
        refuse_inside_site(output)
        if output.exists() and not overwrite:
            raise ArchiveError(f"{shown(output)} already exists, and was left alone; add --overwrite to replace it")
    warn_of_errors(games)
    _warn_of_withheld(games)
    if as_json:
        content = (json.dumps({"games": [game.to_json() for game in games]}, indent=2) + "\n").encode()
    else:
        if not by_game and (bare := sum(bool(game.rules) and not game.hands for game in games)):
            tell(f"Left out: {counted(bare, 'game')} with a result but no hands, which --games includes.")
        # Without a byte-order mark, Excel garbles every accent.
        encoding = "utf-8-sig" if output or not sys.stdout.isatty() else "utf-8"
        content = (games_csv if by_game else hands_csv)(games).encode(encoding, errors="replace")
    if output:
        write_whole(output, content)
        tell(f"Wrote {shown(output)}")
    else:
        click.echo(content, nl=False)


def _warn_of_withheld(games: list[GameSummary]) -> None:
    root = Archive.around(click.get_current_context().params["folder"]).root
    if withheld := sum(requests_of(root / game.file).keeps_game_back for game in games):
        tell(f"Warning: this includes {counted(withheld, 'game')} that the site withholds, and does not say which.")
