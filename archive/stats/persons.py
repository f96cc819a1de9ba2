"""How each person has done, alone and against each of the others."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

from archive.stats.feats import Feat, Where, decided_in_order, final_totals, hand_scores, winning_streaks
from archive.summaries import GameSummary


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
    """Most wins first."""
    played: defaultdict[str, list[GameSummary]] = defaultdict(list)
    totals: defaultdict[str, list[int]] = defaultdict(list)
    for game in games:
        for player in game.players:
            played[player].append(game)
    for game in full_games:
        for player, total in final_totals(game).items():
            totals[player] += [] if total is None else [total]
    people = [_person(name, own, totals[name]) for name, own in played.items()]
    return sorted(people, key=lambda person: (-person.wins, -person.games, person.name))


def _person(name: str, games: list[GameSummary], totals: list[int]) -> PersonStats:
    hands = [hand for game in games for hand in game.hands if name in hand.scores and hand.finished]
    scored = [(score, game, hand) for player, score, game, hand in hand_scores(games) if player == name]
    scores = [score for score, _, _ in scored]
    best = max(scored, key=lambda entry: entry[0], default=None)
    streaks = winning_streaks(name, games)
    return PersonStats(
        name=name,
        games=len(games),
        decided_games=sum(game.winner is not None for game in games),
        wins=sum(game.winner == name for game in games),
        hands=len(hands),
        scored_hands=len(scores),
        points=sum(scores) if scores else None,
        average_hand=_average(scores),
        average_total=_average(totals),
        times_out=sum(hand.out == name for hand in hands),
        hands_with_out_known=sum(bool(hand.out) or hand.nobody_out for hand in hands),
        best_hand=Feat(name, best[0], Where.of(best[1], best[2])) if best else None,
        longest_streak=max(streaks, key=lambda streak: streak.value, default=None),
        current_streak=streaks[-1].value if streaks and decided_in_order(name, games)[-1].winner == name else 0,
    )


def _average(figures: list[int]) -> float | None:
    return round(sum(figures) / len(figures), 1) if figures else None


def head_to_head(games: Sequence[GameSummary]) -> list[HeadToHead]:
    met: Counter[tuple[str, str]] = Counter()
    beat: Counter[tuple[str, str]] = Counter()
    ahead: Counter[tuple[str, str]] = Counter()
    level: Counter[tuple[str, str]] = Counter()
    for game in games:
        met.update(permutations(game.players, 2))
        beat.update((game.winner, other) for other in game.players if game.winner)
        for hand in game.hands:
            known = [(player, score) for player, score in hand.scores.items() if score is not None]
            for (one, score), (other, against) in permutations(known, 2):
                if score >= against:
                    (ahead if score > against else level)[one, other] += 1
    return [
        HeadToHead(a, b, together, beat[a, b], beat[b, a], ahead[a, b], ahead[b, a], level[a, b])
        for (a, b), together in sorted(met.items())
    ]
