"""What is brought to an archive: telling what kind of file it is, and the record that it starts or joins."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Literal

from archive.audio import whisper
from archive.audio.labels import Label, read_labels
from archive.audio.tapes import open_side, recording_of, what_was_chosen
from archive.audio.timeline import Recording
from archive.audio.transcripts import Imported, import_labels
from archive.errors import ArchiveError, Progress
from archive.publish.plan import entry_for
from archive.record_imports import is_plainly_a_record
from archive.recorder.evening import games_folder
from archive.recorder.seats import read_names
from archive.store.bin import bin_contents
from archive.store.files import read_text
from archive.store.folder import RECORD_ENDINGS, Archive, loose_name, name_for_record
from archive.store.media import loose_file_name
from archive.store.notes import one_line
from archive.store.pictures import PICTURE_ENDINGS
from archive.store.renaming import names_in
from archive.store.requests import MEDIA_NAME, requests_of
from archive.store.session import Session
from engine.notation.parsing import parse
from engine.notation.record import MOST_BYTES
from engine.notation.spelling import spell
from engine.notation.statements import Field, Players
from engine.notation.timeline import Side
from engine.privacy.wishes import wish_in_name

FileKind = Literal["sheet", "tape", "transcript", "photo", "record"]
_TRANSCRIPT_ENDINGS = (".vtt", ".srt", ".sbv", ".docx", ".lrc")
_COULD_BE_ANY = (".txt", ".json", "")
_OF_A_RECORD = re.compile(r"(?im)^(?:rules|audio) *:|^players *:.*\n(?:.*\n)*?(?:score|total) *:")


def kind_of_file(path: Path) -> FileKind:
    """It goes by the name, and for plain text by what is in it."""
    ending = path.suffix.lower()
    if is_plainly_a_record(path):
        return "record"
    if MEDIA_NAME.fullmatch(ending):
        return "tape"
    if ending in PICTURE_ENDINGS:
        return "photo"
    if ending in _TRANSCRIPT_ENDINGS:
        return "transcript"
    with suppress(ArchiveError):
        if ending in _COULD_BE_ANY and _OF_A_RECORD.search(read_text(path, MOST_BYTES).text[:5_000]):
            return "record"
        if ending in _COULD_BE_ANY and any(
            re.search(r"\w+ [^\W\d]+ \w", label.text) for label in read_labels(path, (), [])
        ):
            return "transcript"
    return "sheet"


def new_record(
    archive: Archive, fields: Mapping[str, str], first_file: Path | None = None
) -> tuple[Session, list[str]]:
    """Return a session for a record that has yet to be saved, and its header. `fields` are by the header's keys."""
    said = {key: one_line(fields.get(key, "")) for key in ("Title", "Date", "Place", "Rules", "Players")}
    players = [Players(read_names(said["Players"]))] if said["Players"] else []
    if not players:
        said["Rules"] = ""
    lines = [
        *(spell(Field(key, text)) for key, text in said.items() if text and key != "Players"),
        *map(spell, players),
    ]
    if first_file and (why := _why_withheld(archive, first_file)):
        lines.append(f"Publish: no  # {why}")
    if not lines and not first_file:
        raise ArchiveError("give it a title, a date or its players")
    folder = games_folder(archive.root)
    fallback = first_file.stem if first_file else "game"
    session = Session(archive, folder / name_for_record(parse("\n".join(lines)).header, fallback, _names_in(folder)))
    if lines:
        session.check(lines)
    return session, lines


def _why_withheld(archive: Archive, file: Path) -> str:
    if wish_in_name(file.stem):
        return "the name of its first file asks for this"
    for binned in bin_contents(archive.root):
        if not binned.why and binned.name.lower().endswith(RECORD_ENDINGS):
            requests = requests_of(binned.file)
            is_guarded = requests.extent != "yes" or requests.doubt or requests.fault
            for side in requests.sides:
                if loose_file_name(side.file) == loose_name(file.name) and (is_guarded or side.private or side.bleeps):
                    return "a record in the bin has marks for this tape; put that back, or mark them again here"
    return ""


def _names_in(folder: Path) -> set[str]:
    return {path.name.lower() for path in folder.iterdir()}


def known_voices(session: Session) -> list[str]:
    return [*session.archive.settings.people.every_name, *names_in(session.record)]


def add_transcript(session: Session, side: Side, labels: list[Label], speaker: str) -> Imported:
    """Add labels to a side, keeping back whatever any record makes private on its tape."""
    opened = open_side(session.archive, session.path, side)
    recording = opened if isinstance(opened, Recording) else None
    private = entry_for(session.archive, session.path).tapes[side.number].private if recording else ()
    return import_labels(session, side, recording, labels, speaker, private)


def draft_transcript(
    session: Session, side: Side, model: str, language: str | None, progress: Progress, tell: Callable[[str], None]
) -> list[Label]:
    """Return what a machine hears on a side, apart from what any record marks as private there."""
    recording = recording_of(session.archive, session.path, side)
    with progress("Getting the speech model ready", 0):
        loaded = whisper.load_model(model)
    planned = entry_for(session.archive, session.path).tapes[side.number]
    if planned.source is None:
        raise ArchiveError(planned.withheld)
    tell(what_was_chosen(planned.source._replace(less=())))
    with progress(f"Transcribing {recording.path.name}", recording.seconds) as advance:
        passages = list(whisper.transcribe(loaded, planned.source, planned.marked_edits, language, advance))
    if not passages:
        unheard = ", outside what is private; rummy build --dry-run says which that is, and why"
        raise ArchiveError(f"no speech was heard on {recording.path.name}" + unheard * bool(planned.private))
    return passages
