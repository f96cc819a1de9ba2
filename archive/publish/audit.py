"""The last check: it reads a finished site as a stranger would, and looks for what should not be there.

It shares no code with the rewriting of records or the editing of sound. Its secrets come from the original records:
the lines that the plan withholds, and those that it finds marked for itself. It searches the site's own bytes.
"""

from __future__ import annotations

import html
import math
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from archive.audio.ffmpeg import BadRecording
from archive.audio.listening import first_fault
from archive.audio.timeline import Edits
from archive.errors import shown
from archive.publish.plan import Plan, Planned
from archive.publish.redaction import RecordPlan, read_as_planned, record_plan, withheld_by
from archive.store.caches import digest_of_text, recall, remember
from archive.store.folder import RECORD_ENDINGS, file_stamp
from archive.store.records import read_record
from archive.store.resources import program_files
from archive.store.sites import SITE_MANIFEST, addresses_in, built_addresses
from engine.notation import statements as s
from engine.notation.record import Record
from engine.notation.text import HIDDEN_WORDS
from engine.privacy.names import EVERYDAY_NAMES, hidden_in, plain_words, words_of_name

# A long text is looked for in runs of this many words, since a page may quote only some of it.
_RUN = 6
_FEWEST_LETTERS = 3
_NOT_TEXT = (".m4a", ".jpg", ".jpeg", ".png", ".gif", ".webp", ".ico", ".mp3", ".mp4", ".woff", ".woff2", ".ttf")
_BYTES_OF_TAGS = 65_536
# Compressed sound and pictures spell any short word by chance.
_FEWEST_LETTERS_IN_TAGS = 8
_MOST_BYTES = 200_000_000
_SPACES_BETWEEN_WORDS = bytes(ord(c.lower()) if c.isascii() and c.isalnum() else 32 for c in map(chr, range(256)))


class Find(NamedTuple):
    address: str
    what: str


class _Texts(NamedTuple):
    """A record's words, each text as plain words with one space between them."""

    secrets: dict[str, int]  # with the line that each is from
    public: str


class Auditor:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.sounds = {f"sound/{file}": reel for reel in plan.reels().values() for file in reel.files}
        self._texts = self._read_records()
        self._names = {word for name in plan.names for word in words_of_name(name) if word not in EVERYDAY_NAMES}
        self._secrets = dict.fromkeys(self._names, "a hidden name")
        for entry, texts in self._texts.items():
            self._secrets |= {
                secret: f"words from {shown(entry.path)}:{line}"
                for secret, line in texts.secrets.items()
                if secret not in self._names
            }
        self._by_longest_word: defaultdict[str, list[str]] = defaultdict(list)
        for secret in self._secrets:
            if len(secret) >= _FEWEST_LETTERS:
                self._by_longest_word[max(secret.split(), key=len)].append(secret)
        self._gives_away = cache(self._is_telling)

    def finds(self, site: Path) -> list[Find]:
        """Return the files that hold something withheld. Those that passed before, and are unchanged, are not read."""
        note = self.plan.archive.derived / "audits" / digest_of_text(str(site.resolve()))
        passed: dict[str, tuple[str, str]] = recall(note) or {}
        secrets, built = digest_of_text(*sorted(self._secrets)), built_addresses(site)
        finds, clean = [], {}
        for address in sorted(set(addresses_in(site)) - {SITE_MANIFEST}):  # That only lists the others.
            stamp = file_stamp(site / address)
            known_stamp, known_secrets = passed.get(address, ("", ""))
            what = ""
            if address not in built and address.lower().endswith(RECORD_ENDINGS):
                what = "a record that has not been redacted"
            elif (stamp, secrets) != (known_stamp, known_secrets) and self._secrets:
                what = self._secret_in(site, address)
            if not what and stamp != known_stamp and address in self.sounds:
                what = _sound_in(site / address, self.sounds[address].edits_by_file()[Path(address).name])
            if what:
                finds.append(Find(address, what))
            else:
                clean[address] = stamp, secrets
        if clean != passed:
            remember(note, clean)
        return finds

    def _read_records(self) -> dict[Planned, _Texts]:
        note = self.plan.archive.derived / "audits" / "texts"
        known: dict[str, _Texts] = recall(note) or {}
        current, texts = {}, {}
        for entry in self.plan.entries:
            is_withheld = bool(entry.fault or entry.doubt or entry.extent == "no")
            if is_withheld or entry.requests.sides or entry.twins:
                plan = record_plan(self.plan, entry)
                key = digest_of_text(repr(plan), str(is_withheld))
                current[key] = texts[entry] = known.get(key) or _texts_of(plan, is_withheld)
        if current.keys() != known.keys():
            remember(note, current)
        return texts

    def _secret_in(self, site: Path, address: str) -> str:
        is_text = not address.lower().endswith(_NOT_TEXT)
        in_file = _text_words(site / address) if is_text else _tag_words(site / address)
        for words, fewest in ((plain_words(address), 0), (in_file, 0 if is_text else _FEWEST_LETTERS_IN_TAGS)):
            present, text = set(words), ""
            for word in sorted(self._by_longest_word.keys() & present):
                for secret in self._by_longest_word[word]:
                    if len(secret) >= fewest and present.issuperset(secret.split()):
                        text = text or f" {' '.join(words)} "
                        if f" {secret} " in text and self._gives_away(secret):
                            return self._secrets[secret]
        return ""

    def _is_telling(self, secret: str) -> bool:
        """Return whether only a leak could put these words in the site: `Your deal` is said in public too."""
        if secret in self._names:
            return secret not in _program_words()
        unusual = [word for word in secret.split() if not word.isdigit() and word not in _program_words()]
        if not unusual or f" {secret} " in self._public:
            return False
        # The site makes up sentences of its own, from its own words and public names.
        return len(unusual) > 2 or any(f" {word} " not in self._public for word in unusual)

    @cached_property
    def _public(self) -> str:
        archive = self.plan.archive
        words = plain_words(HIDDEN_WORDS.sub(" ", archive.settings.source))
        for entry in self.plan.entries:
            if entry in self._texts:
                words.append(self._texts[entry].public)
            else:
                words += _text_words(entry.path)
            words += plain_words(entry.name)
        return f" {' '.join(words)} "


