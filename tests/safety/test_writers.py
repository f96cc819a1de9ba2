"""Every writer is killed, runs out of disk, and meets another at work. Files are old or new, and the next run works."""

import re
import shutil
import zipfile
from pathlib import Path
from random import sample
from types import SimpleNamespace

import pytest

from archive.publish import lock
from archive.store.bin import bin_contents
from archive.store.folder import Archive
from tests.conftest import THOROUGH
from tests.safety.misfortunes import Child, fill_the_disk, kill, pause
from tests.safety.writers import DOWNLOADS, FILES, RIVALS, SECRET, WRITERS, Family
from tests.visitor import Visitor

PUBLISHED = ("site/", "pad/")  # Their files are made again by the next build, so they need not be whole.
TIME_TO_OVERTAKE = 0.3  # A rival that takes longer is probably waiting for a lock.


class Trial:
    """One writer in an archive that can be put back as it was, caches and all."""

    def __init__(self, family, writer):
        self.family, self.home, self.writer = family, family.home, writer
        for action in writer.first:
            assert not action(family)
        self._start, self.old = self._everything(), self.state()
        assert not writer.act(family)  # This also does the importing, once for every child.
        self.new = self.state()
        assert self.new != self.old
        self.steps = self.begin().outcome().steps

    def _everything(self):
        return {path: path.read_bytes() for path in self.home.rglob("*") if path.is_file()}

    def put_back(self):
        now = self._everything()
        for path in sorted(self.home.rglob("*"), reverse=True):
            if path.is_dir() and not any(path.iterdir()):
                path.rmdir()
            elif path in now and now[path] != self._start.get(path):
                path.unlink()
        for path, content in self._start.items():
            if now.get(path) != content:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)

    def begin(self, misfortune=None, at=None):
        self.put_back()
        return Child(lambda: self.writer.act(self.family), self.home, misfortune, at)

    def some_steps(self, likeliest):
        """Return one of the steps in the saving of a family's file, or else a thorough sample of them all."""
        own = [at for at, path in enumerate(self.steps) if "/.rummy/" not in path] or range(len(self.steps))
        saves = [at for at in own if self.steps[at].endswith(".saving")] or own
        if not THOROUGH:
            return [saves[likeliest % len(saves)]]
        return sorted(
            {at for steps in (saves, own, range(len(self.steps))) for at in sample(steps, min(len(steps), 12))}
        )

    def state(self):
        """Return each file that the family can see, as the next command finds it."""
        Archive(self.home)
        files = {f"bin: {each.file.read_bytes()}": b"" for each in bin_contents(self.home)}
        for path, content in self._everything().items():
            name = path.relative_to(self.home).as_posix().removeprefix(".rummy/uploads/0123abcd/")
            name = name.replace(".rummy/outbox/", "out/")
            if name.startswith(PUBLISHED) or not (name.startswith(".") or path.name.startswith(".")):
                files[name] = _unzipped(path) if name.endswith(".zip") else content
                files |= {f"{name} can be run": b""} if path.stat().st_mode & 0o100 else {}
        return files

    def assert_whole_and_finish(self):
        now, old, new = self.state(), self.old, self.new
        torn = [name for name in {*old, *now} if now.get(name) not in (old.get(name), new.get(name))]
        # What is handed out is removed before it is made again, in case it has what is now private.
        assert [name for name in torn if not name.startswith(PUBLISHED) and (name in now or name[:4] != "out/")] == []
        assert now in (old, new) or not self.writer.is_all_or_nothing
        assert not (self.still_published(now) and self._newly_published(now))
        if _differences(now, new):
            assert not self.writer.act(self.family)
            assert _differences(self.state(), new) == []

    def still_published(self, now):
        """Return the files that should have been withdrawn: those with the secret, or that open an old lock."""
        stale = (name for name in self.old if name.startswith(PUBLISHED) and self.old[name] != self.new.get(name))
        kept = (name for name in stale if now.get(name) == self.old[name])
        return [name for name in kept if SECRET.encode() in now[name].lower() or name.endswith("lock.json")]

    def _newly_published(self, now):
        names = (name for name in now if name.startswith(PUBLISHED) and now[name] != self.old.get(name))
        return [name for name in names if "rummy-site" not in name and not name.endswith(".saving")]


def _differences(now, expected):
    """One more version in the bin does no harm."""
    names = {*expected, *(name for name in now if not name.startswith("bin: "))}
    return sorted(name for name in names if now.get(name) != expected.get(name))


def _unzipped(path):
    with zipfile.ZipFile(path) as packed:
        return b"".join(name.encode() + packed.read(name) for name in packed.namelist())


@pytest.fixture
def trial(name, home, write, tape, rummy, monkeypatch):
    monkeypatch.setattr(lock, "ROUNDS", 1)
    monkeypatch.setattr(lock, "secrets", SimpleNamespace(token_hex=lambda size: "5a" * size))
    for folder, files in ("archive", FILES), ("in", DOWNLOADS | {"side-b.mp3": tape.read_bytes() + b"\0"}):
        for file, content in files.items():
            write(Path(folder, file), content)
    shutil.move(tape.parent, root := home / "archive")
    monkeypatch.chdir(root)
    return Trial(Family(root, rummy, Visitor(root)), WRITERS[name])


@pytest.mark.parametrize("name", WRITERS)
def test_a_writer_loses_nothing(name, trial):
    """The three are one test, since setting the archive up is much of the work."""
    for at in trial.some_steps(-1):
        assert trial.begin(kill, at).outcome().complaint is None, trial.steps[at]
        trial.assert_whole_and_finish()
    for at in trial.some_steps(-3):
        _runs_out_of_disk(trial, at)
    for rival in (trial.writer.act, *RIVALS.get(name, ())):
        for at in trial.some_steps(1):
            _meets(trial, rival, at)


def _runs_out_of_disk(trial, at):
    complaint = trial.begin(fill_the_disk, at).outcome().complaint
    assert re.search("(?i)too large|disk", complaint) or not (complaint or _differences(trial.state(), trial.new))
    assert not list(trial.home.rglob("*.saving"))
    assert (
        not trial.still_published(trial.state()) or "must not be uploaded" in complaint or "Do not share" in complaint
    )
    trial.assert_whole_and_finish()


def _meets(trial, rival, at):
    """The result has to be that of those that reported success, one after the other."""
    first = trial.begin(pause, at)
    first.wait_until_paused()
    second = Child(lambda: rival(trial.family), trial.home)
    second.has_ended(TIME_TO_OVERTAKE)
    complaints = first.outcome().complaint, second.outcome().complaint
    done = [action for action, complaint in zip((trial.writer.act, rival), complaints, strict=True) if not complaint]
    assert done, complaints
    now = trial.state()
    if not _differences(now, trial.new) and set(done) == {trial.writer.act}:
        return
    for order in done, done[::-1]:
        trial.put_back()
        if not any(action(trial.family) for action in order) and not _differences(now, trial.state()):
            return
    pytest.fail(f"{_differences(now, trial.state())} after a pause at {trial.steps[at]}: {complaints}")
