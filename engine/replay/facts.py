"""What the lines of one hand say, sorted by kind. Only the turns depend on the order that they are written in."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from engine.cards import Card
from engine.moves import EndTurn
from engine.notation.record import HandRecord
from engine.notation.statements import (
    GAP,
    Counted,
    Dealer,
    Dealt,
    Figures,
    Line,
    Out,
    Tally,
    Turn,
    Unreadable,
    Upcard,
    Wild,
)
from engine.problems import Code
from engine.replay.results import impossible

T = TypeVar("T")


class Said(NamedTuple, Generic[T]):
    line: Line
    value: T


@dataclass(slots=True)
class Facts:
    """Players are given by seat. If a line is `unreadable`, the facts stop there."""

    seats: tuple[str, ...]
    dealer: Said[int] | None = None
    wild: Said[int | str] | None = None
    upcard: Said[Card | None] | None = None
    dealt: dict[int, Said[Dealt]] = field(default_factory=dict)
    turns: list[Said[Turn]] = field(default_factory=list)  # up to the first gap
    gap: bool = False
    table: dict[int, Said[Tally]] = field(default_factory=dict)
    caught: dict[int, Said[Tally]] = field(default_factory=dict)
    outs: list[Said[int | None]] = field(default_factory=list)
    last_word_out: Said[int | None] | None = None  # a turn that ends in `out`, for when turns are not replayed
    scores: dict[int, Said[int | None]] = field(default_factory=dict)
    result: Line | None = None  # the first line that takes the hand to be over
    unreadable: bool = False


def facts_of(hand: HandRecord) -> Facts:
    facts = Facts(hand.seats)
    for line in hand.lines:
        says = line.says
        if isinstance(says, Turn):
            seat = facts.seats.index(says.player)
            if not facts.gap:
                facts.turns.append(Said(line, says))
            if isinstance(last := says.moves[-1], EndTurn) and last.claim == "out":
                facts.last_word_out = Said(line, seat)
        elif isinstance(says, Unreadable):
            facts.unreadable = True
            break
        elif says is GAP:
            facts.gap = True
        elif isinstance(says, Dealer | Wild | Upcard | Dealt):
            _note_deal(facts, line, says)
        elif isinstance(says, Counted | Out) or (isinstance(says, Figures) and says.key != "Adjust"):
            facts.result = facts.result or line
            _note_result(facts, line, says)
    return facts


def _once(earlier: Said[T] | None, said: Said[T], code: Code, what: str) -> Said[T]:
    if earlier:
        message = f"{what} was already given on line {earlier.line.number}; is a Hand line missing?"
        raise impossible(said.line, code, message)
    return said


def _note_deal(facts: Facts, line: Line, says: Dealer | Wild | Upcard | Dealt) -> None:
    match says:
        case Dealer(player):
            facts.dealer = _once(facts.dealer, Said(line, facts.seats.index(player)), Code.WRONG_DEALER, "the dealer")
        case Wild(rank):
            facts.wild = _once(facts.wild, Said(line, rank), Code.BAD_DEAL, "the wild rank")
        case Upcard(card):
            facts.upcard = _once(facts.upcard, Said(line, card), Code.BAD_DEAL, "the upcard")
        case Dealt(player):
            seat = facts.seats.index(player)
            facts.dealt[seat] = _once(facts.dealt.get(seat), Said(line, says), Code.BAD_DEAL, f"{player}'s deal")


def _note_result(facts: Facts, line: Line, says: Counted | Out | Figures) -> None:
    match says:
        case Out(player):
            facts.outs.append(Said(line, facts.seats.index(player) if player else None))
        case Counted(player, table, caught, out):
            seat = facts.seats.index(player)
            for word, tally, known in (("table", table, facts.table), ("caught", caught, facts.caught)):
                if tally is not None:
                    known[seat] = _once(known.get(seat), Said(line, tally), Code.WRONG_COUNT, f"{player}'s '{word}'")
            if out:
                facts.outs.append(Said(line, seat))
        case Figures("Score", figures):
            for player, figure in figures:
                seat = facts.seats.index(player)
                said = Said(line, figure)
                facts.scores[seat] = _once(facts.scores.get(seat), said, Code.WRONG_SCORE, f"{player}'s score")
