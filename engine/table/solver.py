"""The best way to finish a turn: the most points on the table, or a way to go out.

Every way in which the hand's cards could go down together is an option, and the options that lose the fewest points are
chosen by branch and bound.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import combinations
from typing import NamedTuple

from engine.cards import ACE, DECK, JOKER, RANKS, SUITS, Card, card_of, in_order
from engine.problems import Illegal
from engine.table.glance import might_be_met
from engine.table.moves import Discard, EndTurn, Lay, Meld, Move, Named, Swap
from engine.table.pack import Pack
from engine.table.play import could_be_forced, may_lay_off, met_by, play
from engine.table.position import Position
from engine.table.scoring import played_by, table_values
from engine.table.spreads import (
    LONGEST_RUN,
    SMALLEST_SPREAD,
    Played,
    Spread,
    card_at,
    fits,
    places_beyond,
    room_in,
    run_places,
    suits_allowed,
)

FIELD_BITS = 6  # room for the 16 jokers of the largest pack, and a bit to borrow from
NO_WAY = 1 << 40
# In steps, never in seconds, so that a result is the same on every computer.
_BUDGET = 400_000


class Placing(NamedTuple):
    need: int = 0  # what it spends, packed
    loss: int = 0  # how far its cards score below the most that they could
    wilds: int = 0  # how many of them are wild cards
    naturals: int = 0  # how many of them stand for themselves
    places: tuple[tuple[int, Card], ...] = ()  # for each card in playing order, its kind and what it stands for
    on: int | None = None  # the index of the spread that it is laid on


class Options:
    """`shunned` is a card that must not fit any spread that an option leaves, because it is to be the last discard.

    With `all_go`, no card will be kept for its points, so wilds of different values can take each other's places.
    """

    def __init__(self, position: Position, shunned: Card | None = None, *, all_go: bool = False) -> None:
        self.position, self.pack, self.shunned, self._all_go = position, position.pack, shunned, all_go
        held = [card for card in in_order(position.hand.cards) if card.known]
        plain = [card for card in held if not self.pack.could_be_wild(card)]
        wild: dict[object, list[Card]] = {}
        for card in held:
            if self.pack.could_be_wild(card):
                wild.setdefault(self._sameness(card), []).append(card)
        self._kind_of = {card: kind for kind, card in enumerate(dict.fromkeys(plain))}
        # The cards of each kind can take each other's places. The wild kinds come last, and then the spreads.
        self.kinds = [*([card] * plain.count(card) for card in self._kind_of), *wild.values()]
        self.wild_kinds = range(len(self._kind_of), len(self.kinds))
        self._kind_of_any = {card: kind for kind, cards in enumerate(self.kinds) for card in cards}
        self.wilds = len(held) - len(plain)
        self.worth = [_most_points(self.pack, cards[0]) for cards in self.kinds]
        self._about = [
            (cards[0], 1 << FIELD_BITS * kind, kind in self.wild_kinds, self.pack.value_is_fixed(cards[0]))
            for kind, cards in enumerate(self.kinds)
        ]
        counts = [*map(len, self.kinds), *[1] * len(position.spreads)]
        self.start = sum(count << FIELD_BITS * field for field, count in enumerate(counts))
        self.guards = sum(1 << FIELD_BITS * (field + 1) - 1 for field in range(len(counts)))
        # A run of six is two runs of three, unless each would need naturals or the extra ends would matter.
        self._splits = not self.pack.rules.naturals and shunned is None

    def _sameness(self, card: Card) -> object:
        duty = self.position.obligation
        if card is self.shunned or self.pack.rules.naturals or (duty and card in duty.taken):
            return card
        if self._all_go and self.pack.value_is_fixed(card):
            return None
        return card if card is JOKER else self.pack.table_value(card, card, False)

    def kind_of(self, card: Card) -> int:
        return self._kind_of_any[card]

    def spread_field(self, index: int) -> int:
        return 1 << FIELD_BITS * (len(self.kinds) + index)

    def cards_of(self, option: Placing) -> list[Card]:
        left = [iter(cards) for cards in self.kinds]
        return [next(left[kind]) for kind, _ in option.places]

    def _grown(self, options: Iterable[Placing], kinds: Iterable[int], part: Card, low: bool = False) -> list[Placing]:
        """Each option with one more card, of any of some kinds, standing for `part`."""
        spendable, guards = self.start | self.guards, self.guards
        best: dict[tuple[int, int], Placing] = {}
        for kind in kinds:
            card, unit, wild, is_fixed = self._about[kind]
            natural = self.pack.rules.naturals > 0 and card.could_be(part)
            short = 0 if is_fixed else self.worth[kind] - self.pack.table_value(card, part, low)
            for need, loss, wilds, naturals, places, on in options:
                if (spendable - need - unit) & guards == guards:
                    key = need + unit, naturals + natural
                    if key not in best or loss + short < best[key].loss:
                        best[key] = Placing(key[0], loss + short, wilds + wild, key[1], (*places, (kind, part)), on)
        return list(best.values())

    def _at_place(self, options: list[Placing], part: Card, low: bool) -> list[Placing]:
        own = self._kind_of.get(part)
        return self._grown(options, self.wild_kinds if own is None else (own, *self.wild_kinds), part, low)

    def _of_rank(self, begun: Placing, rank: Card, room: int, there: Sequence[Played] = ()) -> Iterator[Placing]:
        """Every way to add up to `room` cards to a set that has some cards `there` already."""
        kinds = [*(kind for card, kind in self._kind_of.items() if card.rank == rank.rank), *self.wild_kinds]
        options = [begun]
        for _ in range(room):
            options = self._grown(options, kinds, rank)
            if self.pack.rules.set_suits == "different":
                old = [played.card for played in there]
                options = [option for option in options if suits_allowed(self.pack, old + self.cards_of(option))]
            if not options:
                return
            for option in options:
                if not self.shunned or not self._is_spoilt(Spread("set", 0, (*there, *self._played(option)))):
                    yield option

    def _played(self, option: Placing) -> list[Played]:
        return [Played(card, part, 0) for card, (_, part) in zip(self.cards_of(option), option.places, strict=True)]

    def _is_spoilt(self, spread: Spread) -> bool:
        return self.shunned is not None and fits(self.pack, spread, self.shunned)

    def _run_is_spoilt(self, suit: str, low: int, length: int) -> bool:
        if self.shunned is None:
            return False
        parts = [card_at(place, suit) for place in range(low, low + length)]
        return self._is_spoilt(Spread("run", 0, tuple(Played(part, part, 0) for part in parts), low))

    def melds(self, containing: Card | None = None, spare_places: int = 0) -> Iterator[Placing]:
        """New spreads. `containing` keeps to that card's rank and suit, and `spare_places` allows longer runs."""
        anchor = None if containing is None or self.pack.could_be_wild(containing) else containing
        fewest = self.pack.rules.naturals
        held_ranks = [cards[0].rank for cards in self.kinds[: self.wild_kinds.start] for _ in cards]
        for rank in [anchor.rank] if anchor else RANKS:
            if held_ranks.count(rank) + self.wilds >= SMALLEST_SPREAD:
                for option in self._of_rank(Placing(), card_of(rank), self.pack.rules.set_max):
                    if len(option.places) >= SMALLEST_SPREAD and option.naturals >= fewest:
                        yield option
        longest = min(2 * SMALLEST_SPREAD - 1 + spare_places, LONGEST_RUN) if self._splits else LONGEST_RUN
        for suit in anchor.suit if anchor else SUITS:
            yield from (option for option in self._runs(suit, longest) if option.naturals >= fewest)

    def _runs(self, suit: str, longest: int) -> Iterator[Placing]:
        places = run_places(self.pack.rules)
        held = [card_at(place, suit) in self._kind_of for place in range(len(RANKS) + SMALLEST_SPREAD)]
        for low in RANKS:
            if low not in places or sum(held[low : low + SMALLEST_SPREAD]) + self.wilds < SMALLEST_SPREAD:
                continue
            options = [Placing()]
            for length, place in enumerate(range(low, min(low + longest, places.stop)), 1):
                part = card_at(place, suit)
                # An ace is low only when another card follows it.
                ending = self._at_place(options, part, False)
                if not ending:
                    break
                if length >= SMALLEST_SPREAD and not self._run_is_spoilt(suit, low, length):
                    yield from ending
                options = self._at_place(options, part, True) if part.rank == ACE else ending

    def lay_offs(self) -> Iterator[Placing]:
        """On each spread but a loose one, whose shape is not known."""
        for index, spread in enumerate(self.position.spreads):
            begun, room = Placing(self.spread_field(index), on=index), room_in(self.pack.rules, spread)
            if spread.kind == "set":
                yield from self._of_rank(begun, spread.cards[0].stands_for, room, spread.cards)
            elif spread.kind == "run":
                yield from self._extensions(begun, spread, room)

    def _extensions(self, begun: Placing, run: Spread, room: int) -> Iterator[Placing]:
        above, below = places_beyond(self.pack.rules, run)
        if self._splits:
            above, below = above[: SMALLEST_SPREAD - 1], below[: SMALLEST_SPREAD - 1]
        upwards = [begun]
        for up in range(len(above) + 1):
            if up:
                upwards = self._at_place(upwards, card_at(above[up - 1], run.suit), False)
            options = upwards
            for down in range(min(len(below), room - up) + 1):
                if down:
                    # The last free place is at both ends at once, and a card for it goes on the high one.
                    goes_high = up + down == room and run.high + up + 1 in run_places(self.pack.rules)
                    part = card_at(below[down - 1], run.suit)
                    options = self._at_place(options, part, part.rank == ACE and not goes_high)
                if not options:
                    break
                if up + down and not self._run_is_spoilt(run.suit, run.low - down, len(run.cards) + up + down):
                    yield from options


