"""Everything that was published, sorted into the years, people, stories and records that the site shows."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple, TypeVar

from archive.site.published import GameCard, Highlight, RulesCard, StoryCard
from archive.stats import RuleSetStats, statistics
from archive.summaries import spelled_alike
from engine.analysis.results import luck_sentence, total_luck
from engine.notation.text import fold

_T = TypeVar("_T")
_K = TypeVar("_K")
_BEST_MOMENTS = 5


class Told(NamedTuple):
    story: StoryCard
    game: GameCard


class MomentRecord(NamedTuple):
    title: str
    unit: str
    value: int
    highlight: Highlight
    game: GameCard


class Season(NamedTuple):
    year: int | None
    games: int
    wins: int


def grouped(items: Iterable[_T], keys: Callable[[_T], Iterable[_K]]) -> dict[_K, list[_T]]:
    groups = defaultdict(list)
    for item in items:
        for key in keys(item):
            groups[key].append(item)
    return dict(groups)


def nights(games: Iterable[GameCard]) -> list[list[GameCard]]:
    """Games of one day belong together, and so do those with the same rough date."""
    return list(
        grouped(
            games, lambda g: [g.summary.sort_date if len(g.summary.sort_date) > 7 else fold(g.summary.date)]
        ).values()
    )


def best_moments(games: Iterable[GameCard], person: str | None = None) -> list[tuple[Highlight, GameCard]]:
    """No two of a kind, so that one habit does not crowd out the rest."""
    moments = [(h, game) for game in games for h in game.highlights if person is None or fold(h.person) == fold(person)]
    moments.sort(key=lambda moment: -moment[0].remark.interest)
    return [same[0] for same in grouped(moments, lambda moment: [moment[0].remark.kind]).values()][:_BEST_MOMENTS]


class Album:
    def __init__(self, cards: Sequence[GameCard]) -> None:
        summaries = spelled_alike(card.summary for card in cards)
        respelled = (card._replace(summary=summary) for card, summary in zip(cards, summaries, strict=True))
        self.games = sorted(respelled, key=lambda card: card.summary.order)
        self.by_file = {card.summary.file: card for card in self.games}
        self.years = grouped(self.games, lambda card: [card.summary.year])
        self.stories = [Told(story, game) for game in self.games for story in game.stories]
        self.stats = statistics(summaries)

    @cached_property
    def newest_first(self) -> list[GameCard]:
        dated = [card for card in self.games if card.summary.sort_date]
        return [*reversed(dated), *self.games[len(dated) :]]

    @cached_property
    def games_of(self) -> dict[str, list[GameCard]]:
        """For everyone who played or told a story, by name."""
        played = grouped(self.newest_first, lambda card: card.summary.players)
        known = set(map(fold, played))
        tellers = {fold(name): name for told in reversed(self.stories) for name in told.story.tellers}
        everyone: dict[str, list[GameCard]] = played | {
            name: [] for folded, name in tellers.items() if folded not in known
        }
        return dict(sorted(everyone.items(), key=lambda item: fold(item[0])))

    @cached_property
    def rules(self) -> list[tuple[RulesCard, int]]:
        """Each rule set in use, with its number of games."""
        used = grouped((card.rules for card in self.games if card.rules), lambda rules: [rules.address])
        return sorted(((same[0], len(same)) for same in used.values()), key=lambda item: (item[0].title, item[0].house))

    def stories_told_by(self, person: str) -> list[Told]:
        return [told for told in self.stories if fold(person) in map(fold, told.story.tellers)]

    def seasons(self, person: str) -> list[Season]:
        by_year = grouped(reversed(self.games_of[person]), lambda card: [card.summary.year])
        wins = Counter(card.summary.year for card in self.games_of[person] if card.summary.winner == person)
        return [Season(year, len(by_year[year]), wins[year]) for year in self.years if year in by_year]

    def luck_of(self, person: str, stats: RuleSetStats) -> str:
        lucks = (
            luck for file in stats.files for name, luck in self.by_file[file].luck.items() if fold(name) == fold(person)
        )
        luck = total_luck(lucks)
        return luck_sentence(person, luck) if luck.deals else ""

    def moment_records(self, stats: RuleSetStats) -> list[MomentRecord]:
        moments = [(h, self.by_file[file]) for file in stats.files for h in self.by_file[file].highlights]
        records = []
        for title, kind, unit, sign in (
            ("Longest float", "float", "turn", 1),
            ("Biggest haul", "haul", "point", 1),
            ("Worst gamble", "deep-take", "point", -1),
        ):
            sized = [(sign * h.remark.size, h, game) for h, game in moments if h.remark.kind == kind]
            best = max(sized, key=lambda entry: entry[0], default=None)
            if best and best[0] > 0:
                records.append(MomentRecord(title, unit, sign * best[0], best[1], best[2]))
        return records
