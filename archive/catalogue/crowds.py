"""A game that more people pass through than any table seats, as a club's running tally does.

A column for each of them in every hand, or a line for every pair, would grow with the square of their number.
"""

from __future__ import annotations

from collections.abc import Sized
from typing import NamedTuple

from archive.catalogue.summaries import GameSummary
from engine.checker.results import HandResult, Replay
from engine.rules.ruleset import OFFERED

LARGEST_TABLE = max(rules.most_players for rules in OFFERED.values())
_FOREMOST = 6


class ScoreSheet(NamedTuple):
    hands: list[HandResult]
    players: tuple[str, ...]


def is_crowd(players: Sized) -> bool:
    return len(players) > LARGEST_TABLE


def foremost(game: GameSummary) -> list[str]:
    """Return a game's players; or of a crowd, the few who did best."""
    if not is_crowd(game.players):
        return game.players

    def standing(player: str) -> tuple[bool, bool, int]:
        total = game.totals[player]
        return player in game.winners, total is not None, game.sign * (total or 0)

    return sorted(game.players, key=standing, reverse=True)[:_FOREMOST]


def score_sheets(game: Replay, most_columns: int = LARGEST_TABLE) -> list[ScoreSheet]:
    """Return a game's one sheet; or for a crowd, a new sheet whenever the last has run out of columns."""
    if not is_crowd(game.record.players) or not game.hands:
        return [ScoreSheet(game.hands, game.record.players)]
    sheets = [ScoreSheet([], ())]
    for hand in game.hands:
        named = dict.fromkeys([*hand.scores, *hand.adjustments, *hand.right_totals])
        hands, players = sheets[-1]
        columns = dict.fromkeys(players) | named
        if len(columns) > max(most_columns, len(players)) and hands:
            sheets.append(ScoreSheet([hand], tuple(named)))
        else:
            hands.append(hand)
            sheets[-1] = ScoreSheet(hands, tuple(columns))
    return sheets
