"""The running totals, and the paper's `Total:` and `Adjust:` lines."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from engine.notation.record import HandRecord
from engine.notation.statements import Figures, Line, Unreadable
from engine.pack import point_step
from engine.problems import Code, Illegal, Problem
from engine.replay.facts import Said
from engine.replay.results import Failure, HandResult
from engine.rules import Rules
from engine.wording import listed


@dataclass(slots=True)
class Ledger:
    """None is an unknown total. Those in `assumed` rest on a preferred reading, so they make nothing an error."""

    rules: Rules
    totals: dict[str, int | None]
    assumed: set[str] = field(default_factory=set)

    def copy(self) -> Ledger:
        return replace(self, totals=dict(self.totals), assumed=set(self.assumed))

    def certain(self, players: Iterable[str]) -> dict[str, int | None]:
        return {player: None if player in self.assumed else self.totals[player] for player in players}

    def implied_scores(self, hand: HandRecord) -> dict[str, Said[int]]:
        """Each score that follows from a hand's first `Total:` for that player, by difference."""
        before = self.certain(hand.seats)
        implied: dict[str, Said[int]] = {}
        for line, says in _paper(hand.lines):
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
        paper = list(_paper(lines))
        if not from_zero or any(says.key == "Total" for _, says in paper) or _has_unreadable_figures(lines):
            self.totals |= dict.fromkeys(seats)
        problems: list[Problem] = []
        for line, says in paper:
            if says.key == "Total" and not problems:
                problems += odd_figures(self.rules, line, dict(says.figures))
            problems += self._enter_line(line, says, {})
        return problems

    def enter(self, result: HandResult) -> None:
        """Adds a hand. Its `Total:` supplies the scores that are otherwise unknown, and is checked against the rest."""
        unreachable = {} if result.broken else self._supply_scores(result)
        self.assumed |= result.assumed
        if result.finished:
            for player, score in result.scores.items():
                total = self.totals[player]
                self.totals[player] = None if total is None or score is None else total + score
        for line, says in _paper(result.written.lines):
            before = dict(self.totals)
            problems = self._enter_line(line, says, unreachable)
            if problems and line.sic:
                result.right_totals |= {
                    p: was for p, was in before.items() if was is not None and was != self.totals[p]
                }
            result.problems += problems
            if problems and not line.sic and not result.failure:
                end = result.moments[-1].position if result.moments else None
                result.failure = Failure(
                    line, Illegal(Code.WRONG_SCORE, problems[0].message, excusable=True), None, end
                )
            for player, figure in says.figures if says.key == "Adjust" else ():
                result.adjustments[player] = result.adjustments.get(player, 0) + (figure or 0)
        result.totals = dict(self.totals)

    def _supply_scores(self, result: HandResult) -> dict[str, str]:
        """Gives the faults of those implied scores that the unknown cards cannot make."""
        unreachable = {}
        for player, (line, score) in self.implied_scores(result.written).items():
            possible = result.possible.get(player)
            if result.scores[player] is not None:
                continue
            if possible and not possible.allows(score):
                unreachable[player] = (
                    f"{player} would have to score {score} in this hand, and the cards allow {possible}"
                )
                if not line.sic:
                    continue
            elif not possible:
                result.problems += odd_figures(self.rules, line, {player: score}, "a score of ")
            result.scores[player] = score
        return unreachable

    def _enter_line(self, line: Line, says: Figures, unreachable: dict[str, str]) -> list[Problem]:
        faults = []
        for player, figure in says.figures:
            total = self.totals[player]
            if figure is None:
                continue
            if says.key == "Adjust":
                self.totals[player] = None if total is None else total + figure
                continue
            fault = unreachable.pop(player, "")
            if total is not None and total != figure and player not in self.assumed:
                fault = f"{player}'s total comes to {total}, not {figure}"
            faults += [fault] if fault else []
            self.totals[player] = None if fault and not line.sic else figure
            self.assumed.discard(player)
        return [line.problem(Code.WRONG_SCORE, listed(faults), "note" if line.sic else "error")] if faults else []


def _paper(lines: list[Line]) -> Iterable[tuple[Line, Figures]]:
    return ((line, line.says) for line in lines if isinstance(line.says, Figures) and line.says.key != "Score")


def _has_unreadable_figures(lines: list[Line]) -> bool:
    """Whether a line that could not be read might have been a total."""
    return any(isinstance(line.says, Unreadable) and any(map(str.isdigit, line.text)) for line in lines)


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
