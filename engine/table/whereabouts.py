"""Where the cards are: the pack is counted, never enumerated.

The functions that move cards change the position that they are given, which is a move's own fresh copy.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

from engine.cards import DECK, JOKER, RANK_WORDS, UNKNOWN, Card, card_of, card_with, faces_of, spell_card
from engine.problems import Code, Illegal
from engine.table.holding import Holding
from engine.table.moves import Move, Swap, Take
from engine.table.pack import Pack
from engine.table.position import Position


def located(position: Position, kind: Card) -> int:
    """How many of a known card, or of a whole rank, are known to be out of the stock."""
    if not kind.known:
        open_cards = sum(card.rank == kind.rank for card in (*position.pile, *position.tabled))
        return open_cards + sum(hand.accounts_for(kind) for hand in position.hands)
    count = position.pile.count(kind) + position.tabled.count(kind)
    for hand in position.hands:
        count += hand.accounts_for(kind) if kind in hand.doubtful else hand.cards.count(kind)
    return count


def unseen(position: Position) -> list[Card]:
    """The cards that nobody has named: each is in the stock, or is one of the unknown cards."""
    named = Counter(chain(position.pile, position.tabled, *[hand.cards for hand in position.hands]))
    for hand in position.hands:
        for card in set(hand.doubtful):
            if card.known:
                named[card] += hand.accounts_for(card) - hand.cards.count(card)
    pack = position.pack
    cards = [card for copy in range(pack.decks) for card in DECK if named.get(card, 0) <= copy]
    return cards + [JOKER] * (pack.jokers - named[JOKER])


def check_copies(position: Position, card: Card) -> None:
    """Checks that the pack is big enough, now that `card` has come to light and lies in its place."""
    if not card.rank:
        return
    if not card.known:
        position.suitless_ranks |= 1 << card.rank
    elif located(position, card) > position.pack.copies(card):
        raise too_many(position.pack, card)
    if position.suitless_ranks >> card.rank & 1:
        rank = card_of(card.rank)
        if located(position, rank) > position.pack.copies(rank):
            raise too_many(position.pack, rank, card)


def too_many(pack: Pack, kind: Card, card: Card | None = None) -> Illegal:
    name = "joker" if kind is JOKER else str(kind) if kind.known else RANK_WORDS[kind.rank]
    copies = pack.copies(kind)
    message = f"this is one {name} too many: the pack has {copies}" if copies else "this pack has no jokers"
    return Illegal(Code.TOO_MANY_COPIES, message, card or kind)


def more_than_there_are(pack: Pack) -> Illegal:
    return Illegal(Code.TOO_MANY_COPIES, f"these are more than the {pack.size} cards in the pack")


def give_up(position: Position, seat: int, card: Card, slot: int | None = None) -> Card:
    """Takes a card out of a hand, and gives what is then known of it. `slot` is its place if it goes to the pile."""
    hand = position.hands[seat]
    card = card if card.known else position.pack.definite(card)
    left = hand.minus(card, slot)
    if left is None:
        all_known = all(held.known for held in hand.visible())
        if card.known and not all_known and located(position, card) >= position.pack.copies(card):
            raise too_many(position.pack, card)
        what = (
            f"the {card}"
            if card.known
            else f"any card that could be {spell_card(card)}"
            if hand.size
            else "any more cards"
        )
        raise Illegal(Code.NOT_HELD, f"{position.players[seat]} does not hold {what}", card)
    position.set_hand(seat, left[0])
    return left[1]


def put_on_table(position: Position, cards: Sequence[Card]) -> list[Card]:
    """Moves cards from the player's hand to the table, and gives what is then known of each."""
    hand, played = position.hands[position.seat], list(cards)
    if rest := hand.without_known(cards):
        position.set_hand(position.seat, rest)
    else:
        # Known cards go first, so that the others have fewer cards to be.
        for index in sorted(range(len(cards)), key=lambda index: not cards[index].known):
            played[index] = give_up(position, position.seat, _only_choice(position.hand, cards[index], played))
    position.tabled += tuple(played)
    for card in played:
        if not card.known or played.count(card) > hand.cards.count(card):
            check_copies(position, card)
    return played


