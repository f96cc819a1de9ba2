"""Names that may be slips, which would split one person's games between two."""

from __future__ import annotations

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from archive.people import People
from archive.summaries import GameSummary
from engine.notation.text import fold
from engine.wording import counted, nearest


def unaccented(text: str) -> str:
    """The form in which `Zoë` and `zoe` are equal."""
    return "".join(c for c in unicodedata.normalize("NFKD", fold(text)) if not unicodedata.combining(c))


def slip_for(name: str, known: Iterable[str]) -> str | None:
    """`Gram` may be a slip for `Gran`, and `Mmo` for `Mom`. `Tom` is somebody else."""
    bare, by_bare = unaccented(name), {unaccented(other): other for other in known}
    jumbled = (other for other in by_bare if other[:1] == bare[:1] and sorted(other) == sorted(bare))
    match = nearest(bare, by_bare, cutoff=0.75) or next(jumbled, None)
    return by_bare[match] if match else None


def doubts_at_table(players: Sequence[str], year: int | None, people: People) -> Iterator[tuple[str, str]]:
    """The doubtful names of one game, each with the reason, going by the settings alone."""
    own = people.at_one_table(players, year)
    for name in players:
        if own[name] != (person := people.name_of(name, year)):
            yield name, f"'{name}' and another player are both {person} in rummy.toml, so they are counted apart"
        elif not people.knows(name):
            absent = [other for other in people.every_name if people.name_of(other, year) not in own.values()]
            if known := slip_for(name, absent):
                yield name, _close_to(name, known)


def doubts_in_archive(games: Sequence[GameSummary], people: People) -> list[str]:
    """Here a name is also known if more games have it, or as many and earlier. `games` have names as written."""
    files: defaultdict[str, list[str]] = defaultdict(list)
    spelling: dict[str, str] = {}
    doubts: dict[str, str] = {}
    for game in games:
        for name in game.players:
            files[spelling.setdefault(fold(name), name)].append(game.file)
        for name, doubt in doubts_at_table(game.players, game.year, people):
            doubts.setdefault(spelling[fold(name)], f"{game.file}: {doubt}")
    commoner: list[str] = []
    for name in sorted(files, key=lambda name: -len(files[name])):
        if not people.knows(name) and name not in doubts:
            own_files = set(files[name])
            if known := slip_for(name, (other for other in commoner if own_files.isdisjoint(files[other]))):
                others = f" and {counted(len(own_files) - 1, 'other')}" if len(own_files) > 1 else ""
                doubts[name] = f"{files[name][0]}{others}: {_close_to(name, known)}"
        commoner += [] if name in doubts else [name]
    return list(doubts.values())


def _close_to(name: str, known: str) -> str:
    return f"'{name}' is a new name, close to '{known}'; correct it, or add it under [people] in rummy.toml"
