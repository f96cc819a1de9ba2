"""A score sheet and a table, laid out for the terminal."""

from __future__ import annotations

from typing import Any

import click

from archive.cli.common import figure, print_table
from archive.reports import printable
from engine.cards import RANK_LETTERS, in_order, rank_plural, show_cards
from engine.position import Phase, Position
from engine.replay.results import HandResult, Replay
from engine.scoring import Count
from engine.wording import counted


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


def position_json(position: Position) -> dict[str, Any]:
    players = position.players
    return {
        "wild": RANK_LETTERS.get(position.pack.wild_rank or 0),
        "stock": position.stock,
        "pile": [card.code for card in position.pile],
        "spreads": [
            [
                {"card": p.card.code, "as": p.stands_for.code if p.is_stand_in else None, "player": players[p.seat]}
                for p in spread.cards
            ]
            for spread in position.spreads
        ],
        "hands": {
            player: [card.code for card in in_order(hand.visible())]
            for player, hand in zip(players, position.hands, strict=True)
        },
        "turn": None if position.phase is Phase.OVER else position.player,
        "out": None if position.out is None else players[position.out],
    }
