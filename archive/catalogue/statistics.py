"""Statistics, as pure functions of game summaries, so that the command line and the site agree."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, permutations, product
from operator import attrgetter, itemgetter
from typing import NamedTuple

from archive.catalogue.crowds import is_crowd
from archive.catalogue.summaries import GameSummary, HandSummary, spelled_alike
from engine.notation.text import partners_in
from engine.wording import rounded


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


def final_totals(game: GameSummary) -> dict[str, int | None]:
    """The totals of those who were still at the table at the end."""
    return {player: game.totals[player] for player in (game.hands[-1].scores if game.hands else game.players)}


class _Part(NamedTuple):
    """What one person had of a game."""

    game: GameSummary
    column: str  # their own name, or their partnership's
    hands: list[HandSummary]  # those that they sat in

    @property
    def is_won(self) -> bool:
        return self.column in self.game.winners


def _parts_played(games: Sequence[GameSummary]) -> dict[str, list[_Part]]:
    parts: defaultdict[str, list[_Part]] = defaultdict(list)
    for game in games:
        sat_in: defaultdict[str, list[HandSummary]] = defaultdict(list)
        for hand in game.hands:
            for player in hand.scores:
                sat_in[player].append(hand)
        for person, player in game.people.items():
            parts[person].append(_Part(game, player, sat_in[player]))
    return parts


def _decided_in_order(parts: Sequence[_Part]) -> list[_Part]:
    """A game with no winner neither adds to a streak nor ends it. Nor does an undated one, whose turn is unknown."""
    return [part for part in parts if part.game.winners and part.game.sort_date]


def _winning_streaks(person: str, parts: Sequence[_Part]) -> list[Feat]:
    runs = (list(run) for is_won, run in groupby(_decided_in_order(parts), attrgetter("is_won")) if is_won)
    return [Feat(person, len(run), Where.of(run[-1].game), Where.of(run[0].game)) for run in runs]


@dataclass(frozen=True, slots=True)
class PersonStats:
    """None stands where nothing is known to work a figure out from."""

    name: str
    games: int
    decided_games: int  # those with a winner
    wins: int
    hands: int
    scored_hands: int  # those in which this person's score is known
    points: int | None  # over the scored hands
    average_hand: float | None
    average_total: float | None  # at the end of a full game
    times_out: int
    hands_with_out_known: int
    best_hand: Feat | None
    longest_streak: Feat | None  # of wins
    current_streak: int


@dataclass(frozen=True, slots=True)
class HeadToHead:
    """`person` against `other`. Each pair is given both ways round."""

    person: str
    other: str
    games: int  # that both played in; in a crowd, only if they shared a hand
    wins: int  # of those games
    losses: int  # those that `other` won
    hands_ahead: int  # of the hands in which both scores are known
    hands_behind: int
    hands_level: int


def people_stats(games: Sequence[GameSummary], full_games: Sequence[GameSummary]) -> list[PersonStats]:
    """Most wins first. Each of two partners has all that their column has."""
    totals: defaultdict[str, list[int]] = defaultdict(list)
    for game in full_games:
        for player, total in final_totals(game).items():
            for person in partners_in(player):
                totals[person] += [] if total is None else [total]
    people = [_person(name, parts, totals[name]) for name, parts in _parts_played(games).items()]
    return sorted(people, key=lambda person: (-person.wins, -person.games, person.name))


def _person(name: str, parts: list[_Part], totals: list[int]) -> PersonStats:
    finished = [(column, hand) for _, column, hands in parts for hand in hands if hand.finished]
    scored = [
        (score, game, hand)
        for game, column, hands in parts
        for hand in hands
        if (score := hand.scores[column]) is not None and column not in hand.disputed
    ]
    scores = [score for score, _, _ in scored]
    best = max(scored, key=lambda entry: entry[1].sign * entry[0], default=None)
    streaks = _winning_streaks(name, parts)
    return PersonStats(
        name=name,
        games=len(parts),
        decided_games=sum(bool(part.game.winners) for part in parts),
        wins=sum(part.is_won for part in parts),
        hands=len(finished),
        scored_hands=len(scores),
        points=sum(scores) if scores else None,
        average_hand=_average(scores),
        average_total=_average(totals),
        times_out=sum(hand.out == column for column, hand in finished),
        hands_with_out_known=sum(bool(hand.out) or hand.nobody_out for _, hand in finished),
        best_hand=Feat(name, best[0], Where.of(best[1], best[2])) if best else None,
        longest_streak=max(streaks, key=lambda streak: streak.value, default=None),
        current_streak=streaks[-1].value if streaks and _decided_in_order(parts)[-1].is_won else 0,
    )


def _average(figures: list[int]) -> float | None:
    return rounded(sum(figures) / len(figures), 1) if figures else None


def head_to_head(games: Sequence[GameSummary]) -> list[HeadToHead]:
    met: Counter[tuple[str, str]] = Counter()
    beat: Counter[tuple[str, str]] = Counter()
    ahead: Counter[tuple[str, str]] = Counter()
    level: Counter[tuple[str, str]] = Counter()
    for game in games:
        tables = [list(hand.scores) for hand in game.hands] if is_crowd(game.players) else [game.players]
        # By how much the first of each two columns was ahead, in every hand that has both scores.
        leads: dict[tuple[str, str], list[int]] = {pair: [] for table in tables for pair in permutations(table, 2)}
        for hand in game.hands:
            for (one, score), (other, against) in permutations(hand.sound_scores, 2):
                leads[one, other].append(score - against)
        for (one, other), own in leads.items():
            for pair in product(partners_in(one), partners_in(other)):
                met[pair] += 1
                beat[pair] += one in game.winners and other not in game.winners
                ahead[pair] += len([lead for lead in own if game.sign * lead > 0])
                level[pair] += own.count(0)
    return [
        HeadToHead(a, b, together, beat[a, b], beat[b, a], ahead[a, b], ahead[b, a], level[a, b])
        for (a, b), together in sorted(met.items())
    ]


@dataclass(frozen=True, slots=True)
class FamilyRecord:
    key: str  # such as `best-hand`
    title: str
    unit: str  # `point`, `hand` or `game`
    value: int
    holders: tuple[Feat, ...]  # everyone who has equalled it, the first to do so first

    @property
    def first_of_each(self) -> list[tuple[Feat, int]]:
        """Each holder's first time, and how many times they have done it."""
        times = Counter(feat.person for feat in self.holders)
        return [(next(feat for feat in self.holders if feat.person == name), count) for name, count in times.items()]


