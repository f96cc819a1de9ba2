"""Moments that need only the score sheet: big hands, the lead, the comeback and the turning hand."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from engine.analysis.hand import Phrases
from engine.analysis.results import Kind, Moment
from engine.analysis.samples import Sample
from engine.checker.results import HandResult, Replay
from engine.notation.statements import Figures
from engine.wording import counted, rounded

_RAREST_USUAL_SCORE = 0.02
_LOW_CHANCE = 0.6  # of an even share: a winner who was below it has come back


class Standing(NamedTuple):
    """The game after one finished hand."""

    hand: HandResult
    totals: dict[str, int] | None  # of those at the table; None if any is unknown
    chances: dict[str, float] | None
    sample: Sample


def swing_moments(
    game: Replay, start: Mapping[str, float] | None, standings: Sequence[Standing], phrases: Phrases
) -> Iterator[Moment]:
    """`start` has the chances before the first hand."""
    standings = list(_without_assumptions(standings))
    yield from _big_hands(standings, phrases)
    yield from _lead_changes(standings, game.rules.sign if game.rules else 1)
    yield from _past_target(game, standings, phrases)
    chances = [standing.chances for standing in standings if standing.chances]
    # Where the sheet has holes, the lowest point or the biggest swing may be in one of them.
    if game.winner and len(chances) == len(standings) > 1 and chances[-1][game.winner] == 1:
        yield from _comeback(game.winner, standings)
        if start:
            yield _turning_hand(game.winner, standings, [each.get(game.winner, 0) for each in (start, *chances)])


def _without_assumptions(standings: Sequence[Standing]) -> Iterator[Standing]:
    """A figure that rests on the preferred reading of a hand is good enough for the chart, but not to be quoted."""
    assumed: set[str] = set()
    for standing in standings:
        hand = standing.hand
        assumed |= hand.assumed
        for line in hand.written.lines if assumed else ():
            if isinstance(line.says, Figures) and line.says.key == "Total":
                assumed -= {player for player, figure in line.says.figures if figure is not None}
        if not assumed and not hand.assumed:
            yield standing
            continue
        scores = {player: None if player in hand.assumed else score for player, score in hand.scores.items()}
        totals = {player: None if player in assumed else total for player, total in hand.totals.items()}
        standing = standing._replace(hand=replace(hand, scores=scores, totals=totals))
        yield standing._replace(totals=None, chances=None) if assumed else standing


def _moment(kind: Kind, hand: HandResult, player: str, text: str, interest: float, size: int) -> Moment:
    """Tied to the hand's figures, or else to its last line of play."""
    lines = [line for line in hand.written.lines if line.says] or [hand.written.heading]
    line = next((line.number for line in lines if isinstance(line.says, Figures) and line.says.key != "Adjust"), None)
    line = line or (hand.moves[-1].line if hand.moves else lines[-1].number)
    return Moment(kind, hand.number, line, player, text, round(interest, 1), size)


def _big_hands(standings: Sequence[Standing], phrases: Phrases) -> Iterator[Moment]:
    for hand, _, _, sample in standings:
        usual = sample.all_scores
        for player, score in hand.scores.items():
            if usual and score is not None and score > 0 and not hand.failure:
                rarity = 1 - bisect_left(usual, score) / len(usual)
                if rarity < _RAREST_USUAL_SCORE:
                    aside = phrases.once(", which is one to tell the neighbours about")
                    text = f"{player} scored {score:,} in a single hand{aside}."
                    yield _moment("big-hand", hand, player, text, 65 - 25 * rarity / _RAREST_USUAL_SCORE, score)


def _lead_changes(standings: Sequence[Standing], sign: int) -> Iterator[Moment]:
    leader = None
    for played, (hand, totals, _, _) in enumerate(standings, 1):
        if totals is None:
            leader = None
            continue
        first, second = sorted(totals, key=totals.__getitem__, reverse=sign > 0)[:2]
        if lead := abs(totals[first] - totals[second]):
            if leader and leader in totals and leader != first:
                text = f"{first} took the lead from {leader}, {totals[first]:,} to {totals[leader]:,}."
                yield _moment("lead-change", hand, first, text, 15 + 30 * played / len(standings), lead)
            leader = first


def _past_target(game: Replay, standings: Sequence[Standing], phrases: Phrases) -> Iterator[Moment]:
    if game.rules is None or game.rules.win != "going-out" or (target := game.rules.target) is None:
        return
    before = game.carried
    for hand, *_ in standings:
        played_on = hand.written is not game.hands[-1].written
        for player in hand.scores:
            was, total = before[player], hand.totals[player]
            not_out = hand.out != player and (hand.out or hand.nobody_out or played_on)
            if was is not None and total is not None and was < target <= total and not_out and not hand.failure:
                aside = phrases.once(", and only going out wins. So near!", ".")
                text = f"{player} reached {total:,} without going out{aside}"
                robbed = game.winner not in (None, player)
                yield _moment("past-target", hand, player, text, 75 if robbed else 50, total)
        before = hand.totals


def _comeback(winner: str, standings: Sequence[Standing]) -> Iterator[Moment]:
    seated = [
        (chances[winner], at, totals)
        for at, (_, totals, chances, _) in enumerate(standings[:-1])
        if totals and chances and winner in totals
    ]
    if not seated:
        return
    chance, at, totals = min(seated)
    behind, share = max(totals.values()) - totals[winner], chance * len(totals)
    if behind > 0 and share < _LOW_CHANCE:
        text = (
            f"{winner} was {counted(behind, 'point')} behind after {standings[at].hand.written.name}, "
            f"with {_odds(chance)}, and came back to win."
        )
        yield _moment("comeback", standings[-1].hand, winner, text, 95 - 60 * share, behind)


def _turning_hand(winner: str, standings: Sequence[Standing], chances: Sequence[float]) -> Moment:
    at = max(range(len(standings)), key=lambda at: chances[at + 1] - chances[at])
    before, after, hand = chances[at], chances[at + 1], standings[at].hand
    reached = "a win" if after == 1 else percent(after)
    text = f"The game turned on {hand.written.name}: {winner}'s chances went from {percent(before)} to {reached}."
    return _moment("turning-hand", hand, winner, text, 45 + 45 * (after - before), round(100 * (after - before)))


def _odds(chance: float) -> str:
    return "less than one chance in 100" if chance < 0.01 else f"about one chance in {round(1 / chance)}"


def percent(chance: float) -> str:
    """Never rounded to a certainty."""
    return "under 1%" if 0 < chance < 0.01 else "over 99%" if 0.99 < chance < 1 else f"{rounded(100 * chance):.0f}%"
