"""The stories on a record's tapes, each with its parts and its transcript."""

from __future__ import annotations

from bisect import bisect_left
from dataclasses import dataclass, field
from math import inf

from archive.people import People
from archive.site.addresses import story_address
from archive.site.entries import Cue, Entry, cues_of, talk_entry
from archive.site.published import Published, StoryCard
from engine.notation.statements import Field, Line, Note, Photo, Speech, Story
from engine.notation.text import fold
from engine.notation.timeline import Side, sides_of

_OPENING_LETTERS = 160


@dataclass(slots=True)
class Telling:
    title: str
    address: str
    lines: list[int] = field(default_factory=list)  # where each part is announced
    tellers: list[str] = field(default_factory=list)
    topics: list[str] = field(default_factory=list)
    parts: list[Cue] = field(default_factory=list)
    transcript: list[Entry] = field(default_factory=list)

    @property
    def card(self) -> StoryCard:
        said = next((entry.text for entry in self.transcript if entry.kind == "speech"), "")
        opening = said if len(said) <= _OPENING_LETTERS else said[:_OPENING_LETTERS].rsplit(" ", 1)[0] + " …"
        seconds = sum((part.end or part.start) - part.start for part in self.parts)
        return StoryCard(self.title, self.address, tuple(self.tellers), tuple(self.topics), seconds, opening)


def stories_of(published: Published, people: People, year: int | None) -> list[Telling]:
    """A title that comes again continues its story."""
    cues = cues_of(published)
    tellings: dict[str, Telling] = {}
    telling = None
    for side in sides_of(published.game.record.lines):
        starts = sorted(start for line, start, _ in side.timed() if isinstance(line.says, Story))
        talk = _talk_by_time(side) if starts else []
        for index, line in enumerate(side.lines):
            says = line.says
            if isinstance(says, Story):
                telling = tellings.setdefault(
                    fold(says.title), Telling(says.title, story_address(published.file, says.title))
                )
                telling.lines.append(line.number)
                lines = _lines_below(side, index)
                if line.time:
                    # With no end of its own, a story runs until the next one.
                    start, end = line.time.start, line.time.end or next((s for s in starts if s > line.time.start), inf)
                    lines = [said for _, _, said in talk[bisect_left(talk, (start,)) : bisect_left(talk, (end,))]]
                    if line.number in cues:
                        telling.parts.append(Cue(side.file, start, min(end, published.sounds[side.file].seconds)))
                _add_transcript(telling, lines, cues)
            elif telling and isinstance(says, Field) and says.key in ("Told by", "About"):
                _add_detail(telling, says, people, year)
    return list(tellings.values())


def _talk_by_time(side: Side) -> list[tuple[float, int, Line]]:
    """Untimed talk has the time of the line above it, for as long as no play comes between."""
    talk = []
    time = None
    for line in side.lines:
        is_talk = isinstance(line.says, Speech | Note | Photo)
        if line.time:
            time = line.time.start
        elif not is_talk and not isinstance(line.says, Field | None):
            time = None
        if is_talk and time is not None:
            talk.append((time, line.number, line))
    return sorted(talk, key=lambda said: said[:2])


def _lines_below(side: Side, index: int) -> list[Line]:
    """The talk that follows a story with no time."""
    below = []
    for line in side.lines[index + 1 :]:
        if not isinstance(line.says, Speech | Note | Photo | Field | None):
            break
        below.append(line)
    return below


def _add_transcript(telling: Telling, lines: list[Line], cues: dict[int, Cue]) -> None:
    told = {entry.line for entry in telling.transcript}
    for entry in filter(None, map(talk_entry, lines)):
        if entry.line not in told:
            entry.cue, entry.anchor = cues.get(entry.line), f"n{len(telling.transcript) + 1}"
            telling.transcript.append(entry)


def _add_detail(telling: Telling, detail: Field, people: People, year: int | None) -> None:
    is_tellers = detail.key == "Told by"
    text = detail.text.replace(" and ", ",") if is_tellers else detail.text
    known = telling.tellers if is_tellers else telling.topics
    for item in filter(None, (item.strip(" .") for item in text.replace(";", ",").split(","))):
        item = people.name_of(item, year) if is_tellers else item
        if fold(item) not in map(fold, known):
            known.append(item)
