"""The best way to finish a turn: the most points on the table, or a way to go out.

The search only proposes. Every plan is played through `engine.play` before it is given, so it is legal by the same
rules that check a record. Only known cards are played, and only wilds already on the table are swapped for.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from engine.analysis.choosing import NO_WAY, Choice, Chooser
from engine.analysis.glance import might_be_met
from engine.analysis.options import FIELD_BITS, Option, Options, cheapest
from engine.cards import Card, in_order
from engine.moves import Discard, EndTurn, Lay, Meld, Move, Named, Swap
from engine.obligations import met_by
from engine.play import play
from engine.position import Position
from engine.problems import Illegal
from engine.scoring import played_by, table_values
from engine.spreads import fits
from engine.turns import may_lay_off


class Plan(NamedTuple):
    moves: tuple[Move, ...]  # to the end of the turn
    points: int  # added to the player's cards on the table
    end: Position


def best_play(position: Position, discard: Card | None = None) -> Plan | None:
    """For a player who has drawn, and will end with `discard` if one is given. None if the turn cannot be finished.

    This and `way_out` raise `TooHard` for a hand that is far beyond any real one.
    """
    plans = (
        _plan(position, (*swaps, *moves))
        for swaps, swapped in _after_swaps(position)
        for moves in _best_plays(swapped, discard)
    )
    return max(filter(None, plans), key=lambda plan: plan.points, default=None)


def way_out(position: Position) -> Plan | None:
    """Some way for a player who has drawn to go out in this turn, if there is one."""
    for swaps, swapped in _after_swaps(position):
        for moves in _ways_to_shed(swapped):
            if (plan := _plan(position, (*swaps, *moves))) and plan.end.out is not None:
                return plan
    return None


def _plan(position: Position, moves: tuple[Move, ...]) -> Plan | None:
    end = position
    try:
        for move in moves:
            end = play(end, move)
    except Illegal:
        return None
    return Plan(moves, _on_table(end, position.seat) - _on_table(position, position.seat), end)


def _on_table(position: Position, seat: int) -> int:
    return sum(min(table_values(position.pack, played)) for played in played_by(position, seat))


def _after_swaps(position: Position) -> list[tuple[tuple[Swap, ...], Position]]:
    """Each set of swaps that could be made, beginning with none."""
    found: list[tuple[tuple[Swap, ...], Position]] = [((), position)]
    seen = set()
    for swaps, before in found if position.pack.rules.swap == "yes" else ():
        for number, spread in enumerate(before.spreads, 1):
            if spread.kind == "loose" or not all(played.card.known for played in spread.cards):
                continue
            parts = [played.stands_for for played in spread.cards if played.is_stand_in]
            for card in dict.fromkeys(before.hand.cards) if parts else ():
                if card.known and any(map(card.could_be, parts)):
                    try:
                        after = play(before, Swap(card, number))
                    except Illegal:
                        continue
                    if after.spreads not in seen:
                        seen.add(after.spreads)
                        found.append(((*swaps, Swap(card, number)), after))
    return found


def _best_plays(position: Position, discard: Card | None) -> Iterator[tuple[Move, ...]]:
    """Candidates, of which the best that is legal is the best of all."""
    held = in_order(position.hand.cards)
    if discard is not None and discard not in held:
        return
    puzzle = _Puzzle(position, may_keep=True)
    choice = puzzle.solve([discard] if discard else [])
    if choice is None:
        return
    if legal := puzzle.legal_ending(choice, discard):
        yield legal
        return
    # That left too few cards to end the turn with, so the choice is between emptying the hand and keeping two.
    yield from (moves for moves in _ways_to_shed(position) if discard is None or moves[-1] == Discard(discard))
    least = NO_WAY
    for pair in sorted(dict.fromkeys(combinations(held, 2)), key=puzzle.worth):
        choice = puzzle.solve(pair, least - puzzle.worth(pair)) if discard in (None, *pair) else None
        if choice and (legal := puzzle.legal_ending(choice, discard)):
            least = min(least, choice.loss + puzzle.worth(pair))
            yield legal


def _ways_to_shed(position: Position) -> Iterator[tuple[Move, ...]]:
    """The best way to play every card, and to play all but each card."""
    held = in_order(position.hand.cards)
    unknown = [card for card in held if not card.known]
    puzzle = _Puzzle(position, may_keep=False)
    if not unknown and (choice := puzzle.solve([])):
        yield from puzzle.endings(choice, None)
    rule = position.pack.rules.forced_play
    could_be_forced = rule == "last-card" or (rule == "floater" and position.floating)
    if len(unknown) > 1 or (unknown and could_be_forced):
        return
    for last in unknown or _cheapest_first(position, held):
        if choice := puzzle.solve([last]):
            yield from puzzle.endings(choice, last)
            careful = _Puzzle(position, may_keep=False, shunned=last) if could_be_forced else None
            if careful and (choice := careful.solve([last])):
                yield from careful.endings(choice, last)


def _cheapest_first(position: Position, cards: Sequence[Card]) -> list[Card]:
    return sorted(dict.fromkeys(cards), key=lambda card: position.pack.values.get(card, 0))


class _Puzzle:
    """One hand and table, with no swaps left to make."""

    def __init__(self, position: Position, *, may_keep: bool, shunned: Card | None = None) -> None:
        self.position, self.may_keep = position, may_keep
        self.hand = Options(position, shunned, all_go=not may_keep)

    @cached_property
    def _melds(self) -> list[Option]:
        return cheapest(self.hand.melds())

    @cached_property
    def _lay_offs(self) -> list[Option]:
        return cheapest(self.hand.lay_offs())

    @cached_property
    def _chooser(self) -> Chooser:
        hand, spreads = self.hand, self.position.spreads
        open_to_it = [at for at, spread in enumerate(spreads) if hand.shunned and fits(hand.pack, spread, hand.shunned)]
        must_use = sum(map(hand.spread_field, open_to_it))
        return Chooser(hand, self._melds + self._lay_offs, may_keep=self.may_keep, must_use=must_use)

    @cached_property
    def _openings(self) -> list[tuple[Option, ...]]:
        """One of these has to be part of the play, to meet a take's obligation or to earn the right to lay off."""
        duty, free = self.position.obligation, may_lay_off(self.position)
        if duty is None or duty.rule == "keep":
            return [()] if free else [(meld,) for meld in self._melds]
        if not duty.card.known or duty.card not in self.position.hand.cards:
            return []
        if not might_be_met(self.position.pack, duty):
            return []
        # Other cards of the take may lie in a run between the deepest one and the two that were held.
        between = [card for card in duty.taken[1:] if card.suit == duty.card.suit or self._has_wild(card, duty.card)]
        spare_places = len(between) + 2 if between and duty.rule == "from-hand" else 0
        melds = cheapest(self.hand.melds(duty.card, spare_places))
        openings: list[tuple[Option, ...]] = [(meld,) for meld in self._meeting(melds, duty.card)]
        for lay in self._meeting(self._lay_offs, duty.card) if duty.rule == "any-play" else ():
            openings += [(lay,)] if free else [(meld, lay) for meld in self._melds]
        return openings

    def _has_wild(self, *cards: Card) -> bool:
        return any(map(self.position.pack.could_be_wild, cards))

    def _meeting(self, options: list[Option], card: Card) -> list[Option]:
        field = ((1 << FIELD_BITS) - 1) << FIELD_BITS * self.hand.kind_of(card)
        return [
            option
            for option in options
            if option.need & field and met_by(self.position, self.hand.cards_of(option), new_spread=option.on is None)
        ]

    def worth(self, cards: Sequence[Card]) -> int:
        return sum(self.hand.worth[self.hand.kind_of(card)] for card in cards if card.known)

    def solve(self, kept: Sequence[Card], under: int = NO_WAY) -> Choice | None:
        """The best play of all but the `kept` cards, if it loses `under` some points."""
        hand, best = self.hand, None
        kinds = [hand.kind_of(card) for card in kept if card.known]
        start = hand.start - sum(1 << FIELD_BITS * kind for kind in kinds)
        wilds = hand.wilds - sum(kind in hand.wild_kinds for kind in kinds)
        for opening in sorted(self._openings, key=lambda opening: sum(option.wilds for option in opening)):
            need, loss = sum(option.need for option in opening), sum(option.loss for option in opening)
            used = sum(option.wilds for option in opening)
            limit = (best.loss if best else under) - loss
            if ((start | hand.guards) - need) & hand.guards == hand.guards and (
                rest := self._chooser.best(start - need, wilds - used, limit)
            ):
                best = Choice(loss + rest.loss, (*opening, *rest.options))
        duty = self.position.obligation
        may_pass = (duty is None or duty.rule == "keep") and (self.may_keep or len(kept) == self.position.hand.size)
        if best or not may_pass:
            return best
        passing = self.worth(self.position.hand.cards) - self.worth(kept)
        return Choice(passing, ()) if passing < under else None

    def legal_ending(self, choice: Choice, discard: Card | None) -> tuple[Move, ...] | None:
        return next((moves for moves in self.endings(choice, discard) if _plan(self.position, moves)), None)

    def endings(self, choice: Choice, discard: Card | None) -> Iterator[tuple[Move, ...]]:
        """The moves of a choice, followed by each way of ending the turn, the cheapest discard first."""
        pack, held = self.position.pack, in_order(self.position.hand.cards)
        # A card that is to be discarded goes to the back of its kind.
        kinds = [sorted(cards, key=lambda card: card is discard) for cards in self.hand.kinds]
        moves: list[Move] = []
        for option in sorted(choice.options, key=lambda option: option.on is not None):
            cards = [(kinds[kind].pop(0), part) for kind, part in option.places]
            named = tuple(Named(card, part if pack.could_be_wild(card) else None) for card, part in cards)
            for card, _ in cards:
                held.remove(card)
            if option.on is not None:
                moves += [Lay((card,), option.on + 1) for card in named]
            elif named:  # An option with no cards is one that keeps a card in the hand.
                moves.append(Meld(named))
        if not held:
            yield (*moves, EndTurn())
        for card in [discard] if discard else _cheapest_first(self.position, held):
            yield (*moves, Discard(card))
