"""Games as CSV: a row for each player and hand, or for each player and game."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Iterator

from archive.catalogue.summaries import GameSummary
from archive.sheets.cells import guarded

_Cells = tuple[str | int | None, ...]
_OF_THE_GAME = ("game", "date", "date_as_written", "title", "place", "rules", "house")
HAND_COLUMNS = (*_OF_THE_GAME, "hand", "player", "score", "adjust", "total", "dealer", "wild", "out", "checked")
GAME_COLUMNS = (*_OF_THE_GAME, "player", "total", "hands", "times_out", "winner", "valid")


def hands_csv(games: Iterable[GameSummary]) -> str:
    return _csv(HAND_COLUMNS, (row for game in games for row in _hand_rows(game)))


def games_csv(games: Iterable[GameSummary]) -> str:
    return _csv(GAME_COLUMNS, (row for game in games if game.rules for row in _game_rows(game)))


def _csv(heading: _Cells, rows: Iterable[_Cells]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([heading, *rows])
    return text.getvalue()


def _of_the_game(game: GameSummary) -> _Cells:
    house = ", ".join(f"{option} = {value}" for option, value in game.house.items())
    written = "" if game.date == game.sort_date else game.date
    return guarded(game.file), game.sort_date, *map(guarded, (written, game.title, game.place, game.rules or "", house))


def _hand_rows(game: GameSummary) -> Iterator[_Cells]:
    start = _of_the_game(game)
    before: dict[str, int | None] = dict.fromkeys(game.players, 0)
    for hand in game.hands:
        out = "nobody" if hand.nobody_out else guarded(hand.out or "")
        for player, score in hand.scores.items() if hand.finished else ():
            old, total = before[player], hand.totals[player]
            # By difference, this takes in totals that were carried forward, or added up wrong and let stand.
            adjust = (
                hand.adjustments.get(player) if old is None or total is None or score is None else total - old - score
            )
            before[player] = total
            dealer = guarded(hand.dealer or "")
            yield (
                *start,
                hand.number,
                guarded(player),
                score,
                adjust or None,
                total,
                dealer,
                hand.wild,
                out,
                hand.checked,
            )


def _game_rows(game: GameSummary) -> Iterator[_Cells]:
    start = _of_the_game(game)
    for player in game.players:
        hands = [hand for hand in game.hands if player in hand.scores and hand.finished]
        outs = [hand.out == player for hand in hands if hand.out or hand.nobody_out]
        counts = (len(hands) if game.hands else None, sum(outs) if outs else None)
        yield (
            *start,
            guarded(player),
            game.totals[player],
            *counts,
            guarded(", ".join(game.winners)),
            "yes" if game.valid else "no",
        )
