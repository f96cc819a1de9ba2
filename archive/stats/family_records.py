"""The record book."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from archive.stats.feats import Feat, Where, final_totals, hand_scores, streaks, winning_streaks
from archive.summaries import GameSummary


@dataclass(frozen=True, slots=True)
class FamilyRecord:
    key: str  # such as `best-hand`
    title: str
    unit: str  # `point`, `hand` or `game`
    value: int
    holders: tuple[Feat, ...]  # everyone who has equalled it, the first to do so first


def family_records(games: Sequence[GameSummary], full_games: Sequence[GameSummary]) -> list[FamilyRecord]:
    """Those that anyone holds. Records for a whole game come from `full_games` alone."""
    scores = list(hand_scores(games))
    extremes = {pick((score for _, score, _, _ in scores), default=0) for pick in (min, max)}
    hands = [Feat(name, score, Where.of(game, hand)) for name, score, game, hand in scores if score in extremes]
    won = [(game, game.winner) for game in full_games if game.winner]
    totals = [Feat(name, total, Where.of(game)) for game, name in won if (total := game.totals[name]) is not None]
    margins = [
        Feat(name, lead, Where.of(game)) for game, name in won if (lead := _lead(name, final_totals(game))) is not None
    ]
    lengths = [Feat(name, game.hands[-1].number, Where.of(game)) for game, name in won if game.hands]
    names = sorted({player for game in games for player in game.players})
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
        *record("best-hand", "Best hand", "point", max, [feat for feat in hands if feat.value > 0]),
        *record("worst-hand", "Worst hand", "point", min, [feat for feat in hands if feat.value < 0]),
        *record("highest-total", "Highest winning total", "point", max, totals),
        *record("biggest-win", "Biggest win", "point", max, [feat for feat in margins if feat.value > 0]),
        *record("closest-win", "Closest win", "point", min, [feat for feat in margins if feat.value > 0]),
        *record("biggest-comeback", "Biggest comeback", "point", max, list(_comebacks(won))),
        *record("shortest-game", "Quickest win", "hand", min, lengths),
        *record("longest-game", "Longest game", "hand", max, lengths),
        *record("winning-streak", "Most wins in a row", "game", max, [run for run in wins if run.value > 1]),
        *record("out-streak", "Most times out in a row", "hand", max, list(_runs_of_outs(games))),
    ]


def _lead(name: str, totals: dict[str, int | None]) -> int | None:
    """Over the best of the others. It is unknown if any total is."""
    own, others = totals.get(name), [total for player, total in totals.items() if player != name]
    if own is None or not others or None in others:
        return None
    return own - max(total for total in others if total is not None)


def _comebacks(won: list[tuple[GameSummary, str]]) -> Iterator[Feat]:
    for game, name in won:
        for hand in game.hands[:-1]:
            lead = _lead(name, {player: hand.totals.get(player) for player in hand.scores})
            if lead is not None and lead < 0:
                yield Feat(name, -lead, Where.of(game, hand))


def _runs_of_outs(games: Sequence[GameSummary]) -> Iterator[Feat]:
    for game in games:
        for name in dict.fromkeys(hand.out for hand in game.hands if hand.out):
            runs = streaks(name, ((hand.out == name, Where.of(game, hand)) for hand in game.hands))
            yield from (run for run in runs if run.value > 1)
