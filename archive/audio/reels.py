"""What a published sound is spliced from: a whole tape, a story or a clip. `pcm` makes the sound itself."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from archive.audio.levels import SILENT, decibels
from archive.audio.timeline import Edits, Recording
from archive.store.caches import digest_of_text
from engine.notation.timeline import Stretch, merged, near, touches, without

# Raise this when the same reel should sound different. Transcoding a shelf of tapes takes hours, so unlike the other
# caches, the sound outlives a new version of the program.
EDITION = "3"
FADE, CROSSFADE = 0.25, 0.04
KILOBITS_A_CHANNEL = 48
# Common free hosts refuse a file of more than 25 MB, and an encoder can overshoot its rate.
_MOST_BYTES = 20_000_000
_ROUNDING = 0.001
_SHORTEST_KEPT = 0.2
_SECONDS_TO_A_PAUSE = 30


class Source(NamedTuple):
    """One track of a recording, and how it is to be heard."""

    recording: Recording
    mix: str  # one of `levels.MIXES`, or stereo
    less: tuple[str, ...] = ()  # hum, hiss

    @property
    def channels(self) -> int:
        return self.recording.channels if self.mix == "stereo" else 1

    @property
    def remarks(self) -> list[str]:
        """What was chosen, where that is not just the usual."""
        track, tracks = self.recording.track + 1, self.recording.tracks
        mix = {
            "left": "the left channel alone",
            "right": "the right channel alone",
            "opposed": "one channel turned over, since the two are out of phase and would cancel",
            "stereo": "its channels kept apart",
        }.get(self.mix if self.recording.channels > 1 else "")
        less = [f"less {noise}" for noise in self.less]
        return [*[f"sound track {track} of {tracks}"] * (tracks > 1), *filter(None, [mix]), *less]


class Excerpt(NamedTuple):
    """One part of a reel. Its `kept` stretches are joined by crossfades."""

    source: Source
    edits: Edits
    kept: tuple[Stretch, ...]

    @property
    def stretch(self) -> Stretch:
        return self.kept[0][0], self.kept[-1][1]

    def levels(self) -> list[float | None]:
        """Return the level of each second from its start, or None for one that is skipped or edited."""
        (start, end), recording = self.stretch, self.source.recording
        levels = decibels(recording.levels, self.source.mix)
        kept, edited = merged(self.kept), merged([*self.edits.silences, *self.edits.bleeps])
        middles = (min(start + second + 0.5, end - 0.001) for second in range(math.ceil(end - start)))
        return [
            levels[min(int(recording.sound_by(time)), len(levels) - 1)]
            if touches(kept, time) and not touches(edited, int(time), int(time) + 1)
            else None
            for time in middles
        ]


def excerpt_of(source: Source, edits: Edits, stretch: Stretch, skips: Sequence[Stretch] = ()) -> Excerpt | None:
    """Return a stretch of a tape without its skips, or None if nothing is left of it to hear."""
    whole = stretch[0], min(stretch[1], math.floor(source.recording.seconds * 1000) / 1000)
    unskipped = without([whole], near(skips, *whole)) if whole[0] < whole[1] else ()
    pieces = ((round(start, 3), round(end, 3)) for start, end in unskipped)
    kept = tuple((start, end) for start, end in pieces if end - start > (_SHORTEST_KEPT if skips else 0))
    if not without(kept, near(edits.silences, whole[0] - _ROUNDING, whole[1] + _ROUNDING)):
        return None
    within = (tuple(each for each in near(stretches, *whole) if touches([each], *whole)) for stretches in edits)
    return Excerpt(source, Edits(*within), kept)


class Splice(NamedTuple):
    """A stretch of a tape, and where it starts on a reel."""

    excerpt: Excerpt
    start: float
    end: float
    at: float


class Reel(NamedTuple):
    excerpts: tuple[Excerpt, ...]
    is_faded: bool = True  # at each end of each excerpt

    @property
    def channels(self) -> int:
        return max(excerpt.source.channels for excerpt in self.excerpts)

    def splices(self) -> Iterator[Splice]:
        at = 0.0
        for excerpt in self.excerpts:
            for start, end in excerpt.kept:
                yield Splice(excerpt, start, end, round(at, 3))
                at += end - start - CROSSFADE
            at += CROSSFADE

    @property
    def seconds(self) -> float:
        *_, last = self.splices()
        return round(last.at + last.end - last.start, 3)

    @property
    def name(self) -> str:
        """Says nothing of the original's name, and changes with the edits, so no browser keeps an old copy."""
        made_of = (
            repr((source.recording.digest, source.recording.pauses, source[1:], edits, kept))
            for source, edits, kept in self.excerpts
        )
        return digest_of_text(EDITION, str(self.is_faded), *made_of) + ".m4a"

    @property
    def files(self) -> list[str]:
        """The names of the files that it fills, each small enough for any host."""
        count = math.ceil(self.seconds * self.channels * KILOBITS_A_CHANNEL * 1000 / 8 / _MOST_BYTES)
        name = self.name
        return [name, *(name.replace(".", f".{number}.") for number in range(2, count + 1))]

    def file_starts(self) -> list[float]:
        """Return where each file starts. A browser takes a moment to go on to the next, so that is in a pause."""
        count = len(self.files)
        evenly = (self.seconds * number / count for number in range(1, count))
        slack = min(_SECONDS_TO_A_PAUSE, self.seconds / count / 10)
        levels = list(self._levels()) if count > 1 else []
        quietest = (min((level, at) for level, at in levels if abs(at - time) <= slack + 1) for time in evenly)
        return [0.0, *(at for _, at in quietest)]

    def _levels(self) -> Iterable[tuple[float, float]]:
        for excerpt, start, end, at in self.splices():
            seconds = excerpt._replace(kept=((start, end),)).levels()
            middles = (round(at + min(second + 0.5, end - start), 3) for second in range(len(seconds)))
            yield from zip((SILENT if level is None else level for level in seconds), middles, strict=True)

    def edits_by_file(self) -> dict[str, Edits]:
        """Return where each file has to be silent, and where it has to be a steady bleep."""
        starts = self.file_starts()
        return {
            name: Edits(self._placed(0, since, until, 0), self._placed(1, since, until, FADE * self.is_faded))
            for name, since, until in zip(self.files, starts, [*starts[1:], math.inf], strict=True)
        }

    @property
    def silences(self) -> tuple[Stretch, ...]:
        return self._placed(0, 0, math.inf, 0)

    def _placed(self, kind: int, since: float, until: float, margin: float) -> tuple[Stretch, ...]:
        edits = {id(excerpt): merged(excerpt.edits[kind]) for excerpt in self.excerpts}
        stretches = (
            (max(max(first, start + margin) - start + at, since), min(min(last, end - margin) - start + at, until))
            for excerpt, start, end, at in self.splices()
            for first, last in near(edits[id(excerpt)], start, end)
        )
        return merged((first - since, last - since) for first, last in stretches if first < last)


def whole_tape(source: Source, edits: Edits) -> Reel | None:
    """Return a tape as it was recorded, with every time in its place."""
    excerpt = excerpt_of(source, edits, (0.0, math.inf))
    return excerpt and Reel((excerpt,), is_faded=False)
