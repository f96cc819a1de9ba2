"""`kill -9`, a full disk, a read-only archive and two commands at once: each record ends up the old one or the new."""

import shutil
import signal
from random import Random

import pytest

from tests.safety.conftest import finished
from tests.tones import Heard, published_bytes

GAME = (
    "rules: dirty-dora\nplayers: Mom, Dad\nAudio: tape.mp3\n@0:05-0:06 Private\n"
    "hand 1\n@0:01 mom: drew, threw 2c\nGap\nScore: 120, 30\nTotal: 210, 30\nhand 2\nScore: 5, 10\n"
)
EDITS = {
    "record": (["record", "a.rummy"], "Hand 3\n"),
    "fmt": (["fmt"], ""),
    "fix": (["check", "--fix"], "y\ny\n"),
    "note": (["note", "a.rummy", "What a night."], ""),
    "import": (["import", "sheet.csv", "--into", ".", "--rules", "hillbilly"], ""),
    "attach": (["audio", "attach", "c.rummy", "audio/tape.mp3"], ""),
    "shift": (["audio", "shift", "audio/tape.mp3", "--offset", "2"], ""),
    "labels": (["audio", "labels", "import", "a.rummy", "labels.txt"], ""),
}
# A kill at a random time nearly always lands in start-up. So the process counts its own steps from when it first opens
# a file for writing, and kills itself at the one that the test has drawn.
KILL_AT_STEP = """
import os, signal, sys
steps = 0
def count(frame, event, call):
    global steps
    if event == "c_return" and call.__name__ in ("open", "write", "flush", "fsync", "replace", "unlink", "mkdir"):
        steps += 1
        if steps == {step}:
            os.kill(os.getpid(), signal.SIGKILL)
def watch(event, arguments):
    if event == "open" and str(arguments[1])[0] in "wa" and "{place}" in str(arguments[0]):
        sys.setprofile(count)
sys.addaudithook(watch)
"""
FULL_DISK = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (40, 40))"


@pytest.fixture
def archive(home, write, tape):
    """Puts the archive as it was, and gives its records."""

    def restore():
        for path in home.glob("*"):
            if path.is_file():
                path.unlink()
        write("a.rummy", GAME), write("b.rummy", GAME), write("c.rummy", "Title: A tape with no game, so far\n")
        write("labels.txt", "3\t4\tLaughter\n"), write("sheet.csv", "Game,Ann,Bo\n1,5,10\n1,20,0\n2,15,15\n")
        return records(home)

    return restore


def records(home):
    return {path.name: path.read_bytes() for path in home.glob("*.rummy") if path.is_file()}


@pytest.mark.parametrize("edit", EDITS)
def test_a_kill_leaves_each_record_old_or_new_and_the_next_run_finishes(edit, home, archive, run, rummy):
    arguments, typed = EDITS[edit]
    old = archive()
    status = rummy(*arguments, input=typed).exit_code
    new = records(home)
    assert new != old
    kills = 0
    for step in (1, 2, *Random(edit).sample(range(3, 9), 2), *Random(edit).sample(range(9, 25), 2)):
        archive()
        killed = run(*arguments, before=KILL_AT_STEP.format(step=step, place=home), input=typed)
        kills += killed.returncode == -signal.SIGKILL
        now = records(home)
        assert all(now.get(name) in (old.get(name), new.get(name)) for name in {*now, *new})
        if now != new:
            assert (rummy(*arguments, input=typed).exit_code, records(home)) == (status, new)
    assert kills >= 3


@pytest.mark.parametrize("edit", EDITS)
def test_a_full_disk_is_named_and_changes_nothing(edit, home, archive, run):
    arguments, typed = EDITS[edit]
    old = archive()
    result = run(*arguments, before=FULL_DISK, input=typed)
    assert result.returncode == 1 and "could not be saved (file too large)" in result.stderr + result.stdout
    assert records(home) == old and not list(home.glob(".*.saving"))


