"""Who is at the table: names as they are typed, joining and leaving."""

from __future__ import annotations

import re
from collections.abc import Sequence

from archive.errors import ArchiveError
from engine.checker.results import Replay
from engine.notation.keys import READERS
from engine.notation.record import Record
from engine.notation.statements import Misread, Players
from engine.notation.text import fold, plain
from engine.wording import did_you_mean, listed


def name_among(text: str, names: Sequence[str]) -> str:
    """The one name that `text` is, or is the start of."""
    typed = fold(text)
    matches = [name for name in names if fold(name) == typed] or [n for n in names if fold(n).startswith(typed)]
    if not typed:
        raise ArchiveError(f"a name is missing: {listed(names, 'or')}")
    if len(matches) > 1:
        raise ArchiveError(f"'{text}' could be {listed(matches, 'or')}; type a little more")
    if not matches:
        raise ArchiveError(f"'{text}' is not {listed(names, 'or')}{did_you_mean(text, names)}")
    return matches[0]


def read_names(text: str) -> tuple[str, ...]:
    """Separated by commas or, where there are none, by spaces."""
    separator = "[,;]" if re.search("[,;]", plain(text)) else " "
    names = re.split(rf" *{separator} *(?:and |& )?| +(?:and|&) +", plain(text).strip())
    try:
        players = READERS["players"](", ".join(filter(None, names)))
    except Misread as misread:
        raise ArchiveError(misread.message) from None
    assert isinstance(players, Players)
    return players.names


def seats_now(record: Record) -> tuple[str, ...]:
    return next((line.says.names for line in reversed(record.lines) if isinstance(line.says, Players)), ())


def after_joining(record: Record, text: str) -> tuple[str, ...]:
    """`Ann`, who takes the last seat, or `Ann after Dad`, or `Ann before Dad`."""
    seats = seats_now(record)
    name, *place = re.split(" +(after|before) +", text, maxsplit=1, flags=re.IGNORECASE)
    if not name:
        raise ArchiveError(f"say who joins, as in: join Ann after {seats[0]}")
    at = seats.index(name_among(place[1], seats)) + (place[0].lower() == "after") if place else len(seats)
    if fold(name) in map(fold, seats):
        raise ArchiveError(f"{name} is already at the table")
    name = next((player for player in record.players if fold(player) == fold(name)), name)
    return read_names(", ".join([*seats[:at], name, *seats[at:]]))


def after_leaving(record: Record, text: str) -> tuple[str, ...]:
    seats = seats_now(record)
    leaver = name_among(text, seats)
    if len(seats) == 2:
        raise ArchiveError("a game needs two players; let the newcomer join first, or quit")
    return tuple(player for player in seats if player != leaver)


def likely_dealer(game: Replay) -> str:
    """After the seats have changed: whoever now sits on the last dealer's left."""
    if len(game.hands) < 2 or (last := game.hands[-2]).dealer is None:
        return ""
    seats = game.hands[-1].written.seats
    ring = seats if last.dealer in seats else last.written.seats
    at = ring.index(last.dealer) + 1
    return next((player for player in (*ring[at:], *ring[:at]) if player in seats), "")
