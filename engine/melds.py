"""The ways in which some cards can be read as a new spread."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from itertools import permutations
from typing import NamedTuple

from engine.cards import ACE, RANKS, SUITS, Card, card_of, faces_of
from engine.moves import Named
from engine.pack import Pack
from engine.pairing import pair_up
from engine.spreads import LONGEST_RUN, Played, Spread, card_at, could_stand_for, run_places, suits_allowed
from engine.wording import counted

SMALLEST_SPREAD = 3
# Past this many undeclared wilds in one run, only the likeliest order of them is tried.
_MOST_WILDS_PERMUTED = 5


class _Window(NamedTuple):
    """One run that there could be."""

    suit: str
    low: int
    cards: list[Card]
    faces: int


@lru_cache(maxsize=8192)
def readings(pack: Pack, cards: tuple[Named, ...], seat: int) -> tuple[Spread, ...]:
    """Every legal spread that these cards could be, the preferred one first."""
    if len(cards) < SMALLEST_SPREAD:
        return ()
    faces = [could_stand_for(pack, named) for named in cards]
    declared = [part for _, part in cards if part]
    sets, runs = _sets(pack, cards, faces, seat), _runs(pack, cards, faces, seat)
    if fewest_naturals := max(pack.rules.naturals, 0 if declared else 1):
        sets = [spread for spread in sets if _naturals(spread) >= fewest_naturals]
        runs = [spread for spread in runs if _naturals(spread) >= fewest_naturals]
    if declared:
        # `=8H` speaks of a run and `=8` of a set, but the other is better than refusing the play.
        return tuple((runs or sets) if any(card.known for card in declared) else (sets or runs))
    return (*sets, *runs)


def why_no_spread(pack: Pack, cards: tuple[Named, ...]) -> str:
    """The reason that these cards have no readings."""
    rules = pack.rules
    if len(cards) < SMALLEST_SPREAD:
        return "a spread needs at least three cards"
    faces = [could_stand_for(pack, named) for named in cards]
    for named, could in zip(cards, faces, strict=True):
        if not could:
            return f"the {named.card} is not wild, so it cannot stand for another card"
    if _sets(pack, cards, faces, 0) or _runs(pack, cards, faces, 0):
        if rules.naturals:
            return f"a new spread needs {counted(rules.naturals, 'card')} that stand for themselves"
        return "no card stands for itself, so say what one of them is, as in JK=8 or JK=8H"
    if _common_ranks(faces):
        if len(cards) > rules.set_max:
            return f"a set has at most {rules.set_max} cards"
        return "the cards of a set must be of different suits"
    if any(named.card.rank == ACE for named in cards) and rules.ace != "wrap":
        ace = "runs do not turn the corner" if rules.ace == "either" else f"the ace is {rules.ace}"
        return f"they are neither of one rank nor in sequence in one suit ({ace})"
    return "they are neither of one rank nor in sequence in one suit"


def _naturals(spread: Spread) -> int:
    return sum(not played.is_stand_in for played in spread.cards)


def _common_ranks(faces: list[int]) -> list[Card]:
    """The ranks that all of the cards could stand for, given what each could."""
    ranks = _ranks_among(faces[0])
    for could in faces:
        ranks = [rank for rank in ranks if rank.faces & could]
    return ranks


@lru_cache(maxsize=1024)
def _ranks_among(faces: int) -> list[Card]:
    return [rank for rank in map(card_of, RANKS) if rank.faces & faces]


def _sets(pack: Pack, cards: tuple[Named, ...], faces: list[int], seat: int) -> list[Spread]:
    ranks = _common_ranks(faces)
    if not ranks or len(cards) > pack.rules.set_max or not suits_allowed(pack, [card for card, _ in cards]):
        return []
    return [Spread("set", seat, tuple([Played(card, rank, seat) for card, _ in cards])) for rank in ranks]


def _runs(pack: Pack, cards: tuple[Named, ...], faces: list[int], seat: int) -> list[Spread]:
    size = len(cards)
    if size > LONGEST_RUN:
        return []
    windows = _windows(run_places(pack.rules), size, max(faces))
    for could in faces:
        windows = [window for window in windows if window.faces & could]
    upwards = list(range(size))
    found = []
    for suit, low, window, _ in windows:
        for order in _orders(pack, cards, window, faces):
            played = [
                Played(cards[index].card, window[at], seat, window[at].rank == ACE and at < size - 1)
                for at, index in sorted(zip(order, upwards, strict=True))
            ]
            preference = (order != upwards, order != upwards[::-1], -low, SUITS.index(suit))
            found.append((preference, Spread("run", seat, tuple(played), low)))
    if len(found) < 2:
        return [spread for _, spread in found]
    return list(dict.fromkeys(spread for _, spread in sorted(found, key=lambda item: item[0])))


@lru_cache(maxsize=4096)
def _windows(places: range, size: int, containing: int) -> list[_Window]:
    """Every run of `size` cards that has one of some faces in it."""
    if containing != -1:
        return [window for window in _windows(places, size, -1) if window.faces & containing]
    lows = [low for low in RANKS if low in places and low + size - 1 in places]
    runs = [(suit, low, [card_at(low + at, suit) for at in range(size)]) for suit in SUITS for low in lows]
    return [_Window(suit, low, cards, faces_of(cards)) for suit, low, cards in runs]


def _orders(pack: Pack, cards: tuple[Named, ...], window: list[Card], faces: list[int]) -> Iterator[list[int]]:
    """The orders worth trying for the cards in one run, each as the index that every card gets."""
    if faces == [card.faces for card in window]:  # Written in order, with nothing left open.
        yield list(range(len(cards)))
        return
    options = [sum([1 << at for at, card in enumerate(window) if card.faces & could]) for could in faces]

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
