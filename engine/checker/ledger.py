"""The running totals, and the paper's `Total:` and `Adjust:` lines."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from engine.checker.facts import Said
from engine.checker.findings import Failure
from engine.notation.record import HandRecord
from engine.notation.statements import Figures, Line, Unreadable
from engine.problems import Code, Dispute, Illegal, Problem
from engine.rules import Rules
from engine.table.pack import most_points, point_step
from engine.table.points import Points
from engine.wording import listed


@dataclass(slots=True)
class Ledger:
    """None is an unknown total. Those in `assumed` rest on a preferred reading, so they make nothing an error."""

    rules: Rules
    totals: dict[str, int | None]
    assumed: set[str] = field(default_factory=set)

    def certain(self, players: Iterable[str]) -> dict[str, int | None]:
        return {player: None if player in self.assumed else self.totals[player] for player in players}

    def forgetting(self, players: Iterable[str]) -> Ledger:
        """Return the ledger after hands that the record may lack."""
        return Ledger(self.rules, self.totals | dict.fromkeys(players), set(self.assumed))

    def implied_scores(self, hand: HandRecord) -> dict[str, Said[int]]:
        """Each score that follows from a hand's first `Total:` for that player, by difference."""
        paper = _paper(hand.lines)
        before = self.certain(hand.seats) if paper else {}
        implied: dict[str, Said[int]] = {}
        for line, says in paper:
            for player, figure in says.figures:
                total = before.get(player)
                if total is not None and figure is not None:
                    if says.key == "Adjust":
                        before[player] = total + figure
                    else:
                        implied.setdefault(player, Said(line, figure - total))
        return implied

    def carry_forward(self, lines: list[Line], seats: Iterable[str], *, from_zero: bool) -> list[Problem]:
        """Reads what comes before the first hand. Anyone who is not in `seats` joins later, on 0."""
        paper = _paper(lines)
        if not from_zero or any(says.key == "Total" for _, says in paper) or _has_unreadable_figures(lines):
            self.totals |= dict.fromkeys(seats)
        problems: list[Problem] = []
        for line, says in paper:
            if says.key == "Total" and not problems:
                problems += odd_figures(self.rules, line, dict(says.figures))
            if fault := self._enter_line(line, says, {}):
                problems.append(fault.at(line.number, "note" if line.sic else "error"))
        return problems

    def after(
        self,
        hand: HandRecord,
        scores: dict[str, int | None],
        possible: Mapping[str, Points] | None,
        assumed: Iterable[str],
        *,
        finished: bool,
    ) -> Booked:
        """Return the ledger with a hand added. `possible` is what its cards allow, or None if it is broken.

        The hand's `Total:` supplies the scores that are otherwise unknown, and is checked against the rest.
        """
        scores, unreachable, problems = self._supplied(hand, scores, possible)
        ledger = Ledger(self.rules, dict(self.totals), {*self.assumed, *assumed})
        for player, score in scores.items() if finished else ():
            total = ledger.totals[player]
            ledger.totals[player] = None if total is None or score is None else total + score
        failure = None
        adjustments: dict[str, int] = {}
        right_totals: dict[str, int] = {}
        for line, says in _paper(hand.lines):
            before = dict(ledger.totals)
            if fault := ledger._enter_line(line, says, unreachable):
                problems.append(fault.at(line.number, "note" if line.sic else "error"))
                if line.sic:
                    right_totals |= {p: was for p, was in before.items() if was is not None and was != ledger.totals[p]}
                else:
                    failure = failure or Failure(line, fault)
            for player, figure in says.figures if says.key == "Adjust" else ():
                adjustments[player] = adjustments.get(player, 0) + (figure or 0)
        return Booked(ledger, scores, adjustments, right_totals, problems, failure)

    def _supplied(
        self, hand: HandRecord, scores: dict[str, int | None], possible: Mapping[str, Points] | None
    ) -> tuple[dict[str, int | None], dict[str, str], list[Problem]]:
        """Return the scores with those that totals imply, why the cards cannot make some of them, and warnings."""
        scores, unreachable, problems = dict(scores), {}, []
        for player, (line, score) in self.implied_scores(hand).items():
            if possible is None or scores[player] is not None:
                continue
            if (allowed := possible.get(player)) is None:
                problems += odd_figures(self.rules, line, {player: score}, "a score of ")
            elif not allowed.allows(score):
                unreachable[player] = (
                    f"{player} would have to score {score} in this hand, and the cards allow {allowed}"
                )
                if not line.sic:
                    continue
            scores[player] = score
        return scores, unreachable, problems

    def _enter_line(self, line: Line, says: Figures, unreachable: dict[str, str]) -> Illegal | None:
        faults: dict[Dispute, str] = {}
        for player, figure in says.figures:
            total = self.totals[player]
            if figure is None:
                continue
            if says.key == "Adjust":
                self.totals[player] = None if total is None else total + figure
                continue
            dispute, fault = Dispute(player, figure), unreachable.pop(player, "")
            if total is not None and total != figure and player not in self.assumed:
                dispute, fault = Dispute(player, figure, (total,)), f"{player}'s total comes to {total}, not {figure}"
            faults |= {dispute: fault} if fault else {}
            self.totals[player] = None if fault and not line.sic else figure
            self.assumed.discard(player)
        return (
            Illegal(Code.WRONG_SCORE, listed(faults.values()), excusable=True, disputes=tuple(faults))
            if faults
            else None
        )


class Booked(NamedTuple):
    """A hand as the ledger has taken it in."""

    ledger: Ledger
    scores: dict[str, int | None]
    adjustments: dict[str, int]
    right_totals: dict[str, int]
    problems: list[Problem]
    failure: Failure | None


def _paper(lines: list[Line]) -> list[tuple[Line, Figures]]:
    return [(line, says) for line in lines if type(says := line.says) is Figures and says.key != "Score"]


def _has_unreadable_figures(lines: list[Line]) -> bool:
    """Whether a line that could not be read might have been a total."""
    return any(isinstance(line.says, Unreadable) and any(map(str.isdigit, line.text)) for line in lines)


def beyond_the_pack(rules: Rules, scores: Mapping[str, int | None]) -> Illegal | None:
    """Return why one hand cannot have given these scores, alone or together."""
    most = most_points(rules, len(scores))
    known = {player: score for player, score in scores.items() if score}
    if sum(map(abs, known.values())) <= most:
        return None
    alone = {player: score for player, score in known.items() if abs(score) > most}
    figures = listed(f"{score} for {player}" for player, score in (alone or known).items())
    message = f"no cards can make {figures}{'' if alone else ' in one hand'} (the whole pack is worth at most {most})"
    return Illegal(Code.ODD_SCORE, message, disputes=tuple(Dispute(*entry) for entry in (alone or known).items()))


def odd_figures(rules: Rules, line: Line, figures: dict[str, int | None], what: str = "") -> list[Problem]:
    """A warning if no cards at all could make one of these figures."""
    step = point_step(rules)
    faults = []
    for player, figure in figures.items():
        if figure is not None and figure % step:
            faults.append(f"{what}{figure} for {player} (every card is worth a multiple of {step})")
        elif figure is not None and figure < 0 and rules.caught == "to-winner":
            faults.append(f"{what}{figure} for {player} (nothing is ever subtracted)")
    return [line.problem(Code.ODD_SCORE, f"no cards can make {listed(faults)}", "warning")] if faults else []
