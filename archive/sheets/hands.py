"""What a sheet says, once its layout no longer matters."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from archive.sheets.headings import Role

# None is a figure that nobody knows. Whoever sat out has no entry.
Figures = dict[str, int | None]


@dataclass(slots=True)
class SheetHand:
    place: str  # such as `row 7`
    scores: Figures = field(default_factory=dict)
    totals: Figures = field(default_factory=dict)  # running totals, where the sheet gives them
    adjustments: dict[str, int] = field(default_factory=dict)
    number: int | None = None
    facts: dict[Role, str] = field(default_factory=dict)  # the date, the dealer and the like
    inherited: set[Role] = field(default_factory=set)  # those facts that were left blank, and taken from above
    notes: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)  # whatever else the row has, so that nothing is lost
    totals_rows: list[tuple[str, Figures]] = field(default_factory=list)  # those just below it, with their places
    private_notes: list[str] = field(default_factory=list)
    publish: str = ""  # `no` or `stories`, if the sheet asks for that
    awaits_consent: bool = False  # whether it has no yes, in a column where others have
    is_hidden: bool = False  # in a workbook
    after_gap: bool = False
    after_heading: bool = False
    starts_late: bool = False  # whether earlier hands of its game are missing

    @property
    def players(self) -> list[str]:
        return list(self.scores | self.totals)

    def fact(self, role: Role) -> str:
        return self.facts.get(role, "")


def totals_after(hands: Iterable[SheetHand], before: Figures | None = None) -> Figures:
    totals = dict(before or {})
    for hand in hands:
        for player, change in (*hand.scores.items(), *hand.adjustments.items()):
            total = totals.get(player, 0)
            totals[player] = None if total is None or change is None else total + change
        totals |= {
            player: total for player, total in hand.totals.items() if total is not None or player not in hand.scores
        }
    return totals


def agree(stated: Figures, totals: Figures) -> bool:
    """Whether nothing that is known of the one contradicts the other."""
    return all(figure is None or totals.get(player, 0) in (figure, None) for player, figure in stated.items())
