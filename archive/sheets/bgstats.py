"""The JSON export of the BG Stats app, as a sheet with a row for each play."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from archive.sheets.choices import SheetError
from archive.sheets.columns import player_name
from archive.sheets.grid import MOST_COLUMNS, Grid, past_limit, rows_of
from archive.sheets.layouts import seat_headings
from engine.wording import counted

_HEADINGS = ("Date", "Game played", "Place", "Notes", "Game winner", "Lowest wins")
MOST_PLAYS = 20_000
MOST_SEATS = (MOST_COLUMNS - len(_HEADINGS)) // 2


def read_bg_stats(text: str) -> Grid:
    try:
        export = json.loads(text)
        if len(export["plays"]) > MOST_PLAYS:
            raise past_limit("plays", MOST_PLAYS)
        games, players, places = (
            {each["id"]: each for each in export.get(key, ())} for key in ("games", "players", "locations")
        )
        plays = {
            number: _cells(play, games[play["gameRefId"]], players, places.get(play.get("locationRefId"), {}))
            for number, play in enumerate(export["plays"], 1)
            if not play.get("ignored")
        }
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise SheetError("this JSON is not an export of the BG Stats app, or is damaged") from None
    seats = {number: (len(cells) - len(_HEADINGS)) // 2 for number, cells in plays.items()}
    lines = [(number, cells) for number, cells in plays.items() if seats[number] > 1]
    rows = rows_of([(0, [*_HEADINGS, *seat_headings(max(seats.values(), default=0))]), *lines])
    left_out = len(export["plays"]) - len(lines)
    note = f"left out: {counted(left_out, 'play')} that the app ignores, or with fewer than two sides" * bool(left_out)
    return Grid([row._replace(called="play") for row in rows], "a BG Stats export", note=note, is_of_games=True)


def _cells(play: dict[str, Any], game: dict[str, Any], players: dict[Any, Any], place: dict[str, Any]) -> list[str]:
    sides = list(_sides(play, players))
    facts = (
        play.get("playDate"),
        game["name"],
        place.get("name"),
        play.get("comments"),
        ", ".join(name for name, _, has_won in sides if has_won),
        "yes" if game.get("highestWins") is False else "",
    )
    return [*(str(fact or "") for fact in facts), *(cell for name, score, _ in sides for cell in (name, score))]


def _sides(play: dict[str, Any], players: dict[Any, Any]) -> Iterator[tuple[str, str, bool]]:
    """Yield each player's or team's name, score, and whether they won, in the order of their seats."""
    if len(entries := play.get("playerScores", ())) > MOST_SEATS:
        raise past_limit("players in one play", MOST_SEATS)
    teams = defaultdict(list)
    names: list[str] = []
    for at, entry in enumerate(sorted(entries, key=lambda entry: entry.get("seatOrder") or 0)):
        names.append(name := player_name(entry.get("anonymousName") or players[entry["playerRefId"]]["name"]))
        team = entry.get("team") if play.get("usesTeams") else None
        teams[at if team in (None, "") else f"team {team}"].append(
            (name + f" {names.count(name)}" * (names.count(name) > 1), entry)
        )
    for members in teams.values():
        scores = [str(entry["score"]).strip() for _, entry in members if entry.get("score") not in (None, "")]
        # The app keeps a sum as it was typed, and gives each partner the team's score or else their own share.
        score = "+".join(scores if len(set(scores)) > 1 else scores[:1]).replace("+-", "-") or "?"
        is_sum = re.search(r"\d ?[-+]", score)
        yield (
            " & ".join(name for name, _ in members),
            "=" * bool(is_sum) + score,
            any(e.get("winner") for _, e in members),
        )
