"""A game boiled down to its results. The index and the site both work from these, so their statistics agree."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import Any

from engine.cards import RANK_LETTERS
from engine.replay.results import Replay


@dataclass(frozen=True, slots=True)
class HandSummary:
    number: int
    dealer: str | None
    wild: str | None
    out: str | None
    scores: dict[str, int | None]  # just those who sat in it; None is unknown
    totals: dict[str, int | None]
    finished: bool
    checked: str


@dataclass(frozen=True, slots=True)
class GameSummary:
    file: str  # within the archive
    title: str
    date: str  # as written
    sort_date: str  # as much of 1990-12-24 as is known
    place: str
    rules: str | None  # None for a tape with no game
    rules_title: str
    players: list[str]
    totals: dict[str, int | None]
    winner: str | None
    valid: bool
    hands: list[HandSummary]

    @property
    def year(self) -> int | None:
        return int(self.sort_date[:4]) if self.sort_date else None

    @property
    def order(self) -> tuple[bool, str, str]:
        """Oldest first, and undated games last."""
        return not self.sort_date, self.sort_date, self.file

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> GameSummary:
        return cls(**{**fields, "hands": [HandSummary(**hand) for hand in fields["hands"]]})


def summarise(file: str, game: Replay) -> GameSummary:
    record = game.record
    return GameSummary(
        file=file,
        title=record.title,
        date=record.date.text if record.date else "",
        sort_date=record.date.sort_key if record.date else "",
        place=record.place,
        rules=game.rules.name if game.rules and record.has_game else None,
        rules_title=game.rules.title if game.rules and record.has_game else "",
        players=list(record.players),
        totals=game.totals,
        winner=game.winner,
        valid=game.valid,
        hands=[
            HandSummary(
                hand.number, hand.dealer, RANK_LETTERS.get(hand.wild_rank or 0), hand.out,
                hand.scores, hand.totals, hand.finished, hand.checked,
            )
            for hand in game.hands
        ],
    )  # fmt: skip
