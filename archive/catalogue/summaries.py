"""A game boiled down to its results. The index and the site both work from these, so their statistics agree."""

from __future__ import annotations

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, TypeVar

from archive.store.people import People, clashes_at_table, close_to, slip_for
from engine.cards import RANK_LETTERS, in_order
from engine.checker.results import HandResult, Replay
from engine.notation.text import fold, partners_in
from engine.rules import Rules
from engine.rules.options import OPTIONS
from engine.table.position import Phase, Position
from engine.wording import counted

_T = TypeVar("_T")
# The house rules that change what a hand is worth, beside the points of a rank or a card.
_POINT_OPTIONS = ("caught", "out-bonus", "joker", "wild-card", "low-ace", "table-joker")


# Neither summary has slots, with which a rebuild takes several times as long to recall them.
@dataclass(frozen=True)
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
    partial: bool = False  # whether it has turns, but not all of them
    numbered: bool = True  # if not, `number` only counts the record's own hands
    disputed: list[str] = field(default_factory=list)  # those whose score an error puts in doubt

    def renamed(self, names: Mapping[str, str]) -> HandSummary:
        return replace(
            self,
            dealer=self.dealer and names.get(self.dealer, self.dealer),
            out=self.out and names.get(self.out, self.out),
            scores=_renamed(self.scores, names),
            totals=_renamed(self.totals, names),
            adjustments=_renamed(self.adjustments, names),
            disputed=[names.get(player, player) for player in self.disputed],
        )

    @property
    def sound_scores(self) -> list[tuple[str, int]]:
        """Those that are known, and that `check` accepts."""
        return [(name, score) for name, score in self.scores.items() if score is not None and name not in self.disputed]


@dataclass(frozen=True)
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
    winners: list[str] = field(default_factory=list)  # the winner, or those who shared the win
    last_date: str = ""  # where the date is a range, its end; `sort_date` is its start
    # What only the statistics need.
    hands_known: bool = True  # whether the last hand's number is how many hands were played
    set_hands: int | None = None  # how many the rules say to play
    sign: int = 1  # what to multiply points by, for more to be better

    @property
    def is_unfinished(self) -> bool:
        """Whether it is a game that can be won, and that nobody has won. One with an error may have been."""
        return bool(self.valid and self.rules and (self.target or self.set_hands) and not self.winners)

    @cached_property
    def people(self) -> dict[str, str]:
        """Everyone who played, with their column. Partners share one."""
        return {person: player for player in self.players for person in partners_in(player)}

    def is_won_by(self, person: str) -> bool:
        return self.people.get(person, person) in self.winners

    @property
    def house_points(self) -> str:
        """Those of the record's house rules that set points, as they would be written."""
        return ", ".join(
            f"{option} = {value}"
            for option, value in self.house.items()
            if option in _POINT_OPTIONS or option not in OPTIONS or (option == "win" and self.sign < 0)
        )

    @property
    def year(self) -> int | None:
        return int(self.sort_date[:4]) if self.sort_date else None

    @property
    def years(self) -> range:
        """Every year that it could be in."""
        return range(self.year, int(self.last_date[:4] or self.year) + 1) if self.year else range(0)

    @cached_property
    def period(self) -> str:
        """Its year, or the first and last that it could be in."""
        years = self.years
        return f"{years[0]}–{years[-1]}" if len(years) > 1 else str(self.year or "Undated")

    @cached_property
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
            winners=[names.get(player, player) for player in self.winners],
            hands=[hand.renamed(names) for hand in self.hands],
        )

    def to_json(self) -> dict[str, Any]:
        """Return what `list` and `export` give, which leaves out what only the statistics need."""
        values = self._fields()
        del values["hands_known"], values["set_hands"], values["sign"]
        for hand in values["hands"]:
            del hand["disputed"]
        return values

    def packed(self) -> dict[str, Any]:
        """Return it all, for the index. A hand has only its own players' totals, unless another's has changed."""
        values, before = self._fields(), dict.fromkeys(self.players)
        for hand in values["hands"]:
            totals, own = hand["totals"], {player: hand["totals"][player] for player in hand["scores"]}
            hand["totals"], before = own if before | own == totals else totals, totals
        return values

    @classmethod
    def unpacked(cls, values: dict[str, Any]) -> GameSummary:
        hands, totals = [], dict.fromkeys(values["players"])
        for hand in values["hands"]:
            totals = totals | hand["totals"]
            hands.append(HandSummary(**hand | {"totals": totals}))
        return cls(**{**values, "hands": hands})

    def _fields(self) -> dict[str, Any]:
        """As `asdict` gives them, but without its copy of each figure."""
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        return values | {"hands": [dict(vars(hand)) for hand in self.hands]}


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
                hand.is_partial, hand.written.is_numbered, _disputed(hand),
            )
            for hand in game.hands
        ],
        house=_house_rules(game),
        scoring=_scoring(game.rules) if game.rules else "",
        target=game.rules.target if game.rules else None,
        winners=list(game.winners),
        last_date=record.date.last if record.date else "",
        hands_known=game.are_hands_known,
        set_hands=game.rules.hands if game.rules else None,
        sign=game.rules.sign if game.rules else 1,
    )  # fmt: skip


