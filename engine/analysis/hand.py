"""One hand as the analyser goes through it, with the moments found in it so far."""

from __future__ import annotations

from collections.abc import Sequence

from engine.analysis.results import Kind, Moment
from engine.cards import JOKER, Card
from engine.checker.results import HandResult
from engine.rules import Rules
from engine.table.pack import pack_for
from engine.wording import listed

_CARDS_IN_A_GOOD_HAND = 10


class Phrases:
    """The stock phrases that one game has had. Each is pleasant once."""

    def __init__(self) -> None:
        self._used: set[str] = set()

    def once(self, phrase: str, plainly: str = "", **names: object) -> str:
        """Return a phrase the first time, and its plain form after that, with the names put in."""
        chosen = plainly if phrase in self._used else phrase
        self._used.add(phrase)
        return chosen.format(**names)


class Account:
    def __init__(self, rules: Rules, result: HandResult, phrases: Phrases | None = None) -> None:
        self.result, self.rules = result, rules
        self.once = (phrases or Phrases()).once
        self.facts = result.facts
        self.players = self.facts.seats
        self.pack = pack_for(rules, len(self.players), result.wild_rank)
        self.moments: list[Moment] = []
        self.ended = result.checked == "replayed"  # whether the turns being told of go on to the hand's end

    def say(self, kind: Kind, line: int, seat: int, text: str, interest: float, size: int = 0) -> None:
        self.moments.append(Moment(kind, self.result.number, line, self.players[seat], text, round(interest, 1), size))

    def weight(self, points: int) -> float:
        """How much some points matter under these rules, from 0 towards 1. A good hand's worth is a half."""
        return abs(points) / (abs(points) + max(_CARDS_IN_A_GOOD_HAND * self.pack.usual_worth, 1))


def named(cards: Sequence[Card]) -> str:
    """Known cards, for a sentence: "2 jokers and the A♠ A♥"."""
    jokers = cards.count(JOKER)
    others = " ".join(str(card) for card in cards if card is not JOKER)
    parts = ["a joker" if jokers == 1 else f"{jokers} jokers"] if jokers else []
    return listed([*parts, f"the {others}"] if others else parts)
