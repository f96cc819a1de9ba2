"""Spreads: how some cards can be read as a new one, and where a card can be added to one."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, lru_cache, reduce
from itertools import permutations
from operator import and_, ne, or_
from typing import Literal, NamedTuple

from engine.cards import ACE, RANK_LETTERS, RANKS, SUIT_FACES, SUITS, Card, card_of, faces_of
from engine.rules import Rules
from engine.table.holding import pair_up
from engine.table.moves import Named
from engine.table.pack import Pack
from engine.wording import counted

LONGEST_RUN = 13
# A card's place in a run is its rank, and 14 for a high ace. Places go on past both ends where runs turn the corner.
_PLACES = {"low": range(1, 14), "high": range(2, 15), "either": range(1, 15), "wrap": range(-13, 28)}
SMALLEST_SPREAD = 3
# Past this many undeclared wilds in one run, only the likeliest order of them is tried.
_MOST_WILDS_PERMUTED = 5
NOT_WILD = "the {} is not wild, so it cannot stand for another card"


class Played(NamedTuple):
    """A card on the table. It lies in front of `seat`, and scores for them."""

    card: Card
    stands_for: Card
    seat: int
    below_two: bool = False

    @property
    def is_stand_in(self) -> bool:
        return not self.card.could_be(self.stands_for)

    def __str__(self) -> str:
        if not self.is_stand_in:
            return str(self.card)
        return f"{self.card}={self.stands_for if self.stands_for.known else RANK_LETTERS[self.stands_for.rank]}"


class Spread(NamedTuple):
    """A set, in the order played; a run, from its `low` place up; or a loose spread, which anything fits."""

    kind: Literal["set", "run", "loose"]
    owner: int
    cards: tuple[Played, ...]
    low: int = 0

    @property
    def high(self) -> int:
        return self.low + len(self.cards) - 1

    @property
    def suit(self) -> str:
        return self.cards[0].stands_for.suit

    def has(self, card: Card) -> bool:
        """Whether it could hold that card, or a wild for it."""
        return any((played.card.faces | played.stands_for.faces) & card.faces for played in self.cards)

    def __str__(self) -> str:
        return " ".join(map(str, self.cards))


def run_places(rules: Rules) -> range:
    return _PLACES[rules.ace]


@cache
def card_at(place: int, suit: str) -> Card:
    return card_of((place - 1) % 13 + 1, suit)


def could_stand_for(pack: Pack, named: Named) -> int:
    """The faces that a card being played could take the part of."""
    card, declared = named
    faces = -1 if card.faces & pack.wild_faces else card.faces
    return faces & declared.faces if declared else faces


def suits_allowed(pack: Pack, cards: list[Card]) -> bool:
    """Whether these cards may share a set, as far as their suits go."""
    if pack.rules.set_suits == "any":
        return True
    naturals = [card for card in cards if not pack.could_be_wild(card)]
    suits = [card.suit for card in naturals if card.suit]
    return len(naturals) <= 4 and len(suits) == len(set(suits))


def room_in(rules: Rules, spread: Spread) -> int:
    return (rules.set_max if spread.kind == "set" else LONGEST_RUN) - len(spread.cards)


def places_beyond(rules: Rules, spread: Spread) -> tuple[range, range]:
    """The free places of a run, outwards from its high end and from its low end."""
    places, room, low, high = run_places(rules), room_in(rules, spread), spread.low, spread.high
    return range(high + 1, min(high + room + 1, places.stop)), range(low - 1, max(low - room, places.start) - 1, -1)


def extended(spread: Spread, card: Card, place: int, seat: int) -> Spread:
    """A run with a card added at the place next to one of its ends."""
    stands_for = card_at(place, spread.suit)
    if place < spread.low:
        return Spread(
            "run", spread.owner, (Played(card, stands_for, seat, stands_for.rank == ACE), *spread.cards), place
        )
    return Spread("run", spread.owner, (*spread.cards, Played(card, stands_for, seat)), spread.low)


def loosened(spread: Spread, played: Played) -> Spread:
    """A spread with a card added whether or not it fits."""
    return Spread("loose", spread.owner, (*spread.cards, played))


def lay_offs(
    pack: Pack, spread: Spread, named: Named, seat: int, others: tuple[Named, ...] = ()
) -> Iterator[tuple[Spread, tuple[Named, ...]]]:
    """Each way to add a card to a set or a run, high end first, with what is left of `others`.

    `others` are cards being laid off with this one. They may bridge the gap between it and the end of a run.
    """
    faces = could_stand_for(pack, named)
    if spread.kind == "set":
        rank = spread.cards[0].stands_for
        if (
            faces & rank.faces
            and room_in(pack.rules, spread) > 0
            and suits_allowed(pack, [named.card, *(played.card for played in spread.cards)])
        ):
            yield Spread("set", spread.owner, (*spread.cards, Played(named.card, rank, seat))), others
        return
    suit = spread.suit
    if not faces & SUIT_FACES[suit]:
        return
    for places in places_beyond(pack.rules, spread):
        for gap, place in enumerate(places[: len(others) + 1]):
            if faces & card_at(place, suit).faces:
                for bridged, left in _bridges(pack, spread, places[:gap], others, seat):
                    yield extended(bridged, named.card, place, seat), left


def _bridges(
    pack: Pack, run: Spread, places: range, cards: tuple[Named, ...], seat: int
) -> Iterator[tuple[Spread, tuple[Named, ...]]]:
    if not places:
        yield run, cards
        return
    for named in dict.fromkeys(cards):
        if could_stand_for(pack, named) & card_at(places[0], run.suit).faces:
            at = cards.index(named)
            longer = extended(run, named.card, places[0], seat)
            yield from _bridges(pack, longer, places[1:], cards[:at] + cards[at + 1 :], seat)


def fits(pack: Pack, spread: Spread, card: Card) -> bool:
    """Whether the rules let this card be laid off on this spread. An illegal spread obliges nobody."""
    return spread.kind != "loose" and any(lay_offs(pack, spread, Named(card), spread.owner))


class _Window(NamedTuple):
    """One run that there could be."""

    suit: str
    low: int
    cards: list[Card]
    faces: list[int]  # of each card
    all_faces: int


@lru_cache(maxsize=8192)
def readings(pack: Pack, cards: tuple[Named, ...], seat: int) -> tuple[Spread, ...]:
    """Every legal spread that these cards could be, the preferred one first."""
    if len(cards) < SMALLEST_SPREAD:
        return ()
    faces, declared, sure_naturals = [], [], 0
    for named in cards:
        faces.append(could_stand_for(pack, named))
        sure_naturals += not named.card.faces & pack.wild_faces
        if named.stands_for:
            declared.append(named.stands_for)
    sets, runs = _sets(pack, cards, faces, seat), _runs(pack, cards, faces, seat)
    fewest_naturals = max(pack.rules.naturals, 0 if declared else 1)
    if sure_naturals < fewest_naturals:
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
            return NOT_WILD.format(named.card)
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
    return _ranks_among(reduce(and_, map(_in_every_suit, faces)))


@lru_cache(maxsize=1024)
def _in_every_suit(faces: int) -> int:
    return faces_of(_ranks_among(faces))


@lru_cache(maxsize=1024)
def _ranks_among(faces: int) -> list[Card]:
    return [rank for rank in map(card_of, RANKS) if rank.faces & faces]


@lru_cache(maxsize=1024)
def _in_every_rank(faces: int) -> int:
    return sum(suit for suit in SUIT_FACES.values() if suit & faces)


def _sets(pack: Pack, cards: tuple[Named, ...], faces: list[int], seat: int) -> list[Spread]:
    ranks = _common_ranks(faces)
    if not ranks or len(cards) > pack.rules.set_max or not suits_allowed(pack, [card for card, _ in cards]):
        return []
    return [Spread("set", seat, tuple([Played(card, rank, seat) for card, _ in cards])) for rank in ranks]


def _runs(pack: Pack, cards: tuple[Named, ...], faces: list[int], seat: int) -> list[Spread]:
    size = len(cards)
    if size > LONGEST_RUN or not reduce(and_, map(_in_every_rank, faces)):
        return []
    needed = reduce(or_, [could for could in faces if not could & could - 1], 0)
    upwards = list(range(size))
    found = []
    for window in _windows(run_places(pack.rules), size, max(faces)):
        if needed & ~window.all_faces:
            continue
        for order in _orders(pack, cards, window, faces):
            lying = cards if order == upwards else [cards[order.index(at)] for at in upwards]
            played = [
                Played(lying[at].card, part, seat, part.rank == ACE and at < size - 1)
                for at, part in enumerate(window.cards)
            ]
            preference = (order != upwards, order != upwards[::-1], -window.low, SUITS.index(window.suit))
            found.append((preference, Spread("run", seat, tuple(played), window.low)))
    if len(found) < 2:
        return [spread for _, spread in found]
    return list(dict.fromkeys(spread for _, spread in sorted(found, key=lambda item: item[0])))


@lru_cache(maxsize=4096)
def _windows(places: range, size: int, containing: int) -> list[_Window]:
    """Every run of `size` cards that has one of some faces in it."""
    if containing != -1:
        return [window for window in _windows(places, size, -1) if window.all_faces & containing]
    lows = [low for low in RANKS if low in places and low + size - 1 in places]
    runs = [(suit, low, [card_at(low + at, suit) for at in range(size)]) for suit in SUITS for low in lows]
    return [_Window(suit, low, cards, [card.faces for card in cards], faces_of(cards)) for suit, low, cards in runs]


def _orders(pack: Pack, cards: tuple[Named, ...], window: _Window, faces: list[int]) -> Iterator[list[int]]:
    """The orders worth trying for the cards in one run, each as the index that every card gets."""
    # Written in order, with no two cards that could change places.
    if sum(map(ne, faces, window.faces)) <= (-1 in faces):
        yield list(range(len(cards)))
        return
    options = [sum([1 << at for at, face in enumerate(window.faces) if face & could]) for could in faces]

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
            1 << at for at, other in enumerate(window.cards) if card.rank and other.could_be(card)
        )
        if own_place and (pinned := pair_up([*options[:index], own_place, *options[index + 1 :]])):
            yield pinned
    which_wild_matters = pack.rules.swap == "yes" or pack.rules.table_joker == "as-card"
    if which_wild_matters and len(free) <= _MOST_WILDS_PERMUTED and len({cards[index] for index in free}) > 1:
        for places in permutations(order[index] for index in free):
            moved = dict(zip(free, places, strict=True))
            if allowed(other := [moved.get(index, at) for index, at in enumerate(order)]):
                yield other
