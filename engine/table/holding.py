"""The cards in one player's hand, when not all of them were seen."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from engine.cards import UNKNOWN, Card, card_with, faces_of

# No hand that people play comes near this. Past it the work for each further discard would grow without end.
MOST_DEBTS = 100


def pair_up(wants: Sequence[int]) -> list[int] | None:
    """Each want is a bit mask of the things that would do. Gives the index chosen for each, or else None."""
    holder: dict[int, int] = {}
    taken = tried = 0

    def serve(want: int) -> bool:
        nonlocal taken, tried
        if free := wants[want] & ~taken:
            holder[free & -free] = want
            taken |= free & -free
            return True
        while untried := wants[want] & ~tried:
            thing = untried & -untried
            tried |= thing
            if serve(holder[thing]):
                holder[thing] = want
                return True
        return False

    for want in range(len(wants)):
        tried = 0
        if not serve(want):
            return None
    return [thing.bit_length() - 1 for thing in sorted(holder, key=holder.__getitem__)]


class Debt(NamedTuple):
    card: Card  # what left the hand, as far as it is known
    held: int  # how many of the holding's doubtful cards had come in by then
    payers: int  # which of those it could have been, a bit for each
    slot: int | None  # its place in the pile, while it lies there and can still be named


class Holding(NamedTuple):
    cards: tuple[Card, ...] = ()  # certainly still held
    doubtful: tuple[Card, ...] = ()  # held before some debt, so perhaps gone
    debts: tuple[Debt, ...] = ()

    @property
    def size(self) -> int:
        return len(self.cards) + len(self.doubtful) - len(self.debts)

    def plus(self, cards: tuple[Card, ...]) -> Holding:
        return Holding(self.cards + cards, self.doubtful, self.debts)

    def minus(self, card: Card, slot: int | None = None) -> tuple[Holding, Card] | None:
        """The hand after `card` leaves it, and what that card can then have been. None if nothing held could be it."""
        cards = self.cards
        match = card if card.known and card in cards else None if self.debts else _best_match(cards, card)
        if match:
            at = cards.index(match)
            left = card if match is card else match.narrowed(card.faces)
            return Holding(cards[:at] + cards[at + 1 :], self.doubtful, self.debts), left
        if not card.known and card.faces & ~faces_of(cards):
            faces = card.faces & faces_of((*cards, *self.unspent()))
            if not faces:
                return None
            card = card.narrowed(faces)
        doubtful = self.doubtful + cards
        payers = _payers(doubtful, card)
        debts = (*self.debts, Debt(card, len(doubtful), payers, slot))
        # A card that has come in since the last debt is wanted by no other.
        return (Holding((), doubtful, debts), card) if payers >> len(self.doubtful) or _payable(debts) else None

    def without_known(self, cards: Iterable[Card]) -> Holding | None:
        """The hand after known cards leave it, if it is plain which of those held each was."""
        left = list(self.cards)
        for card in cards:
            match = card if card in left else None if self.debts else _best_match(left, card)
            if not match or not card.known:
                return None
            left.remove(match)
        return Holding(tuple(left), self.doubtful, self.debts)

    def with_discard_named(self, slot: int, card: Card) -> Holding | None:
        """The hand once its discard at `slot` of the pile turns out to be `card`. None if it cannot have been."""
        debts = tuple(
            debt._replace(card=card, payers=debt.payers & _payers(self.doubtful, card)) if debt.slot == slot else debt
            for debt in self.debts
        )
        return self._replace(debts=debts) if _payable(debts) else None

    def with_pile_lifted(self, slot: int) -> Holding:
        """The hand once the pile from `slot` up has gone elsewhere, so that its discards there cannot be named."""
        if len(self.debts) > MOST_DEBTS:
            return Holding(self.visible())  # This forgets something, so it errs only toward accepting.
        return self._replace(
            debts=tuple(d._replace(slot=None) if d.slot is not None and d.slot >= slot else d for d in self.debts)
        )

    def accounts_for(self, kind: Card, *, in_hand_only: bool = False) -> int:
        """How many of a card, or of a rank, must be in this hand or among its unnamed discards in the pile."""
        others = ~kind.faces
        count = come_in = 0
        for debt in self.debts:
            count += sum(not card.faces & others for card in self.doubtful[come_in : debt.held])
            come_in = debt.held
            still_ours = debt.slot is not None and debt.card.faces & others and not in_hand_only
            if count and debt.card.could_be(kind) and not still_ours:
                count -= 1
        return count + sum(not card.faces & others for card in self.cards)

    def unspent(self) -> list[Card]:
        """The doubtful cards, less those that named debts have plainly used up."""
        left: list[Card] = []
        come_in = 0
        for debt in self.debts:
            left += self.doubtful[come_in : debt.held]
            come_in = debt.held
            if debt.card.known and (match := debt.card if debt.card in left else _best_match(left, debt.card)):
                left.remove(match)
        return left

    def visible(self) -> tuple[Card, ...]:
        """One card for each that is held: the known ones that are certain, and the rest as far as they are known."""
        if not self.debts:
            return self.cards
        certain = [
            card
            for card in dict.fromkeys((*self.doubtful, *self.cards))
            if card.known
            for _ in range(self.accounts_for(card, in_hand_only=True))
        ]
        certain += [card for card in self.cards if not card.known]
        if len(certain) >= self.size:
            return tuple(certain[: self.size])
        from_any = card_with(faces_of(self.unspent()))
        return (*certain, *[from_any] * (self.size - len(certain)))


def _best_match(cards: Iterable[Card], card: Card) -> Card | None:
    """The held card that may be spent as `card` without closing any possibility, if there is one."""
    kinds = set(cards)
    if len(kinds) == 1 and UNKNOWN in kinds:
        return UNKNOWN
    matches = [held for held in kinds if held.faces & card.faces]
    if len(matches) == 1:
        return matches[0]
    if matches and card.known:
        # The best-known match, so long as each of the others could have been whatever it could.
        best = min(matches, key=lambda held: held.faces.bit_count())
        if all(not best.faces & ~held.faces for held in matches):
            return best
    return None


def _payers(cards: tuple[Card, ...], card: Card) -> int:
    return sum(1 << index for index, held in enumerate(cards) if held.faces & card.faces)


def _payable(debts: tuple[Debt, ...]) -> bool:
    return pair_up([debt.payers for debt in debts]) is not None
