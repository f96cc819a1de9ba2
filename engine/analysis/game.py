"""A whole game analysed: every hand's remarks, the chances after it, and the luck of its deals."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from engine.analysis.chances import chances_from
from engine.analysis.deals import luck_of_deal, remark_on_deal
from engine.analysis.events import remark_on_count, remark_on_turns, remark_on_unreplayed
from engine.analysis.gambles import remark_on_pile
from engine.analysis.misses import remark_on_misses
from engine.analysis.results import Analysis, Luck, Remark, total_luck
from engine.analysis.sampling import Sample
from engine.analysis.story import Story
from engine.analysis.swings import Standing, swing_remarks
from engine.analysis.turns import turns_of
from engine.replay.results import HandResult, Replay
from engine.rules import Rules
from engine.scoring import winner_after_hand

_MOST_BEST = 6
_DULLEST_BEST = 15
_REPEAT_DISCOUNT = 0.6  # for each remark of the same kind already chosen


def analyse(game: Replay, sample_for: Callable[[Rules, int], Sample]) -> Analysis:
    """`sample_for` gives hands played by bots, under some rules and with some number of players."""
    rules = game.rules
    if rules is None or not game.hands:
        unread = "Nothing is analysed, because the record does not say clearly who played or by what rules."
        return Analysis(left_out=(unread,) if game.hands else ())
    samples = {count: sample_for(rules, count) for count in sorted({len(hand.scores) for hand in game.hands})}
    left_out = [
        f"Chances and luck for {count} players are left out, because the bots cannot finish a hand under these rules."
        for count, sample in samples.items()
        if not sample.scores
    ]
    remarks: list[Remark] = []
    luck: dict[str, list[Luck]] = {}
    for hand in game.hands:
        if hand.broken or hand.failure:
            left_out.append(_why_left_out(hand))
            continue
        story = _tell(rules, hand)
        remarks += story.remarks
        for player, worth in luck_of_deal(story, samples[len(hand.scores)]).items():
            luck.setdefault(player, []).append(worth)
    standings = [_standing(game, rules, hand, samples[len(hand.scores)]) for hand in game.hands if hand.finished]
    first = game.hands[0]
    start = _chances(game, rules, samples[len(first.scores)], _at_table(first, game.carried))
    remarks += swing_remarks(game, start, standings)
    remarks.sort(key=lambda remark: remark.line)
    charted = standings if rules.target is not None else []
    return Analysis(
        moments=tuple(remarks),
        best=_best(remarks),
        chances=tuple(standing.chances for standing in charted),
        chance_hands=tuple(standing.hand.number for standing in charted),
        luck={player: total_luck(deals) for player, deals in luck.items()},
        left_out=tuple(left_out),
    )


def _why_left_out(hand: HandResult) -> str:
    where = f" on line {hand.failure.line.number}" if hand.failure else ""
    return f"Hand {hand.number} is left out, because it has an error{where}."


def _tell(rules: Rules, hand: HandResult) -> Story:
    story = Story(rules, hand)
    turns = turns_of(story)
    remark_on_deal(story)
    remark_on_pile(story, turns)
    remark_on_turns(story, turns)
    remark_on_misses(story, turns)
    remark_on_unreplayed(story)
    if hand.finished:
        remark_on_count(story, turns)
    return story


def _at_table(hand: HandResult, totals: Mapping[str, int | None]) -> dict[str, int] | None:
    known = {player: total for player in hand.scores if (total := totals[player]) is not None}
    return known if len(known) == len(hand.scores) else None


def _standing(game: Replay, rules: Rules, hand: HandResult, sample: Sample) -> Standing:
    totals = _at_table(hand, hand.totals)
    if hand is game.hands[-1]:
        winner = game.winner
    else:
        # Where the table played on past a win, it stands only if the game still went to that player.
        winner = winner_after_hand(rules, {player: hand.totals[player] for player in hand.scores}, hand.out)
        winner = winner if winner == game.winner else None
    if winner and rules.target is not None:
        return Standing(hand, totals, {player: float(player == winner) for player in game.record.players}, sample)
    return Standing(hand, totals, _chances(game, rules, sample, totals), sample)


def _chances(game: Replay, rules: Rules, sample: Sample, totals: dict[str, int] | None) -> dict[str, float] | None:
    """Anyone who is not at the table has none."""
    if totals is None or rules.target is None or not sample.scores:
        return None
    chances = chances_from(rules, sample, list(totals.values()))
    return dict.fromkeys(game.record.players, 0.0) | dict(zip(totals, chances, strict=True))


def _best(remarks: Sequence[Remark]) -> tuple[Remark, ...]:
    """The most interesting, with some variety, and without telling one line or one float twice."""
    left = [remark for remark in remarks if remark.interest >= _DULLEST_BEST]
    best: list[Remark] = []
    kinds: Counter[str] = Counter()
    while left and len(best) < _MOST_BEST:
        chosen = max(left, key=lambda remark: remark.interest * _REPEAT_DISCOUNT ** kinds.get(remark.kind, 0))
        best.append(chosen)
        kinds[chosen.kind] += 1
        left = [
            remark
            for remark in left
            if remark.player != chosen.player
            or remark.hand != chosen.hand
            or (remark.line != chosen.line and remark.kind != chosen.kind)
        ]
    return tuple(best)
