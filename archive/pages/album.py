"""The pages that span the archive: home, games, years, people, records, stories, rules, search and the pad."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from math import inf
from typing import Any, NamedTuple, TypeVar

from markupsafe import Markup

from archive.catalogue.statistics import RuleSetStats, statistics
from archive.catalogue.summaries import GameSummary, spelled_alike
from archive.pages.addresses import numbered, person_address, slug, year_address
from archive.pages.published import Files, Found, GameCard, Highlight, RulesCard, StoryCard
from archive.pages.rule_cards import rules_card
from archive.pages.score_pad import PAD_FOLDER, PastGame, pad_files
from archive.pages.theme import Theme, script
from archive.store.settings import Settings
from engine.analysis.results import Luck, luck_sentence, total_luck
from engine.notation.text import fold, partners_in
from engine.rules import BUILT_IN
from engine.wording import counted, listed

_T = TypeVar("_T")
_K = TypeVar("_K")
_BEST_MOMENTS = 5
_ON_A_PAGE = 60
_RECENT_GAMES = 12
_USUAL_ROWS, _SPARE_ROWS, _MOST_ROWS = 20, 2, 40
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
    equalled_by: list[tuple[Highlight, GameCard]]  # the first time of each other holder


class Season(NamedTuple):
    year: int | None  # the first that it could be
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


@lru_cache(maxsize=4096)
def _owners(column: str) -> frozenset[str]:
    """Return the folded names whose pages have what a column did: its own, and each partner's."""
    return frozenset(map(fold, (column, *partners_in(column))))


def _is_theirs(column: str, person: str) -> bool:
    return fold(person) in _owners(column)


def best_moments(games: Iterable[GameCard], person: str | None = None) -> list[tuple[Highlight, GameCard]]:
    """No two of a kind, so that one habit does not crowd out the rest."""
    moments = [(h, game) for game in games for h in game.highlights if person is None or _is_theirs(h.person, person)]
    moments.sort(key=lambda moment: -moment[0].remark.interest)
    return [same[0] for same in grouped(moments, lambda moment: [moment[0].remark.kind]).values()][:_BEST_MOMENTS]