@lru_cache(maxsize=2048)
def _most_points(pack: Pack, card: Card) -> int:
    parts = [*DECK, *map(card_of, RANKS)] if card is JOKER else [card]
    return max(pack.table_value(card, part, low) for part in parts for low in (False, part.rank == ACE))


def cheapest(options: Iterable[Placing]) -> list[Placing]:
    """One for each thing that can be spent: the one that loses least."""
    best: dict[int, Placing] = {}
    for option in options:
        if option.need not in best or option.loss < best[option.need].loss:
            best[option.need] = option
    return list(best.values())


class TooHard(Exception):
    """The search ran out of its budget."""


class Selection(NamedTuple):
    loss: int
    options: tuple[Placing, ...]


def _first_field(packed: int) -> int:
    return ((packed & -packed).bit_length() - 1) // FIELD_BITS


class Chooser:
    """Unless `may_keep`, every card must go down. The spreads in `must_use` must each be laid on."""

    def __init__(self, hand: Options, options: Iterable[Placing], *, may_keep: bool, must_use: int = 0) -> None:
        self._guards, self._must_use, self._budget = hand.guards, must_use, _BUDGET
        self._plain = (1 << FIELD_BITS * hand.wild_kinds.start) - 1
        self._cards = (1 << FIELD_BITS * len(hand.kinds)) - 1
        self._by_kind: list[list[Placing]] = [[] for _ in hand.kinds]
        for option in options:
            self._by_kind[_first_field(option.need)].append(option)
        for kind, own in enumerate(self._by_kind):
            if may_keep:
                own.append(Placing(1 << FIELD_BITS * kind, hand.worth[kind], kind in hand.wild_kinds))
            own.sort(key=lambda option: (option.loss, 2 * option.wilds - len(option.places)))
        self._easier = [self._without_spare_wilds(own) for own in self._by_kind[: hand.wild_kinds.start]]
        # A spread that no card from here on could use is forgotten, so that more positions are the same one.
        self._in_use = [self._plain] * (len(self._easier) + 1)
        for kind in reversed(range(len(self._easier))):
            self._in_use[kind] = self._in_use[kind + 1]
            for need, _, _ in self._easier[kind]:
                self._in_use[kind] |= need
        self._floors: dict[tuple[int, int], tuple[int, bool]] = {}
        self._solved: dict[int, Selection] = {}
        self._beyond: dict[int, int] = {}

    def _without_spare_wilds(self, options: list[Placing]) -> list[tuple[int, int, int]]:
        """As need, loss and wilds, less those that another beats with the same plain cards."""
        kept: dict[int, list[tuple[int, int, int]]] = {}
        tight = []
        for option in sorted(options, key=lambda option: (option.loss, option.wilds, option.on is not None)):
            plain = option.need & self._plain
            need = option.need & ~self._cards | plain
            rivals = kept.setdefault(plain, [])
            if not any(wilds <= option.wilds and other in (plain, need) for other, _, wilds in rivals):
                rivals.append((need, option.loss, option.wilds))
                tight.append(((option.loss, 3 * option.wilds - len(option.places)), rivals[-1]))
        return [option for _, option in sorted(tight)]

    def _spend(self) -> None:
        self._budget -= 1
        if self._budget < 0:
            raise TooHard

    def _floor(self, state: int, wilds: int, limit: int) -> int:
        """The least loss in the easier question if that is under `limit`, or else a figure that it is not under."""
        if not state & self._plain:
            return 0
        kind = _first_field(state)
        state &= self._in_use[kind]
        floor, is_exact = self._floors.get((state, wilds), (0, False))
        if is_exact or floor >= limit:
            return floor
        self._spend()
        least, guards = NO_WAY, self._guards
        spendable = state | guards
        for need, loss, used in self._easier[kind]:
            if used <= wilds and (spendable - need) & guards == guards:
                under = min(least, limit) - loss
                if under <= 0:
                    least = min(least, loss)
                    break
                least = min(least, loss + self._floor(state - need, wilds - used, under))
                if least <= floor:
                    break
        self._floors[state, wilds] = max(least, floor), least < limit
        return max(least, floor)

    def best(self, state: int, wilds: int, limit: int = NO_WAY) -> Selection | None:
        """For what is left to spend, with `wilds` wild cards among it. None if nothing loses less than `limit`."""
        # Asking for a nearly perfect play first rules out most branches at once.
        under = 1
        while True:
            if choice := self._under(state, wilds, min(under, limit)):
                return choice
            floor = self._floor(state, wilds, under)
            if under >= limit or floor >= limit:
                return None
            under = max(floor + 1, under + under // 2 + 1)

    def _under(self, state: int, wilds: int, limit: int) -> Selection | None:
        if not state & self._cards:
            return None if state & self._must_use or limit <= 0 else Selection(0, ())
        if best := self._solved.get(state):
            return best if best.loss < limit else None
        floor = max(self._beyond.get(state, 0), self._floor(state, wilds, limit))
        if floor >= limit:
            return None
        self._spend()
        guards = self._guards
        for option in self._by_kind[_first_field(state)]:
            if option.loss >= limit or limit <= floor:
                break
            if ((state | guards) - option.need) & guards == guards and (
                rest := self._under(state - option.need, wilds - option.wilds, limit - option.loss)
            ):
                limit = option.loss + rest.loss
                best = Selection(limit, (option, *rest.options))
        if best:
            self._solved[state] = best
        else:
            self._beyond[state] = limit
        return best


class Finish(NamedTuple):
    moves: tuple[Move, ...]  # to the end of the turn
    points: int  # added to the player's cards on the table
    end: Position


def best_play(position: Position, discard: Card | None = None) -> Finish | None:
    """For a player who has drawn, and will end with `discard` if one is given. None if the turn cannot be finished.

    This and `way_out` raise `TooHard` for a hand that is far beyond any real one.
    """
    plans = (
        _plan(position, (*swaps, *moves))
        for swaps, swapped in _after_swaps(position)
        for moves in _best_plays(swapped, discard)
    )
    return max(filter(None, plans), key=lambda plan: plan.points, default=None)


def way_out(position: Position) -> Finish | None:
    """Some way for a player who has drawn to go out in this turn, if there is one."""
    for swaps, swapped in _after_swaps(position):
        for moves in _ways_to_shed(swapped):
            if (plan := _plan(position, (*swaps, *moves))) and plan.end.out is not None:
                return plan
    return None


def _plan(position: Position, moves: tuple[Move, ...]) -> Finish | None:
    end = position
    try:
        for move in moves:
            end = play(end, move)
    except Illegal:
        return None
    return Finish(moves, _on_table(end, position.seat) - _on_table(position, position.seat), end)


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
    if position.opening:  # Where the best play is too little for a first spread, it is best to play nothing.
        yield from ((Discard(card),) for card in ([discard] if discard else _cheapest_first(position, held)))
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
    if len(unknown) > 1 or (unknown and could_be_forced(position)):
        return
    for last in unknown or _cheapest_first(position, held):
        if choice := puzzle.solve([last]):
            yield from puzzle.endings(choice, last)
            careful = _Puzzle(position, may_keep=False, shunned=last) if could_be_forced(position) else None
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
    def _melds(self) -> list[Placing]:
        return cheapest(self.hand.melds())

    @cached_property
    def _lay_offs(self) -> list[Placing]:
        return cheapest(self.hand.lay_offs())

    @cached_property
    def _chooser(self) -> Chooser:
        hand, spreads = self.hand, self.position.spreads
        open_to_it = [at for at, spread in enumerate(spreads) if hand.shunned and fits(hand.pack, spread, hand.shunned)]
        must_use = sum(map(hand.spread_field, open_to_it))
        return Chooser(hand, self._melds + self._lay_offs, may_keep=self.may_keep, must_use=must_use)

    @cached_property
    def _openings(self) -> list[tuple[Placing, ...]]:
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
        openings: list[tuple[Placing, ...]] = [(meld,) for meld in self._meeting(melds, duty.card)]
        for lay in self._meeting(self._lay_offs, duty.card) if duty.rule == "any-play" else ():
            openings += [(lay,)] if free else [(meld, lay) for meld in self._melds]
        return openings

    def _has_wild(self, *cards: Card) -> bool:
        return any(map(self.position.pack.could_be_wild, cards))

    def _meeting(self, options: list[Placing], card: Card) -> list[Placing]:
        field = ((1 << FIELD_BITS) - 1) << FIELD_BITS * self.hand.kind_of(card)
        return [
            option
            for option in options
            if option.need & field and met_by(self.position, self.hand.cards_of(option), new_spread=option.on is None)
        ]

    def worth(self, cards: Sequence[Card]) -> int:
        return sum(self.hand.worth[self.hand.kind_of(card)] for card in cards if card.known)

    def solve(self, kept: Sequence[Card], under: int = NO_WAY) -> Selection | None:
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
                best = Selection(loss + rest.loss, (*opening, *rest.options))
        duty = self.position.obligation
        may_pass = (duty is None or duty.rule == "keep") and (self.may_keep or len(kept) == self.position.hand.size)
        if best or not may_pass:
            return best
        passing = self.worth(self.position.hand.cards) - self.worth(kept)
        return Selection(passing, ()) if passing < under else None

    def legal_ending(self, choice: Selection, discard: Card | None) -> tuple[Move, ...] | None:
        return next((moves for moves in self.endings(choice, discard) if _plan(self.position, moves)), None)

    def endings(self, choice: Selection, discard: Card | None) -> Iterator[tuple[Move, ...]]:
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
