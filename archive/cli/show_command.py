"""`rummy show`: a score sheet or a table, laid out for the terminal."""

from __future__ import annotations

from pathlib import Path

import click

from archive.catalogue.summaries import position_json, summarise
from archive.cli.common import FILE, figure, json_option, print_json, print_table, tell
from archive.cli.reports import headline
from archive.errors import ArchiveError
from archive.store.folder import Archive
from archive.store.records import read_record
from engine.cards import RANK_LETTERS, in_order, rank_plural, show_cards
from engine.checker.results import HandResult, Replay
from engine.notation.text import printable
from engine.table.position import Phase, Position
from engine.table.scoring import Count
from engine.wording import counted


@click.command("show")
@click.argument("file", type=FILE)
@click.option("--line", type=click.IntRange(min=1), metavar="N", help="Show the table as it stood after this line.")
@json_option
def command(file: Path, line: int | None, as_json: bool) -> None:
    """Print a game's score sheet, or the table at one of its lines.

    \b
    Example:
      rummy show games/christmas.rummy --line 14
    """
    game = Archive.around(file).replay(read_record(file))
    for problem in game.problems:
        if problem.severity == "error":
            tell(headline(str(file), problem))
    if line and game.record.lines:
        hand, position = _table_at(game, line, file)
        if as_json:
            print_json({"hand": hand.number, "line": line, **position_json(position)})
        else:
            click.secho(
                f"Hand {hand.number}, after line {line}: {printable(game.record.lines[line - 1].text.strip())}",
                bold=True,
            )
            click.echo("\n".join(map(printable, position_lines(position))))
    elif as_json:
        print_json(summarise(str(file), game).to_json())
    elif game.record.lines:
        print_score_sheet(game)
    raise SystemExit(0 if game.valid else 1)


def _table_at(game: Replay, line: int, file: Path) -> tuple[HandResult, Position]:
    if line > len(game.record.lines):
        raise click.UsageError(f"{file} has only {len(game.record.lines)} lines")
    if (hand := game.hand_at(line)) is None:
        raise ArchiveError(f"line {line} of {file} is not in a hand, so there is no table to show")
    if (position := hand.table_at(line)) is None:
        raise ArchiveError(f"hand {hand.number} of {file} is not replayed turn by turn, so there is no table to show")
    last = hand.moves[-1].line if hand.moves else hand.written.heading.number
    if line > last and hand.checked != "replayed" and hand.finished:
        tell(f"The replay of this hand stops at line {last}, so this is the table as it stood there.")
    return hand, position


def print_score_sheet(game: Replay) -> None:
    record, players = game.record, game.record.players
    about = [record.date.text if record.date else "", record.place, game.rules.title if game.rules else ""]
    if record.title:
        click.secho(printable(record.title), bold=True)
    click.echo(printable(" · ".join(filter(None, about))) + "\n")
    if not record.has_game:
        click.echo("This record has no hands and no result.")
        return
    rows = [["Hand", "Dealer", "Wild", "Out", *(cell for player in players for cell in (player, ""))]]
    if game.hands and any(total != 0 for total in game.carried.values()):
        rows.append(["", "carried", "", "", *(cell for p in players for cell in ("", figure(game.carried[p])))])
    for hand in game.hands:
        rows.append(_hand_row(hand, players))
        if hand.adjustments:
            changes = (f"{hand.adjustments[player]:+,}" if player in hand.adjustments else "" for player in players)
            rows.append(["", "adjusted", "", "", *(cell for change in changes for cell in (change, ""))])
    rows.append(["Total", "", "", "", *(cell for player in players for cell in ("", figure(game.totals[player])))])
    print_table(rows, right_aligned=range(4, len(rows[0])))
    if game.hands:
        click.echo("\nEach player has the hand's score, then the running total.")
    click.echo(printable(f"{game.winner} won.") if game.winner else "No winner is recorded.")


def _hand_row(hand: HandResult, players: tuple[str, ...]) -> list[str]:
    out = (
        "(error)" if hand.broken else "(unfinished)" if not hand.finished else "nobody" if hand.nobody_out else hand.out
    )
    row = [str(hand.number), hand.dealer or "", RANK_LETTERS.get(hand.wild_rank or 0, ""), out or ""]
    for player in players:
        sat_in = player in hand.scores and hand.finished
        score = hand.scores.get(player)
        row += ["?" if score is None else f"{score:+,}", figure(hand.totals[player])] if sat_in else ["", ""]
    return row


def position_lines(position: Position) -> list[str]:
    count, wild_rank = Count(position), position.pack.wild_rank
    lines = [f"Wild: {rank_plural(wild_rank)}"] if wild_rank else []
    lines += [f"Stock: {counted(position.stock, 'card')}", f"Pile, from the bottom: {show_cards(position.pile)}"]
    for number, spread in enumerate(position.spreads, 1):
        cards = (
            str(played) + ("" if played.seat == spread.owner else f"({position.players[played.seat]})")
            for played in spread.cards
        )
        lines.append(f"Spread {number} ({position.players[spread.owner]}): {' '.join(cards)}")
    for seat, (player, hand) in enumerate(zip(position.players, position.hands, strict=True)):
        held = f"holds {hand.size}: {show_cards(in_order(hand.visible()))}" if hand.size else "holds nothing"
        lines.append(f"{player} has played {figure(count.table(seat).exact)} points, and {held}")
    next_up = {Phase.DRAW: "is next", Phase.PLAY: "has yet to end the turn", Phase.OVER: "is out"}[position.phase]
    return [*lines, f"{position.player} {next_up}."]
