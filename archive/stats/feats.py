"""Things that someone did, each with its place in the archive."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from archive.summaries import GameSummary, HandSummary


@dataclass(frozen=True, slots=True)
class Where:
    """A game, or one hand of it."""

    file: str
    title: str
    date: str
    hand: int | None = None

    @classmethod
    def of(cls, game: GameSummary, hand: HandSummary | None = None) -> Where:
        return cls(game.file, game.title, game.date, hand.number if hand else None)


@dataclass(frozen=True, slots=True)
class Feat:
    """A figure of one person's. A streak starts at `since` and ends at `where`."""

    person: str
    value: int
    where: Where
    since: Where | None = None


def hand_scores(games: Sequence[GameSummary]) -> Iterator[tuple[str, int, GameSummary, HandSummary]]:
    """Every score that is known."""
    for game in games:
        for hand in game.hands:
            yield from ((name, score, game, hand) for name, score in hand.scores.items() if score is not None)


def final_totals(game: GameSummary) -> dict[str, int | None]:
    """The totals of those who were still at the table at the end."""
    return {player: game.totals[player] for player in (game.hands[-1].scores if game.hands else game.players)}


def streaks(person: str, events: Iterable[tuple[bool, Where]]) -> list[Feat]:
    """Each unbroken run of successes."""
    runs: list[Feat] = []
    running = False
    for success, where in events:
        if success:
            before = runs.pop() if running else Feat(person, 0, where, where)
            runs.append(Feat(person, before.value + 1, where, before.since))
        running = success
    return runs


def winning_streaks(person: str, games: Sequence[GameSummary]) -> list[Feat]:
    """A game with no winner neither adds to a streak nor ends it. Nor does an undated one, whose turn is unknown."""
    return streaks(person, ((game.winner == person, Where.of(game)) for game in decided_in_order(person, games)))


def decided_in_order(person: str, games: Sequence[GameSummary]) -> list[GameSummary]:
    return [game for game in games if game.winner and game.sort_date and person in game.players]
