"""Each of our own parsers, with samples to damage, and what has to hold of whatever it makes of the result."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from archive.audio.labels import audacity_track, read_labels
from archive.audio.transcripts import import_labels, labels_of
from archive.checking import game_json
from archive.cli.reports import problem_text
from archive.errors import ArchiveError
from archive.record_imports import RecordImporter
from archive.sheets.choices import Choices
from archive.sheets.imports import Importer
from archive.store.folder import Archive
from archive.store.records import read_record
from archive.store.session import Session
from archive.store.settings import read_settings
from archive.store.settings_edits import set_lock_title, set_person
from engine import parse, replay
from engine.notation.everyday.vocabulary import MEANINGS
from engine.notation.record import obstacles
from engine.privacy.marks import marks_of
from engine.rules import BUILT_IN
from engine.rules.options import OPTIONS
from engine.rules.words import describe
from tests.archive.sheets.test_results import BG_STATS
from tests.archive.test_record_imports import ONE, THREE, TWO, sent
from tests.engine.test_everyday import ANYONE, PHRASINGS, TABLE, formatted
from tests.engine.test_properties import PIECES, WRITTEN

TESTS = Path(__file__).parents[1]
_WORD = re.compile(r"\w+|.", re.DOTALL)
_ODDITIES = [
    *" \t\n\r,;:.-+=#\"'()[]{}<>&|*?/\\@%", *"−–…“”’\xa0\u200b\u2028\ufeff\x85\x0c\x1b²٣½éİß😀", "e\u0301",
    "0", "-0", "007", "1e9", "1,000", "1.5", "9" * 30, "9" * 5000, "nan", "inf", "null", "true", "[]", "{}", "\\ud800",
    "(private)", "(sic)", "[[", "]]",
]  # fmt: skip


class Parser(NamedTuple):
    samples: list[str]
    words: list[str]
    check: Callable[[str, Path], None]  # given the text and an empty folder

    def damaged(self, text, random):
        """Return a text with a word or a line lost, repeated, changed, or brought in from another sample."""
        other = random.choice(self.samples)
        if random.random() < 0.3:
            parts, others = text.splitlines(keepends=True), other.splitlines(keepends=True)
        else:
            parts, others = _WORD.findall(text), random.choice([_WORD.findall(other), self.words, _ODDITIES])
        at = random.randint(0, len(parts))
        new = random.choice(others or [""])
        changes = [[], [new], [new, *parts[at : at + 1]], [f" {new} ", *parts[at : at + 1]], parts[at : at + 1] * 2]
        parts[at : at + 1] = random.choice(changes)
        return "".join(parts)


def _saved(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(text.encode(errors="replace"))
    return path


def _meaning(game):
    """Without the problems, whose columns and advice depend on the spelling."""
    marks = marks_of(game.record)
    return game_json("", game) | {"problems": None}, marks.extent, set(marks.lines), marks.private


def _check_record(text, _folder):
    game = replay(parse(text))
    for problem in game.problems:
        assert problem_text("f", problem, game).startswith(f"f:{problem.line}:")
    tidy = formatted(text)
    assert _meaning(replay(parse(tidy), advise=False)) == _meaning(game)
    assert not game.valid or formatted(tidy) == tidy


def _check_sheet(text, folder):
    sheet, archive = _saved(folder / "sheet", text), Archive(folder)

    def imported():
        importer = Importer(archive, folder / "games", BUILT_IN["hillbilly"], anyway=False, dry_run=False)
        return importer.import_sheet(sheet, Choices()).games

    try:
        games = imported()
    except ArchiveError as refusal:
        assert str(refusal) and not archive.records()
        return
    for game in games:
        kept = archive.replay(read_record(game.path))
        assert kept.valid and (kept.totals, [*kept.winners]) == (game.draft.game.totals, game.draft.game.winners)
    assert [game.state for game in imported()] == ["already there"] * len(games)


def _check_transcript(text, folder):
    session = Session(Archive(folder), _saved(folder / "a.rummy", "Players: Mom, Dad\nAudio: tape.mp3\n"))

    def added(file):
        labels = read_labels(_saved(folder / "labels", file), ["Mom", "Dad"], [])
        return import_labels(session, session.record.timeline.sides[1], None, labels, "Someone").added

    try:
        added(text)
    except ArchiveError as refusal:
        assert str(refusal) and len(session.lines) == 2
        return
    assert not obstacles(read_record(session.path))
    assert added(text) == 0
    if labels := labels_of(session.record, session.record.timeline.sides[1]):
        assert added(audacity_track(labels)) == 0


def _check_settings(text, folder):
    path = _saved(folder / "rummy.toml", text)
    try:
        before = read_settings(path)
    except ArchiveError as refusal:
        assert "rummy.toml" in str(refusal)
        return
    for name, rules in before.own_rule_sets.items():
        assert describe(rules)
        replay(parse("Players: A, B\nHand 1\nScore: 5, 10\n"), name, rule_sets=before.rule_sets)
    set_lock_title(folder, "Ours")
    set_person(folder, "Newcomer", ["Nova"])
    after = read_settings(path)
    assert after.lock_title == "Ours" and set(after.people.every_name) == {
        *before.people.every_name,
        "Newcomer",
        "Nova",
    }
    kept = ("title", "default_rules", "rule_sets", "media_folders", "search_engines", "renamed", "review")
    assert [getattr(after, name) for name in kept] == [getattr(before, name) for name in kept]


_FIRST_SENT = sent(5, ONE, TWO)
_SECRET = "> Only for us (private)"


def _check_sent_again(text, folder):
    _saved(folder / "home/rummy.toml", "")
    archive = Archive(folder / "home")
    record = RecordImporter(archive, archive.root).bring(_saved(folder / "first.txt", _FIRST_SENT)).path
    at_home = record.read_text("utf-8").replace("Out: Dad\n", f"Out: Dad\n{_SECRET}\n")
    _saved(record, at_home)
    importer, file = RecordImporter(archive, archive.root, "pad"), _saved(folder / "again.txt", text)
    try:
        arrival = importer.bring(file)
    except ArchiveError as refusal:
        assert str(refusal) and record.read_text("utf-8") == at_home
        return
    merged = arrival.path.read_bytes()
    assert _SECRET in record.read_text("utf-8").split("\n")
    if (on_the_pad := archive.replay(read_record(file))).valid:
        assert arrival.game.totals == on_the_pad.totals or arrival.told or arrival.state != "updated"
        assert importer.bring(file).state in ("already there", "older copy") and arrival.path.read_bytes() == merged


def _texts(*patterns):
    return [path.read_text("utf-8") for pattern in patterns for path in sorted(TESTS.glob(pattern))]


_SHEETS = [
    "Game,Hand,Date,Mom,Dad,Out,Notes\n1,1,24 Dec 1990,35,100,Dad,Close\n1,2,,45,-30,Mom,\nTotal,,,80,70\n2,1,,5,0,,\n",
    "Christmas 1990\n\nMom   Uncle Ray\n10    20\n45    20*\n-----\n55    40\nMom won\n",
    "Date\tPlayer\tScore\n1990-12-24\tMom\t500\n1990-12-24\tDad\t320\n1991-01-05\tMom\t15\n1991-01-05\tDad\t505\n",
    "Date,Winner,Mom,Dad,Private\n1990-12-24,Mom,5010,3200,no\n1990-12-26,Dad,900,5100,yes\n",
    "| | 1 | 2 | 3 | Total |\n|---|---|---|---|---|\n| Mom | 5 | (10) | 15 | 10 |\n| Dad | 0 | 20 | =5+5 | 30 |\n",
    json.dumps(BG_STATS, indent=0),
]
_TRACK = '1\t2\tDad: "It froze."\n3\t3\tprivate starts\n4.5\t4.5\tprivate ends\n5\t9\tStory: The creek\n6\t7\tbleep\n'
_SHEET_WORDS = "Game Hand Round Total Winner Dealer Wild Out Place Rules Team Running Final private x won 3/4/90 Jan"
_TRANSCRIPT_WORDS = "--> WEBVTT NOTE <v Dad> <c> >> [Music] Private Bleep Skip Story: Hand Score: 0:05 [1:00] &amp; \\N"
_SETTINGS_WORDS = "[people] [renamed] [rules.more] extends title review lock-title (until (from 1995) scores ''' \"\"\""

PARSERS = {
    "notation": Parser([*WRITTEN, *_texts("version_*/archive/**/*.rummy")], PIECES, _check_record),
    "everyday words": Parser(
        [f"{start}{words}\n" for words, _ in PHRASINGS for start in (ANYONE, TABLE)], sorted(MEANINGS), _check_record
    ),
    "sheets": Parser([*_SHEETS, *_texts("version_*/archive/*.csv")], _SHEET_WORDS.split(), _check_sheet),
    "transcripts": Parser(
        [_TRACK, *_texts("archive/audio/transcripts/*")], _TRANSCRIPT_WORDS.split(), _check_transcript
    ),
    "settings": Parser(_texts("version_*/archive/rummy.toml"), [*OPTIONS, *_SETTINGS_WORDS.split()], _check_settings),
    "games from the pad": Parser(
        [sent(9, ONE, TWO, THREE), sent(9, ONE.replace("200", "210")), sent(6, TWO.replace("Hand 2", "Hand 1"))],
        PIECES,
        _check_sent_again,
    ),
}