def family_records(games: Sequence[GameSummary], full_games: Sequence[GameSummary]) -> list[FamilyRecord]:
    """Those that anyone holds. Records for a whole game come from `full_games` alone."""
    sign = games[0].sign if games else 1
    best, worst, extreme = (max, min, "highest") if sign > 0 else (min, max, "lowest")
    scores = [(*entry, game, hand) for game in games for hand in game.hands for entry in hand.sound_scores]
    extremes = {pick(map(itemgetter(1), scores), default=0) for pick in (min, max)}
    hands = [Feat(name, score, Where.of(game, hand)) for name, score, game, hand in scores if score in extremes]
    won = [(game, winner) for game in full_games for winner in game.winners]
    totals = [Feat(name, total, Where.of(game)) for game, name in won if (total := game.totals[name]) is not None]
    margins = [
        Feat(name, lead, Where.of(game))
        for game, name in won
        if (lead := _lead(name, game.totals, final_totals(game), sign)) is not None
    ]
    lengths = [
        Feat(name, game.hands[-1].number, Where.of(game))
        for game, name in won
        if game.hands and game.hands_known and not game.set_hands
    ]
    wins = [run for name, parts in sorted(_parts_played(games).items()) for run in _winning_streaks(name, parts)]
    turn = {game.file: number for number, game in enumerate(games)}

    def record(
        key: str, title: str, unit: str, pick: Callable[[Iterable[int]], int], feats: list[Feat]
    ) -> list[FamilyRecord]:
        if not feats:
            return []
        value = pick(feat.value for feat in feats)
        holders = sorted((f for f in feats if f.value == value), key=lambda f: (turn[f.where.file], f.where.hand or 0))
        return [FamilyRecord(key, title, unit, value, tuple(holders))]

    return [
        *record("best-hand", "Best hand", "point", best, [feat for feat in hands if feat.value > 0 or sign < 0]),
        *record("worst-hand", "Worst hand", "point", worst, [feat for feat in hands if sign * feat.value < 0]),
        *record(f"{extreme}-total", f"{extreme.capitalize()} winning total", "point", best, totals),
        *record("biggest-win", "Biggest win", "point", max, [feat for feat in margins if feat.value > 0]),
        *record("closest-win", "Closest win", "point", min, [feat for feat in margins if feat.value > 0]),
        *record("biggest-comeback", "Biggest comeback", "point", max, _greatest_comebacks(won)),
        *record("shortest-game", "Quickest win", "hand", min, lengths),
        *record("longest-game", "Longest game", "hand", max, lengths),
        *record("winning-streak", "Most wins in a row", "game", max, [run for run in wins if run.value > 1]),
        *record("out-streak", "Most times out in a row", "hand", max, list(_runs_of_outs(games))),
    ]


