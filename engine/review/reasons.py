"""Why one play does better than another, in a player's words, from what differed in their roll-outs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

import numpy as np

from engine.cards import JOKER, Card, in_order
from engine.review.options import Alternative
from engine.review.rollouts import BY_SEAT, HELD, OUT, TAKER, TURNS
from engine.review.stakes import Results
from engine.table.scoring import caught_seats
from engine.wording import counted, listed

_MOST_NAMED = 4
_OFTEN_ENOUGH = 0.15  # to be worth speaking of
_FEW_CARDS = 4


def _named(cards: Iterable[Card]) -> str:
    cards = in_order(cards)
    jokers, others = cards.count(JOKER), " ".join(str(card) for card in cards if card is not JOKER)
    parts = [others and f"the {others}", jokers and ("the joker" if jokers == 1 else f"{jokers} jokers")]
    return listed(part for part in parts if part) if len(cards) <= _MOST_NAMED else counted(len(cards), "card")


def _doing(option: Alternative, other: Alternative, was_played: bool) -> str:
    """Return what sets one option apart from another, as in "discarding the K♦"."""
    if option.is_draw:
        return "drawing"
    if taken := option.taken:
        return (
            f"taking {_named(taken)}"
            if len(taken) == 1
            else f"taking the {len(taken)} cards down to {_named(taken[:1])}"
        )
    if option.goes_out != other.goes_out:
        return "going out" if option.goes_out else "floating" if not option.kept else "playing on"
    more, fewer = option.put_down - other.put_down, other.put_down - option.put_down
    if more and not fewer:
        return f"playing {_named(more.elements())}"
    if fewer and not more:
        return f"holding {_named(fewer.elements())} back" if fewer <= option.kept else _discarding(option)
    if option.discard is other.discard or (more.total() + fewer.total() > 2):
        return "the play that was made" if was_played else "the other play"
    return _discarding(option)


def _discarding(option: Alternative) -> str:
    return f"discarding {_named([option.discard])}" if option.discard else "floating"


def _times(share: float) -> str:
    tenths = round(10 * share)
    if 0 < tenths < 10:
        return f"about {'once' if tenths == 1 else f'{tenths} times'} in 10"
    return ("every time" if share == 1 else "nearly every time") if tenths else "hardly ever"


def _about(points: float) -> str:
    return f"about {counted(max(round(points), 1) if points < 23 else 5 * round(points / 5), 'point')}"


class _Side:
    """One option, with the averages of its roll-outs."""

    def __init__(self, option: Alternative, other: Alternative, results: Results, was_played: bool) -> None:
        seat, players, rules = option.start.seat, len(option.start.players), option.start.pack.rules
        self.option, self.doing = option, _doing(option, other, was_played)
        scores, tabled = (results[:, at : at + players].mean(axis=0) for at in (BY_SEAT, BY_SEAT + players))
        outs, seats = results[:, OUT], np.arange(players)
        self.lead = scores[seat] - (scores.sum() - scores[seat]) / (players - 1)
        self.tabled, self.others_tabled = tabled[seat], (tabled.sum() - tabled[seat]) / (players - 1)
        self.held, self.out, self.turns = results[:, HELD].mean(), (outs == seat).mean(), results[:, TURNS].mean()
        share = bool(caught_seats(rules, 0, None, 2)) + bool(caught_seats(rules, 0, 0, 2)) * (outs >= 0) / (players - 1)
        self.caught = (results[:, HELD] * share).mean()
        self.out_at_once = ((outs[:, None] == seats) & (results[:, TURNS, None] <= players) & (seats != seat)).mean(
            axis=0
        )
        self.out_now = ((outs == seat) & (results[:, TURNS] == 1)).mean()
        self.takers = ((results[:, TAKER, None] == seats) & (seats != seat)).mean(axis=0)


class Comparison:
    def __init__(self, better: Alternative, worse: Alternative, results: Results, *, was_played: bool) -> None:
        """`results` has those of the better one first, and `was_played` is said of that one."""
        self.better = _Side(better, worse, results[0], was_played)
        self.worse = _Side(worse, better, results[1], not was_played)
        self.position = better.start
        self.player = self.position.player

    def too_close(self) -> str:
        return f"There is little to choose between {self.better.doing} and {self.worse.doing}."

    def in_chances(self, better: float, worse: float) -> str:
        return (
            f"{self.player} goes on to win the game about {better:.0f} times in 100 after {self.better.doing}, "
            f"and {worse:.0f} after {self.worse.doing}."
        )

    def reason(self) -> str:
        """Give the largest part of the difference, and the next if that is nearly as large."""
        better, worse = self.better, self.worse
        parts = {
            self._own_cards: better.tabled - worse.tabled,
            self._others_cards: worse.others_tabled - better.others_tabled,
            self._caught: worse.caught - better.caught,
        }
        parts[self._going_out] = better.lead - worse.lead - sum(parts.values())
        if self.position.pack.rules.sign < 0:
            return f"The lowest total wins, and {better.doing} leaves {self.player} lower against the table."
        first, second, *_ = sorted(parts, key=lambda part: -parts[part])
        if parts[first] <= 0:
            return ""
        return " ".join(part() for part in (first, second) if parts[part] >= 0.4 * parts[first])

    def _own_cards(self) -> str:
        better, worse = self.better, self.worse
        when = "by the end of the hand" if not better.option.goes_out else "at once"
        at_once = better.option.taken and better.option.put_down and not better.option.goes_out
        start = f", starting with {_named(better.option.put_down.elements())}" if at_once else ""
        gain = _about(better.tabled - worse.tabled)
        return f"{_capital(better.doing)} gets {gain} more onto the table {when} than {worse.doing} does{start}."

    def _others_cards(self) -> str:
        better, worse, names = self.better, self.worse, self.position.players
        is_one = len(names) == 2
        gain = _about(worse.others_tabled - better.others_tabled)
        puts = (
            f"{names[1 - self.position.seat]} puts down {gain} more"
            if is_one
            else f"the others put down {gain} more each"
        )
        taker, thrown = int(worse.takers.argmax()), worse.option.discard
        if thrown and thrown is not better.option.discard and worse.takers.sum() > better.takers.sum() + _OFTEN_ENOUGH:
            return f"{names[taker]} picks up {_named([thrown])} {_times(worse.takers[taker])}, and {puts}."
        if worse.turns > better.turns + 1:
            return f"After {worse.doing} the hand goes on longer, and {puts}."
        if len(better.option.taken) > len(worse.option.taken):
            return f"{_capital(worse.doing)} leaves {_named(better.option.taken[:1])} in the pile, and {puts}."
        return f"After {worse.doing}, {puts}."

    def _caught(self) -> str:
        better, worse, position = self.better, self.worse, self.position
        seat = int(worse.out_at_once.argmax())
        name, held = position.players[seat], position.hands[seat].size
        extra: Counter[Card] = worse.option.kept - better.option.kept
        if extra and worse.out_at_once[seat] >= _OFTEN_ENOUGH:
            had = "was floating" if not held else "had one card left" if held == 1 else f"had {held} cards left"
            many = "s" * (extra.total() == 1)
            fate = (
                f"go{'es' * bool(many)} to {name}"
                if position.pack.rules.caught == "to-winner"
                else f"count{many} against {self.player}"
            )
            return (
                f"{f'{name} {had}, and' if held <= _FEW_CARDS else name} goes out before {self.player}’s next turn "
                f"{_times(worse.out_at_once[seat])}. After {worse.doing}, {_named(extra.elements())} then {fate}."
            )
        more = _about(worse.held - better.held)
        return f"After {worse.doing}, {self.player} is caught with {more} more than after {better.doing}, on average."

    def _going_out(self) -> str:
        better, worse = self.better, self.worse
        if better.option.goes_out and not worse.option.goes_out:
            how = f"By {better.doing}, {self.player} goes out" if better.option.taken else f"{self.player} can go out"
            return f"{how} at once. After {worse.doing}, that happens later {_times(worse.out)}."
        if better.option.is_draw and better.out_now > worse.out_now + _OFTEN_ENOUGH:
            return f"A draw lets {self.player} go out at once {_times(better.out_now)}."
        if round(10 * better.out) > round(10 * worse.out):
            often, seldom = (f"{_times(side.out)} after {side.doing}" for side in (better, worse))
            few, many = (side.option.kept.total() for side in (better, worse))
            left = f"{_capital(better.doing)} leaves {counted(few, 'card')} in hand, not {many}. "
            is_lighter = few < many and not (better.option.is_draw or worse.option.is_draw)
            return f"{left * is_lighter}{self.player} goes out {often}, and {seldom}."
        if better.out > worse.out + 0.02:
            return f"{self.player} goes out a little more often after {better.doing}."
        return f"After {better.doing}, the cards that the others are caught with do {self.player} more good."


def _capital(words: str) -> str:
    return words[0].upper() + words[1:]
