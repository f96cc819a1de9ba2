"""The table as it was seen at a `Resume`: counted against the pack, and set out for the turns that follow."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

from engine.cards import Card
from engine.checker.facts import Passage
from engine.checker.search import Step
from engine.notation.statements import Held, PileSeen, SpreadSeen
from engine.table.holding import Holding
from engine.table.moves import Draw, Meld, Named, Take
from engine.table.pack import Pack
from engine.table.play import outcomes
from engine.table.position import Phase, Position
from engine.table.spreads import Played
from engine.table.whereabouts import check_copies, draw_from_stock, more_than_there_are
from engine.wording import listed

_MOST_WAYS_TO_SHARE = 24


def lacking(passage: Passage, seats: Sequence[str], packs: Sequence[Pack]) -> str:
    """Return what a `Resume` would have to say for its turns to be replayed, or nothing."""
    uncounted = [player for player in seats if player not in passage.hands]
    lacks = [f"how many cards {listed(uncounted)} held"] if uncounted else []
    lacks += ["the wild rank"] if len(packs) > 1 else []
    lacks += ["who played first"] if passage.turns and not passage.turns[0].player else []
    return ", or ".join(lacks)


def bare_table(pack: Pack, seats: tuple[str, ...]) -> Position:
    """Return a position with every card in the stock. It counts as past everyone's first turn, which it may be."""
    return Position(pack, seats, (Holding(),) * len(seats), 0, pack.size, turns=len(seats))


def setting_out(passage: Passage, seats: tuple[str, ...]) -> list[Step]:
    """Return the steps that lead from a bare table to the one that was seen."""
    steps = []
    for line in passage.stated:
        match line.says:
            case SpreadSeen(parts):
                shares = [(named, seats.index(player)) for player, cards in parts for named in cards]
                meld = Meld(tuple(named for named, _ in shares))
                steps.append(Step(line, partial(_spread, shares), meld, shares[0][1]))
            case PileSeen(cards):
                steps.append(Step(line, partial(_pile, cards)))
            case Held(player, cards):
                steps.append(Step(line, partial(_hand, cards), seat=seats.index(player)))
    first = passage.turns[0] if passage.turns else None
    has_drawn = first is not None and not isinstance(first.lines[0][1][0], Draw | Take)
    return [*steps, Step(passage.start, partial(_begin, has_drawn), seat=seats.index(first.player) if first else -1)]


def _dealt_to(position: Position, seat: int, cards: Sequence[Card]) -> Position:
    after = position.copy()
    after.seat = seat
    for card in cards:
        draw_from_stock(after, card)
    _check_stock(after)
    return after


def _check_stock(position: Position) -> None:
    if position.stock < 0:
        raise more_than_there_are(position.pack)


def _hand(cards: tuple[Card, ...], step: Step, position: Position) -> list[Position]:
    return [_dealt_to(position, step.seat, cards)]


def _pile(cards: tuple[Card, ...], step: Step, position: Position) -> list[Position]:
    after = position.copy()
    for card in map(position.pack.definite, cards):
        after.pile += (card,)
        after.stock -= 1
        check_copies(after, card)
    _check_stock(after)
    return [after]


def _spread(shares: list[tuple[Named, int]], step: Step, position: Position) -> list[Position]:
    """Its owner melds all of it, from a hand of nothing else, so that the usual rules judge it."""
    assert step.move
    ready = _dealt_to(position, step.seat, [named.card for named, _ in shares])
    held = position.hands[step.seat]
    ready.set_hand(step.seat, Holding(ready.hand.cards[len(held.cards) :]))
    ready.phase = Phase.PLAY
    found = []
    for melded in outcomes(ready, step.move, step.line.sic):
        spread = melded.spreads[-1]
        for cards in dict.fromkeys(islice(_shared(spread.cards, shares), _MOST_WAYS_TO_SHARE)):
            after = melded.copy()
            after.set_hand(step.seat, held)
            after.set_spread(len(after.spreads) - 1, spread._replace(cards=cards))
            found.append(after)
    for after in found:
        after.guessed |= len(found) > 1
    return found


def _shared(cards: tuple[Played, ...], shares: list[tuple[Named, int]]) -> Iterator[tuple[Played, ...]]:
    """Yield each way that a spread's cards can lie in front of the players who are said to have them."""
    if len({seat for _, seat in shares}) <= 1:
        yield tuple(played._replace(seat=shares[0][1]) for played in cards)
        return
    first = cards[0]
    for share in dict.fromkeys(shares):
        (card, part), seat = share
        is_it = card is first.card if card.known else not first.card.faces & ~card.faces
        if is_it and (part is None or part.could_be(first.stands_for)):
            at = shares.index(share)
            others = shares[:at] + shares[at + 1 :]
            if all(any(named.card.could_be(played.card) for played in cards[1:]) for named, _ in others):
                yield from ((first._replace(seat=seat), *rest) for rest in _shared(cards[1:], others))


def _begin(has_drawn: bool, step: Step, position: Position) -> list[Position]:
    """A video may start in the middle of a turn, too."""
    after = position.copy()
    after.seat, after.phase = step.seat, Phase.PLAY if has_drawn else Phase.DRAW
    return [after]
