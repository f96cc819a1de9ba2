"""A game's review: which hands and players there are to review, the work for each, and what is left out."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from typing import NamedTuple

from engine.checker.results import HandResult, Replay
from engine.notation.record import belongs_to_a_hand
from engine.notation.spelling import spell
from engine.problems import Code
from engine.review.results import Review, Showing
from engine.review.sight import SeenTurn, Unreviewable, turns_in
from engine.rules import Rules
from engine.wording import counted, listed

_MOST_HANDS_NAMED = 6


class Part(NamedTuple):
    """One player's turns in one hand."""

    rules: Rules
    hand: HandResult
    seat: int
    totals: tuple[int, ...] | None  # before it, by seat
    turns: Sequence[SeenTurn]

    @property
    def player(self) -> str:
        return self.hand.written.seats[self.seat]

    @property
    def basis(self) -> str:
        """All that its review depends on. Notes and talk are no part of that."""
        hand = self.hand
        play = [
            (spell(line.says), line.sic) for line in hand.written.lines if line.says and belongs_to_a_hand(line.says)
        ]
        return repr((self.rules, hand.written.seats, hand.number, hand.dealer, self.seat, self.totals, play))

    @property
    def has_unnamed_pile(self) -> bool:
        return any(not card.known for turn in self.turns for card in turn.before.position.pile)

    def unreviewable(self) -> Showing | None:
        """Return its showing if no turn of it can be reviewed, which takes no roll-outs to tell."""
        whys = []
        for turn in self.turns:
            for known in (turn.before, turn.started):
                try:
                    known.sight_of(self.seat)
                    return None
                except Unreviewable as why:
                    whys.append(str(why))
        return Showing(skipped=tuple(whys[::2]))


def parts_of(game: Replay, players: Sequence[str] = (), hands: Sequence[int] = ()) -> list[Part]:
    """With no `players` or no `hands`, it is all of them."""
    parts, before = list[Part](), game.carried
    for hand in game.hands if game.rules else ():
        assert game.rules
        seats = hand.written.seats
        known = [before.get(player) if hand.written.follows_on else None for player in seats]
        totals = tuple(total for total in known if total is not None)
        if not hands or hand.number in hands:
            turns = list(turns_in(hand))
            parts += (
                Part(
                    game.rules, hand, seat, totals if None not in known else None, [t for t in turns if t.seat == seat]
                )
                for seat, player in enumerate(seats)
                if hand.passages and (not players or player in players)
            )
        before = hand.totals
    return parts


def review_parts(
    parts: Sequence[Part], seed: int, effort: float, threads: int, advance: Callable[[float], None]
) -> Iterator[Showing]:
    """Yield each part's showing, in order. It depends on no other part. `advance` is told of each turn."""
    from engine.review.stakes import Stakes  # These need numba, and a review that is cached does not.
    from engine.review.turns import deal_luck, review_turn

    pool = ThreadPoolExecutor(threads)
    try:
        work = []
        for rules, hand, seat, totals, turns in parts:
            how = Stakes(rules, len(hand.written.seats), totals, hand.number), f"{seed} {hand.number}", effort
            deals = [
                pool.submit(deal_luck, passage.opening, seat, *how)
                for passage in hand.passages[:1]
                if not passage.is_resumed
            ]
            work.append((deals, [pool.submit(review_turn, turn, *how) for turn in turns]))
        for deals, reviews in work:
            showing = reduce(Showing.plus, (deal.result() for deal in deals), Showing())
            for review in reviews:
                showing = showing.plus(review.result())
                advance(1)
            yield showing
    finally:
        pool.shutdown(cancel_futures=True)


def gathered(game: Replay, parts: Sequence[Part], showings: Sequence[Showing], hands: Sequence[int] = ()) -> Review:
    players: defaultdict[str, Showing] = defaultdict(Showing)
    skipped: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for part, showing in zip(parts, showings, strict=True):
        hand = part.hand
        decisions = tuple(
            each._replace(hand=hand.number, line=hand.moves[each.moves[1]].line) for each in showing.decisions
        )
        players[part.player] = players[part.player].plus(showing._replace(decisions=decisions))
        for why in showing.skipped:
            skipped[f"{{}} of {part.player}'s, because {why.replace('{}', part.player)}"][hand.written.label] += 1
    left_out = [
        f"Not reviewed: {what.replace('{}', counted(turns.total(), 'turn'), 1)} ({_hands(list(turns))})."
        for what, turns in skipped.items()
    ]
    left_out += _gaps([hand for hand in game.hands if not hands or hand.number in hands])
    guessed = (
        part for part, showing in zip(parts, showings, strict=True) if showing.decisions and part.has_unnamed_pile
    )
    if labels := list(dict.fromkeys(part.hand.written.label for part in guessed)):
        left_out.append(f"Cards in the pile that the record does not name were dealt at random ({_hands(labels)}).")
    if game.rules is None or not game.hands:
        left_out = ["This record has no hands that can be replayed."]
    return Review({player: players[player] for player in game.record.players if players[player].rollouts}, left_out)


def _hands(labels: Sequence[str]) -> str:
    if len(labels) > _MOST_HANDS_NAMED:
        return f"in {counted(len(labels), 'hand')}, from hand {labels[0]} to hand {labels[-1]}"
    return f"hand{'s' * (len(labels) > 1)} {listed(labels)}"


def _gaps(hands: Sequence[HandResult]) -> Iterator[str]:
    kinds: Mapping[str, Callable[[HandResult], object]] = {
        "Not reviewed: hands that are not written turn by turn": lambda hand: (
            not (hand.moves or hand.heard or hand.failure)
        ),
        "Not reviewed: turns that were only heard, with no whole table to go by": lambda hand: hand.heard,
        "Not reviewed: what follows an error, which rummy check explains": lambda hand: hand.failure and hand.broken,
    }
    for words, applies in kinds.items():
        if labels := [hand.written.label for hand in hands if applies(hand)]:
            yield f"{words} ({_hands(labels)})."
    for hand in (hand for hand in hands if hand.heard):
        lacks = (problem for problem in hand.problems if problem.code in (Code.UNCONFIRMED, Code.BAD_DEAL))
        yield from (f"Line {problem.line}: {problem.message}." for problem in lacks)
