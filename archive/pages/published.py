"""What the site is given of one record, and what it keeps of it for the pages that span the archive."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from archive.catalogue.summaries import GameSummary
from engine.analysis.results import Luck, Moment
from engine.checker.results import Replay
from engine.rules.words import Section

# Pages and the files that go with them, by address.
Files = dict[str, bytes]


class Sound(NamedTuple):
    seconds: float
    peaks: bytes


class Published(NamedTuple):
    """A redacted record, replayed. Its `Audio:` and `Photo:` lines name published files, or nothing."""

    file: str
    game: Replay
    text: str
    sounds: Mapping[str, Sound]
    photo_sizes: Mapping[str, tuple[int, int]]


class StoryCard(NamedTuple):
    title: str
    address: str
    tellers: tuple[str, ...]
    topics: tuple[str, ...]
    seconds: float  # 0 if it has no sound
    opening: str  # its first words


class RulesCard(NamedTuple):
    title: str
    address: str
    house: str
    sections: list[Section]
    values: list[tuple[str, str]]
    seats: int
    has_wild_rank: bool


class Highlight(NamedTuple):
    """One of the analyser's remarks, with the person and the place that it belongs to."""

    remark: Moment
    person: str
    address: str


class Found(NamedTuple):
    """Something that a search can land on."""

    address: str
    kind: str
    context: str
    text: str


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
