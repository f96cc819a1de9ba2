"""A whole game analysed: every hand's moments, the chances after it, and the luck of its deals."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from engine.analysis.chances import chances_from
from engine.analysis.events import luck_of_deal, tell_of_count, tell_of_deal, tell_of_fragments, tell_of_turns
from engine.analysis.gambles import tell_of_pile
from engine.analysis.hand import Account, Phrases
from engine.analysis.misses import tell_of_misses
from engine.analysis.results import Analysis, Luck, Moment, total_luck
from engine.analysis.samples import Sample, sample_for
from engine.analysis.swings import Standing, swing_moments
from engine.checker.certainty import KnownTurn, known_turns
from engine.checker.results import HandResult, Replay
from engine.rules import Rules
from engine.table.scoring import winners_after_hand

_MOST_BEST = 6
_DULLEST_BEST = 15
_REPEAT_DISCOUNT = 0.6  # for each moment of the same kind already chosen


def analyse(game: Replay, sample_for: Callable[[Rules, int], Sample] = sample_for) -> Analysis:
    """Return a game's moments, each player's chances after every hand, and the luck of its deals.

    Chances and luck rest on hands played by bots. Under house rules they are played first, which takes a few seconds.
    `sample_for` can supply them from a cache.
    """
    rules = game.rules
    if rules is None or not game.hands:
        unread = "Nothing is analysed, because the record does not say clearly who played or by what rules."
        return Analysis(left_out=(unread,) if game.hands else ())
    if not rules.has_cards:
        standings = [Standing(hand, _at_table(hand, hand.totals), None, Sample([], [], [])) for hand in game.hands]
        leads = tuple(swing_moments(game, None, [each for each in standings if each.hand.finished], Phrases()))
        return Analysis(leads, _best(leads), left_out=("A plain tally has no cards, so only the lead is followed.",))
    samples = {count: sample_for(rules, count) for count in sorted({len(hand.scores) for hand in game.hands})}
    left_out = [
        f"Chances and luck for {count} players are left out, because the bots cannot finish a hand under these rules."
        for count, sample in samples.items()
        if not sample.scores
    ]
    if rules.has_end and not _is_a_race(rules):
        left_out.append("Chances are left out, because they are worked out only for a race to the highest total.")
    phrases = Phrases()
    moments: list[Moment] = []
    luck: dict[str, list[Luck]] = {}
    for hand in game.hands:
        if hand.broken or hand.failure:
            left_out.append(_why_left_out(hand))
            continue
        account = _tell(rules, hand, phrases)
        moments += account.moments
        for player, worth in luck_of_deal(account, samples[len(hand.scores)]).items() if rules.sign > 0 else ():
            luck.setdefault(player, []).append(worth)
    standings = [_standing(game, rules, hand, samples[len(hand.scores)]) for hand in game.hands if hand.finished]
    first = game.hands[0]
    start = _chances(game, rules, samples[len(first.scores)], _at_table(first, game.carried))
    moments += swing_moments(game, start, standings, phrases)
    moments.sort(key=lambda moment: moment.line)
    charted = standings if _is_a_race(rules) else []
    return Analysis(
        moments=tuple(moments),
        best=_best(moments),
        chances=tuple(standing.chances for standing in charted),
        chance_hands=tuple(standing.hand.number for standing in charted),
        luck={player: total_luck(deals) for player, deals in luck.items()},
        left_out=tuple(left_out),
    )


def _is_a_race(rules: Rules) -> bool:
    return rules.target is not None and rules.hands is None and rules.win != "lowest"


def _why_left_out(hand: HandResult) -> str:
    where = f" on line {hand.failure.line.number}" if hand.failure else ""
    return f"Hand {hand.written.label} is left out, because it has an error{where}."


def _tell(rules: Rules, hand: HandResult, phrases: Phrases) -> Account:
    account = Account(rules, hand, phrases)
    turns: list[KnownTurn] = []
    tell_of_deal(account)
    for passage in hand.passages:
        turns = known_turns(hand, passage)
        account.ended = hand.checked == "replayed" and passage is hand.passages[-1]
        tell_of_pile(account, turns)
        tell_of_turns(account, turns)
        tell_of_misses(account, turns)
    tell_of_fragments(account)
    if hand.finished:
        tell_of_count(account, turns)
    return account


def _at_table(hand: HandResult, totals: Mapping[str, int | None]) -> dict[str, int] | None:
    known = {player: total for player in hand.scores if (total := totals[player]) is not None}
    return known if len(known) == len(hand.scores) else None


def _standing(game: Replay, rules: Rules, hand: HandResult, sample: Sample) -> Standing:
    totals = _at_table(hand, hand.totals)
    seated = {player: hand.totals[player] for player in hand.scores}
    # Where the table played on past a win, it stands only if the game still went the same way.
    is_won = hand is game.hands[-1] or winners_after_hand(rules, seated, hand.out, hand.number) == game.winners
    if is_won and game.winners and _is_a_race(rules):
        shares = {player: (player in game.winners) / len(game.winners) for player in game.record.players}
        return Standing(hand, totals, shares, sample)
    return Standing(hand, totals, _chances(game, rules, sample, totals), sample)


def _chances(game: Replay, rules: Rules, sample: Sample, totals: dict[str, int] | None) -> dict[str, float] | None:
    """Anyone who is not at the table has none."""
    if totals is None or not _is_a_race(rules) or not sample.scores:
        return None
    chances = chances_from(rules, sample, list(totals.values()))
    return dict.fromkeys(game.record.players, 0.0) | dict(zip(totals, chances, strict=True))


def _best(moments: Sequence[Moment]) -> tuple[Moment, ...]:
    """The most interesting, with some variety, and without telling one line or one float twice."""
    left = [moment for moment in moments if moment.interest >= _DULLEST_BEST]
    best: list[Moment] = []
    kinds: Counter[str] = Counter()
    while left and len(best) < _MOST_BEST:
        chosen = max(left, key=lambda moment: moment.interest * _REPEAT_DISCOUNT ** kinds.get(moment.kind, 0))
        best.append(chosen)
        kinds[chosen.kind] += 1
        left = [
            moment
            for moment in left
            if moment.player != chosen.player
            or moment.hand != chosen.hand
            or (moment.line != chosen.line and moment.kind != chosen.kind)
        ]
    return tuple(best)