def _lead(name: str, totals: Mapping[str, int | None], seated: Iterable[str], sign: int) -> int | None:
    """Over the best of the others at the table. It is unknown if any of their totals is."""
    own = best = None
    for player in seated:
        if (total := totals.get(player)) is None:
            return None
        if player == name:
            own = sign * total
        elif best is None or sign * total > best:
            best = sign * total
    return None if own is None or best is None else own - best


def _greatest_comebacks(won: list[tuple[GameSummary, str]]) -> list[Feat]:
    behind = [
        (-lead, name, game, hand)
        for game, name in won
        for hand in game.hands[:-1]
        if (lead := _lead(name, hand.totals, hand.scores, game.sign)) and lead < 0
    ]
    most = max((points for points, *_ in behind), default=0)
    return [Feat(name, most, Where.of(game, hand)) for points, name, game, hand in behind if points == most]


def _runs_of_outs(games: Sequence[GameSummary]) -> Iterator[Feat]:
    for game in games:
        for name, hands in groupby(game.hands, attrgetter("out")):
            if name and len(run := list(hands)) > 1:
                yield Feat(name, len(run), Where.of(game, run[-1]), Where.of(game, run[0]))


@dataclass(frozen=True)
class RuleSetStats:
    """One rule set's games. Those whose `House:` lines change the points make a rule set apart."""

    rules: str
    house: str  # the house rules that set these games apart, or nothing
    title: str  # with those house rules
    target: int | None  # of a full game: one that was won, at the length that most of these games were played to
    games: int
    hands: int
    files: tuple[str, ...]  # oldest first
    people: tuple[PersonStats, ...]
    head_to_head: tuple[HeadToHead, ...]
    records: tuple[FamilyRecord, ...]

    def person(self, name: str) -> PersonStats | None:
        return self._by_name.get(name)

    def against(self, name: str) -> Sequence[HeadToHead]:
        """Return one person's figures against each of the others."""
        return self._by_person.get(name, ())

    @cached_property
    def _by_name(self) -> dict[str, PersonStats]:
        return {person.name: person for person in self.people}

    @cached_property
    def _by_person(self) -> dict[str, list[HeadToHead]]:
        return {name: list(pairs) for name, pairs in groupby(self.head_to_head, attrgetter("person"))}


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
    won = [game for game in games if game.winners and (game.target or game.set_hands)]
    lengths = Counter((game.target, game.set_hands) for game in won)
    usual = lengths.most_common(1)[0][0] if lengths else (None, None)
    full_games = [game for game in won if (game.target, game.set_hands) == usual]
    return RuleSetStats(
        rules=rules,
        house=house,
        title=games[0].rules_title + (f" ({house})" if house else ""),
        target=usual[0],
        games=len(games),
        hands=sum(hand.finished for game in games for hand in game.hands),
        files=tuple(game.file for game in games),
        people=tuple(people_stats(games, full_games)),
        head_to_head=tuple(head_to_head(games)),
        records=tuple(family_records(games, full_games)),
    )
