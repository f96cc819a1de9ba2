"""The tape room: one side of a record, its sound and peaks, and each mark that is made on it."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from typing import Any

from flask import Blueprint, Response, request, send_file, send_from_directory

from archive.app.desk import desk
from archive.app.fields import field, has_field
from archive.app.jobs import Job
from archive.app.wording import link, page, sentence
from archive.arrivals import add_transcript, draft_transcript, known_voices
from archive.audio.copies import working_copy
from archive.audio.corrections import rename_speaker
from archive.audio.marking import STRETCHES, Marking, can_be_stamped, kind_of_stretch, words_in
from archive.audio.tapes import source_for
from archive.errors import ArchiveError, missing_extra
from archive.publish.hearing import as_published
from archive.publish.redaction import naming_aloud
from archive.store.media import find_media
from archive.store.session import Session
from engine.notation.spelling import spell
from engine.notation.statements import BLEEP, Detail, Line, Note, Private, Speech, Story, Treatment, Unreadable
from engine.notation.timeline import Side, without
from engine.privacy.marks import marks_of
from engine.privacy.names import Hider, hidden_names
from engine.privacy.withheld import own_silences, withheld_lines

routes = Blueprint("tape", __name__, url_prefix="/tape")
_VIDEOS = {".mp4": "video/mp4", ".m4v": "video/mp4", ".mov": "video/mp4", ".webm": "video/webm"}
_MODELS = {
    "tiny": "Quickly",
    "base": "As usual",
    "small": "Carefully, in about three times as long",
    "medium": "Very carefully",
}


def _opened() -> tuple[Session, Side]:
    """A page names its tape as well as its number, so that an edit elsewhere cannot give it another."""
    session = desk().session(request.args["file"], "marking")
    session.reread()
    sides, number = session.record.timeline.sides[1:], request.args.get("side", 1, type=int)
    if name := request.args.get("tape"):
        return session, Marking(session, number, name, 0).side
    if not 0 < number <= len(sides):
        raise ArchiveError(f"{request.args['file']} has no such recording; drop one on the shelf to add it")
    return session, sides[number - 1]


def _marking(session: Session, side: Side) -> Marking:
    seconds = source_for(session.archive, session.path, session.record, side).recording.seconds
    return Marking(session, side.number, side.file, seconds)


@routes.get("")
def room() -> Response:
    session, side = _opened()
    query = {"file": request.args["file"], "side": side.number, "tape": side.file}
    transcribing = desk().jobs.going_on(("transcribe", session.path, side.file))
    setup = {"query": link("", **query), "closes": desk().marking is not None, "job": transcribing and transcribing.id}
    setup["cannotTranscribe"] = "" if find_spec("faster_whisper") else sentence(str(missing_extra("transcribing")))
    return page("tape.html", record=session.record, side=side, file=query["file"], setup=setup, models=_MODELS)


@routes.post("/ready")
def ready() -> dict[str, Any]:
    """Make the sound that the room and the editor play, unless that has been done."""
    session, side = _opened()
    archive, record, name = session.archive, session.record, request.args["file"]

    def work(job: Job) -> dict[str, Any]:
        with job.progress("Listening through the tape", 0) as advance:
            source = source_for(archive, session.path, record, side, advance)
        with job.progress("Getting the tape ready", source.recording.seconds) as advance:
            copy = working_copy(archive, source, advance)
        is_video = source.recording.path.suffix.lower() in _VIDEOS and not source.recording.track
        return {
            "sound": f"/tape/sound/working/{copy.paths[0].name}",
            "video": link("/tape/video", file=name, tape=side.file) if is_video else None,
            "seconds": source.recording.seconds,
            "peaks": copy.peaks.hex(),
        }

    return desk().in_background(("ready", session.path, side.file), "Getting the tape ready", work)


@routes.get("/sound/<any(working, hearing):folder>/<name>")
def sound(folder: str, name: str) -> Response:
    return send_from_directory(desk().archive_regardless.derived / folder, name, mimetype="audio/mp4")


@routes.get("/video")
def video() -> Response:
    session, side = _opened()
    path = find_media(session.archive, session.path, side.file)
    if path.suffix.lower() not in _VIDEOS:
        raise ArchiveError("this is not a video that a browser can play")
    return send_file(path, mimetype=_VIDEOS[path.suffix.lower()])


@routes.get("/marks")
def marks() -> dict[str, Any]:
    session, side = _opened()
    with session.lock:
        return {} if request.args.get("version") == session.version else _state(_marking(session, side))


@routes.post("/marks")
def mark() -> dict[str, Any]:
    """Whether or not the mark can be made, the answer has the record as it now is."""
    session, side = _opened()
    marking = _marking(session, side)
    with session.editing():
        try:
            result = _act(marking, has_changed=field("version", str) != session.version)
        except ArchiveError as error:
            result = {"refusal": sentence(error.args[0])}
        return _state(marking) | result | {"told": " ".join(map(sentence, marking.told))}


def _act(marking: Marking, *, has_changed: bool) -> dict[str, Any]:
    def line() -> Line:
        return marking.line(field("number", int), field("text", str), has_changed=has_changed)

    def time() -> float:
        return field("time", float)

    def end() -> float | None:
        return field("end", float) if has_field("end") else None

    def undo() -> dict[str, Any]:
        if has_changed:
            raise ArchiveError("the record had changed since this page showed it, so nothing was undone; try again")
        return {"unstamped": (unstamped := marking.undo()) and unstamped.number}

    def add() -> dict[str, Any]:
        if (kind := field("kind", str)) not in STRETCHES:
            raise ArchiveError("there is no such kind of mark")
        return {"added": marking.add(kind, time(), end(), field("title", str, "")).number}

    def describe() -> None:
        old = line()
        if (time(), end()) != old.time:
            marking.move(old, time(), end())
            old = next(each for each in marking.side.lines if each.number >= old.number and each.says == old.says)
        marking.describe(old, *(field(name, str, "") for name in ("title", "tellers", "topics")))

    def reword() -> None:
        old, speaker = line(), field("speaker", str)
        if field("everywhere", bool, False) and isinstance(old.says, Speech) and speaker != old.says.speaker:
            marking.reword(old, old.says.speaker, field("words", str))
            rename_speaker(marking.session, [marking.side], old.says.speaker, speaker)
        else:
            marking.reword(old, speaker, field("words", str))

    actions: dict[str, Callable[[], Any]] = {
        "stamp": lambda: marking.stamp(line(), time()),
        "add": add,
        "end": lambda: marking.end(line(), time()),
        "bleep": lambda: marking.bleep(time()),
        "move": lambda: marking.move(line(), time(), end()),
        "describe": describe,
        "remove": lambda: marking.remove(line()),
        "say": lambda: marking.say(field("speaker", str), field("words", str), time()),
        "reword": reword,
        "strike": lambda: marking.strike(line()),
        "private": lambda: marking.set_private(line(), field("isPrivate", bool)),
        "bleep-word": lambda: {"bleeped": marking.bleep_word(line(), field("word", int))},
        "undo": undo,
    }
    if (action := field("action", str)) not in actions:
        raise ArchiveError("there is no such mark")
    return actions[action]() or {}


def _state(marking: Marking) -> dict[str, Any]:
    session, side = marking.session, marking.side
    record, timeline = session.record, session.record.timeline
    privacy = marks_of(record)
    silences = own_silences(privacy)
    withheld = withheld_lines(record, privacy, silences)
    names = [*hidden_names(record.lines), *session.archive.settings.hidden_names]
    bleeps = [(start, end or start) for line, start, end in side.timed() if line.says is BLEEP]
    aloud = {line.number for line in naming_aloud(record, side, bleeps, withheld, Hider(names))} if names else set()
    seen: Counter[str] = Counter()

    def described(line: Line) -> dict[str, Any]:
        says = line.says
        said = line.text.strip() if says is None or isinstance(says, Unreadable) else spell(says)
        seen[said] += 1
        story = timeline.story_of(line) if isinstance(says, Story) else None
        until = timeline.reach(line)[1] if isinstance(says, Story) else math.inf
        return {
            "number": line.number,
            "key": f"{seen[said]} {said}",  # It outlasts a new time, and lines added above.
            "text": line.text,
            "said": said,
            "kind": kind_of_stretch(line) or ("talk" if isinstance(says, Speech | Note) else "other"),
            "start": line.time and line.time.start,
            "end": line.time and line.time.end,
            "until": min(until, marking.seconds),
            "canBeStamped": can_be_stamped(line),
            "speaker": says.speaker if isinstance(says, Speech) else "",
            "words": says.text if isinstance(says, Speech | Note) else "",
            "eachWord": [word[0] for word in words_in(line)],
            "title": says.title if isinstance(says, Story) else says.label if isinstance(says, Private) else "",
            "tellers": ", ".join(story.items("Told by")) if story else "",
            "topics": ", ".join(story.items("About")) if story else "",
            "isPrivate": line.mark == "private",
            "isSkipped": isinstance(says, Speech | Note) and timeline.is_skipped(line),
            "withheld": withheld[line.number].value if line.number in withheld else "",
            "namesAloud": line.number in aloud,
        }

    marked = [(start, end or math.inf) for line, start, end in side.timed() if isinstance(line.says, Private)]
    unreadable = (line.says.problem for line in record.lines if isinstance(line.says, Unreadable))
    return {
        "version": session.version,
        "lines": [
            described(line) for line in side.lines[1:] if line.says and not isinstance(line.says, Detail | Treatment)
        ],
        "next": (line := marking.next_to_stamp()) and line.number,
        "alsoSilent": [
            (start, min(end, marking.seconds)) for start, end in without(silences[side.number].private, marked)
        ],
        "warnings": [
            {"line": problem.line, "message": sentence(problem.message)} for problem in (*unreadable, *privacy.warnings)
        ],
        "voices": list(dict.fromkeys(known_voices(session))),
        "canUndo": session.can_undo,
    }


@routes.post("/hear")
def hear() -> dict[str, Any]:
    session, side = _opened()
    what = field("story", int) if has_field("story") else (field("start", float), field("end", float))

    def work(job: Job) -> dict[str, Any]:
        with job.progress("Making it as the site would", 0) as advance:
            hearing = as_published(session.archive, session.path, side.number, what, advance)
        return {"sound": f"/tape/sound/hearing/{hearing.sound.name}", "words": hearing.words}

    return desk().in_background(("hear", session.path, session.version, side.file, what), "Getting it ready", work)


@routes.post("/transcribe")
def transcribe() -> dict[str, Any]:
    session, side = _opened()
    marking, model, language = _marking(session, side), field("model", str), field("language", str, "").strip().lower()
    if model not in _MODELS:
        raise ArchiveError("there is no such model")

    def work(job: Job) -> dict[str, Any]:
        passages = draft_transcript(session, side, model, language or None, job.progress, marking.told.append)
        job.check()
        with session.editing():
            done = add_transcript(session, marking.side, [each._replace(speaker="") for each in passages], "Someone")
        advice = "A machine wrote these words, so read them through before you publish."
        return {"told": " ".join(map(sentence, filter(None, [done.summary, advice, *marking.told, *done.notices])))}

    return desk().in_background(("transcribe", session.path, side.file), "Getting ready to transcribe", work)


@routes.post("/suggest")
def suggest() -> dict[str, Any]:
    session, side = _opened()
    timeline = session.readable().timeline

    def work(job: Job) -> dict[str, Any]:
        from archive.audio.card_talk import CardTalk  # It needs the transcribe extra, which the rest does not.
        from archive.audio.skips import suggested_skips

        def chances(talk: Sequence[Speech]) -> Sequence[float]:
            job.check()
            return model.chances(talk)

        def said(*lines: Line | None) -> list[str]:
            return [spell(line.says) for line in lines if line and line.says]

        model = CardTalk(None)
        cuts = [
            {
                "start": cut.start,
                "end": cut.end,
                "before": said(cut.before),
                "lines": said(*cut.lines),
                "after": said(cut.after),
            }
            for cut in suggested_skips(timeline, chances)
            if cut.side == side.number
        ]
        return {"cuts": cuts}

    return desk().in_background(("suggest", session.path, side.file), "Looking for the card play", work)
