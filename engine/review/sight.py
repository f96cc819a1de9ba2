"""What one player could see at each moment of a hand. Nothing else of a record reaches a verdict."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from engine.cards import UNKNOWN, Card, card_of, card_with, in_order
from engine.checker.results import HandResult
from engine.table.deal import DEAL_ON_FACES, hand_size
from engine.table.holding import Holding
from engine.table.legal import settled
from engine.table.moves import Call, Discard, Draw, Move, Take
from engine.table.position import Phase, Position
from engine.table.spreads import Spread
from engine.table.whereabouts import seen_after, shown_by, taken_by

CARDS_UNKNOWN = "not all of {}'s cards are known, with their suits"
_MISFIT = "the cards that were seen do not fit the pack"


class Unreviewable(Exception):
    """Its message says why, to follow "because". `{}` stands for the player."""


class Sight(NamedTuple):
    """In its `position` the others hold what everyone saw go into their hands, and otherwise unknown cards."""

    position: Position
    seat: int
    unseen: tuple[Card, ...]  # each is in the stock, or is one of the unknown cards
    # Once the pile has been made into a stock, its unseen cards are known apart, and so is who has drawn how many.
    remade: tuple[Card, ...] = ()
    drawn: tuple[int, ...] = ()


class Known(NamedTuple):
    """A position, with what the table has seen of the hands."""

    position: Position
    seen: tuple[tuple[Card, ...], ...]
    history: tuple[tuple[int, bool, Card], ...] = ()  # since a reshuffle: who drew (or showed) which unseen card
    remade: tuple[Card, ...] = ()

    def after(self, seat: int, move: Move, position: Position) -> Known:
        before, (_, seen, history, remade) = self.position, self
        if type(move) is Call:
            return self._replace(position=position)
        if isinstance(move, Draw) and not before.stock:
            history, remade = (), before.pile[:-1]
        if remade and isinstance(move, Draw):
            history += ((seat, True, position.hands[seat].cards[-1]),)
        elif remade and type(move) is not Take:
            shown = Counter(shown_by(before, move, position)) - Counter(seen[seat])
            history += tuple((seat, False, card) for card in shown.elements())
        own = seen[seat] if isinstance(move, Draw) else tuple(seen_after(seen[seat], before, move, position))
        return Known(position, (*seen[:seat], own, *seen[seat + 1 :]), history, remade)

    def sight_of(self, seat: int) -> Sight:
        position, pack = self.position.copy(), self.position.pack
        own = position.hands[seat].visible()
        if not all(card.known for card in own):
            raise Unreviewable(CARDS_UNKNOWN)
        if any(spread.kind == "loose" for spread in position.spreads):
            raise Unreviewable("a spread on the table is not a legal one, or its shape is not known")
        hands = [(*self.seen[at], *[UNKNOWN] * hand.size)[: hand.size] for at, hand in enumerate(position.hands)]
        hands[seat] = own
        position.hands = tuple(
            Holding(tuple(sorted(in_order(cards), key=lambda card: not card.known))) for cards in hands
        )
        unseen = Counter({card: pack.copies(card) for card in pack.values})
        unseen.subtract(card for cards in (*hands, position.pile, position.tabled) for card in cards if card.known)
        position.spreads = tuple(_made_definite(spread, unseen, pack.wild_faces) for spread in position.spreads)
        position.tabled = tuple(played.card for spread in position.spreads for played in spread.cards)
        position.reshuffled, position.stock_card = None, UNKNOWN
        unknown = sum(not card.known for cards in (*hands, position.pile) for card in cards)
        if min(unseen.values()) < 0 or unseen.total() != unknown + position.stock:
            raise Unreviewable(_MISFIT)
        sight = Sight(position, seat, tuple(unseen.elements()))
        return self._since_reshuffle(sight) if self.remade else sight

    def _since_reshuffle(self, sight: Sight) -> Sight:
        """A card that is shown is taken to be from before the reshuffle, wherever it could be."""
        own = Counter(card for seat, is_draw, card in self.history if is_draw and seat == sight.seat)
        others = [(seat, None if is_draw else card) for seat, is_draw, card in self.history if seat != sight.seat]
        remade, drawn = Counter(self.remade) - own, [0] * len(self.seen)
        older = Counter(sight.unseen) + Counter(card for _, card in others if card) - remade
        for seat, card in others:
            is_new = card is not None and not older[card] and drawn[seat] > 0
            drawn[seat] += (card is None) - is_new
            (remade if is_new else older).subtract([card] if card else [])
        hands = sight.position.hands
        is_sound = remade <= Counter(sight.unseen) and remade.total() == sight.position.stock + sum(drawn)
        is_sound = is_sound and min(remade.values(), default=0) >= 0
        is_sound = is_sound and all(
            count <= hand.cards.count(UNKNOWN) for count, hand in zip(drawn, hands, strict=True)
        )
        return sight._replace(remade=tuple(in_order(remade.elements())), drawn=tuple(drawn)) if is_sound else sight


def _made_definite(spread: Spread, unseen: Counter[Card], wild_faces: int) -> Spread:
    """A card that was written without its suit is given one, which can matter only to what is left in the pack."""
    cards = list(spread.cards)
    for at, played in enumerate(cards):
        if not played.card.known:
            faces = [face for face in played.card.possibilities() if unseen[face] > 0]
            faces = [face for face in faces if face.could_be(played.stands_for)] or [
                f for f in faces if f.faces & wild_faces
            ]
            if not faces:
                raise Unreviewable(_MISFIT)
            cards[at] = played._replace(card=faces[0])
            unseen[faces[0]] -= 1
    return spread._replace(cards=tuple(cards))


def known_at_the_start(position: Position, *, is_deal: bool) -> Known:
    """Of the cards that were turned up to find the wild only their kind is used, so a record need not name them."""
    rules = position.pack.rules
    seen: list[list[Card]] = [[] for _ in position.hands]
    if is_deal:
        for cards, hand in zip(seen, position.hands, strict=True):
            cards += hand.cards[:1] if rules.deal == "turn-up" else ()
        seat = (position.seat - (rules.wild == "dealer")) % len(seen)
        wild, cards = position.pack.wild_rank, seen[seat]
        if rules.wild == "dealt":
            due = hand_size(rules, len(seen), cards[0] if cards else UNKNOWN) or position.hands[seat].size
            cards += [card_with(DEAL_ON_FACES)] * (position.hands[seat].size - due)
        if wild and rules.wild_varies and (rules.wild == "dealt" or not cards or cards[0].rank != wild):
            cards.append(card_of(wild))
    return Known(position, tuple(map(tuple, seen)))


class SeenTurn(NamedTuple):
    """One whole turn, or as much of it as the record has. Its moves leave nothing open."""

    seat: int
    first_move: int  # among the hand's
    moves: tuple[Move, ...]
    before: Known
    started: Known  # after its draw or take
    last_move: int
    is_whole: bool
    is_excused: bool

    @property
    def has_start(self) -> bool:
        return self.before is not self.started


def _exactly(move: Move, before: Position, after: Position) -> list[Move]:
    if isinstance(move, Take):
        return [Take(count=len(before.pile) - len(after.pile))]
    return [Discard(after.pile[-1])] if isinstance(move, Discard) else settled(move, before, after)


def turns_in(hand: HandResult) -> Iterator[SeenTurn]:
    offset = 0
    for passage in hand.passages:
        known, turn = known_at_the_start(passage.opening, is_deal=not passage.is_resumed), None
        for at, (_, seat, move, after) in enumerate(passage.moves, offset):
            before = known.position
            if type(move) is Take:  # The player saw the cards, even if the record names them only now.
                known = known._replace(position=(before := replace(before, pile=after.pile + taken_by(before, after))))
            if type(move) is not Call:
                turn = turn or SeenTurn(seat, at, (), known, known, at, False, False)
            known = known.after(seat, move, after)
            if turn is None:
                continue
            turn = turn._replace(
                moves=(*turn.moves, *_exactly(move, before, after)),
                started=known if isinstance(move, Draw | Take) else turn.started,
                last_move=at,
                is_whole=after.phase is not Phase.PLAY,
                is_excused=turn.is_excused or after.excused is not before.excused,
            )
            if turn.is_whole:
                yield turn
                turn = None
        if turn:
            yield turn
        offset += len(passage.moves)
