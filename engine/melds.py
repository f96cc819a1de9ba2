"""The ways in which some cards can be read as a new spread."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from itertools import permutations

from engine.cards import ACE, RANKS, SUITS, Card, card_of
from engine.moves import Named
from engine.pack import Pack
from engine.pairing import pair_up
from engine.spreads import LONGEST_RUN, Played, Spread, card_at, could_stand_for, run_places, suits_allowed
from engine.wording import counted

SMALLEST_SPREAD = 3
# Past this many undeclared wilds in one run, only the likeliest order of them is tried.
_MOST_WILDS_PERMUTED = 5


@lru_cache(maxsize=8192)
def readings(pack: Pack, cards: tuple[Named, ...], seat: int) -> tuple[Spread, ...]:
    """Every legal spread that these cards could be, the preferred one first."""
    if len(cards) < SMALLEST_SPREAD:
        return ()
    declared = [named.stands_for for named in cards if named.stands_for]
    fewest_naturals = max(pack.rules.naturals, 0 if declared else 1)
    sets, runs = (
        tuple(spread for spread in spreads if _naturals(spread) >= fewest_naturals)
        for spreads in (_sets(pack, cards, seat), _runs(pack, cards, seat))
    )
    if declared:
        # `=8H` speaks of a run and `=8` of a set, but the other is better than refusing the play.
        return (runs or sets) if any(card.known for card in declared) else (sets or runs)
    return sets + runs


def why_no_spread(pack: Pack, cards: tuple[Named, ...]) -> str:
    """The reason that these cards have no readings."""
    rules = pack.rules
    if len(cards) < SMALLEST_SPREAD:
        return "a spread needs at least three cards"
    for named in cards:
        if not could_stand_for(pack, named):
            return f"the {named.card} is not wild, so it cannot stand for another card"
    if any(_sets(pack, cards, 0)) or any(_runs(pack, cards, 0)):
        if rules.naturals:
            return f"a new spread needs {counted(rules.naturals, 'card')} that stand for themselves"
        return "no card stands for itself, so say what one of them is, as in JK=8 or JK=8H"
    if _common_faces(pack, cards):
        if len(cards) > rules.set_max:
            return f"a set has at most {rules.set_max} cards"
        return "the cards of a set must be of different suits"
    if any(named.card.rank == ACE for named in cards) and rules.ace != "wrap":
        ace = "runs do not turn the corner" if rules.ace == "either" else f"the ace is {rules.ace}"
        return f"they are neither of one rank nor in sequence in one suit ({ace})"
    return "they are neither of one rank nor in sequence in one suit"


def _naturals(spread: Spread) -> int:
    return sum(not played.is_stand_in for played in spread.cards)


def _common_faces(pack: Pack, cards: tuple[Named, ...]) -> list[Card]:
    """The ranks that all of the cards could stand for."""
    ranks = [card_of(rank) for rank in RANKS]
    for named in cards:
        faces = could_stand_for(pack, named)
        ranks = [rank for rank in ranks if rank.faces & faces]
    return ranks


def _sets(pack: Pack, cards: tuple[Named, ...], seat: int) -> Iterator[Spread]:
    if len(cards) <= pack.rules.set_max and suits_allowed(pack, [named.card for named in cards]):
        for rank in _common_faces(pack, cards):
            yield Spread("set", seat, tuple(Played(named.card, rank, seat) for named in cards))


def _runs(pack: Pack, cards: tuple[Named, ...], seat: int) -> list[Spread]:
    size = len(cards)
    if size > LONGEST_RUN:
        return []
    faces = [could_stand_for(pack, named) for named in cards]
    upwards = list(range(size))
    found = []
    for suit, low, window in _windows(run_places(pack.rules), size, min(faces, key=lambda f: (f < 0, f.bit_count()))):
        options = [sum(1 << at for at, card in enumerate(window) if card.faces & could) for could in faces]
        for order in _orders(pack, cards, window, options):
            played = [
                Played(cards[index].card, window[at], seat, window[at].rank == ACE and at < size - 1)
                for at, index in sorted(zip(order, upwards, strict=True))
            ]
            preference = (order != upwards, order != upwards[::-1], -low, SUITS.index(suit))
            found.append((preference, Spread("run", seat, tuple(played), low)))
    return list(dict.fromkeys(spread for _, spread in sorted(found, key=lambda item: item[0])))


@lru_cache(maxsize=4096)
def _windows(places: range, size: int, containing: int) -> list[tuple[str, int, list[Card]]]:
    """Every run of `size` cards that has one of some faces in it, as its suit, its low place and its cards."""
    lows = [low for low in RANKS if low in places and low + size - 1 in places]
    windows = [(suit, low, [card_at(low + at, suit) for at in range(size)]) for suit in SUITS for low in lows]
    return [window for window in windows if any(card.faces & containing for card in window[2])]


def _orders(pack: Pack, cards: tuple[Named, ...], window: list[Card], options: list[int]) -> Iterator[list[int]]:
    """The orders worth trying for the cards in one run, each as the index that every card gets."""

    def allowed(order: list[int]) -> bool:
        return all(option >> at & 1 for option, at in zip(options, order, strict=True))

    order = pair_up(options)
    if order is None:
        return
    upwards = list(range(len(cards)))
    order = next(filter(allowed, (upwards, upwards[::-1])), order)
    yield order
    free = [index for index, option in enumerate(options) if option & option - 1]
    if len(free) < 2:
        return
    for index in free:
        # A card of the wild rank may have to stand for itself, to count as a natural.
        card = cards[index].card
        own_place = options[index] & sum(
            1 << at for at, other in enumerate(window) if card.rank and other.could_be(card)
        )
        if own_place and (pinned := pair_up([*options[:index], own_place, *options[index + 1 :]])):
            yield pinned
    which_wild_matters = pack.rules.swap == "yes" or pack.rules.table_joker == "as-card"
    if which_wild_matters and len(free) <= _MOST_WILDS_PERMUTED and len({cards[index] for index in free}) > 1:
        for places in permutations(order[index] for index in free):
            moved = dict(zip(free, places, strict=True))
            if allowed(other := [moved.get(index, at) for index, at in enumerate(order)]):
                yield other
