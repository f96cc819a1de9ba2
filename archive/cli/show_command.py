"""`rummy show`: a score sheet or a table, laid out for the terminal."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

import click

from archive.catalogue.crowds import ScoreSheet, score_sheets
from archive.catalogue.summaries import position_json, summarise
from archive.cli.common import FILE, figure, json_option, print_json, print_table, tell
from archive.cli.reports import error_headlines
from archive.errors import ArchiveError
from archive.store.folder import Archive
from archive.store.records import read_record
from engine.cards import RANK_LETTERS, in_order, rank_plural, show_cards
from engine.checker.results import HandResult, Replay
from engine.notation.spelling import spell
from engine.notation.text import printable
from engine.table.position import Phase, Position
from engine.table.scoring import Count
from engine.wording import counted, listed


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
    tell(error_headlines(file, game))
    if line and game.record.lines:
        _show_line(game, line, file, as_json)
    elif as_json:
        print_json(summarise(str(file), game).to_json())
    elif game.record.lines:
        print_score_sheet(game)
    raise SystemExit(0 if game.valid else 1)


def _show_line(game: Replay, line: int, file: Path, as_json: bool) -> None:
    if line > len(game.record.lines):
        raise click.UsageError(f"{file} has only {len(game.record.lines)} lines")
    if (hand := game.hand_at(line)) is None:
        raise ArchiveError(f"line {line} of {file} is not in a hand, so there is no table to show")
    name, position = hand.written.name, hand.table_at(line)
    known_to = max((move.line for move in hand.moves if move.line <= line), default=0)
    known_to = max([known_to, *(passage.line for passage in hand.passages if passage.line <= line)])
    heard = [each for each in hand.written.lines if each.number in hand.heard and known_to < each.number <= line]
    is_past_a_gap = any(known_to < passage.start.number <= line for passage in hand.facts.passages[1:])
    if position is None and (as_json or not heard):
        raise ArchiveError(f"{name} of {file} is not replayed turn by turn here, so there is no table to show")
    if position and (
        is_past_a_gap or (line > known_to and hand.broken and hand.failure and hand.failure.line.number <= line)
    ):
        tell(f"The replay of this hand stops at line {known_to}, so this is the table as it stood there.")
    if position and as_json:
        print_json({"hand": hand.number, "line": line, **position_json(position), "known_to": known_to})
        return
    said = printable(game.record.lines[line - 1].text.strip())
    title = f"as last known, at line {known_to}" if position and is_past_a_gap else f"after line {line}: {said}"
    click.secho(f"Hand {hand.written.label}, {title}", bold=True)
    lines = position_lines(position) if position else ["The table is not known here."]
    if heard:
        lines += ["", f"Heard {'since' if position else 'so far'}, with any plays missing in between:"]
        lines += (f"{each.number:>5}  {spell(each.says)}" for each in heard if each.says)
    click.echo("\n".join(map(printable, lines)))


def print_score_sheet(game: Replay) -> None:
    record = game.record
    about = [record.date.text if record.date else "", record.place, game.rules.title if game.rules else ""]
    if record.title:
        click.secho(printable(record.title), bold=True)
    click.echo(printable(" · ".join(filter(None, about))) + "\n")
    if not record.has_game:
        click.echo("This record has no hands and no result.")
        return
    before = game.carried
    for number, sheet in enumerate(sheets := score_sheets(game), 1):
        after = game.totals if number == len(sheets) else sheet.hands[-1].totals
        _print_sheet(sheet, before, after)
        click.echo(nl=number < len(sheets))
        before = after
    if game.hands:
        click.echo("\nEach player has the hand's score, then the running total.")
    for hand in game.hands:
        if hand.is_partial and not hand.broken:
            click.echo(f"{hand.written.name.capitalize()} is {hand.extent}.")
    click.echo(printable(f"{listed(game.winners)} won.") if game.winners else "No winner is recorded.")


def _print_sheet(sheet: ScoreSheet, before: Mapping[str, int | None], after: Mapping[str, int | None]) -> None:
    hands, players = sheet
    rows = [["Hand", "Dealer", "Wild", "Out", *(cell for player in players for cell in (player, ""))]]
    if hands and any(before.get(player, 0) != 0 for player in players):
        rows.append(["", "carried", "", "", *(cell for player in players for cell in ("", figure(before[player])))])
    for hand in hands:
        rows.append(_hand_row(hand, players))
        if hand.adjustments:
            changes = (f"{hand.adjustments[player]:+,}" if player in hand.adjustments else "" for player in players)
            rows.append(["", "adjusted", "", "", *(cell for change in changes for cell in (change, ""))])
    rows.append(["Total", "", "", "", *(cell for player in players for cell in ("", figure(after[player])))])
    print_table(rows, right_aligned=range(4, len(rows[0])))


def _hand_row(hand: HandResult, players: tuple[str, ...]) -> list[str]:
    out = (
        "(error)" if hand.broken else "(unfinished)" if not hand.finished else "nobody" if hand.nobody_out else hand.out
    )
    row = [hand.written.label, hand.dealer or "", RANK_LETTERS.get(hand.wild_rank or 0, ""), out or ""]
    for player in players:
        sat_in = player in hand.scores and hand.finished
        score = hand.scores.get(player)
        cells = ["?" if score is None else f"{score:+,}", figure(hand.totals[player])]
        for at, rough in enumerate(map(hand.rough, ("Score", "Total"))):
            cells[at] = f"about {rough[player]:,}" if cells[at] == "?" and player in rough else cells[at]
        row += cells if sat_in else ["", ""]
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
    return [*lines, f"{position.player} {next_up}."] if position.seat >= 0 else lines