class Album:
    def __init__(self, cards: Sequence[GameCard], settings: Settings) -> None:
        self.settings = settings
        summaries = spelled_alike(card.summary for card in cards)
        respelled = (
            card if summary is card.summary else card._replace(summary=summary, tile="")
            for card, summary in zip(cards, summaries, strict=True)
        )
        self.games = sorted(respelled, key=lambda card: card.summary.order)
        self.by_file = {card.summary.file: card for card in self.games}
        self.periods = grouped(self.games, lambda card: [card.summary.period])
        self.played_in = Counter(card.summary.period for card in self.games if card.rules)
        # A game whose date is a range is counted in no year's figures, and is offered on the page of each.
        self.perhaps = grouped(self.games, lambda card: card.summary.years if len(card.summary.years) > 1 else ())
        sure = grouped(self.games, lambda card: [] if len(card.summary.years) > 1 else [card.summary.year])
        self.years = {year: sure.get(year, []) for year in sorted({*sure, *self.perhaps}, key=lambda year: year or inf)}
        self.stories = [Told(story, game) for game in self.games for story in game.stories]
        self.stats = statistics(summaries)

    @cached_property
    def newest_first(self) -> list[GameCard]:
        dated = [card for card in self.games if card.summary.sort_date]
        return [*reversed(dated), *self.games[len(dated) :]]

    @cached_property
    def games_of(self) -> dict[str, list[GameCard]]:
        """For everyone who played, told a story or is on a tape, and for each pair of partners, by name."""
        played = grouped(self.newest_first, lambda card: _named_in(card) if card.rules else ())
        known = set(map(fold, played))
        tellers = {fold(name): name for told in reversed(self.stories) for name in told.story.tellers}
        tellers |= {fold(name): name for card in self.games for name in _named_in(card)}
        everyone: dict[str, list[GameCard]] = played | {
            name: [] for folded, name in tellers.items() if folded not in known
        }
        return dict(sorted(everyone.items(), key=lambda item: fold(item[0])))

    @cached_property
    def former_names(self) -> dict[str, str]:
        """Each name that was corrected and has no page now, with the person or the pair who has."""
        pages = {fold(person): person for person in self.games_of}
        former = {}
        for old, new in self.settings.renamed.items():
            names = [fold(self.settings.people.name_of(new, None)), fold(new)]
            if person := next((pages[name] for name in names if name in pages), None):
                for column in (column for column in self.games_of if _is_theirs(column, person)):
                    former[" & ".join(old if name == person else name for name in partners_in(column))] = column
        return {old: person for old, person in former.items() if fold(old) not in pages}

    @cached_property
    def rules(self) -> list[tuple[RulesCard, int]]:
        """Each rule set in use, with its number of games; or until there are games, those that the settings name."""
        used = [(games[0].rules, len(games)) for games in self.played_by.values() if games[0].rules]
        settings, default = self.settings, self.settings.default_rules
        offered = ({default: settings.rule_sets[default]} if default else BUILT_IN) | settings.own_rule_sets
        cards = used or [(rules_card(rules, {}), 0) for rules in offered.values()]
        return sorted(cards, key=lambda item: (item[0].title, item[0].house))

    @cached_property
    def played_by(self) -> dict[str, list[GameCard]]:
        """The games of each page of rules."""
        return grouped(self.games, lambda card: [card.rules.address] if card.rules else [])

    @cached_property
    def places(self) -> list[str]:
        spellings = {fold(card.summary.place): card.summary.place for card in self.newest_first if card.summary.place}
        return [spellings[place] for place in sorted(spellings)]

    @cached_property
    def called(self) -> dict[str, list[str]]:
        """Each name that the games can be chosen by, with those who go by it."""
        players = [person for person, games in self.games_of.items() if games]
        others = {person: [other.name for other in self.settings.people.other_names(person)] for person in players}
        names = grouped(players, lambda person: dict.fromkeys([person, *others[person]]))
        return dict(sorted(names.items(), key=lambda item: fold(item[0])))

    def names_at(self, card: GameCard) -> list[str]:
        """Return every name of a game's players. One that two people have had goes by the year."""
        people, year = self.settings.people, card.summary.year
        names = _named_in(card)
        for other in (other for person in card.summary.people for other in people.other_names(person)):
            is_shared = len(self.called.get(other.name, ())) > 1
            if not is_shared or people.name_of(other.name, year) == other.person:
                names.append(other.name)
        return names

    def pad_size(self, rules: RulesCard) -> tuple[int, int]:
        """Return the rows and columns of a pad that would have held every game so far, as far as one sheet can."""
        games = [card.summary for card in self.played_by.get(rules.address, ())]
        hands = max((len(game.hands) + _SPARE_ROWS for game in games), default=0)
        seats = max((len(game.players) for game in games), default=0)
        return min(max(hands, _USUAL_ROWS), _MOST_ROWS), max(seats, rules.seats)

    def stories_told_by(self, person: str) -> list[Told]:
        return self._by_teller.get(fold(person), [])

    @cached_property
    def _by_teller(self) -> dict[str, list[Told]]:
        return grouped(self.stories, lambda told: dict.fromkeys(map(fold, told.story.tellers)))

    def wins_of(self, person: str) -> int:
        return sum(card.summary.is_won_by(person) for card in self.games_of[person])

    def seasons(self, person: str) -> list[Season]:
        """A game that nobody won is no loss, so only those with a winner count."""
        return [
            Season(games[0].year, len(games), sum(game.is_won_by(person) for game in games))
            for games in self.decided_by_period(person).values()
        ]

    def decided_by_period(self, person: str) -> dict[str, list[GameSummary]]:
        games = sorted((card.summary for card in self.games_of[person]), key=lambda game: game.order)
        return grouped(games, lambda game: [game.period] if game.winners else [])

    def luck_of(self, person: str, stats: RuleSetStats) -> str:
        files = set(stats.files)
        luck = total_luck(luck for file, _, luck in self._lucks.get(fold(person), ()) if file in files)
        return luck_sentence(person, luck) if luck.deals else ""

    @cached_property
    def _lucks(self) -> dict[str, list[tuple[str, str, Luck]]]:
        """Each person's luck in each game, with its file and their column."""
        lucks = ((card.summary.file, column, luck) for card in self.games for column, luck in card.luck.items())
        return grouped(lucks, lambda each: _owners(each[1]))

    def moment_records(self, stats: RuleSetStats) -> list[MomentRecord]:
        moments = [(h, self.by_file[file]) for file in stats.files for h in self.by_file[file].highlights]
        records = []
        for title, kind, unit, sign in (
            ("Longest float", "float", "turn", 1),
            ("Biggest haul", "haul", "point", 1),
            ("Worst gamble", "deep-take", "point", -1),
        ):
            sized = [(sign * h.remark.size, h, game) for h, game in moments if h.remark.kind == kind]
            if (best := max((size for size, _, _ in sized), default=0)) > 0:
                holders = [(highlight, game) for size, highlight, game in sized if size == best]
                by_person = grouped(holders, lambda holder: [fold(holder[0].person)])
                first, *others = (times[0] for times in by_person.values())
                records.append(MomentRecord(title, unit, sign * best, *first, others))
        return records


