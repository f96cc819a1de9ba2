"""Players for simulated games."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from random import Random

from engine.cards import Card
from engine.table.glance import Glance, Wants, wants_of
from engine.table.legal import after_legal, lay_candidates, legal_moves, meld_candidates, moves_toward, swap_candidates
from engine.table.moves import Discard, Draw, Move, Take
from engine.table.position import Phase, Position
from engine.table.solver import TooHard, way_out

# Chooses a legal move, or None if there is none.
Bot = Callable[[Position, Random], Move | None]

_MOST_MOVES_SEEN = 200
_DEEPEST_USUAL_TAKE = 10
_MOST_CARDS_PLANNED = 12
_FEW_CARDS = 3
_WORTH_A_WILD = 10  # points


def random_bot(position: Position, random: Random) -> Move | None:
    """Picks a kind of move at random, and then a move of that kind."""
    by_kind: dict[type, list[Move]] = {}
    for move in islice(legal_moves(position), _MOST_MOVES_SEEN):
        by_kind.setdefault(type(move), []).append(move)
    return random.choice(random.choice(list(by_kind.values()))) if by_kind else None


def simple_bot(position: Position, random: Random) -> Move | None:
    """Goes out when it can, takes what pays, plays what it can, and throws the card that goes with least.

    It sees only its own hand, the table, the pile and how many cards the others hold.
    """
    wants = wants_of(position.pack, position.spreads)
    wishes = (_ways_to_start if position.phase is Phase.DRAW else _ways_to_go_on)(position, wants, random)
    wished = next((move for move in wishes if after_legal(position, move)), None)
    return wished or (next(legal_moves(position), None) if position.phase is Phase.PLAY else None)


def _fewest_held_by_others(position: Position) -> int:
    return min(hand.size for seat, hand in enumerate(position.hands) if seat != position.seat)


def _ways_to_start(position: Position, wants: Wants, random: Random) -> Iterator[Move]:
    pack, rules = position.pack, position.pack.rules
    glance = Glance(pack, position.hand.cards)
    # The nearer anyone is to going out, the likelier a spare card is to be caught. Nerve varies from turn to turn.
    risk = random.uniform(0.5, 1.5) * 3 / (1 + min(position.hand.size, _fewest_held_by_others(position)))
    gains: dict[int, float] = {}
    for count, card in enumerate(position.pile[: -_DEEPEST_USUAL_TAKE - 1 : -1], 1):
        glance.add((card,))
        may_lay = count == 1 or rules.deep_take == "any-play"
        uses = glance.playable(wants) if may_lay else glance.in_spreads()
        if glance.wilds and pack.values[card] * glance.wilds >= _WORTH_A_WILD:
            uses |= glance.in_pairs()
        if card.faces & (uses | pack.wild_faces):
            useful = uses | glance.playable(wants) | pack.wild_faces
            gain = sum(pack.values[each] * (1 if each.faces & useful else -risk) for each in position.pile[-count:])
            gains[count] = gain + 2 * pack.values[card]  # The cards that it brings down with it score too.
    for count in sorted((count for count in gains if gains[count] > 0), key=lambda count: -gains[count]):
        # A card that only looks useful would be passed back and forth for ever, if nobody ever lost interest.
        if count > 1 or rules.top_take == "must-play" or random.random() < 0.95:
            yield Take(count=count)
    yield Draw()


def _ways_to_go_on(position: Position, wants: Wants, random: Random) -> Iterator[Move]:
    pack, held = position.pack, position.hand.cards
    glance = Glance(pack, held)
    if len(held) <= _MOST_CARDS_PLANNED and glance.might_go_out(wants):
        with suppress(TooHard):
            if plan := way_out(position):
                yield plan.moves[0]
    if position.obligation and position.obligation.rule != "keep":
        yield from meld_candidates(position, 0, containing=position.obligation.card)
        yield from moves_toward(position, position.obligation.card)
    if glance.faces & wants.for_wilds:
        yield from swap_candidates(position)
    if glance.in_spreads():
        yield from meld_candidates(position, 0)
    if glance.faces & (wants.in_sets | wants.in_runs):
        yield from (lay for lay in lay_candidates(position) if not pack.could_be_wild(lay.cards[0].card))
    if glance.wilds:
        yield from _plays_with_wilds(position, glance, random)
    if not held:
        return
    paired, in_danger = glance.in_pairs(), _fewest_held_by_others(position) <= _FEW_CARDS

    def keenness(card: Card) -> tuple[bool, float]:
        dearness = pack.values[card] / (pack.values[card] + _WORTH_A_WILD)
        return pack.could_be_wild(card), bool(card.faces & paired) - in_danger * 2 * dearness + random.random()

    yield from map(Discard, sorted(dict.fromkeys(held), key=keenness))


def _plays_with_wilds(position: Position, glance: Glance, random: Random) -> Iterator[Move]:
    """A wild goes with the dearest pair. With no pair it is kept for one, until the hand looks like ending."""
    if glance.in_pairs():
        melds = list(meld_candidates(position, 1))
        random.shuffle(melds)
        yield from sorted(melds, key=lambda meld: -sum(position.pack.values[card] for card, _ in meld.cards))
    if min(position.hand.size, _fewest_held_by_others(position)) <= _FEW_CARDS or random.random() < 0.2:
        if glance.wilds > 1:
            yield from islice(meld_candidates(position, 2), _MOST_MOVES_SEEN)
        lays = list(lay_candidates(position))
        yield from random.sample(lays, len(lays))
