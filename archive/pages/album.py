"""The pages that span the archive: home, games, years, people, records, stories, rules and search."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from archive.catalogue.statistics import RuleSetStats, statistics
from archive.catalogue.summaries import spelled_alike
from archive.pages.addresses import numbered, person_address, slug, year_address
from archive.pages.published import Files, Found, GameCard, Highlight, RulesCard, StoryCard
from archive.pages.theme import Theme, script
from engine.analysis.results import luck_sentence, total_luck
from engine.notation.text import fold
from engine.wording import counted

_T = TypeVar("_T")
_K = TypeVar("_K")
_BEST_MOMENTS = 5
_ON_A_PAGE = 60
_RECENT_GAMES = 12
# No record can hold this, since a file with a zero byte is not read as text.
_ROOT = "\0"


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


def album_files(cards: Sequence[GameCard], theme: Theme) -> Iterator[Files]:
    album = Album(cards)
    # A game's tile is on several pages, at two depths, so it is made once with a mark where its root goes.
    tiles: dict[str, str] = {
        card.summary.file: theme.fragment("parts/tile.html", card=card, root=_ROOT) for card in album.games
    }
    pages = _Pages(album, theme, tiles)
    yield theme.assets()
    yield from pages.home()
    yield from pages.games()
    yield from pages.people()
    yield from pages.stories()
    yield from pages.rules()
    yield from pages.search()


class _Pages:
    def __init__(self, album: Album, theme: Theme, tiles: dict[str, str]) -> None:
        self.album, self.theme, self.tiles = album, theme, tiles

    def page(self, address: str, template: str, **values: Any) -> Files:
        files = self.theme.page(address, template, album=self.album, tiles=self.tiles, nights=nights, **values)
        return {address: files[address].replace(_ROOT.encode(), b"../" * address.count("/"))}

    def paged(self, address: str, template: str, items: Sequence[Any], **values: Any) -> Iterator[Files]:
        """A list that may be long, so that no page grows without bound."""
        starts = range(0, max(len(items), 1), _ON_A_PAGE)
        addresses = [numbered(address, number) for number in range(1, len(starts) + 1)]
        for number, start in enumerate(starts, 1):
            shown = items[start : start + _ON_A_PAGE]
            yield self.page(addresses[number - 1], template, items=shown, number=number, addresses=addresses, **values)

    def home(self) -> Iterator[Files]:
        album = self.album
        played = [card for card in album.newest_first if card.summary.rules] or album.newest_first
        dated_last = sorted(album.stories, key=lambda told: (bool(told.story.seconds), told.game.summary.sort_date))
        latest = nights(played[:_ON_A_PAGE])[0][:_RECENT_GAMES][::-1] if played else []
        yield self.page("index.html", "home.html", latest=latest, told=dated_last[-1] if dated_last else None)
        yield self.page("records.html", "records.html")

    def games(self) -> Iterator[Files]:
        album = self.album
        yield from self.paged("games.html", "games.html", album.newest_first)
        listing = [
            [
                card.summary.year or "undated",
                card.summary.rules_title,
                card.summary.players,
                self.tiles[card.summary.file].replace(_ROOT, ""),
            ]
            for card in album.newest_first
        ]
        yield {"data/games.js": script("games", listing)}
        for year, games in album.years.items():
            review = {
                "stats": statistics(card.summary for card in games),
                "moments": best_moments(games),
                "stories": [Told(story, game) for game in games for story in game.stories],
            }
            yield from self.paged(year_address(year), "year.html", games, year=year, games=games, **review)

    def people(self) -> Iterator[Files]:
        album = self.album
        yield from self.paged("people.html", "people.html", list(album.games_of.items()))
        for person, games in album.games_of.items():
            yield self.page(
                person_address(person),
                "person.html",
                person=person,
                games=games,
                recent=games[:_RECENT_GAMES],
                moments=best_moments(games, person),
                stories=album.stories_told_by(person),
                stories_address=_shelf_address("teller", person),
            )

    def stories(self) -> Iterator[Files]:
        stories = self.album.stories
        shelves = {
            "teller": _by_name(stories, "tellers"),
            "topic": _by_name(stories, "topics"),
            "year": grouped(stories, lambda told: [str(told.game.summary.year or "Undated")]),
        }
        index = {
            kind: [(name, _shelf_address(kind, name), len(told)) for name, told in shelf.items()]
            for kind, shelf in shelves.items()
        }
        yield from self.paged("stories.html", "stories.html", stories, heading="Stories", index=index)
        for kind, shelf in shelves.items():
            for name, told in shelf.items():
                heading = {"teller": "Stories told by {}", "topic": "Stories about {}", "year": "Stories: {}"}[
                    kind
                ].format(name)
                yield from self.paged(_shelf_address(kind, name), "stories.html", told, heading=heading, index={})

    def rules(self) -> Iterator[Files]:
        yield from self.paged("rules.html", "rule-sets.html", self.album.rules)
        for rules, _ in self.album.rules:
            pad = rules.address.removesuffix(".html") + ".pad.html"
            yield self.page(rules.address, "rules.html", rules=rules, pad=pad)
            yield self.page(pad, "pad.html", rules=rules)

    def search(self) -> Iterator[Files]:
        people = [
            Found(person_address(name), "Person", name, counted(len(games), "game"))
            for name, games in self.album.games_of.items()
        ]
        yield self.page("search.html", "search.html")
        yield {
            "data/search.js": script("search", [*people, *(f for card in self.album.newest_first for f in card.found)])
        }


def _by_name(stories: Sequence[Told], detail: str) -> dict[str, list[Told]]:
    """In alphabetical order, with spellings that differ only in letter case together."""
    spellings = {fold(name): name for told in reversed(stories) for name in getattr(told.story, detail)}
    shelf = grouped(stories, lambda told: dict.fromkeys(map(fold, getattr(told.story, detail))))
    return {spellings[folded]: shelf[folded] for folded in sorted(shelf)}


def _shelf_address(kind: str, name: str) -> str:
    return f"stories-by-{kind}/{slug(fold(name))}.html"
