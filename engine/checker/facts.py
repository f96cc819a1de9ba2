"""What the lines of one hand say, sorted by kind. Only the turns depend on the order that they are written in."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Generic, NamedTuple, TypeVar

from engine.cards import Card
from engine.checker.findings import Broken, Failure
from engine.notation.record import HandRecord, NumberedTurn
from engine.notation.statements import GAP, Counted, Dealer, Dealt, Figures, Line, Out, Turn, Unreadable, Upcard, Wild
from engine.problems import Code, Dispute, Illegal
from engine.table.moves import EndTurn, Named, Tally

T = TypeVar("T")


class Said(NamedTuple, Generic[T]):
    line: Line
    value: T


@dataclass(slots=True)
class Facts:
    """Players are given by seat. If a line is `unreadable`, the facts stop there."""

    heading: Line
    seats: tuple[str, ...]
    dealer: Said[int] | None = None
    wild: Said[int | str] | None = None
    upcard: Said[Card | None] | None = None
    dealt: dict[int, Said[Dealt]] = field(default_factory=dict)
    turns: list[NumberedTurn] = field(default_factory=list)  # up to the first gap
    gap: bool = False
    table: dict[int, Said[Tally]] = field(default_factory=dict)
    caught: dict[int, Said[Tally]] = field(default_factory=dict)
    outs: list[Said[int | None]] = field(default_factory=list)
    last_word_out: Said[int | None] | None = None  # a turn that ends in `out`, for when turns are not replayed
    scores: dict[int, Said[int | None]] = field(default_factory=dict)
    result: Line | None = None  # the first line that takes the hand to be over
    unreadable: bool = False
    failure: Failure | None = None  # where it says something twice

    @property
    def whole_table(self) -> list[Named]:
        """Every card that was played, if everyone's are listed."""
        tables = [said.value for said in self.table.values() if not isinstance(said.value, int)]
        return [named for table in tables for named in table] if len(tables) == len(self.seats) else []

    @property
    def figures(self) -> dict[str, int]:
        """The scores that the paper gives, by name."""
        return {self.seats[seat]: figure for seat, (_, figure) in sorted(self.scores.items()) if figure is not None}


def facts_of(hand: HandRecord) -> Facts:
    facts = Facts(hand.heading, hand.seats)
    stop = None
    try:
        for line in hand.lines:
            says = line.says
            if type(says) is Turn:
                if type(last := says.moves[-1]) is EndTurn and last.claim == "out":
                    facts.last_word_out = Said(line, facts.seats.index(says.player))
            elif isinstance(says, Unreadable):
                facts.unreadable, stop = True, stop or line
                break
            elif says is GAP:
                facts.gap, stop = True, stop or line
            elif isinstance(says, Dealer | Wild | Upcard | Dealt):
                _note_deal(facts, line, says)
            elif isinstance(says, Counted | Out) or (isinstance(says, Figures) and says.key != "Adjust"):
                facts.result = facts.result or line
                _note_result(facts, line, says)
    except Broken as broken:
        facts.failure = broken.failure
    facts.turns = list(_turns_above(hand, stop)) if stop else hand.turns
    return facts


def _turns_above(hand: HandRecord, stop: Line) -> Iterator[NumberedTurn]:
    # A line that a repair adds has the number of the one below it, so this goes by the lines themselves.
    above = {id(line) for line in takewhile(lambda line: line is not stop, hand.lines)}
    for turn in hand.turns:
        if lines := [written for written in turn.lines if id(written[0]) in above]:
            yield turn._replace(lines=lines)


def _once(earlier: Said[T] | None, said: Said[T], code: Code, what: str, *disputes: Dispute) -> Said[T]:
    if earlier:
        message = f"{what} was already given on line {earlier.line.number}; is a Hand line missing?"
        raise Broken(Failure(said.line, Illegal(code, message, disputes=disputes)))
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
                said, disputes = Said(line, figure), [] if figure is None else [Dispute(player, figure)]
                facts.scores[seat] = _once(
                    facts.scores.get(seat), said, Code.WRONG_SCORE, f"{player}'s score", *disputes
                )
