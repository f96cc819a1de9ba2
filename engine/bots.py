"""Players for simulated games."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import islice
from random import Random

from engine.cards import Card
from engine.legal import after_legal, lay_candidates, legal_moves, meld_candidates, moves_toward, swap_candidates
from engine.moves import Discard, Draw, Lay, Meld, Move, Take
from engine.position import Phase, Position

# Chooses a legal move, or None if there is none.
Bot = Callable[[Position, Random], Move | None]

_MOVES_A_RANDOM_BOT_SEES = 200
_DEEPEST_USUAL_TAKE = 8


def random_bot(position: Position, random: Random) -> Move | None:
    """Picks a kind of move at random, and then a move of that kind."""
    by_kind: dict[type, list[Move]] = {}
    for move in islice(legal_moves(position), _MOVES_A_RANDOM_BOT_SEES):
        by_kind.setdefault(type(move), []).append(move)
    return random.choice(random.choice(list(by_kind.values()))) if by_kind else None


def simple_bot(position: Position, random: Random) -> Move | None:
    """Takes what it can use, plays what it can, and throws the card that goes with least."""
    wishes = _ways_to_start(position, random) if position.phase is Phase.DRAW else _ways_to_go_on(position, random)
    wished = next((move for move in wishes if after_legal(position, move)), None)
    return wished or (next(legal_moves(position), None) if position.phase is Phase.PLAY else None)


def _ways_to_start(position: Position, random: Random) -> Iterator[Move]:
    pile = position.pile
    held = position.hand.cards
    for count in range(min(len(pile), _DEEPEST_USUAL_TAKE), 0, -1):
        # With few cards left it would rather go out than gamble on a long take.
        if count <= len(held) and _company(position, pile[-count], held) >= 2 and random.random() < 0.8:
            after = after_legal(position, Take(count=count))
            if after and (after.obligation or any(meld_candidates(after, 1, containing=pile[-count]))):
                yield Take(count=count)
    yield Draw()


def _ways_to_go_on(position: Position, random: Random) -> Iterator[Move]:
    pack = position.pack
    held = position.hand.cards
    if position.obligation:
        yield from moves_toward(position, position.obligation.card)
    yield from swap_candidates(position)
    lays = list(lay_candidates(position))
    random.shuffle(lays)
    plays: list[Meld | Lay] = [*meld_candidates(position, 0)]
    plays += [lay for lay in lays if not pack.could_be_wild(lay.cards[0].card)]
    yield from (move for move in plays if len(move.cards) < len(held))
    if len(held) == 1:
        yield Discard(held[0])
    yield from plays
    with_wilds = list(meld_candidates(position, 1 if len(held) > 4 else 2))
    random.shuffle(with_wilds)
    yield from with_wilds
    if len(held) <= 3 or random.random() < 0.2:
        yield from lays
    cards = random.sample(held, len(held))
    yield from map(Discard, sorted(cards, key=lambda card: _company(position, card, held)))


def _company(position: Position, card: Card, held: tuple[Card, ...]) -> int:
    """How many of the cards held might share a spread with this one."""
    if position.pack.could_be_wild(card):
        return len(held) + 1
    return sum(
        other.rank == card.rank or (other.suit == card.suit and abs(other.rank - card.rank) in (1, 2, 11, 12))
        for other in held
    )
