from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

import click

from archive.catalogue.analyses import analyse_game
from archive.catalogue.crowds import ScoreSheet, score_sheets
from archive.cli.common import FILE, json_option, print_json, print_table, tell
from archive.cli.reports import error_headlines
from archive.store.folder import Archive
from archive.store.records import read_record
from engine.analysis.results import Analysis, Moment, luck_sentence
from engine.analysis.swings import percent
from engine.notation.text import printable


@click.command("analyse")
@click.argument("file", type=FILE)
@click.option("--all", "show_all", is_flag=True, help="Show every moment, not only the best.")
@json_option
def command(file: Path, show_all: bool, as_json: bool) -> None:
    """Tell a game's story: its best moments, the chances after each hand, and who had the luck.

    The first game under new house rules takes a few seconds, while bots try those rules out.

    \b
    Example:
      rummy analyse games/christmas.rummy
    """
    archive = Archive.around(file)
    game = archive.replay(read_record(file))
    tell(error_headlines(file, game))
    analysis = analyse_game(game, archive.derived)
    for message in analysis.left_out:
        tell(message)
    if as_json:
        print_json(analysis.to_json())
    elif game.hands and game.rules:
        click.secho(printable(game.record.title or file.name), bold=True)
        labels = {hand.number: hand.written.label for hand in game.hands}
        _print_moments(analysis.moments if show_all else analysis.best, len(analysis.moments), labels)
        _print_chances(analysis, score_sheets(game))
        _print_luck(analysis)
    elif game.valid:
        tell(f"{file} has no hands, so there is nothing to analyse.")
    raise SystemExit(0 if game.valid else 1)


def _heading(text: str) -> None:
    click.secho(f"\n{text}", bold=True)


def _print_moments(shown: Sequence[Moment], count: int, labels: Mapping[int, str]) -> None:
    _heading("Moments" if len(shown) == count else f"The best moments ({len(shown)} of {count}; --all shows the rest)")
    for moment in sorted(shown, key=lambda moment: moment.line):
        click.echo(f"Hand {labels[moment.hand]}, line {moment.line}: {printable(moment.text)}")
    if not shown:
        click.echo("Nothing in the record stands out.")


def _print_chances(analysis: Analysis, sheets: Sequence[ScoreSheet]) -> None:
    if any(analysis.chances):
        _heading("Chances of winning")
        chances_after = iter(analysis.chances)
        for hands, players in sheets:
            rows = [
                [hand.written.label, *(percent(chances[player]) if chances else "?" for player in players)]
                for hand, chances in zip((hand for hand in hands if hand.finished), chances_after, strict=False)
            ]
            print_table([["After hand", *players], *rows], range(len(players) + 1))


def _print_luck(analysis: Analysis) -> None:
    if analysis.luck:
        _heading("The luck of the deal")
        for player, luck in analysis.luck.items():
            click.echo(printable(luck_sentence(player, luck)))