def tile_of(card: GameCard, theme: Theme) -> str:
    """A game's tile is on several pages, at two depths, so it is made once with a mark where its root goes."""
    return str(theme.fragment("parts/tile.html", card=card, root=_ROOT))


def album_files(cards: Sequence[GameCard], theme: Theme) -> Iterator[Files]:
    album = Album(cards, theme.settings)
    tiles: dict[str, str] = {card.summary.file: Markup(card.tile or tile_of(card, theme)) for card in album.games}
    pages = _Pages(album, theme, tiles)
    yield theme.assets()
    yield from pages.home()
    yield from pages.games()
    yield from pages.people()
    yield from pages.stories()
    yield from pages.rules()
    yield from pages.search()
    yield from pages.score_pad()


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
        places = {fold(place): place for place in album.places}
        listing = [
            [
                card.summary.year or "undated",
                card.summary.rules_title,
                album.names_at(card),
                str(self.tiles[card.summary.file]).replace(_ROOT, ""),
                places.get(fold(card.summary.place), ""),
                list(card.summary.years),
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
            review["perhaps"] = album.perhaps.get(year or 0, [])[:_ON_A_PAGE]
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
                partners=[name for name in partners_in(person) if name != person],
                other_names=self.theme.settings.people.other_names(person),
                stories=album.stories_told_by(person),
                stories_address=_shelf_address("teller", person),
            )
        for old, person in album.former_names.items():
            yield self.page(person_address(old), "moved.html", target=person_address(person))
            if album.stories_told_by(person):
                yield self.page(_shelf_address("teller", old), "moved.html", target=_shelf_address("teller", person))

    def stories(self) -> Iterator[Files]:
        stories = self.album.stories
        shelves = {
            "teller": _by_name(stories, "tellers"),
            "topic": _by_name(stories, "topics"),
            "year": grouped(stories, lambda told: map(str, told.game.summary.years or ["Undated"])),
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
            rows, seats = self.album.pad_size(rules)
            yield self.page(rules.address, "rules.html", rules=rules, pad=_pad_of(rules.address))
            yield self.page(_pad_of(rules.address), "pad.html", rules=rules._replace(seats=seats), rows=rows)
        moved = {card.rules.earlier_address: card.rules.address for card in self.album.games if card.rules}
        for old, new in moved.items():
            if old not in self.album.played_by:
                yield self.page(old, "moved.html", target=new)
                yield self.page(_pad_of(old), "moved.html", target=_pad_of(new))

    def score_pad(self) -> Iterator[Files]:
        games = [
            PastGame(card.rules.rule_set, card.rules.house, card.summary.players)
            for card in self.album.newest_first
            if card.rules
        ]
        yield {PAD_FOLDER + name: content for name, content in pad_files(games, self.theme.settings).items()}

    def search(self) -> Iterator[Files]:
        people = [
            _person_found(name, len(games), [other.name for other in self.theme.settings.people.other_names(name)])
            for name, games in self.album.games_of.items()
        ]
        yield self.page("search.html", "search.html")
        yield {
            "data/search.js": script("search", [*people, *(f for card in self.album.newest_first for f in card.found)])
        }


def _named_in(card: GameCard) -> list[str]:
    return list(dict.fromkeys([*card.summary.people, *card.summary.players]))


def _pad_of(rules_address: str) -> str:
    return rules_address.removesuffix(".html") + ".pad.html"


def _person_found(name: str, games: int, other_names: list[str]) -> Found:
    about = [other_names and f"Also {listed(other_names)}", games and counted(games, "game")]
    text = " · ".join(part for part in about if part)
    return Found(person_address(name), "Person", name, text, ", ".join([name, *other_names]))


def _by_name(stories: Sequence[Told], detail: str) -> dict[str, list[Told]]:
    """In alphabetical order, with spellings that differ only in letter case together."""
    spellings = {fold(name): name for told in reversed(stories) for name in getattr(told.story, detail)}
    shelf = grouped(stories, lambda told: dict.fromkeys(map(fold, getattr(told.story, detail))))
    return {spellings[folded]: shelf[folded] for folded in sorted(shelf)}


def _shelf_address(kind: str, name: str) -> str:
    return f"stories-by-{kind}/{slug(fold(name))}.html"