def _only_choice(hand: Holding, card: Card, leaving: Sequence[Card]) -> Card:
    """Return one of the nines, if `9? 9? 9?` can only be all the nines in a hand. Otherwise return the card."""
    if card.known or not card.rank or hand.debts:
        return card
    matches = [held for held in hand.cards if held.could_be(card)]
    return matches[0].narrowed(card.faces) if len(matches) == leaving.count(card) else card


def show_held(position: Position, seat: int, cards: Iterable[Card]) -> None:
    """Learns that a hand has these cards in it."""
    seen = sorted((card for card in cards if card is not UNKNOWN), key=lambda card: not card.known)
    shown = [give_up(position, seat, card) for card in seen]
    position.set_hand(seat, position.hands[seat].plus(tuple(shown)))
    for card in shown:
        check_copies(position, card)


def name_in_pile(position: Position, slot: int, card: Card) -> None:
    """Learns that the card at `slot` of the pile, which could be `card`, is."""
    named = position.pile[slot].narrowed(card.faces)
    if named is position.pile[slot]:
        return
    position.pile = (*position.pile[:slot], named, *position.pile[slot + 1 :])
    for seat, hand in enumerate(position.hands):
        if any(debt.slot == slot for debt in hand.debts):
            settled = hand.with_discard_named(slot, named)
            if settled is None:
                raise Illegal(Code.NOT_IN_PILE, f"{position.players[seat]} cannot have discarded the {card}", card)
            position.set_hand(seat, settled)
    check_copies(position, named)


def lift_pile(position: Position, slot: int) -> tuple[Card, ...]:
    """Removes the pile from `slot` up, and gives those cards."""
    position.hands = tuple([hand.with_pile_lifted(slot) if hand.debts else hand for hand in position.hands])
    position.pile, lifted = position.pile[:slot], position.pile[slot:]
    return lifted


def reshuffle(position: Position) -> None:
    """Makes a new stock of all of the pile but its top card."""
    # The cards about to go back cannot also be among those held unseen, which is the last moment that we know it.
    unseen_faces = faces_of(unseen(position))

    def among_unseen(card: Card) -> Card:
        return card.narrowed(unseen_faces) if not card.known and card.faces & unseen_faces else card

    position.hands = tuple(hand._replace(cards=tuple(map(among_unseen, hand.cards))) for hand in position.hands)
    *stock, top = lift_pile(position, 0)
    position.pile = (top,)
    position.stock = len(stock)
    position.reshuffled = Holding(tuple(stock))
    position.stock_card = card_with(faces_of(stock))


def draw_from_stock(position: Position, card: Card) -> None:
    card = card if card.rank else position.pack.definite(card)
    if position.reshuffled is not None:
        left = position.reshuffled.minus(card) if card.rank else (position.reshuffled, position.stock_card)
        if left is None:
            raise Illegal(Code.TOO_MANY_COPIES, f"the stock was remade from the pile, and has no {card} in it", card)
        position.reshuffled, card = left
    position.stock -= 1
    position.set_hand(position.seat, position.hands[position.seat].plus((card,)))
    check_copies(position, card)


def taken_by(before: Position, after: Position) -> tuple[Card, ...]:
    """Return the cards of a take. It may have named some that were unknown in the pile."""
    return after.hands[after.seat].cards[len(after.pile) - len(before.pile) :]


def shown_by(before: Position, move: Move, after: Position) -> tuple[Card, ...]:
    """Return the cards that a play or a discard brings out of a hand."""
    if isinstance(move, Swap):
        return (move.card,)
    return after.pile[len(before.pile) :] if after.tabled is before.tabled else after.tabled[len(before.tabled) :]


def seen_after(seen: Sequence[Card], before: Position, move: Move, after: Position) -> list[Card]:
    """Return the cards that the table knows the mover to hold. Of two alike, the one played may be the one seen."""
    if type(move) is Take:
        return [*seen, *(card for card in taken_by(before, after) if card.known)]
    left = list(seen)
    for card in shown_by(before, move, after):
        alike = sorted((other for other in left if other.could_be(card)), key=lambda other: other.faces.bit_count())
        for other in alike[: 1 if card.known else None]:
            left.remove(other)
    return [*left, *after.hands[before.seat].cards[-1:]] if isinstance(move, Swap) else left
