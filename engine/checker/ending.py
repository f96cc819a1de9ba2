"""The end of a replayed hand: checks what the record says of it against the table, and scores it."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial

from engine.cards import MORE, show_cards
from engine.checker.facts import Facts, Said
from engine.checker.search import Step, check_held
from engine.notation.statements import Line
from engine.problems import Code, Dispute, Illegal
from engine.table.holding import pair_up
from engine.table.moves import Named, Tally
from engine.table.points import Points
from engine.table.position import Phase, Position
from engine.table.scoring import Count, caught_seats, hand_score, played_by, total_of, value_count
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
        checks += [
            Step(line, partial(check_held, (*(named.card for named in cards), MORE)), seat=seat)
            for seat, (line, cards) in facts.some_caught.items()
        ]
        checks += [
            Step(line, partial(_check_some, cards), seat=seat) for seat, (line, cards) in facts.some_table.items()
        ]
        score_lines = {said.line.number: said.line for said in facts.scores.values()}
        return [
            Step(self.closing, _check_over),
            *sorted(checks, key=lambda step: step.line.number),
            *(Step(line, self._check_scores) for line in score_lines.values()),
        ]

    def steering(self) -> list[Step]:
        return [Step(said.line, self._steer_by_totals) for said in self.by_totals.values()][:1] if self.closing else []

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
            written = value_count(pack, said.value, on_table=True).total
            if written.exact is not None or (said.line.sic and _table_fault(said.value, position, seat)):
                table = written
        seats = caught_seats(pack.rules, seat, position.out, len(position.players))
        if not self.facts.caught:
            return hand_score(pack.rules, table, count.caught(seats), is_out=seat == position.out)
        as_written = {
            other: tally for other in seats if (tally := self._caught_as_written(position, other)) is not None
        }
        caught = count.caught([other for other in seats if other not in as_written])
        caught = total_of([caught, *(value_count(pack, tally, on_table=False).total for tally in as_written.values())])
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
        wrong = {
            seat: Dispute(position.players[seat], figure, possible[seat].likely())
            for seat, (line, figure) in self.facts.scores.items()
            if line is step.line and figure is not None and not possible[seat].allows(figure)
        }
        if not wrong:
            return [position]
        faults = (
            f"{player} {'scored' if len(right) == 1 else 'could have scored'} {possible[seat]}, not {figure}"
            for seat, (player, figure, right) in wrong.items()
        )
        fault = Illegal(Code.WRONG_SCORE, f"by the cards, {listed(faults)}", disputes=tuple(wrong.values()))
        return _judged(step, position, fault)

    def _steer_by_totals(self, step: Step, position: Position) -> list[Position]:
        possible = self.scores(position)
        if all(possible[seat].allows(said.value) for seat, said in self.by_totals.items()):
            return [position]
        raise Illegal(Code.WRONG_SCORE, "the totals disagree")


def _judged(step: Step, position: Position, fault: Illegal | None) -> list[Position]:
    if fault:
        position = position.copy()
        position.breach(fault, step.line.sic)
    return [position]


def _miscounted(player: str, cards: str, worth: Points, written: Points) -> Illegal | None:
    if any(map(worth.allows, written.figures())):
        return None
    dispute = Dispute(player, written.low, worth.likely())
    return Illegal(Code.WRONG_COUNT, f"{cards} are worth {worth}, not {written}", disputes=(dispute,))


def _check_over(step: Step, position: Position) -> list[Position]:
    if position.phase is not Phase.OVER and position.stock:
        message = f"the hand has not ended: nobody is out, and the stock has {counted(position.stock, 'card')}"
        raise Illegal(Code.HAND_UNFINISHED, message)
    return [position]


def _check_out(out: int | None, step: Step, position: Position) -> list[Position]:
    if out == position.out:
        return [position]
    truth, said = ("nobody" if seat is None else position.players[seat] for seat in (position.out, out))
    (after,) = _judged(step, position, Illegal(Code.WRONG_RESULT, f"{truth} went out, not {said}"))
    after.out = out
    return [after]


def _check_table(tally: Tally, step: Step, position: Position) -> list[Position]:
    return _judged(step, position, _table_fault(tally, position, step.seat))


def _check_some(tally: tuple[Named, ...], step: Step, position: Position) -> list[Position]:
    return _judged(step, position, _unplayed(tally, position, step.seat))


def _unplayed(tally: tuple[Named, ...], position: Position, seat: int) -> Illegal | None:
    cards = [played.card for played in played_by(position, seat)]
    wants = [sum(1 << at for at, card in enumerate(cards) if card.could_be(named.card)) for named in tally]
    if pair_up(wants) is None:
        return Illegal(Code.WRONG_COUNT, f"{position.players[seat]}'s cards on the table are {show_cards(cards)}")
    return None


def _table_fault(tally: Tally, position: Position, seat: int) -> Illegal | None:
    player, cards = position.players[seat], [played.card for played in played_by(position, seat)]
    if not isinstance(tally, int):
        if len(tally) != len(cards):
            return Illegal(
                Code.WRONG_COUNT, f"{player} has {counted(len(cards), 'card')} on the table, not {len(tally)}"
            )
        if fault := _unplayed(tally, position, seat):
            return fault
    worth, written = Count(position).table(seat), value_count(position.pack, tally, on_table=True).total
    return _miscounted(player, f"{player}'s cards on the table", worth, written)


def _check_caught(tally: Tally, step: Step, position: Position) -> list[Position]:
    if not isinstance(tally, int):
        return check_held(tuple(named.card for named in tally), step, position)
    player, worth = position.players[step.seat], Count(position).caught([step.seat])
    return _judged(step, position, _miscounted(player, f"the cards in {player}'s hand", worth, Points(tally)))
