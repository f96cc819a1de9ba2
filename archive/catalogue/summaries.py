"""A game boiled down to its results. The index and the site both work from these, so their statistics agree."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, TypeVar

from archive.store.people import People, close_to, doubts_at_table, slip_for
from engine.cards import RANK_LETTERS, in_order
from engine.checker.results import Replay
from engine.notation.text import fold
from engine.rules import Rules
from engine.rules.options import OPTIONS
from engine.table.position import Phase, Position
from engine.wording import counted

_T = TypeVar("_T")
# The house rules that change what a hand is worth, beside the points of a rank or a card.
_POINT_OPTIONS = ("caught", "out-bonus", "joker", "wild-card", "low-ace", "table-joker")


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
    nobody_out: bool = False
    adjustments: dict[str, int] = field(default_factory=dict)

    def renamed(self, names: Mapping[str, str]) -> HandSummary:
        return replace(
            self,
            dealer=self.dealer and names.get(self.dealer, self.dealer),
            out=self.out and names.get(self.out, self.out),
            scores=_renamed(self.scores, names),
            totals=_renamed(self.totals, names),
            adjustments=_renamed(self.adjustments, names),
        )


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
    house: dict[str, str] = field(default_factory=dict)  # the record's own house rules
    scoring: str = ""  # the same for two games of one rule set only if their points can be added together
    target: int | None = None

    @property
    def house_points(self) -> str:
        """Those of the record's house rules that set points, as they would be written."""
        return ", ".join(
            f"{option} = {value}"
            for option, value in self.house.items()
            if option in _POINT_OPTIONS or option not in OPTIONS
        )

    @property
    def year(self) -> int | None:
        return int(self.sort_date[:4]) if self.sort_date else None

    @property
    def order(self) -> tuple[bool, str, str]:
        """Oldest first, and undated games last. Within a day, `eve` comes before `eve-2`, and that before `eve-10`."""
        stem = re.sub(r"(?i)\.rummy(\.txt)?$", "", self.file)
        return not self.sort_date, self.sort_date, re.sub("[0-9]+", lambda n: n[0].zfill(9), stem) + "\0" + self.file

    def with_people(self, people: People) -> GameSummary:
        """The same game, with each player under their own name."""
        return self.renamed(people.at_one_table(self.players, self.year))

    def renamed(self, names: Mapping[str, str]) -> GameSummary:
        if all(names.get(player, player) == player for player in self.players):
            return self
        return replace(
            self,
            players=[names.get(player, player) for player in self.players],
            totals=_renamed(self.totals, names),
            winner=self.winner and names.get(self.winner, self.winner),
            hands=[hand.renamed(names) for hand in self.hands],
        )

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
                hand.scores, hand.totals, hand.finished, hand.checked, hand.nobody_out, hand.adjustments,
            )
            for hand in game.hands
        ],
        house=_house_rules(game),
        scoring=_scoring(game.rules) if game.rules else "",
        target=game.rules.target if game.rules else None,
    )  # fmt: skip


def spelled_alike(games: Iterable[GameSummary]) -> list[GameSummary]:
    """The games with one spelling for each name, the commonest, so that `mom` and `Mom` are one person."""
    games = list(games)
    spellings = Counter(player for game in games for player in game.players)
    usual = {fold(name): name for name in sorted(spellings, key=lambda name: (spellings[name], name.istitle(), name))}
    names = {name: usual[fold(name)] for name in spellings}
    return [game.renamed(names) for game in games]


def _renamed(figures: dict[str, _T], names: Mapping[str, str]) -> dict[str, _T]:
    return {names.get(player, player): figure for player, figure in figures.items()}


def _house_rules(game: Replay) -> dict[str, str]:
    house: dict[str, str] = {}
    for option, value in (setting for line in game.record.header.house for setting in line.settings):
        usual = "-".join(option.lower().replace("_", " ").split())
        house |= {usual if usual in OPTIONS else option: value} if option and value else {}
    return house


def _scoring(rules: Rules) -> str:
    cards = sorted((card.code, points) for card, points in dict(rules.card_points).items())
    others = [getattr(rules, option.replace("-", "_")) for option in _POINT_OPTIONS]
    return " ".join([*(f"{card}={points}" for card, points in cards), *map(str, others)])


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
                doubts[name] = f"{files[name][0]}{others}: {close_to(name, known)}"
        commoner += [] if name in doubts else [name]
    return list(doubts.values())


def position_json(position: Position) -> dict[str, Any]:
    players = position.players
    return {
        "wild": RANK_LETTERS.get(position.pack.wild_rank or 0),
        "stock": position.stock,
        "pile": [card.code for card in position.pile],
        "spreads": [
            [
                {"card": p.card.code, "as": p.stands_for.code if p.is_stand_in else None, "player": players[p.seat]}
                for p in spread.cards
            ]
            for spread in position.spreads
        ],
        "hands": {
            player: [card.code for card in in_order(hand.visible())]
            for player, hand in zip(players, position.hands, strict=True)
        },
        "turn": None if position.phase is Phase.OVER else position.player,
        "out": None if position.out is None else players[position.out],
    }
