"""The end of a replayed hand: checks what the record says of it against the table, and scores it."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial

from engine.cards import show_cards
from engine.notation.statements import Line, Tally
from engine.pairing import pair_up
from engine.points import Points
from engine.position import Phase, Position
from engine.problems import Code, Illegal
from engine.replay.facts import Facts, Said
from engine.replay.steps import Step
from engine.replay.tallies import caught_points, table_points
from engine.scoring import Count, caught_seats, hand_score, played_by, total_of
from engine.whereabouts import show_held
from engine.wording import counted, listed


class Ending:
    """`by_totals` are the scores that a `Total:` implies. They steer the search, and the ledger reports on them."""

    def __init__(self, facts: Facts, closing: Line | None, by_totals: Mapping[int, Said[int]]) -> None:
        self.facts, self.closing, self.by_totals = facts, closing, by_totals
        self._scored: tuple[Position, list[Points]] | None = None

    def steps(self) -> list[Step]:
        if self.closing is None:
            return []
        facts = self.facts
        checks = [Step(said.line, partial(_check_out, said.value)) for said in facts.outs]
        checks += [Step(said.line, partial(_check_table, said.value), seat=seat) for seat, said in facts.table.items()]
        checks += [
            Step(said.line, partial(_check_caught, said.value), seat=seat) for seat, said in facts.caught.items()
        ]
        score_lines = {said.line.number: said.line for said in facts.scores.values()}
        return [
            Step(self.closing, _check_over),
            *sorted(checks, key=lambda step: step.line.number),
            *(Step(line, self._check_scores) for line in score_lines.values()),
            *[Step(said.line, self._steer_by_totals) for said in self.by_totals.values()][:1],
        ]

    def is_steering(self, step: Step) -> bool:
        return step.run == self._steer_by_totals

    def scores(self, position: Position) -> list[Points]:
        """What each seat could have scored."""
        if self._scored is None or self._scored[0] is not position:
            count = Count(position)
            self._scored = position, [self._score(count, seat) for seat in range(len(position.players))]
        return self._scored[1]

    def _score(self, count: Count, seat: int) -> Points:
        position, pack = count.position, count.pack
        table = count.table(seat)
        if said := self.facts.table.get(seat):
            written = table_points(pack, said.value)
            if written.exact is not None or (said.line.sic and _table_fault(said.value, position, seat)):
                table = written
        seats = caught_seats(pack.rules, seat, position.out, len(position.players))
        as_written = {
            other: tally for other in seats if (tally := self._caught_as_written(position, other)) is not None
        }
        caught = count.caught([other for other in seats if other not in as_written])
        caught = total_of([caught, *(caught_points(pack, tally) for tally in as_written.values())])
        return hand_score(pack.rules, table, caught, is_out=seat == position.out)

    def _caught_as_written(self, position: Position, seat: int) -> Tally | None:
        """A list of the right length is not among these: its cards were shown, so the position has them."""
        said = self.facts.caught.get(seat)
        return (
            said.value
            if said and (isinstance(said.value, int) or len(said.value) != position.hands[seat].size)
            else None
        )

    def _check_scores(self, step: Step, position: Position) -> list[Position]:
        possible = self.scores(position)
        wrong = [
            f"{position.players[seat]} {'scored' if possible[seat].exact is not None else 'could have scored'} "
            f"{possible[seat]}, not {figure}"
            for seat, (line, figure) in self.facts.scores.items()
            if line is step.line and figure is not None and not possible[seat].allows(figure)
        ]
        return _judged(step, position, Code.WRONG_SCORE, f"by the cards, {listed(wrong)}" if wrong else "")

    def _steer_by_totals(self, step: Step, position: Position) -> list[Position]:
        possible = self.scores(position)
        if all(possible[seat].allows(said.value) for seat, said in self.by_totals.items()):
            return [position]
        raise Illegal(Code.WRONG_SCORE, "the totals disagree")


def _judged(step: Step, position: Position, code: Code, fault: str) -> list[Position]:
    if fault:
        position = position.copy()
        position.breach(Illegal(code, fault), step.line.sic)
    return [position]


def _check_over(step: Step, position: Position) -> list[Position]:
    if position.phase is not Phase.OVER and position.stock:
        message = f"the hand has not ended: nobody is out, and the stock has {counted(position.stock, 'card')}"
        raise Illegal(Code.HAND_UNFINISHED, message)
    return [position]


def _check_out(out: int | None, step: Step, position: Position) -> list[Position]:
    if out == position.out:
        return [position]
    truth, said = ("nobody" if seat is None else position.players[seat] for seat in (position.out, out))
    (after,) = _judged(step, position, Code.WRONG_RESULT, f"{truth} went out, not {said}")
    after.out = out
    return [after]


def _check_table(tally: Tally, step: Step, position: Position) -> list[Position]:
    return _judged(step, position, Code.WRONG_COUNT, _table_fault(tally, position, step.seat))


def _table_fault(tally: Tally, position: Position, seat: int) -> str:
    player, cards = position.players[seat], [played.card for played in played_by(position, seat)]
    if not isinstance(tally, int):
        if len(tally) != len(cards):
            return f"{player} has {counted(len(cards), 'card')} on the table, not {len(tally)}"
        wants = [sum(1 << at for at, card in enumerate(cards) if card.could_be(named.card)) for named in tally]
        if pair_up(wants) is None:
            return f"{player}'s cards on the table are {show_cards(cards)}"
    worth, written = Count(position).table(seat), table_points(position.pack, tally)
    if not any(map(worth.allows, written.figures())):
        return f"{player}'s cards on the table are worth {worth}, not {written}"
    return ""


def _check_caught(tally: Tally, step: Step, position: Position) -> list[Position]:
    player, held = position.players[step.seat], position.hands[step.seat].size
    if isinstance(tally, int):
        worth = Count(position).caught([step.seat])
        fault = "" if worth.allows(tally) else f"the cards in {player}'s hand are worth {worth}, not {tally}"
        return _judged(step, position, Code.WRONG_COUNT, fault)
    if len(tally) != held:
        return _judged(step, position, Code.WRONG_COUNT, f"{player} holds {counted(held, 'card')}, not {len(tally)}")
    after = position.copy()
    show_held(after, step.seat, (named.card for named in tally))
    return [after]
