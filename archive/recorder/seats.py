"""Who is at the table: names as they are typed, joining and leaving."""

from __future__ import annotations

import re
from collections.abc import Sequence

from archive.errors import ArchiveError
from engine.checker.results import Replay
from engine.notation.keys import KEYS, LATER_KEYS, NOBODY, READERS
from engine.notation.record import Record
from engine.notation.statements import Misread, Players
from engine.notation.text import fold, partners_in, plain, unaccented
from engine.wording import did_you_mean, listed


def name_among(text: str, names: Sequence[str]) -> str:
    """The one name that `text` is, or starts, or starts a later word of: `sue` is Aunt Sue."""
    typed = fold(text)
    matches = [name for name in names if fold(name) == typed] or [n for n in names if fold(n).startswith(typed)]
    matches = matches or [name for name in names if f" {unaccented(typed)}" in _spaced(name)]
    matches = matches or [name for name in names if typed[2:] and unaccented(typed) in _spaced(name)]
    if not typed:
        raise ArchiveError(f"a name is missing: {listed(names, 'or')}")
    if len(matches) > 1:
        raise ArchiveError(f"'{text}' could be {listed(matches, 'or')}; type a little more")
    if not matches:
        raise ArchiveError(f"'{text}' is not {listed(names, 'or')}{did_you_mean(text, names)}")
    return matches[0]


def _spaced(name: str) -> str:
    return " " + re.sub(r"[-\[\]]", " ", unaccented(fold(name)))


def short_names(names: Sequence[str]) -> dict[str, str]:
    """Return each name by those of its words that are in no other, and are no word of the notation."""
    words = [(word, name) for name in names for word in {*fold(name).split(), *_spaced(name).split()}]
    usable = [(word, name) for word, name in words if word.isalpha() and word not in (*KEYS, *LATER_KEYS, *NOBODY)]
    return {word: name for word, name in usable if sum(word == other for other, _ in words) == 1}


def read_names(text: str, known: Sequence[str] = ()) -> tuple[str, ...]:
    """Separated by commas or, where there are none, by spaces.

    An `&` joins partners, unless it only ends the list, as in `Mom, Dad & Gran`, and they are not `known` as a pair.
    """
    text = plain(text).strip()
    parts = re.split(" *[,;] *", text)
    has_pairs = any("&" in part for part in parts[:-1]) or fold(parts[-1]) in map(fold, known)
    separator, last = "[,;]" if len(parts) > 1 else " ", "and" if has_pairs else "and|&"
    return _seated(re.split(rf" *{separator} *(?:and |& )?| +(?:{last}) +", text))


def _seated(names: Sequence[str]) -> tuple[str, ...]:
    try:
        players = READERS["players"](", ".join(filter(None, names)))
    except Misread as misread:
        raise ArchiveError(misread.message) from None
    assert isinstance(players, Players)
    return players.names


def seats_now(record: Record) -> tuple[str, ...]:
    return next((line.says.names for line in reversed(record.lines) if isinstance(line.says, Players)), ())


def after_joining(record: Record, text: str) -> tuple[str, ...]:
    """`Ann`, who takes her old seat or else the last, or `Ann after Dad`, or `Ann before Dad`."""
    seats = seats_now(record)
    name, *place = re.split(" +(after|before) +", text, maxsplit=1, flags=re.IGNORECASE)
    if not name:
        raise ArchiveError(f"say who joins, as in: join Ann after {seats[0]}")
    if fold(name) in map(fold, seats):
        raise ArchiveError(f"{name} is already at the table")
    away = [player for player in record.players if player not in seats]
    name = ({fold(player): player for player in away} | short_names(away)).get(fold(name), name)
    if place:
        at = seats.index(name_among(place[1], seats)) + (place[0].lower() == "after")
    else:
        at = _old_seat(record, name, seats)
    are_pairs = name in record.players or any(len(partners_in(seat)) > 1 for seat in seats)
    return _seated([*seats[:at], *([name] if are_pairs else re.split(" +(?:and|&) +", name)), *seats[at:]])


def _old_seat(record: Record, name: str, seats: tuple[str, ...]) -> int:
    """Return the place after whoever sat nearest before this player, when they last had a seat."""
    seatings = (line.says.names for line in reversed(record.lines) if isinstance(line.says, Players))
    old = next((names for names in seatings if name in names), None)
    if old is None:
        return len(seats)
    at = old.index(name)
    if before := [other for other in old[:at] if other in seats]:
        return seats.index(before[-1]) + 1
    return next((seats.index(other) for other in old[at:] if other in seats), len(seats))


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
