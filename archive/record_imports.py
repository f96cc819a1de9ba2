"""Records that are brought to an archive. Each is added once, and a game from the score pad updates its own."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Literal, NamedTuple

from archive.audio.tapes import is_silencing, open_side
from archive.audio.timeline import Recording
from archive.audio.times import TAKEN_OUT, keeping_sides_private, without_overrun
from archive.errors import ArchiveError, shown
from archive.publish.plan import entry_for
from archive.recorder.homecoming import Conflict, Homecoming, Keep, Sending, as_first_kept, has_come_home, sending_in
from archive.store.bin import bin_contents, keep_version, move_to_bin
from archive.store.files import first_free, locked, portable_name, read_bytes, write_whole
from archive.store.folder import RECORD_ENDINGS, Archive, files_in, name_for_record, record_stem, records_in
from archive.store.records import RecordFile, read_record
from archive.store.session import Session
from archive.store.sites import refuse_inside_site
from engine.checker.results import Replay
from engine.notation.record import MOST_BYTES, Record, obstacles
from engine.privacy.marks import keeps_back
from engine.privacy.wishes import wish_in_name
from engine.wording import counted, listed

MOST_LINES_SENT = 5_000  # An evening has about a hundred, and a merge compares each with each.
_ASKED_BY_NAME = "the name of its file asks for this"

_Identity = str | tuple[str, ...]


class Arrival(NamedTuple):
    """`game` is as the record at `path` now has it, or would."""

    file: Path
    path: Path
    state: Literal["new", "already there", "updated", "older copy", "conflict"]
    game: Replay
    told: list[str]
    conflicts: list[Conflict]


def _lines_of(path: Path) -> list[str]:
    with suppress(ArchiveError):
        return RecordFile.open(path).lines
    return []


def is_from_the_pad(path: Path) -> bool:
    """A browser or a mail program may have renamed it, as to `Tonight.rummy (1).txt`."""
    return path.suffix.lower() in (".rummy", ".txt", "") and sending_in(_lines_of(path)) is not None


def is_plainly_a_record(path: Path) -> bool:
    return path.name.lower().endswith(RECORD_ENDINGS) or is_from_the_pad(path)


def records_among(paths: Iterable[Path]) -> list[Path]:
    """Return the records that were named, and the pad's games in the folders, with the oldest of its copies first."""
    files = [
        file
        for path in paths
        for file in (sorted(files_in(path)) if path.is_dir() else [path])
        if (is_from_the_pad if path.is_dir() else is_plainly_a_record)(file)
        and not (path.is_dir() and has_come_home(read_record(file)))
    ]
    once = {file.resolve(): file for file in files}.values()
    return sorted(once, key=lambda file: (sending_in(_lines_of(file)) or Sending("", 0)).version)


def _identity(lines: list[str]) -> _Identity:
    """Return what every copy of a record shares: the pad's name for its game, or else all of its lines."""
    sending = sending_in(lines)
    return sending.game if sending else tuple(lines)


class _Home:
    """The records that are there already, for as long as no other import can add to them."""

    def __init__(self, folder: Path, into: Path, unwritten: Iterable[Path]) -> None:
        self.taken = {path.name.lower() for path in (*(into.iterdir() if into.is_dir() else ()), *unwritten)}
        self._copies: defaultdict[_Identity, dict[Path, Path]] = defaultdict(dict)
        for path in records_in(folder) if folder.is_dir() else ():
            self.note(path)

    def note(self, path: Path) -> None:
        self._copies[_identity(_lines_of(path))].setdefault(path.resolve(), path)

    def copies_of(self, identity: _Identity) -> list[Path]:
        """Return the copies of a record, less any that have since gone to the bin."""
        return [path for path in self._copies[identity].values() if path.exists()]


