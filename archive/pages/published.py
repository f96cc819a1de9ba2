"""What the site is given of one record, and what it keeps of it for the pages that span the archive."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from archive.catalogue.summaries import GameSummary
from engine.analysis.results import Luck, Moment
from engine.checker.results import Replay
from engine.rules import Rules
from engine.rules.words import Section

# Pages and the files that go with them, by address.
Files = dict[str, bytes]


class Taken(NamedTuple):
    """A stretch of a published tape, and where it starts in a sound that is made from it."""

    tape: str
    start: float
    end: float
    at: float


class Sound(NamedTuple):
    """A tape or a story. It goes by the name of its first file."""

    seconds: float
    peaks: bytes
    files: tuple[tuple[str, float], ...]  # each with its start
    taken: tuple[Taken, ...]
    silences: tuple[tuple[float, float], ...]

    @property
    def name(self) -> str:
        return self.files[0][0]

    def address(self, time: float = 0) -> str:
        """Return a link that a browser plays from a time, with no script."""
        name, start = next(file for file in reversed(self.files) if file[1] <= time)
        return f"sound/{name}#t={round(time - start, 3)}"


class Published(NamedTuple):
    """A redacted record, replayed. Its `Audio:` and `Photo:` lines name published files, or nothing."""

    file: str
    game: Replay
    text: str
    sounds: Mapping[str, Sound]
    story_sounds: Mapping[int, Sound]  # by the line of each part
    photo_sizes: Mapping[str, tuple[int, int]]
    photo_pages: Mapping[str, list[str]]  # by the first


class StoryCard(NamedTuple):
    title: str
    address: str
    tellers: tuple[str, ...]
    topics: tuple[str, ...]
    seconds: float  # 0 if it has no sound
    opening: str  # its first words


class Example(NamedTuple):
    cards: list[str]  # as they are shown: `10♣`
    what: str
    is_spread: bool


class RulesCard(NamedTuple):
    rule_set: Rules  # with its house rules
    title: str
    address: str
    house: str
    sections: list[Section]
    values: list[tuple[str, str]]
    seats: int
    has_wild_rank: bool
    words: list[tuple[str, str]]
    examples: list[Example]
    earlier_address: str = ""  # where version 1 had it, by the house rules as one record writes them


class Highlight(NamedTuple):
    """One of the analyser's remarks, with the person and the place that it belongs to."""

    remark: Moment
    person: str
    address: str
    hand_label: str


class Found(NamedTuple):
    """Something that a search can land on."""

    address: str
    kind: str
    context: str
    text: str
    # These are searched, and not shown.
    people: str = ""
    place: str = ""
    date: str = ""


class GameCard(NamedTuple):
    summary: GameSummary  # with people under their own names
    title: str
    rules: RulesCard | None
    stories: list[StoryCard]
    has_sound: bool
    replayed_hands: int
    highlights: list[Highlight]
    luck: dict[str, Luck]
    found: list[Found]
    tile: str = ""  # as HTML, if that has been made
