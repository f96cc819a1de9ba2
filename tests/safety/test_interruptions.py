"""What an interruption leaves for a later, different command; many commands at once; a read-only archive."""

import shutil
from functools import partial

import pytest

from tests.safety.conftest import finished
from tests.safety.misfortunes import Child, fill_the_disk, kill
from tests.safety.writers import GAME
from tests.tones import Heard, published_bytes


@pytest.fixture
def archive(home, write, tape):
    """Puts the archive as it was, and gives its records."""

    def restore():
        for path in home.glob("*"):
            if path.is_file():
                path.unlink()
        write("a.rummy", GAME), write("b.rummy", GAME), write("c.rummy", "Title: A tape with no game, so far\n")
        return records(home)

    return restore


def records(home):
    return {path.name: path.read_bytes() for path in home.glob("*.rummy") if path.is_file()}


def test_no_sound_is_published_while_a_shift_is_half_done(home, archive, rummy):
    shift = partial(rummy, "audio", "shift", "audio/tape.mp3", "--offset", "2")
    old = archive()
    rummy("check")  # This measures the tape, so that both shifts take the same steps.
    steps = Child(lambda: shift().output, home).outcome().steps
    last_save = max(at for at, path in enumerate(steps) if path.endswith(".saving"))
    archive()
    Child(lambda: shift().output, home, kill, last_save).outcome()
    assert records(home)["a.rummy"] != old["a.rummy"] and records(home)["b.rummy"] == old["b.rummy"]
    assert "No sound at all" in rummy("build").stderr and not list(home.glob("site/sound/*"))
    assert "has now been finished" in shift().stdout
    rummy("build")
    assert [Heard(path).is_silent(7, 8) for path in home.glob("site/sound/*")] == [True]


@pytest.mark.parametrize(("misfortune", "step"), [(kill, 1), (kill, 90), (fill_the_disk, 90)])
def test_the_next_build_puts_an_interrupted_one_right(misfortune, step, home, write, archive, rummy):
    archive()
    complaint = Child(lambda: rummy("build").output, home / "site", misfortune, step).outcome().complaint
    assert complaint is None or "must not be uploaded" in complaint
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
