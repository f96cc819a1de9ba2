"""Trials of the analyser and the bot on whole games. The benchmark runs them in full, and the tests in small."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from random import Random

from benchmarks._transcriptions import HIDINGS, Hiding, hidden, scores_only
from engine.analysis.hand import Account
from engine.analysis.misses import misses_in
from engine.analysis.results import Analysis, Moment
from engine.cards import UNKNOWN
from engine.checker.certainty import known_turns
from engine.checker.results import Replay
from engine.notation.statements import Field
from engine.players.bots import random_bot, simple_bot
from engine.players.simulation import NAMES, play_game, write_game
from engine.problems import Illegal
from engine.rules import Rules
from engine.table.moves import Discard, Move
from engine.table.play import play
from engine.table.position import Position
from engine.table.scoring import winners_after_hand


def bot_wins(rules: Rules, seed: int) -> bool:
    """Whether the bot beats a player who picks legal moves at random, in one whole game."""

    def either(position: Position, random: Random) -> Move | None:
        return (simple_bot if position.seat == 0 else random_bot)(position, random)

    hands = list(play_game(rules, NAMES[:2], Random(f"against random {seed}"), either))
    totals = {player: sum(hand.scores[seat] for hand in hands) for seat, player in enumerate(NAMES[:2])}
    out = hands[-1].end.out
    return winners_after_hand(rules, totals, None if out is None else NAMES[out], 0) == NAMES[:1]


def careless_game(rules: Rules, players: int, seed: int) -> str:
    """A record with missed chances in it, which the bot alone would not leave."""

    def careless(position: Position, random: Random) -> Move | None:
        return (random.random() < 0.25 and random_bot(position, random)) or simple_bot(position, random)

    return write_game([Field("Rules", rules.name)], list(play_game(rules, NAMES[:players], Random(seed), careless)))


def with_less_written(text: str, seed: int) -> list[str]:
    partly_seen = Hiding(blurred_hands=0.2, blurred_discards=0.2, blurred_plays=0.2)
    hidings = [*(hiding for hiding in HIDINGS.values() if hiding.scores), partly_seen]
    return [*(hidden(text, hiding, seed) for hiding in hidings), scores_only(text)]


def false_moments(full: Analysis, vague: Analysis) -> list[Moment]:
    """Those of a record with cards hidden that the full record does not bear out."""

    def bears_out(true: Moment, said: Moment) -> bool:
        if (true.kind, true.hand, true.line, true.player) != (said.kind, said.hand, said.line, said.player):
            return False
        if said.kind == "missed-points" and "at least" in said.text:
            return said.size <= true.size
        # Another way out may be found, and `claims` tries it on the full record.
        return said.size in (0, true.size) or said.kind in ("missed-out", "missed-take")

    return [said for said in vague.moments if not any(bears_out(true, said) for true in full.moments)]


def claims(game: Replay, full: Replay) -> Iterator[bool]:
    """For each "could have" in a game, whether it is legal with every card known, and goes out if it says so."""
    assert game.rules
    for hand, true_hand in zip(game.hands, full.hands, strict=True):
        story = Account(game.rules, hand)
        trail = [hand.opening, *(moment.position for moment in hand.moves)]
        truths = [true_hand.opening, *(moment.position for moment in true_hand.moves)]
        for miss in () if hand.failure or not hand.passages else misses_in(story, known_turns(hand, hand.passages[0])):
            position = truths[next(at for at, each in enumerate(trail) if each is miss.position)]
            assert position
            try:
                for move in miss.moves:
                    is_blind = isinstance(move, Discard) and not move.card.known
                    position = play(position, Discard(UNKNOWN) if is_blind else move)
            except Illegal:
                yield False
            else:
                yield miss.kind not in ("missed-out", "missed-take") or position.out == miss.turn.seat


def calibration(games: Iterable[tuple[Analysis, str | None]]) -> list[tuple[int, float, float]]:
    """For each fifth of the range: how many chances fell in it, their mean, and how often that player won."""
    fifths: list[list[tuple[float, bool]]] = [[] for _ in range(5)]
    for analysis, winner in games:
        for chances in analysis.chances[:-1] if winner else ():
            for player, chance in (chances or {}).items():
                fifths[min(int(chance * 5), 4)].append((chance, player == winner))
    return [
        (len(said), sum(chance for chance, _ in said) / len(said), sum(won for _, won in said) / len(said))
        for said in fifths
        if said
    ]
