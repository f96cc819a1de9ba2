"""Why one play does better than another, in a player's words, from what differed in their roll-outs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

import numpy as np

from engine.cards import JOKER, Card, in_order
from engine.review.options import Alternative
from engine.review.rollouts import BY_SEAT, HELD, OUT, TAKER, TURNS
from engine.review.stakes import Results
from engine.table.lookups import collects, pays_for_own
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
        deep = "the whole pile" if taken == option.start.pile else f"{len(taken)} cards"
        return f"taking {_named(taken) if len(taken) == 1 else deep}"
    if option.goes_out != other.goes_out:
        return "going out" if option.goes_out else "floating" if not option.kept else "staying in"
    more, fewer = option.put_down - other.put_down, other.put_down - option.put_down
    if more and not fewer:
        return f"playing {_named(more.elements())}"
    if fewer and not more:
        return f"holding {_named(fewer.elements())} back" if fewer <= option.kept else _discarding(option)
    saved, spent = (
        _wilds(option.kept - other.kept, option),
        _wilds(other.kept - option.kept - Counter([option.discard] if option.discard else []), option),
    )
    if bool(saved) != bool(spent):
        return f"saving {_named(saved)}" if saved else f"using up {_named(spent)}"
    if option.discard is other.discard or more.total() + fewer.total() > 2:
        return "the play that was made" if was_played else "the other play"
    return _discarding(option)


def _wilds(cards: Counter[Card], option: Alternative) -> list[Card]:
    return list(filter(option.start.pack.could_be_wild, cards.elements()))


def _discarding(option: Alternative) -> str:
    return f"discarding {_named([option.discard])}" if option.discard else "floating"


def _times(share: float, out_of: int = 10) -> str:
    if 0 < (times := round(out_of * share)) < out_of:
        return f"about {'once' if times == 1 else f'{times} times'} in {out_of}"
    return ("every time" if share == 1 else "nearly every time") if times else "hardly ever" if share else "never"


def _against(one: float, other: float) -> tuple[str, str]:
    """Return two shares in words, finely enough to tell them apart."""
    out_of = 10 if abs(one - other) >= _OFTEN_ENOUGH else 100
    return _times(one, out_of), _times(other, out_of)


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
        share = pays_for_own(rules) + collects(rules) * (outs >= 0) / (players - 1)
        self.caught = (results[:, HELD] * share).mean()
        self.out_at_once = ((outs[:, None] == seats) & (results[:, TURNS, None] <= players) & (seats != seat)).mean(
            axis=0
        )
        self.out_now = ((outs == seat) & (results[:, TURNS] == 1)).mean()
        self.others_out = ((outs >= 0) & (outs != seat)).mean()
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

    def by_how_much(self) -> str:
        gain = self.position.pack.rules.sign * (self.better.lead - self.worse.lead)
        return f"{_capital(self.better.doing)} is {_about(gain)} better than {self.worse.doing}."

    def for_the_game(self, better: float, worse: float) -> str:
        """Each is a chance of winning, from 0 to 1."""
        if better == 1 and self.better.option.goes_out:
            return f"{_capital(self.better.doing)} wins {self.player} the game."
        if worse == 0 and self.worse.option.goes_out:
            return (
                f"{_capital(self.worse.doing)} loses the game, and {self.better.doing} leaves {self.player} a chance."
            )
        often, seldom = _against(better, worse)
        return f"{self.player} wins the game {often} after {self.better.doing}, and {seldom} after {self.worse.doing}."

    def reason(self) -> str:
        """Give the largest part of the difference in points, and the next if that is nearly as large."""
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
        told = [part() for part in (first, second) if parts[part] >= 0.5 * parts[first] > 0]
        return " ".join(filter(None, [self._blocking(), *told]))

    def _blocking(self) -> str:
        """Holding cards back can only look mad, unless this is said."""
        better, worse = self.better, self.worse
        seat = int((worse.out_at_once - better.out_at_once).argmax())
        is_held_back = len(better.option.end.spreads) < len(worse.option.end.spreads) and not better.option.is_draw
        if not is_held_back or worse.option.goes_out or worse.others_out <= better.others_out + _OFTEN_ENOUGH / 3:
            return ""
        if worse.out_at_once[seat] > better.out_at_once[seat] + _OFTEN_ENOUGH / 3:
            return f"Each new spread gives {self.position.players[seat]} somewhere to lay off and go out."
        return "Each new spread gives the others somewhere to lay off, and so helps them out."

    def _own_cards(self) -> str:
        better, worse = self.better, self.worse
        gain, values = _about(better.tabled - worse.tabled), self.position.pack.values
        more = sorted((better.option.put_down - worse.option.put_down).elements(), key=lambda card: -values[card])
        dearest = [card for card in more[:_MOST_NAMED] if 2 * values[card] >= values[more[0]]]
        if dearest and not better.doing.startswith("playing"):
            return f"{_capital(better.doing)} gets {_named(dearest)} down at once, and {gain} more in all."
        return f"{_capital(better.doing)} puts {gain} more on the table by the end of the hand."

    def _others_cards(self) -> str:
        better, worse, names = self.better, self.worse, self.position.players
        gain = _about(worse.others_tabled - better.others_tabled)
        rival = names[1 - self.position.seat] if len(names) == 2 else ""
        puts = f"{rival} puts down {gain} more" if rival else f"the others put down {gain} more each"
        taker, thrown = int(worse.takers.argmax()), worse.option.discard
        is_fed = worse.takers.sum() > better.takers.sum() + _OFTEN_ENOUGH
        if thrown and thrown is not better.option.discard and is_fed:
            how_often = _times(worse.takers[taker])
            return f"{names[taker]} picks up {_named([thrown])} {how_often}, and {puts.removeprefix(f'{rival} ')}."
        if worse.turns > better.turns + 1:
            return f"After {worse.doing} the hand goes on longer, and {puts}."
        if len(better.option.taken) > len(worse.option.taken):
            return f"{_capital(worse.doing)} leaves {_named(better.option.taken[:1])} in the pile, and {puts}."
        return f"After {worse.doing}, {puts}."

    def _caught(self) -> str:
        better, worse, position = self.better, self.worse, self.position
        seat = int(worse.out_at_once.argmax())
        name, held, values = position.players[seat], position.hands[seat].size, position.pack.values
        extra = list((worse.option.kept - better.option.kept).elements())
        if not extra or worse.out_at_once[seat] < _OFTEN_ENOUGH:
            return f"After {worse.doing}, {self.player} is caught with {_about(worse.held - better.held)} more."
        dearest = [card for card in extra if 4 * values[card] >= max(map(values.__getitem__, extra))]
        had = "was floating" if not held else "had one card left" if held == 1 else f"had {held} cards left"
        is_one = len(dearest) == 1
        fate = f"{'counts' if is_one else 'count'} against {self.player}"
        fate = f"{'goes' if is_one else 'go'} to {name}" if position.pack.rules.caught == "to-winner" else fate
        return (
            f"{f'{name} {had}, and' if held <= _FEW_CARDS else name} goes out before {self.player}’s next turn "
            f"{_times(worse.out_at_once[seat])}. Then {_named(dearest)} {fate}."
        )

    def _going_out(self) -> str:
        better, worse = self.better, self.worse
        if better.option.goes_out and not worse.option.goes_out:
            how = f"By {better.doing}, {self.player} goes out" if better.option.taken else f"{self.player} can go out"
            return f"{how} at once. Otherwise someone else goes out first {_times(worse.others_out)}."
        if better.option.is_draw and better.out_now > worse.out_now + _OFTEN_ENOUGH:
            return f"A draw lets {self.player} go out at once {_times(better.out_now)}."
        if better.out < worse.out + 0.02:
            return f"After {better.doing}, the cards that the others are caught with do {self.player} more good."
        often, seldom = _against(better.out, worse.out)
        few, many = (side.option.kept.total() for side in (better, worse))
        if few < many and not (better.option.is_draw or worse.option.is_draw):
            left = f"{_capital(better.doing)} leaves {counted(few, 'card')} in hand, not {many}"
            return f"{left}, and {self.player} then goes out {often}, not {seldom}."
        return f"{self.player} goes out {often} after {better.doing}, and {seldom} after {worse.doing}."


def _capital(words: str) -> str:
    return words[0].upper() + words[1:]
