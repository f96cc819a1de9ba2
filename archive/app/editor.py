"""The editor: a record's text, checked as it is typed and saved as it goes."""

from __future__ import annotations

import re
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

from flask import Blueprint, Response, abort, request

from archive import drafting
from archive.app.desk import desk
from archive.app.fields import field
from archive.app.jobs import Job
from archive.app.wording import in_app_words, link, page, sentence
from archive.catalogue.reviews import Scope, review_game
from archive.checking import check_record, problem_json
from archive.errors import ArchiveError
from archive.pages.verdicts import verdict_on
from archive.store.bin import keep_version
from archive.store.folder import file_stamp
from archive.store.media import find_media
from archive.store.pictures import Picture, pictures_from
from archive.store.session import Session
from engine.checker.results import Replay
from engine.notation.record import split_lines
from engine.notation.statements import Figures, Photo
from engine.problems import Problem

routes = Blueprint("editor", __name__, url_prefix="/edit")
_FEWEST_LINES_MISSED = 10
_ON_LINE = re.compile(r"\bon line (\d{1,9})\b")


def _session() -> Session:
    return desk().session(request.args["file"], "typing", may_be_gone=request.endpoint != "editor.editor")


def _text(lines: list[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def _typed() -> list[str]:
    return split_lines(field("text", str))


def _saved(session: Session) -> dict[str, Any]:
    return {"text": _text(session.lines), "version": session.version, "exists": session.exists}


@routes.get("")
def editor() -> Response:
    with (session := _session()).editing():
        return page("editor.html", file=request.args["file"], title=session.record.title, saved=_saved(session))


@routes.get("/saved")
def saved() -> dict[str, Any]:
    with (session := _session()).editing():
        is_known = request.args.get("version") == session.version
        return {"version": session.version} if is_known else _saved(session)


@routes.post("/save")
def save() -> dict[str, Any]:
    """It saves only over the version that the page last saw. One that gives way, or loses much, goes in the bin."""
    lines, why = _typed(), ""
    with (session := _session()).editing():
        if field("version", str) != session.version and lines != session.lines:
            return {"conflict": _saved(session)}
        if field("isOverruling", bool, False):
            why = "the version that gave way in a conflict"
        elif len(session.lines) - len(lines) >= max(len(lines), _FEWEST_LINES_MISSED):
            why = "as it was before most of it was deleted"
        if why and session.exists and lines != session.lines:
            keep_version(desk().root, session.path, session.path.read_bytes(), why)
        notice = session.commit(lines).notice
        session.forget_edits()
        return {"version": session.version, "notice": notice and sentence(notice)}


@routes.post("/give-way")
def give_way() -> dict[str, Any]:
    keep_version(desk().root, _session().path, _text(_typed()).encode(errors="replace"), "your typing, from a conflict")
    return {}


@routes.post("/check")
def check() -> dict[str, Any]:
    """Repairs take many replays, so a page first asks without them, and is `thorough` once the typing pauses."""
    session, number = _session(), field("line", int)
    game = session.trial(_typed())
    if field("thorough", bool, False):
        game = check_record(session.archive, session.path, game.record, earlier=game)
    table, lines = drafting.table_at(game, number), game.record.lines
    sides = game.record.timeline.sides
    return {
        "problems": [_problem(game, problem) for problem in game.problems]
        if any(line.text.strip() for line in lines)
        else [],
        "table": table and table._asdict(),
        "sheet": _sheet(game) if game.rules else None,
        "tapes": [side.file for side in sides[1:]],
        "side": sum(side.lines[0].number <= number for side in sides[1:]),
        "photos": [line.says.file for line in lines if isinstance(line.says, Photo)],
    }


def _problem(game: Replay, problem: Problem) -> dict[str, Any]:
    message = sentence(problem.message)
    return problem_json(problem) | {
        "width": problem.width,
        "message": message,
        "remedy": in_app_words(problem.remedy),
        "inGrid": _in_grid(game, problem, message),
    }


def _in_grid(game: Replay, problem: Problem, message: str) -> dict[str, Any]:
    """Return a problem's words for the grid, which has hands and players but no lines."""

    def by_hand(found: re.Match[str]) -> str:
        hand = game.hand_at(int(found[1]))
        return f"in {hand.written.name}" if hand else found[0]

    hand, players = game.hand_at(problem.line), list(dict.fromkeys(each.player for each in problem.disputes))
    place = ", ".join([hand.written.name.capitalize(), *players]) if hand else "In the text"
    message, *reasons = (_ON_LINE.sub(by_hand, words) for words in (message, *(fix.reason for fix in problem.fixes)))
    box = f"{players[0]}, hand {hand.written.label}" if hand and players else ""
    return {"place": place, "box": box, "message": message, "reasons": reasons}


def _sheet(game: Replay) -> dict[str, Any]:
    def written(lines: Any, key: str) -> dict[str, int | None]:
        papers = (line.says for line in lines if isinstance(line.says, Figures) and line.says.key == key)
        return {player: figure for paper in papers for player, figure in paper.figures}

    hands = [
        {
            "label": hand.written.label,
            "seats": hand.written.seats,
            "out": "nobody" if hand.nobody_out else hand.out,
            "scores": hand.scores if hand.finished else {},
            "totals": hand.totals if hand.finished else {},
            "written": {key: written(hand.written.lines, key) for key in ("Score", "Total")},
            "isWrong": any(problem.severity == "error" for problem in hand.problems),
        }
        for hand in game.hands
    ]
    return {
        "players": game.record.players,
        "hands": hands,
        "totals": game.totals,
        "winners": game.winners,
    }


@routes.post("/review")
def review() -> dict[str, Any]:
    """Of the turn at a line, as it is typed."""
    archive, number, game = desk().archive, field("line", int), _session().trial(_typed())
    hand = game.hand_at(number)
    turns = (turn for turn in (hand.written.turns if hand else ()) if number in (line.number for line, _ in turn.lines))
    if hand is None or (turn := next(turns, None)) is None:
        raise ArchiveError("put the cursor on a turn first")

    def work(job: Job) -> dict[str, Any]:
        found = review_game(game, archive.derived, job.progress, Scope([turn.player], [hand.number]))
        own = (each for each in found.decisions if each.line in (line.number for line, _ in turn.lines))
        verdicts = [
            {
                "grade": each.grade,
                "heading": verdict.heading,
                "words": f"{verdict.advice.striptags()} {each.reason}",
                "table": verdict.table,
            }
            for each in own
            for verdict in [verdict_on(hand, each)]
        ]
        why_not = " ".join(found.left_out) or "There was no choice to make in that turn."
        return {"verdicts": verdicts, "whyNot": "" if verdicts else why_not}

    return desk().in_background(("review", request.args["file"], field("text", str), number), "Reviewing", work)


@routes.post("/complete")
def complete() -> dict[str, Any]:
    return drafting.completions(_session(), _typed(), field("line", int), field("typed", str))._asdict()


@routes.post("/cell")
def cell() -> dict[str, Any]:
    where, value = (field("hand", int), field("column", str)), field("value", str)
    return {"text": _text(drafting.with_cell(_session(), _typed(), *where, value, _kind_of_figures()))}


@routes.post("/figures")
def figures() -> dict[str, Any]:
    return {"text": _text(drafting.with_figures_as(_session(), _typed(), _kind_of_figures()))}


def _kind_of_figures() -> Literal["Score", "Total"]:
    return "Total" if field("key", str) == "Total" else "Score"


@routes.post("/stamp")
def stamp() -> dict[str, Any]:
    lines, told = drafting.with_stamp(
        _session(), _typed(), field("line", int), field("side", int), field("time", float)
    )
    return {"text": _text(lines), "told": " ".join(told)}


@lru_cache(maxsize=4)
def _pages_of(path: Path, _stamp: str) -> list[Picture]:
    return pictures_from(path)


@routes.get("/photo")
def photo() -> Any:
    """With no `page`, the addresses of its pages."""
    name, file = request.args["name"], request.args["file"]
    path = find_media(desk().archive, desk().record(file), name)
    pages = _pages_of(path, file_stamp(path))
    if (number := request.args.get("page", type=int)) is None:
        return {"pages": [link("/edit/photo", file=file, name=name, page=at) for at in range(1, len(pages) + 1)]}
    if not 0 < number <= len(pages):
        abort(404)
    return Response(pages[number - 1].large, mimetype="image/jpeg")
