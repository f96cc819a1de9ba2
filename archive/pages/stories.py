"""The stories on a record's tapes, each with its parts and its transcript."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import accumulate

from archive.pages.addresses import story_address
from archive.pages.entries import Cue, Entry, cues_of, talk_entry
from archive.pages.published import Published, Sound, StoryCard, Taken
from archive.store.people import People
from engine.notation.text import fold

_OPENING_LETTERS = 160


@dataclass(slots=True)
class StoryView:
    title: str
    address: str
    lines: list[int] = field(default_factory=list)  # where each part is announced
    tellers: list[str] = field(default_factory=list)
    topics: list[str] = field(default_factory=list)
    parts: list[Cue] = field(default_factory=list)  # on the whole tapes
    sound: Sound | None = None
    transcript: list[Entry] = field(default_factory=list)

    @property
    def card(self) -> StoryCard:
        said = next((entry.text for entry in self.transcript if entry.kind == "speech"), "")
        opening = said if len(said) <= _OPENING_LETTERS else said[:_OPENING_LETTERS].rsplit(" ", 1)[0] + " …"
        seconds = self.sound.seconds if self.sound else 0
        return StoryCard(self.title, self.address, tuple(self.tellers), tuple(self.topics), seconds, opening)


def stories_of(published: Published, people: People, year: int | None) -> list[StoryView]:
    timeline, cues = published.game.record.timeline, cues_of(published)
    views = []
    for story in timeline.stories:
        tellers = _distinct(people.name_of(name, year) for name in story.items("Told by"))
        lines = [part.number for part in story.parts]
        view = StoryView(
            story.title, story_address(published.file, story.title), lines, tellers, _distinct(story.items("About"))
        )
        view.sound = next(filter(None, map(published.story_sounds.get, lines)), None)
        parts = story.parts
        if all(part.time for part in parts):
            parts = sorted(parts, key=lambda part: (timeline.side_of(part).number, timeline.reach(part)))
        for part in parts:
            if cue := cues.get(part.number):
                view.parts.append(cue._replace(end=min(timeline.reach(part)[1], published.sounds[cue.sound].seconds)))
        talk = dict.fromkeys(line for part in parts for line in timeline.talk_in(part))
        splicing = _Splicing(view.sound)
        # A line keeps its anchor when one above it is skipped.
        for number, (line, entry) in enumerate(((line, e) for line in talk if (e := talk_entry(line))), 1):
            if not timeline.is_skipped(line):
                entry.cue, entry.anchor = splicing.within(cues.get(entry.line)), f"n{number}"
                view.transcript.append(entry)
        views.append(view)
    return views


class _Splicing:
    """Where the moments of tapes are in a story's own sound."""

    def __init__(self, sound: Sound | None) -> None:
        self._sound = sound
        self._taken: defaultdict[str, list[Taken]] = defaultdict(list)
        for taken in sorted(sound.taken) if sound else ():
            self._taken[taken.tape].append(taken)
        self._reached = {tape: list(accumulate((each.end for each in own), max)) for tape, own in self._taken.items()}

    def within(self, cue: Cue | None) -> Cue | None:
        if self._sound is None or cue is None or cue.sound not in self._taken:
            return cue
        start, end = self._time_of(cue.sound, cue.start), cue.end and self._time_of(cue.sound, cue.end - 0.001)
        return Cue(self._sound.name, start, end, self._sound.address(start), cue)

    def _time_of(self, tape: str, time: float) -> float:
        """A moment that was skipped is where the sound takes up again."""
        own = self._taken[tape]
        taken = own[min(bisect_right(self._reached[tape], time), len(own) - 1)]
        return round(taken.at + min(max(time, taken.start), taken.end) - taken.start, 3)


def _distinct(items: Iterable[str]) -> list[str]:
    first: dict[str, str] = {}
    for item in items:
        first.setdefault(fold(item), item)
    return list(first.values())
