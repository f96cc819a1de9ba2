"""A replayed hand as the browser's script draws it. The script knows no rule: it is given every position.

Each frame has only what changed since the last: `h` hands and `v` points by seat, `s` spreads by index, `p` the pile,
`k` the size of the stock, and `o` who is out. `a` is the seat that moved.
"""

from __future__ import annotations

from typing import Any

from engine.cards import RANK_LETTERS
from engine.checker.results import HandResult
from engine.table.position import Position
from engine.table.scoring import table_values
from engine.table.spreads import Played, Spread


def hand_frames(hand: HandResult, opening: Position) -> dict[str, Any]:
    points = _LivePoints(len(opening.players))
    frames = [_changes(None, opening, points)]
    before = opening
    for replayed in hand.moves:
        frames.append({"a": replayed.seat, **_changes(before, replayed.position, points)})
        before = replayed.position
    dealer = opening.players.index(hand.dealer) if hand.dealer else None
    return {
        "players": opening.players,
        "dealer": dealer,
        "wild": RANK_LETTERS.get(hand.wild_rank or 0),
        "frames": frames,
    }


def _changes(before: Position | None, after: Position, points: _LivePoints) -> dict[str, Any]:
    frame: dict[str, Any] = {}
    if before is None or after.hands is not before.hands:
        frame["h"] = {
            seat: " ".join([card.code for card in hand.visible()])
            for seat, hand in enumerate(after.hands)
            if before is None or hand is not before.hands[seat]
        }
    if before is None or after.pile is not before.pile:
        frame["p"] = " ".join([card.code for card in after.pile])
    if before is None or after.stock != before.stock:
        frame["k"] = after.stock
    if before and (changed := changed_spreads(before, after)):
        frame["s"] = {index: _spread(after.spreads[index]) for index in changed}
        frame["v"] = points.after(after, changed)
    if after.out is not None:
        frame["o"] = after.out
    return frame


def changed_spreads(before: Position, after: Position) -> list[int]:
    old, new = before.spreads, after.spreads
    return (
        []
        if old is new
        else [index for index, spread in enumerate(new) if index >= len(old) or spread is not old[index]]
    )


def _spread(spread: Spread) -> str:
    """Its owner, then each card with whose it is: `1 5H/1 JK=6H/1 7H/0`."""
    return " ".join(
        [str(spread.owner), *[f"{played.card.code}{_part(played)}/{played.seat}" for played in spread.cards]]
    )


def _part(played: Played) -> str:
    return "=" + played.stands_for.code.rstrip("?") if played.is_stand_in else ""


class _LivePoints:
    """What each seat has on the table, worked out again only for the spreads that change."""

    def __init__(self, players: int) -> None:
        self._players = players
        self._by_spread: dict[int, list[tuple[int, set[int]]]] = {}

    def after(self, position: Position, changed: list[int]) -> list[int | None]:
        for index in changed:
            cards = position.spreads[index].cards
            self._by_spread[index] = [(played.seat, table_values(position.pack, played)) for played in cards]
        totals: list[int | None] = [0] * self._players
        for cards_worth in self._by_spread.values():
            for seat, values in cards_worth:
                total = totals[seat]
                totals[seat] = None if total is None or len(values) > 1 else total + min(values)
        return totals
