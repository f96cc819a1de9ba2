"""Statistics, as pure functions of game summaries, so that the command line and the site agree."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations, product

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


def hand_scores(games: Sequence[GameSummary]) -> Iterator[tuple[str, int, GameSummary, HandSummary]]:
    """Every score that is known and accepted."""
    for game in games:
        for hand in game.hands:
            yield from ((name, score, game, hand) for name, score in hand.sound_scores)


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
    return streaks(person, ((game.is_won_by(person), Where.of(game)) for game in decided_in_order(person, games)))


def decided_in_order(person: str, games: Sequence[GameSummary]) -> list[GameSummary]:
    return [game for game in games if game.winners and game.sort_date and person in game.people]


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
    games: int  # that both played in
    wins: int  # of those games
    losses: int  # those that `other` won
    hands_ahead: int  # of the hands in which both scores are known
    hands_behind: int
    hands_level: int


def people_stats(games: Sequence[GameSummary], full_games: Sequence[GameSummary]) -> list[PersonStats]:
    """Most wins first. Each of two partners has all that their column has."""
    played: defaultdict[str, list[GameSummary]] = defaultdict(list)
    totals: defaultdict[str, list[int]] = defaultdict(list)
    for game in games:
        for person, player in game.people.items():
            played[person].append(game.renamed({player: person}))
    for game in full_games:
        for player, total in final_totals(game).items():
            for person in partners_in(player):
                totals[person] += [] if total is None else [total]
    people = [_person(name, own, totals[name]) for name, own in played.items()]
    return sorted(people, key=lambda person: (-person.wins, -person.games, person.name))


def _person(name: str, games: list[GameSummary], totals: list[int]) -> PersonStats:
    hands = [hand for game in games for hand in game.hands if name in hand.scores and hand.finished]
    scored = [(score, game, hand) for player, score, game, hand in hand_scores(games) if player == name]
    scores = [score for score, _, _ in scored]
    best = max(scored, key=lambda entry: entry[1].sign * entry[0], default=None)
    streaks = winning_streaks(name, games)
    return PersonStats(
        name=name,
        games=len(games),
        decided_games=sum(bool(game.winners) for game in games),
        wins=sum(name in game.winners for game in games),
        hands=len(hands),
        scored_hands=len(scores),
        points=sum(scores) if scores else None,
        average_hand=_average(scores),
        average_total=_average(totals),
        times_out=sum(hand.out == name for hand in hands),
        hands_with_out_known=sum(bool(hand.out) or hand.nobody_out for hand in hands),
        best_hand=Feat(name, best[0], Where.of(best[1], best[2])) if best else None,
        longest_streak=max(streaks, key=lambda streak: streak.value, default=None),
        current_streak=streaks[-1].value if streaks and name in decided_in_order(name, games)[-1].winners else 0,
    )


def _average(figures: list[int]) -> float | None:
    return rounded(sum(figures) / len(figures), 1) if figures else None


def head_to_head(games: Sequence[GameSummary]) -> list[HeadToHead]:
    met: Counter[tuple[str, str]] = Counter()
    beat: Counter[tuple[str, str]] = Counter()
    ahead: Counter[tuple[str, str]] = Counter()
    level: Counter[tuple[str, str]] = Counter()
    for game in games:
        rivals = {(a, b): list(product(partners_in(a), partners_in(b))) for a, b in permutations(game.players, 2)}
        for (one, other), pairs in rivals.items():
            met.update(pairs)
            beat.update(pairs if one in game.winners and other not in game.winners else ())
        for hand in game.hands:
            for (one, score), (other, against) in permutations(hand.sound_scores, 2):
                for pair in rivals[one, other] if game.sign * (score - against) >= 0 else ():
                    (level if score == against else ahead)[pair] += 1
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
    scores, sign = list(hand_scores(games)), games[0].sign if games else 1
    best, worst, extreme = (max, min, "highest") if sign > 0 else (min, max, "lowest")
    extremes = {pick((score for _, score, _, _ in scores), default=0) for pick in (min, max)}
    hands = [Feat(name, score, Where.of(game, hand)) for name, score, game, hand in scores if score in extremes]
    won = [(game, winner) for game in full_games for winner in game.winners]
    totals = [Feat(name, total, Where.of(game)) for game, name in won if (total := game.totals[name]) is not None]
    margins = [
        Feat(name, lead, Where.of(game))
        for game, name in won
        if (lead := _lead(name, final_totals(game), sign)) is not None
    ]
    lengths = [
        Feat(name, game.hands[-1].number, Where.of(game))
        for game, name in won
        if game.hands and game.hands_known and not game.set_hands
    ]
    names = sorted({person for game in games for person in game.people})
    wins = [run for name in names for run in winning_streaks(name, games)]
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
        *record("biggest-comeback", "Biggest comeback", "point", max, list(_comebacks(won))),
        *record("shortest-game", "Quickest win", "hand", min, lengths),
        *record("longest-game", "Longest game", "hand", max, lengths),
        *record("winning-streak", "Most wins in a row", "game", max, [run for run in wins if run.value > 1]),
        *record("out-streak", "Most times out in a row", "hand", max, list(_runs_of_outs(games))),
    ]


def _lead(name: str, totals: dict[str, int | None], sign: int) -> int | None:
    """Over the best of the others. It is unknown if any total is."""
    own, others = totals.get(name), [total for player, total in totals.items() if player != name]
    if own is None or not others or None in others:
        return None
    return sign * own - max(sign * total for total in others if total is not None)


def _comebacks(won: list[tuple[GameSummary, str]]) -> Iterator[Feat]:
    for game, name in won:
        for hand in game.hands[:-1]:
            lead = _lead(name, {player: hand.totals.get(player) for player in hand.scores}, game.sign)
            if lead is not None and lead < 0:
                yield Feat(name, -lead, Where.of(game, hand))


def _runs_of_outs(games: Sequence[GameSummary]) -> Iterator[Feat]:
    for game in games:
        for name in dict.fromkeys(hand.out for hand in game.hands if hand.out):
            runs = streaks(name, ((hand.out == name, Where.of(game, hand)) for hand in game.hands))
            yield from (run for run in runs if run.value > 1)


@dataclass(frozen=True, slots=True)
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
