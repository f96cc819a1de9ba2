"""A simulated record as a tape or a late video would give it: some of its actions, or all from the middle of a hand."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from benchmarks._transcriptions import replayed
from engine.cards import MORE, SOME_WILD, UNKNOWN, Card, card_of
from engine.checker.results import HandResult
from engine.notation import statements as s
from engine.notation.spelling import spell
from engine.table.moves import Discard, EndTurn, Lay, Meld, Move, Named
from engine.table.position import Phase, Position


def _text(header: str, hands: list[list[s.Statement]]) -> str:
    return header + "".join(spell(says) + "\n" for hand in hands for says in hand)


def _header(text: str) -> str:
    return text[: text.index("Hand 1")]


def overheard(text: str, random: Random, share: float = 1 / 3) -> str:
    """Return a record with a share of its actions. Each is vague in its own ways, and all of it is true."""
    says_some, is_vague = random.random() < 0.5, random.random() < 0.5
    hands = [list(_heard(hand, random, share, not says_some, is_vague)) for hand in replayed(text).hands]
    return _text(_header(text) + "Turns: some\n" * says_some, hands)


def _heard(hand: HandResult, random: Random, share: float, has_gap: bool, is_vague: bool) -> Iterator[s.Statement]:
    def vague(card: Card, position: Position) -> Card:
        if not is_vague or random.random() < 0.6:
            return card
        return SOME_WILD if position.pack.could_be_wild(card) else card_of(card.rank)

    def as_heard(move: Move, position: Position) -> Move:
        if isinstance(move, EndTurn):
            return EndTurn("out" if position.phase is Phase.OVER else "float")
        if isinstance(move, Meld | Lay) and is_vague:
            return replace(move, cards=tuple(Named(vague(card, position)) for card, _ in move.cards))
        return Discard(vague(move.card, position)) if isinstance(move, Discard) else move

    yield s.HandStart(hand.number)
    if hand.dealer and random.random() < share:
        yield s.Dealer(hand.dealer)
    if hand.wild_rank and random.random() < share:
        yield s.Wild(hand.wild_rank)
    if has_gap:
        yield s.GAP
    by_line: dict[tuple[int, int], list[Move]] = {}
    for at, (line, seat, move, position) in enumerate(hand.moves):
        if random.random() < share:
            by_line.setdefault((at if is_vague else line, seat), []).append(as_heard(move, position))
    for (_, seat), moves in by_line.items():
        yield s.Turn(s.SOMEONE if is_vague and random.random() < 0.2 else hand.written.seats[seat], tuple(moves))
    end = hand.moves[-1].position
    if random.random() < 0.5:
        yield s.Out(hand.out)
    for player, held in zip(end.players, end.hands, strict=True):
        if held.cards and random.random() < share:
            some = [vague(card, end) for card in held.cards if random.random() < 0.5]
            yield s.Counted(player, caught=tuple(map(Named, (*some, MORE) if some else held.cards)))
    yield s.Figures("Score", tuple(hand.scores.items()))


def resumed(text: str, random: Random, *, as_onlooker: bool = False) -> str:
    """Return a record whose every hand resumes at some turn, and has no scores. An onlooker sees no card in a hand."""
    return _text(_header(text), [list(_from_mid_hand(hand, random, as_onlooker)) for hand in replayed(text).hands])


def _from_mid_hand(hand: HandResult, random: Random, as_onlooker: bool) -> Iterator[s.Statement]:
    turns = [line for line in hand.written.lines if isinstance(line.says, s.Turn)]
    first = random.randrange(len(turns))
    table, end = hand.table_at(turns[first].number - 1), hand.moves[-1].position
    assert table
    yield s.HandStart(hand.number)
    yield s.Wild(hand.wild_rank or "none")
    yield from (s.GAP, s.RESUME)
    for spread in table.spreads:
        shares: dict[int, list[Named]] = {spread.owner: []}
        for played in spread.cards:
            is_wild = table.pack.could_be_wild(played.card)
            shares.setdefault(played.seat, []).append(Named(played.card, played.stands_for if is_wild else None))
        yield s.SpreadSeen(tuple((table.players[seat], tuple(cards)) for seat, cards in shares.items()))
    yield s.PileSeen(table.pile)
    for player, held in zip(table.players, table.hands, strict=True):
        yield s.Held(player, (UNKNOWN,) * held.size if as_onlooker else held.cards)
    yield from (line.says for line in turns[first:] if line.says)
    for player, held in zip(end.players, end.hands, strict=True) if as_onlooker else ():
        yield s.Counted(player, caught=tuple(map(Named, held.cards)))
    yield s.Out(hand.out)