def test_no_sound_is_published_while_a_shift_is_half_done(home, archive, run, rummy):
    old = archive()
    once_the_first_is_saved = KILL_AT_STEP.replace("steps == {step}", "b'0:07' in open('a.rummy', 'rb').read()")
    run(*EDITS["shift"][0], before=once_the_first_is_saved.format(place=home))
    assert records(home)["a.rummy"] != old["a.rummy"] and records(home)["b.rummy"] == old["b.rummy"]
    assert "No sound at all" in rummy("build").stderr and not list(home.glob("site/sound/*"))
    assert "has now been finished" in rummy(*EDITS["shift"][0]).stdout
    rummy("build")
    assert [Heard(path).is_silent(7, 8) for path in home.glob("site/sound/*")] == [True]


@pytest.mark.parametrize("step", [1, 2, *Random(1).sample(range(3, 200), 3), "a full disk"])
def test_the_next_build_puts_an_interrupted_one_right(step, home, write, archive, run, rummy):
    archive()
    if step == "a full disk":
        assert run("build", before=FULL_DISK.replace("40", "4000")).returncode == 1
    else:
        killing = KILL_AT_STEP.format(step=step, place="site")
        assert run("build", before=killing).returncode == -signal.SIGKILL
    write("a.rummy", "Publish: no\n")
    rummy("build")
    shutil.rmtree(home / ".rummy")
    rummy("build", "-o", "cold")
    assert published_bytes(home / "site") == published_bytes(home / "cold")


def test_commands_at_once_lose_no_edit_that_they_reported(home, archive, start, rummy):
    archive()
    notes = [start("note", "a.rummy", f"Note {number}.") for number in range(4)]
    results = [finished(process) for process in notes]
    text = (home / "a.rummy").read_text()
    assert [f"> Note {number}." in text for number in range(4)] == [result.returncode == 0 for result in results]
    assert "> Note" in text
    lists_and_builds = [start(command) for command in ("list", "list", "build", "build")]
    first, second, *builds = map(finished, lists_and_builds)
    assert first.stdout == second.stdout and "a.rummy" in first.stdout
    assert all("Published 3 records" in build.stdout for build in builds)
    rummy("build", "-o", "cold")
    assert published_bytes(home / "site") == published_bytes(home / "cold")


# Permissions mean nothing to root, unless it gives up the capabilities that override them.
AS_AN_ORDINARY_USER = """
import ctypes, os
if os.getuid() == 0:
    libc = ctypes.CDLL(None)
    assert libc.capset((ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()) == 0
    os.access = lambda path, mode, access=os.access: access(path, mode, effective_ids=True)
"""


def test_a_read_only_archive_can_be_checked_listed_and_built(home, archive, run, tmp_path_factory, monkeypatch):
    old, elsewhere = archive(), tmp_path_factory.mktemp("elsewhere")
    monkeypatch.setenv("XDG_CACHE_HOME", str(elsewhere / "cache"))
    paths = [home, *home.rglob("*")]
    for path in paths:
        path.chmod(0o555)
    try:
        assert "wrong-score" in run("check", before=AS_AN_ORDINARY_USER).stdout
        assert "a.rummy" in run("list", before=AS_AN_ORDINARY_USER).stdout
        assert "Published 3" in run("build", "-o", elsewhere / "site", before=AS_AN_ORDINARY_USER).stdout
        assert "read-only" in run("fmt", before=AS_AN_ORDINARY_USER).stderr
    finally:
        for path in paths:
            path.chmod(0o755)
    assert records(home) == old and len(paths) == len([home, *home.rglob("*")])
    assert len(list(elsewhere.glob("site/sound/*"))) == 1


@pytest.mark.parametrize(
    "damage", [lambda old: b"", lambda old: old[: len(old) // 2], lambda old: b"Someone else's file\n" * 50]
)
def test_a_damaged_index_and_caches_heal_themselves(damage, home, archive, rummy):
    archive()
    listed = rummy("list").stdout
    rummy("build")
    site = published_bytes(home / "site")
    caches = [path for path in (home / ".rummy").rglob("*") if path.is_file()]
    assert len(caches) >= 5
    for path in caches:
        path.write_bytes(damage(path.read_bytes()))
    assert rummy("list").stdout == listed
    rummy("build")
    assert published_bytes(home / "site") == site
