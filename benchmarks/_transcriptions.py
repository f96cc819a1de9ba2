"""A simulated record as a person would have written it: with less in it, or with a slip. Every line keeps its place."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from random import Random
from typing import NamedTuple

from engine import parse, replay
from engine.cards import JOKER, KING, SUITS, UNKNOWN, Card, card_of
from engine.checker.results import Replay
from engine.notation.spelling import spell
from engine.notation.statements import Dealt, Figures, Line, Statement, Turn
from engine.notation.tokens import CardToken, Place, tokens_of
from engine.problems import Fix
from engine.table.moves import Discard, Draw, Lay, Meld, Move, Named, Swap, Take


class Hiding(NamedTuple):
    onlooker: bool = False  # of the deal only the cards turned up, and no draw
    left_open: bool = False  # no `=`, no `on`, and only the deepest card of a take
    blurred_discards: float = 0  # the share written as `?` or `7?`
    blurred_plays: float = 0
    scores: bool = True
    blurred_hands: float = 0  # of the cards dealt and drawn


HIDINGS = {
    "open": Hiding(left_open=True),
    "onlooker": Hiding(onlooker=True),
    "blurred": Hiding(onlooker=True, blurred_discards=0.1),
    "foggy": Hiding(onlooker=True, left_open=True, blurred_discards=0.2, blurred_plays=0.1),
    "open, no scores": Hiding(left_open=True, scores=False),
}


def replayed(text: str) -> Replay:
    return replay(parse(text), advise=False)


def with_line(text: str, number: int, new: str) -> str:
    lines = text.splitlines()
    lines[number - 1] = new
    return "\n".join(lines) + "\n"


def hidden(text: str, hiding: Hiding, seed: int) -> str:
    random = Random(seed)
    game = replayed(text)
    assert game.rules
    lines = [line.text for line in game.record.lines]
    for hand in game.hands:
        assert hand.opening
        first = hand.opening.player if game.rules.wild == "dealt" else None
        hider = _Hider(hiding, random, hand.opening.pack.could_be_wild)
        for line in hand.written.lines:
            if line.says and (says := hider.statement(line.says, first)) != line.says:
                lines[line.number - 1] = spell(says) if says else ""
    return "\n".join(lines) + "\n"


def scores_only(text: str) -> str:
    return "".join(f"{line}\n" if re.match("Rules|Players|Hand|Score", line) else "\n" for line in text.splitlines())


class _Hider(NamedTuple):
    hiding: Hiding
    random: Random
    is_wild: Callable[[Card], bool]

    def statement(self, says: Statement, finds_wild: str | None) -> Statement | None:
        match says:
            case Dealt(player, cards) if self.hiding.onlooker:
                if player != finds_wild:
                    return Dealt(player, cards[:1], ())
                return Dealt(player, (cards[0], *[UNKNOWN] * (len(cards) - 2), cards[-1]))
            case Dealt(player, (face_up, *middle, last)) if share := self.hiding.blurred_hands:
                return Dealt(player, (face_up, *(self._blurred(card, share) for card in middle), last))
            case Turn(player, moves):
                return Turn(player, tuple(map(self._move, moves)))
            case Figures() if not self.hiding.scores:
                return None
        return says

    def _move(self, move: Move) -> Move:
        hiding = self.hiding
        match move:
            case Draw() if hiding.onlooker:
                return Draw()
            case Draw(card) if hiding.blurred_hands:
                return Draw(self._blurred(card, hiding.blurred_hands))
            case Discard(card):
                return Discard(self._blurred(card, hiding.blurred_discards))
            case Take(cards) if hiding.left_open and cards:
                return Take(cards[:1])
            case Swap(card) if hiding.left_open:
                return Swap(card)
            case Meld(cards) if all(self.is_wild(named.card) for named in cards):
                return move  # With no card that stands for itself, it needs its `=`.
            case Meld(cards):
                return Meld(self._played(cards))
            case Lay(cards, on):
                return replace(move, cards=self._played(cards), on=None if hiding.left_open else on)
        return move

    def _played(self, cards: tuple[Named, ...]) -> tuple[Named, ...]:
        share = self.hiding.blurred_plays
        return tuple(Named(self._blurred(card, share), None if self.hiding.left_open else part) for card, part in cards)

    def _blurred(self, card: Card, share: float) -> Card:
        if self.random.random() >= share:
            return card
        return UNKNOWN if card is JOKER or self.random.random() < 0.5 else card_of(card.rank)


def misread_twice(text: str, random: Random) -> tuple[str, list[str]]:
    """Return the record with two cards of one hand misread, and each version of it with just one of those."""
    record = parse(text)
    lines = random.choice(record.hands).lines
    slips = random.sample([(line, at) for line in lines for at in tokens_of(line).cards if at.card.suit], 2)
    # The later goes first, so that the other keeps its place.
    edits = [
        (line.number, at.place, _mistaken(at.card, random).code) for line, at in sorted(slips, reverse=True, key=_at)
    ]

    def edited(*chosen: tuple[int, Place, str]) -> str:
        new = text
        for number, place, code in chosen:
            new = with_line(new, number, place.replaced(new.splitlines()[number - 1], code))
        return new

    return edited(*edits), [edited(edit) for edit in edits]


def _at(slip: tuple[Line, CardToken]) -> tuple[int, int]:
    return slip[0].number, slip[1].place.at


def misread(text: str, random: Random) -> tuple[str, Fix]:
    """The record with one card's suit wrong, or its rank one out, and the repair that undoes it."""
    record = parse(text)
    line, at = random.choice([(line, at) for line in record.lines for at in tokens_of(line).cards if at.card.suit])
    slipped = at.place.replaced(line.text, _mistaken(at.card, random).code)
    return with_line(text, line.number, slipped), Fix(line.number, line.text, "")


def _mistaken(card: Card, random: Random) -> Card:
    rank, suit = card.rank, card.suit
    if random.random() < 0.5:
        suit = random.choice(SUITS.replace(suit, ""))
    else:
        rank = random.choice([other for other in (rank - 1, rank + 1) if 1 <= other <= KING])
    return card_of(rank, suit)
