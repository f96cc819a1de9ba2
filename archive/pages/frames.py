"""A replayed hand as the browser's script draws it. The script knows no rule: it is given every position.

Each frame has only what changed since the last: `h` hands and `v` points by seat, `s` spreads by index, `p` the pile,
`k` the size of the stock, and `o` who is out. `a` is the seat that moved, and `r` marks a `Resume`. `t` has, by seat,
the cards in a hand that everyone saw go into it. `g` adds cards whose meaning (`=`) or place (`@`) is only a guess.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import count
from typing import Any

from engine.cards import RANK_LETTERS, Card
from engine.checker.certainty import Guess, guess_in
from engine.checker.results import HandResult
from engine.table.moves import Call, Swap, Take
from engine.table.position import Position
from engine.table.scoring import table_values
from engine.table.spreads import Played, Spread
from engine.table.whereabouts import seen_after


def guesses_of(hand: HandResult) -> dict[int, Guess]:
    """Return what is a guess in a hand, by frame."""
    guesses, numbers = {}, count()
    for passage in hand.passages:
        before, _ = passage.opening, next(numbers)
        for replayed, frame in zip(passage.moves, numbers, strict=False):
            is_in_doubt = replayed.position.guessed or hand.unconfirmed
            if is_in_doubt and any(guess := guess_in(hand, passage, before, replayed)):
                guesses[frame] = guess
            before = replayed.position
    return guesses


def hand_frames(hand: HandResult, guesses: Mapping[int, Guess]) -> dict[str, Any]:
    """There is a frame for the start of each passage, and for each move."""
    opening = hand.passages[0].opening
    points = _LivePoints(len(opening.players))
    frames, before = [], None
    for passage in hand.passages:
        frames.append(_changes(before, passage.opening, points) | ({"r": 1} if passage.is_resumed else {}))
        before, seen = passage.opening, defaultdict[int, list[Card]](list)
        if passage.doubtful:
            spreads = ((at, before.spreads[at]) for at in sorted(passage.doubtful))
            frames[-1]["g"] = [
                f"{at}={each.card.code}" for at, one in spreads for each in one.cards if each.is_stand_in
            ]
        for replayed in passage.moves:
            _, seat, move, after = replayed
            frame = {"a": seat, **_changes(before, after, points)}
            may_change = (seen[seat] and type(move) is not Call) or type(move) in (Take, Swap)
            if may_change and (now := seen_after(seen[seat], before, move, after)) != seen[seat]:
                seen[seat], frame["t"] = now, {seat: " ".join(card.code for card in now)}
            if guess := guesses.get(len(frames)):
                marks = [*(f"={card.code}" for card in guess.meanings), *(f"@{card.code}" for card in guess.places)]
                frame["g"] = sorted(f"{at}{mark}" for at in changed_spreads(before, after) for mark in marks)
            frames.append(frame)
            before = after
    return _replay_of(hand, frames)


def _replay_of(hand: HandResult, frames: list[dict[str, Any]]) -> dict[str, Any]:
    players = hand.written.seats
    dealer = players.index(hand.dealer) if hand.dealer else None
    return {"players": players, "dealer": dealer, "wild": RANK_LETTERS.get(hand.wild_rank or 0), "frames": frames}


def lone_frame(hand: HandResult, position: Position) -> dict[str, Any]:
    """Return a replay of just one position."""
    return _replay_of(hand, [{"a": position.seat, **_changes(None, position, _LivePoints(len(position.players)))}])


def frame_between(before: Position, after: Position) -> dict[str, Any]:
    """Return the frame for some moves that were never made."""
    (points := _LivePoints(len(before.players))).after(before, changed_spreads(None, before))
    return {"a": before.seat, **_changes(before, after, points)}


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
    if changed := changed_spreads(before, after):
        frame["s"] = {index: _spread(after.spreads[index]) for index in changed}
        frame["v"] = points.after(after, changed)
    if after.out is not None:
        frame["o"] = after.out
    return frame


def changed_spreads(before: Position | None, after: Position) -> list[int]:
    old, new = before.spreads if before else (), after.spreads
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
        self._by_spread: dict[int, list[tuple[int, set[int]]]] = {}
        self._points, self._doubts = [0] * players, [0] * players

    def after(self, position: Position, changed: list[int]) -> list[int | None]:
        for index in changed:
            self._count(self._by_spread.get(index, ()), -1)
            cards = position.spreads[index].cards
            self._by_spread[index] = [(played.seat, table_values(position.pack, played)) for played in cards]
            self._count(self._by_spread[index], 1)
        return [None if doubts else points for points, doubts in zip(self._points, self._doubts, strict=True)]

    def _count(self, cards_worth: Iterable[tuple[int, set[int]]], sign: int) -> None:
        for seat, values in cards_worth:
            if len(values) > 1:
                self._doubts[seat] += sign
            else:
                (value,) = values
                self._points[seat] += sign * value
