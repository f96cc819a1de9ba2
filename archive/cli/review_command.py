from __future__ import annotations

import textwrap
from pathlib import Path

import click

from archive.catalogue.reviews import Scope, review_game
from archive.cli.common import FILE, json_option, print_json, print_table, progress_bar, tell
from archive.cli.reports import error_headlines
from archive.errors import ArchiveError
from archive.recorder.seats import name_among
from archive.store.folder import Archive
from archive.store.notes import hands_in
from archive.store.records import read_record
from engine.checker.results import Replay
from engine.notation.text import printable
from engine.review.results import GRADES, Decision, Review
from engine.wording import counted

_COLOURS = {"doubtful": "yellow", "mistake": "red", "blunder": "bright_red"}


@click.command("review")
@click.argument("file", type=FILE)
@click.option("--player", "players", metavar="NAME", multiple=True, help="Only this player. May be repeated.")
@click.option("--hand", "hands", metavar="N", type=int, multiple=True, help="Only this hand. May be repeated.")
@click.option("--seed", type=int, default=0, help="Another number gives other deals.")
@click.option("--effort", type=click.FloatRange(0.05, 100), default=1.0, help="How many times the usual work to do.")
@click.option("--all", "show_all", is_flag=True, help="Show the good decisions too.")
@json_option
def command(
    file: Path,
    players: tuple[str, ...],
    hands: tuple[int, ...],
    seed: int,
    effort: float,
    show_all: bool,
    as_json: bool,
) -> None:
    """Grade each decision of a game: was it a mistake, by how much, and why.

    It needs the review extra, and a hand that is written turn by turn with the player's own cards.

    \b
    Example:
      rummy review games/christmas.rummy --player Dad --hand 3
    """
    if effort != effort:
        raise click.BadParameter("it has to be a number", param_hint="--effort")
    archive = Archive.around(file)
    game = archive.replay(read_record(file))
    tell(error_headlines(file, game))
    for number in hands:
        if all(hand.number != number for hand in game.hands):
            raise ArchiveError(f"there is no hand {number}: {hands_in(game.record)}")
    scope = Scope([_player(archive, game, name) for name in players], hands, seed, effort)
    review = review_game(game, archive.derived, progress_bar, scope)
    for message in review.left_out:
        tell(printable(message))
    if as_json:
        print_json(review.to_json())
    elif review.decisions:
        _print_decisions(game, [each for each in review.decisions if show_all or each.is_faulted])
        _print_players(review)
    else:
        tell("There is no decision to review here. That takes a hand's turns, and all of a player's own cards.")
    raise SystemExit(0 if game.valid else 1)


def _player(archive: Archive, game: Replay, name: str) -> str:
    own = archive.settings.people.at_one_table(game.record.players, game.record.header.year)
    by_name = {person: player for player, person in own.items()} | {player: player for player in own}
    return by_name[name_among(name, list(by_name))]


def _print_decisions(game: Replay, decisions: list[Decision]) -> None:
    labels, last = {hand.number: hand.written.label for hand in game.hands}, None
    for each in decisions:
        if last != (last := each.hand):
            click.secho(f"Hand {labels[each.hand]}", bold=True)
        grade = click.style(each.grade, _COLOURS.get(each.grade))
        click.echo(f"  line {each.line}, {printable(each.player)}: {each.played}")
        click.echo(
            f"    {grade}"
            + (f", by {each.cost}. {'Better' if each.is_faulted else 'Or'}: {each.plan}" if each.loss else "")
        )
        click.echo(textwrap.fill(printable(each.reason), 100, initial_indent="    ", subsequent_indent="    ") + "\n")
    if not decisions:
        click.echo("No decision was worse than good. --all shows them.\n")


def _print_players(review: Review) -> None:
    rows = [
        [
            player,
            *(str(count) for count in own.grades.values()),
            f"{own.lost_each:.1f}",
            f"{own.lost:,.0f}",
            *(f"{luck.value:+,.0f} ± {luck.error:.0f}" for luck in (own.deal_luck, own.draw_luck)),
        ]
        for player, own in review.players.items()
    ]
    print_table([["", *GRADES, "lost each", "in all", "deals' luck", "draws' luck"], *rows], range(1, 10))
    click.echo(
        f"\nLosses and luck are in points against the table, from {counted(review.rollouts, 'hand')} played out."
    )
    click.echo("They rest on how a program plays, which is not how people do.")
