"""Sorts games into those whose points mean the same, and works out the statistics of each lot."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from archive.stats.family_records import FamilyRecord, family_records
from archive.stats.persons import HeadToHead, PersonStats, head_to_head, people_stats
from archive.summaries import GameSummary, spelled_alike


@dataclass(frozen=True, slots=True)
class RuleSetStats:
    """One rule set's games. Those whose `House:` lines change the points make a rule set apart."""

    rules: str
    house: str  # the house rules that set these games apart, or nothing
    title: str  # with those house rules
    target: int | None  # of a full game: one that was won, at the target that most of these games were played to
    games: int
    hands: int
    files: tuple[str, ...]  # oldest first
    people: tuple[PersonStats, ...]
    head_to_head: tuple[HeadToHead, ...]
    records: tuple[FamilyRecord, ...]

    def person(self, name: str) -> PersonStats | None:
        return next((person for person in self.people if person.name == name), None)


def statistics(games: Iterable[GameSummary]) -> list[RuleSetStats]:
    """The most played rule set first. Give it games that have been through `with_people`, in any order."""
    lots: defaultdict[tuple[str, str], list[GameSummary]] = defaultdict(list)
    for game in sorted(spelled_alike(games), key=lambda game: game.order):
        if game.rules:
            lots[game.rules, game.scoring].append(game)
    return sorted((_of(rules, lot) for (rules, _), lot in lots.items()), key=lambda stats: (-stats.games, stats.title))


def _of(rules: str, games: list[GameSummary]) -> RuleSetStats:
    # A house rule that only repeats the usual points leaves its game with those that have none.
    house = min((game.house_points for game in games), key=len)
    targets = Counter(game.target for game in games if game.winner and game.target)
    target = targets.most_common(1)[0][0] if targets else None
    full_games = [game for game in games if game.winner and target and game.target == target]
    return RuleSetStats(
        rules=rules,
        house=house,
        title=games[0].rules_title + (f" ({house})" if house else ""),
        target=target,
        games=len(games),
        hands=sum(hand.finished for game in games for hand in game.hands),
        files=tuple(game.file for game in games),
        people=tuple(people_stats(games, full_games)),
        head_to_head=tuple(head_to_head(games)),
        records=tuple(family_records(games, full_games)),
    )