def _texts_of(plan: RecordPlan, is_withheld: bool) -> _Texts:
    record = read_record(plan.path) if is_withheld else read_as_planned(plan)
    withheld = (
        {line.number for line in record.lines} if is_withheld else {*withheld_by(plan, record), *_marked(plan, record)}
    )
    secrets: dict[str, int] = {}
    public: list[str] = []
    for line in record.lines:
        said = list(_words_on(line))
        hidden = [line.remark, *hidden_in(line.text), *(said if line.number in withheld else ())]
        secrets |= dict.fromkeys(_runs(hidden), line.number)
        if line.number not in withheld:
            public += (word for text in said for word in plain_words(HIDDEN_WORDS.sub(" ", text)))
    return _Texts(secrets, " ".join(public))


def _marked(plan: RecordPlan, record: Record) -> Iterator[int]:
    """Yield the lines that are private beyond doubt, without relying on the plan's reading of them."""
    for side, published in zip(record.timeline.sides, plan.sides, strict=True):
        # A time is in a private stretch if more of them have started by then than have ended.
        private = [(start, end) for start, end in published.silences.private if start < end]
        starts, ends = sorted(start for start, _ in private), sorted(end for _, end in private)
        for line in side.lines:
            is_inside = line.time and bisect_right(starts, line.time.start) > bisect_right(ends, line.time.start)
            if (
                isinstance(line.says, s.Private)
                or line.mark == "private"
                or (is_inside and isinstance(line.says, s.Speech | s.Note | s.Story))
            ):
                yield line.number


def _words_on(line: s.Line) -> Iterable[str]:
    match line.says:
        case s.Speech(speaker, text):
            return speaker, text
        case s.Note(text) | s.Story(text) | s.TitleLine(text) | s.Private(text) | s.Photo(_, text) | s.Field(_, text):
            return [text]
        case s.Detail() as detail:
            return detail.items
        case s.Players(names):
            return names
        case s.Unreadable():
            return [line.text]
    return ()


def _runs(texts: Iterable[str]) -> Iterator[str]:
    for words in map(plain_words, texts):
        starts = {*range(0, len(words) - _RUN, _RUN), max(len(words) - _RUN, 0)} if words else ()
        yield from (" ".join(words[start : start + _RUN]) for start in starts)


def _text_words(path: Path) -> list[str]:
    """Return a file's words, with the escapes of HTML and JavaScript undone."""
    with path.open("rb") as file:
        # Windows sets aside all the memory that is asked for.
        content = file.read(min(path.stat().st_size, _MOST_BYTES)).replace(b"\0", b"")
    text = content.decode(errors="replace")
    if "\\" in text:
        text = re.sub(r"\\u([0-9a-f]{4})|\\[nrtvf]", lambda escape: chr(int(escape[1] or "20", 16)), text)
    return plain_words(html.unescape(text))


def _tag_words(path: Path) -> list[str]:
    """Return the words at both ends of a sound or a picture, where its tags would be."""
    with path.open("rb") as file:
        start = file.read(_BYTES_OF_TAGS)
        file.seek(max(path.stat().st_size - _BYTES_OF_TAGS, len(start)))
        return (start + b" " + file.read()).translate(_SPACES_BETWEEN_WORDS).decode().split()


def _sound_in(path: Path, edits: Edits) -> str:
    try:
        time = first_fault(path, edits)
    except BadRecording:
        return "sound that cannot be played"
    return (
        "" if time is None else f"sound at {math.floor(time) // 60}:{math.floor(time) % 60:02} that should be private"
    )


@cache
def _program_words() -> frozenset[str]:
    return frozenset(word for path in program_files() for word in _text_words(path))