def _disputed(hand: HandResult) -> list[str]:
    errors = (problem for problem in hand.problems if problem.severity == "error")
    return list(dict.fromkeys(dispute.player for problem in errors for dispute in problem.disputes))


def spelled_alike(games: Iterable[GameSummary]) -> list[GameSummary]:
    """The games with one spelling for each name, the commonest, so that `mom` and `Mom` are one person."""
    games = list(games)
    spellings = Counter(person for game in games for person in game.people)
    usual = {fold(name): name for name in sorted(spellings, key=lambda name: (spellings[name], name.istitle(), name))}
    players = {player for game in games for player in game.players}
    names = {player: " & ".join(usual[fold(person)] for person in partners_in(player)) for player in players}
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
    return " ".join(
        [*(f"{card}={points}" for card, points in cards), *map(str, others), *["lowest"] * (rules.sign < 0)]
    )


def doubts_in_archive(games: Sequence[GameSummary], people: People) -> list[str]:
    """Of two close names the rarer is doubted, by games and then by hands. `games` have names as written."""
    played: defaultdict[str, list[GameSummary]] = defaultdict(list)
    spelling = {fold(name): name for name in people.every_name}
    doubts: dict[str, str] = {}
    for game in games:
        for name in game.people:
            played[spelling.setdefault(fold(name), name)].append(game)
        for name, doubt in clashes_at_table(list(game.people), game.year, people):
            doubts.setdefault(spelling[fold(name)], f"{game.file}: {doubt}")

    def commonness(name: str) -> tuple[int, int]:
        """Being in the settings counts as one game more, and settles a tie."""
        hands = sum(len(game.hands) for game in played[name])
        return (len(played[name]) + 1, sys.maxsize) if people.knows(name) else (len(played[name]), hands)

    files = {name: frozenset(game.file for game in played[name]) for name in spelling.values()}
    commoner: defaultdict[frozenset[str], list[str]] = defaultdict(list)  # by the games that they are in
    for name in sorted(files, key=commonness, reverse=True):
        apart = (other for theirs, others in commoner.items() if files[name].isdisjoint(theirs) for other in others)
        known = slip_for(name, (other for other in apart if not people.knows(name) or not people.knows(other)))
        if known and people.knows(name):
            doubt = f"'{name}' is close to '{known}', which more games have; correct it with rummy rename"
            doubts.setdefault(name, f"rummy.toml: {doubt}, or add {known} under [people]")
        elif known:
            others = f" and {counted(len(files[name]) - 1, 'other')}" if len(files[name]) > 1 else ""
            doubts.setdefault(name, f"{played[name][0].file}{others}: {close_to(name, known)}")
        commoner[files[name]] += [] if name in doubts else [name]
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
        "turn": None if position.phase is Phase.OVER or position.seat < 0 else position.player,
        "out": None if position.out is None else players[position.out],
    }
