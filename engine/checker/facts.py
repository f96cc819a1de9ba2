"""What the lines of one hand say, sorted by kind. Only the turns depend on the order that they are written in."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from engine.cards import MORE, Card
from engine.checker.findings import Broken, Failure
from engine.notation.record import HandRecord, NumberedTurn
from engine.notation.statements import (
    GAP,
    RESUME,
    SOMEONE,
    Counted,
    Dealer,
    Dealt,
    Figures,
    Held,
    Line,
    Out,
    PileSeen,
    SpreadSeen,
    Turn,
    Unreadable,
    Upcard,
    Wild,
)
from engine.problems import Code, Dispute, Illegal
from engine.table.moves import EndTurn, Named, Tally

T = TypeVar("T")


class Said(NamedTuple, Generic[T]):
    line: Line
    value: T


@dataclass(slots=True)
class Passage:
    """A hand's play from its heading, a `Gap` or a `Resume`, up to the next of those."""

    start: Line
    lines: list[Line] = field(default_factory=list)
    turns: list[NumberedTurn] = field(default_factory=list)
    holds: list[Line] = field(default_factory=list)  # to be checked between the turns
    stated: list[Line] = field(default_factory=list)  # the table at a `Resume`
    hands: set[str] = field(default_factory=set)  # whose cards `stated` counts

    @property
    def has_play(self) -> bool:
        return bool(self.turns or self.holds or self.stated)


@dataclass(slots=True)
class Facts:
    """Players are given by seat. If a line is `unreadable`, the facts stop there."""

    heading: Line
    seats: tuple[str, ...]
    dealer: Said[int] | None = None
    wild: Said[int | str] | None = None
    upcard: Said[Card | None] | None = None
    dealt: dict[int, Said[Dealt]] = field(default_factory=dict)
    passages: list[Passage] = field(default_factory=list)
    has_words: bool = False  # whether a turn is in everyday words that have yet to be settled
    table: dict[int, Said[Tally]] = field(default_factory=dict)
    caught: dict[int, Said[Tally]] = field(default_factory=dict)
    # Lists that ended in `...`.
    some_table: dict[int, Said[tuple[Named, ...]]] = field(default_factory=dict)
    some_caught: dict[int, Said[tuple[Named, ...]]] = field(default_factory=dict)
    outs: list[Said[int | None]] = field(default_factory=list)
    is_called_out: bool = False  # whether a turn ends in `out`
    scores: dict[int, Said[int | None]] = field(default_factory=dict)
    result: Line | None = None  # the first line that takes the hand to be over
    unreadable: bool = False
    failure: Failure | None = None  # where it says something twice

    @property
    def turns(self) -> list[NumberedTurn]:
        """Those before any gap."""
        return self.passages[0].turns if self.passages else []

    @property
    def gap(self) -> bool:
        return len(self.passages) > 1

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
    facts = Facts(hand.heading, hand.seats, passages=[Passage(hand.heading)])
    passage = facts.passages[0]
    try:
        for line in hand.lines:
            says = line.says
            if type(says) is Turn:
                if says.words:
                    facts.has_words = True
                if type(last := says.moves[-1]) is EndTurn and last.claim == "out":
                    facts.is_called_out = True
            elif isinstance(says, (Dealt, Dealer, Upcard, Wild)):
                _note_deal(facts, line, says)
            elif isinstance(says, Unreadable):
                facts.unreadable = True
                break
            elif says is GAP or says is RESUME:
                facts.passages.append(passage := Passage(line))
            elif isinstance(says, (Held, SpreadSeen, PileSeen)):
                _note_seen(passage, line, says)
            elif isinstance(says, (Counted, Out)) or (isinstance(says, Figures) and says.key != "Adjust"):
                facts.result = facts.result or line
                _note_result(facts, line, says)
            passage.lines.append(line)
    except Broken as broken:
        facts.failure = broken.failure
    for each in facts.passages:
        each.turns = list(_turns_among(hand, each.lines)) if facts.gap or facts.unreadable else hand.turns
    return facts


def _turns_among(hand: HandRecord, lines: list[Line]) -> Iterator[NumberedTurn]:
    # A line that a repair adds has the number of the one below it, so this goes by the lines themselves.
    among = set(map(id, lines))
    for turn in hand.turns:
        if written := [written for written in turn.lines if id(written[0]) in among]:
            yield turn._replace(lines=written)


def _note_seen(passage: Passage, line: Line, says: Held | SpreadSeen | PileSeen) -> None:
    if isinstance(says, Held):
        is_stating = passage.start.says is RESUME and not any(type(above.says) is Turn for above in passage.lines)
        if not is_stating or MORE in says.cards or says.player in passage.hands:
            passage.holds.append(line)
            return
        passage.hands.add(says.player)
    elif isinstance(says, PileSeen):
        earlier = next((Said(above, None) for above in passage.stated if isinstance(above.says, PileSeen)), None)
        _once(earlier, Said(line, None), Code.WRONG_COUNT, "the pile")
    passage.stated.append(line)


def _once(earlier: Said[T] | None, said: Said[T], code: Code, what: str, *disputes: Dispute) -> Said[T]:
    if earlier:
        message = f"{what} was already given on line {earlier.line.number}; is a Hand line missing?"
        raise Broken(Failure(said.line, Illegal(code, message, disputes=disputes)))
    return said


def _note_deal(facts: Facts, line: Line, says: Dealer | Wild | Upcard | Dealt) -> None:
    if isinstance(says, Dealt):
        seat = facts.seats.index(says.player)
        facts.dealt[seat] = _once(facts.dealt.get(seat), Said(line, says), Code.BAD_DEAL, f"{says.player}'s deal")
    elif isinstance(says, Dealer):
        facts.dealer = _once(facts.dealer, Said(line, facts.seats.index(says.player)), Code.WRONG_DEALER, "the dealer")
    elif isinstance(says, Upcard):
        facts.upcard = _once(facts.upcard, Said(line, says.card), Code.BAD_DEAL, "the upcard")
    else:
        facts.wild = _once(facts.wild, Said(line, says.rank), Code.BAD_DEAL, "the wild rank")


def _note_result(facts: Facts, line: Line, says: Counted | Out | Figures) -> None:
    match says:
        case Out(player) if player != SOMEONE:
            facts.outs.append(Said(line, facts.seats.index(player) if player else None))
        case Counted(player, table, caught, out):
            seat = facts.seats.index(player)
            parts = ("table", table, facts.table, facts.some_table), ("caught", caught, facts.caught, facts.some_caught)
            for word, tally, known, some in parts:
                if isinstance(tally, tuple) and tally[-1:] == (Named(MORE),):
                    what = f"part of {player}'s '{word}'"
                    some[seat] = _once(some.get(seat), Said(line, tally[:-1]), Code.WRONG_COUNT, what)
                elif tally is not None:
                    known[seat] = _once(known.get(seat), Said(line, tally), Code.WRONG_COUNT, f"{player}'s '{word}'")
            if out:
                facts.outs.append(Said(line, seat))
        case Figures("Score", figures):
            for player, figure in figures:
                seat = facts.seats.index(player)
                if earlier := facts.scores.get(seat):
                    disputes = [] if figure is None else [Dispute(player, figure)]
                    _once(earlier, Said(line, figure), Code.WRONG_SCORE, f"{player}'s score", *disputes)
                facts.scores[seat] = Said(line, figure)
