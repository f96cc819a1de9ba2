"""The pages that span the archive: home, games, years, people, records, stories, rules and search."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from archive.site.addresses import numbered, person_address, slug, year_address
from archive.site.album import Album, Told, best_moments, grouped, nights
from archive.site.published import Files, Found, GameCard
from archive.site.theme import Theme, script
from archive.stats import statistics
from engine.notation.text import fold
from engine.wording import counted

_ON_A_PAGE = 60
_RECENT_GAMES = 12
# No record can hold this, since a file with a zero byte is not read as text.
_ROOT = "\0"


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
