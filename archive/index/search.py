"""Which games are wanted, as a query of the index."""

from __future__ import annotations

import re
from dataclasses import dataclass

from sqlmodel import Session, col, func, select

from archive.index.tables import Game, Seat
from archive.name_doubts import unaccented
from archive.people import People
from engine.notation import statements as s
from engine.notation.record import Record
from engine.notation.text import fold

# Sorts after any digit or hyphen, so that `1990~` is past every day of 1990.
_END = "~"


@dataclass(frozen=True, slots=True)
class Search:
    """A game has to match all that is given. A partly known date matches if it could be within the dates."""

    players: tuple[str, ...] = ()
    since: str = ""  # as much of 1990-12-24 as matters
    until: str = ""
    rules: str | None = None
    place: str = ""
    text: str = ""  # every word of it, in any order


def matching_files(session: Session, search: Search, people: People) -> set[str]:
    query = select(Game.file)
    for name in search.players:
        person = fold(people.name_of(_unicode(name), None))
        is_person = session.exec(select(Seat).where(Seat.person == person)).first() is not None
        # A name that was only ever someone's for some years finds the games of those years.
        is_seated = Seat.person == person if is_person else Seat.name == fold(_unicode(name))
        query = query.where(col(Game.file).in_(select(Seat.file).where(is_seated)))
    if search.since:
        query = query.where(Game.date != "", col(Game.date).concat(_END) >= search.since)
    if search.until:
        query = query.where(Game.date != "", Game.date <= search.until + _END)
    if search.rules:
        query = query.where(Game.rules == search.rules)
    for column, text in ((Game.place, search.place), (Game.words, search.text)):
        for word in dict.fromkeys(searchable(text).split()):
            query = query.where(func.instr(column, word) > 0)  # Unlike LIKE, it has no wildcards.
    return set(session.exec(query))


def searchable(text: str) -> str:
    return unaccented(re.sub(r"\[\[|\]\]", "", _unicode(text)))


def _unicode(text: str) -> str:
    return text.encode(errors="replace").decode()


def words_of(record: Record) -> str:
    words = [record.title, record.place, record.date.text if record.date else ""]
    for line in record.lines:
        match line.says:
            case s.Note(text) | s.Speech(_, text) | s.Story(text) | s.Photo(_, text):
                words.append(text)
            case s.Field("Told by" | "About" | "Source", text):
                words.append(text)
    return searchable(" ".join(words))