class RecordImporter:
    """Brings records into one folder. With nothing to `keep`, a conflict changes nothing."""

    def __init__(self, archive: Archive, into: Path, keep: Keep = "", *, dry_run: bool = False) -> None:
        self.archive, self.into, self.keep, self.dry_run = archive, into, keep, dry_run
        self._home = archive.home_of(into)
        self._unwritten: dict[_Identity, Path] = {}
        self._held: _Home | None = None

    def bring(self, file: Path, turn: ExitStack | None = None) -> Arrival:
        """Until a `turn` is closed other imports wait, and the archive need not be read again for the next file."""
        with ExitStack() as own_turn:
            return self._bring(file, self._held or (turn or own_turn).enter_context(self._turn()))

    @contextmanager
    def _turn(self) -> Iterator[_Home]:
        with nullcontext() if self.dry_run else locked(self._home, "import", wait=120):
            self._held = _Home(self._home, self.into, self._unwritten.values())
            try:
                yield self._held
            finally:
                self._held = None

    def _bring(self, file: Path, home: _Home) -> Arrival:
        refuse_inside_site(self.into)
        lines, record = RecordFile.open(file).lines, read_record(file, noting_encoding=True)
        if not record.has_key:
            raise ArchiveError(f"{shown(file)}: {record.problems[0].message if record.problems else 'it is no record'}")
        identity = _identity(lines)
        if path := self._unwritten.get(identity):
            return self._arrival(file, path, "already there", record)
        if sending := sending_in(lines):
            arrival = self._from_the_pad(file, record, sending, home)
        elif same := home.copies_of(identity):
            arrival = self._arrival(file, same[0], "already there", record)
        else:
            arrival = self._copy(file, record, home.taken)
        home.note(arrival.path)
        if arrival.state in ("new", "updated") and any(map(is_silencing, arrival.game.record.timeline.sides[0].lines)):
            arrival.told.append(
                f"{shown(arrival.path)} keeps part of a voice memo private, so until that memo is attached the site "
                "will have no sound at all; if there is no memo, delete its lines that say Private"
            )
        if self.dry_run and arrival.state == "new":
            self._unwritten[identity] = arrival.path
        return arrival

    def _arrival(self, file: Path, path: Path, state: Literal["new", "already there"], record: Record) -> Arrival:
        return Arrival(file, path, state, self.archive.replay(record), [], [])

    def _copy(self, file: Path, record: Record, taken: set[str]) -> Arrival:
        """Byte for byte. A name such as `eve (2)` is known for a copy, so that the marks of each hold for both."""
        stem = record_stem(file.name) if file.name.lower().endswith(RECORD_ENDINGS) else file.stem
        stem = portable_name(f"{stem}.rummy").removesuffix(".rummy")
        path = self.into / first_free(stem, ".rummy", lambda name: name.lower() not in taken, " ({})")
        taken.add(path.name.lower())
        if not self.dry_run:
            write_whole(path, read_bytes(file, MOST_BYTES))
        return self._arrival(file, path, "new", record)

    def _from_the_pad(self, file: Path, sent: Record, sending: Sending, home: _Home) -> Arrival:
        for problem in obstacles(sent):
            raise ArchiveError(f"{shown(file)}:{problem.line}: {problem.message}. Send it from the pad again")
        if len(sent.lines) > MOST_LINES_SENT and not has_come_home(sent):
            raise ArchiveError(f"{shown(file)} has more than the limit of {MOST_LINES_SENT:,} lines for a pad's game")
        copies = home.copies_of(sending.game)
        is_inside = any(path.samefile(file) for path in copies)
        others = [path for path in copies if not path.samefile(file)]
        kept = [path for path in others if has_come_home(read_record(path))]
        if is_inside and has_come_home(sent):
            return self._arrival(file, file, "already there", sent)
        if has_come_home(sent) and (kept or others):
            raise ArchiveError(
                f"{shown(file)} is another archive's copy of the game in {shown((kept or others)[0])}, so it may have "
                "changes of its own; import the file that the pad sent, or compare the two"
            )
        if kept or (others and not is_inside):
            arrival = self._update(file, Session(self.archive, (kept or others)[0]), sent, sending)
        else:
            is_in_place = is_inside and self.into.is_dir() and file.parent.samefile(self.into)
            arrival = self._start(file, sent, sending, home.taken, is_in_place=is_in_place)
        if is_inside and arrival.path != file:
            stays = arrival.state == "conflict" or (arrival.state == "older copy" and keeps_back(sent))
            fate = (
                "delete it once it is dealt with"
                if stays
                else f"it {'would go' if self.dry_run else 'went'} to the bin"
            )
            arrival.told.append(f"{shown(file)} is inside the archive, where the game would count twice, so {fate}")
            if not stays and not self.dry_run:
                move_to_bin(self.archive.root, file.absolute())
        return arrival

    def _start(self, file: Path, sent: Record, sending: Sending, taken: set[str], *, is_in_place: bool) -> Arrival:
        why = next(self._reasons_to_withhold(file, sending), "")
        own = [line.text for line in sent.lines] if has_come_home(sent) else as_first_kept(sent)
        path = file if is_in_place else self.into / name_for_record(sent.header, "game", taken)
        session, lines = Session(self.archive, path), [f"Publish: no  # {why}"] * bool(why) + own
        if not self.dry_run:
            session.commit(lines)
        told = [f"{shown(path)} is kept off the site, by its line 'Publish: no', because {why}"] * bool(why)
        return Arrival(file, path, "new", session.trial(lines), told, [])

    def _reasons_to_withhold(self, file: Path, sending: Sending) -> Iterator[str]:
        if wish_in_name(record_stem(file.name)):
            yield _ASKED_BY_NAME
        for binned in bin_contents(self.archive.root):
            found = not binned.why and is_from_the_pad(binned.file) and sending_in(_lines_of(binned.file))
            if (
                found
                and found.game == sending.game
                and has_come_home(old := read_record(binned.file))
                and keeps_back(old)
            ):
                yield "its record in the bin keeps something back; put that back, or mark it again here"

    def _update(self, file: Path, session: Session, sent: Record, sending: Sending) -> Arrival:
        home, last = session.readable(), sending_in(session.lines) or sending
        if sending.version < last.version:
            return Arrival(file, session.path, "older copy", session.game, [], [])
        merge, draft, told = self._merged(session, sent)
        if merge.conflicts and not self.keep:
            return Arrival(file, session.path, "conflict", session.game, [], merge.conflicts)
        if wish_in_name(record_stem(file.name)) and not home.header.publish:
            draft.insert(0, f"Publish: no  # {_ASKED_BY_NAME}")
            told.append(f"it is kept off the site, by its line 'Publish: no', because {_ASKED_BY_NAME}")
        for side in session.trial(draft).record.timeline.sides[:0:-1]:
            if isinstance(memo := open_side(self.archive, session.path, side), Recording):
                draft, more = without_overrun(session.trial(draft).record, side, memo.seconds)
                told += more
        game = session.trial(draft)
        is_same = _said(game.record) == _said(home)
        told += (f"line {error.line} needs mending: {error.message}" for error in session.errors_in(draft))
        totals = (list(each.totals.values()) for each in (game, self.archive.replay(sent)))
        if next(totals) != next(totals) and not is_same:
            told.append("what was changed at home is kept, so the totals are not those on the pad")
        if not self.dry_run and draft != session.lines:
            if set(_said(home)) - set(_said(game.record)):
                why = "as it was before the score pad sent a correction"
                keep_version(self.archive.root, session.path.absolute(), session.path.read_bytes(), why)
            told += filter(None, [session.commit(draft).notice])
        told = [f"{shown(session.path)}: {words}" for words in told]
        return Arrival(file, session.path, "already there" if is_same else "updated", game, told, [])

    def _merged(self, session: Session, sent: Record) -> tuple[Homecoming, list[str], list[str]]:
        """Changes to different lines of a hand are a conflict too, if they cannot both be so."""
        home = session.record
        tapes = entry_for(self.archive, session.path).tapes if len(home.timeline.sides) > 1 else []
        elsewhere = {0: (), **{side: tape.private for side, tape in enumerate(tapes)}}

        def drafted(merge: Homecoming) -> tuple[Homecoming, list[str], list[str]]:
            draft, told = keeping_sides_private(home, merge.edits(TAKEN_OUT), elsewhere)
            return merge, [line for line in draft if line != TAKEN_OUT], [*merge.told, *told]

        merge, draft, told = drafted(Homecoming(home, sent, self.keep))
        known = {problem.message for game in (session.game, self.archive.replay(sent)) for problem in game.problems}
        faults = [
            each for each in session.trial(draft).problems if each.severity != "note" and each.message not in known
        ]
        broken = {merge.hand_at(session.trial(draft).record, fault.line) for fault in faults}
        disputed = broken & merge.corrected & merge.changed_at_home()
        return drafted(Homecoming(home, sent, self.keep, disputed)) if disputed else (merge, draft, told)


def _said(record: Record) -> list[str]:
    return [line.text for line in record.lines if line.says]


def news_of(arrival: Arrival) -> str:
    """Return what became of a record, as a sentence."""
    path, hands = shown(arrival.path), counted(sum(hand.finished for hand in arrival.game.hands), "hand")
    return {
        "new": f"Added {path}.",
        "already there": f"That is here already, as {path}.",
        "updated": f"Updated {path}, which now has {hands}.",
        "older copy": f"That is an older copy of {path}, so nothing was changed.",
        "conflict": f"{path} and the pad disagree about {listed(each.where for each in arrival.conflicts)}.",
    }[arrival.state]
