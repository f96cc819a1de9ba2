"""Random positions, and a brute force to hold the solver against. The benchmark and the tests share them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, product
from random import Random

from engine.cards import DECK, JOKER, RANKS, Card, card_of, in_order
from engine.players.simulation import NAMES
from engine.problems import Illegal
from engine.rules import BUILT_IN, Rules, with_option
from engine.rules.options import OPTIONS
from engine.table.deal import opening
from engine.table.glance import Glance, wants_of
from engine.table.holding import Holding
from engine.table.moves import Discard, EndTurn, Lay, Meld, Move, Named, Swap, Take
from engine.table.pack import pack_for
from engine.table.play import outcomes, play
from engine.table.position import Phase, Position
from engine.table.scoring import Count, played_by
from engine.table.solver import best_play, way_out

_HOUSE_RULES = {name: option.words for name, option in OPTIONS.items() if not option.numbers and name != "win"} | {
    "wild": ("none", "dealt", "dealer", "A", "Q"),
    "jokers": ("0", "1", "2"),
    "decks": ("1", "2"),
    "set-max": ("3", "4", "8"),
    "naturals": ("0", "1", "2", "3"),
    "low-ace": ("1", "5"),
    "table-joker": ("as-card", "25"),
    "first-spread": ("20", "40"),
}


def random_rules(random: Random, most_changes: int = 6) -> Rules:
    rules = random.choice(list(BUILT_IN.values()))
    for name in random.sample(list(_HOUSE_RULES), random.randint(0, most_changes)):
        rules = with_option(rules, name, random.choice(_HOUSE_RULES[name]))
    return rules


def random_position(random: Random, rules: Rules, size: int) -> Position:
    """A player who has just drawn or taken. The cards come from a corner of the pack, so that many go together."""
    low = random.choice([*RANKS, 11, 11, 12])
    ranks = [(low + step - 1) % 13 + 1 for step in range(random.randint(4, 6))]
    wild = rules.wild if isinstance(rules.wild, int) else random.choice(ranks) if rules.wild_varies else None
    pack = pack_for(rules, 3, wild)
    suits = random.choice(["SH", "SHD", "SHDC"])
    cards = [card for card in DECK if card.rank in ranks and card.suit in suits] * pack.decks + [JOKER] * pack.jokers
    random.shuffle(cards)
    held, spare = cards[:size], cards[size:]
    position = opening(pack, NAMES[:3], 2, [[], [], []], None)
    position.phase = Phase.PLAY
    for _ in range(random.choice([0, 8, 20]) if len(spare) > 4 else 0):
        position.seat = random.randrange(3)
        tried = random.sample(spare, min(len(spare), random.choice([3, 3, 4])))
        position.set_hand(position.seat, Holding(tuple(tried)))
        with suppress(Illegal):
            position = play(position, Meld(tuple(map(Named, tried))))
            for card in tried:
                spare.remove(card)
    taken = random.choice([0, 0, 0, 1, 2, 3]) if size > 3 else 0
    taken = min(taken, 1) if rules.deep_take == "never" else taken
    position.hands = (Holding(tuple(held[taken:])), Holding(), Holding())
    position.seat, position.turns, position.floating = 0, random.choice([0, 3, 3]), size == 1
    position.opening = bool(rules.first_spread) and not played_by(position, 0)
    if not taken:
        return position
    position.phase, position.pile = Phase.DRAW, tuple(held[:taken])
    return play(position, Take(count=taken))


def small_position(seed: int) -> Position:
    """Under random house rules, and small enough for brute force, which chokes on three wilds in a big hand."""
    random = Random(seed)
    while True:
        position = random_position(random, random_rules(random), random.randint(1, 6))
        wilds = sum(map(position.pack.could_be_wild, position.hand.cards))
        if wilds < 3 or (position.hand.size == 3 and len(position.spreads) < 2):
            return position


def large_position(random: Random, rules: Rules, size: int = 30, wilds: int = 6, spreads: int = 6) -> Position:
    """A big hand from the whole pack, at a table that has some spreads."""
    pack = pack_for(rules, 4, random.randint(2, 13))
    cards = [*DECK * pack.decks, *[JOKER] * pack.jokers]
    random.shuffle(cards)
    plain = [card for card in cards if not pack.could_be_wild(card)]
    position = opening(pack, NAMES[:4], 3, [[]] * 4, None)
    position.phase, position.seat, position.turns = Phase.PLAY, 1, 8
    while len(position.spreads) < spreads:
        tried = random.sample(plain, 3)
        position.set_hand(1, Holding(tuple(tried)))
        with suppress(Illegal):
            position = play(position, Meld(tuple(map(Named, tried))))
            for card in tried:
                plain.remove(card)
    position.seat = 0
    position.set_hand(0, Holding((*plain[: size - wilds], *[c for c in cards if pack.could_be_wild(c)][:wilds])))
    return position


def every_move(position: Position) -> Iterator[tuple[Move, Position]]:
    """Whatever the engine accepts of everything that a player who has drawn could try, in every reading."""
    held, numbers = in_order(position.hand.cards), range(1, len(position.spreads) + 1)
    moves: list[Move] = [EndTurn(), *map(Discard, dict.fromkeys(held))]
    for card, number in product(dict.fromkeys(held), numbers):
        moves += [Lay((Named(card),), number), Swap(card, number)]
    for cards in dict.fromkeys(each for size in range(3, len(held) + 1) for each in combinations(held, size)):
        moves.append(Meld(tuple(map(Named, cards))))
        if all(map(position.pack.could_be_wild, cards)):
            parts: list[Card] = [*DECK, *map(card_of, RANKS)]
            moves += [Meld((Named(cards[0], part), *map(Named, cards[1:]))) for part in parts]
    for move in moves:
        with suppress(Illegal):
            # A swap cannot say which of two wilds in one set it is for, so it gets the preferred one.
            yield from ((move, after) for after in outcomes(position, move)[: 1 if isinstance(move, Swap) else None])


def brute_force(start: Position) -> tuple[int | None, bool]:
    """The most points that the turn can add, or None if it cannot be finished; and whether the player can go out.

    Like the solver, it swaps only before it plays.
    """
    best, can_go_out = None, False
    before = Count(start).table(start.seat).low
    waiting, seen = [(start, True)], set()
    while waiting:
        position, may_swap = waiting.pop()
        for move, after in every_move(position):
            if isinstance(move, Discard | EndTurn):
                points = Count(after).table(start.seat).low - before
                best = points if best is None else max(best, points)
                can_go_out |= after.out is not None
            elif may_swap or not isinstance(move, Swap):
                key = _table_key(after), after.obligation, isinstance(move, Swap)
                if key not in seen:
                    seen.add(key)
                    waiting.append((after, isinstance(move, Swap)))
    return best, can_go_out


def _table_key(position: Position) -> frozenset[object]:
    """The same for tables that differ only in the order of their spreads, or of the cards in a set."""
    shapes = [(spread.owner, frozenset(Counter(spread.cards).items())) for spread in position.spreads]
    return frozenset(Counter(shapes).items())


def solver_agrees(position: Position) -> bool:
    points, can_go_out = brute_force(position)
    plan = best_play(position)
    hopeful = Glance(position.pack, position.hand.cards).might_go_out(wants_of(position.pack, position.spreads))
    return (plan.points if plan else None) == points and bool(way_out(position)) == can_go_out and hopeful >= can_go_out
