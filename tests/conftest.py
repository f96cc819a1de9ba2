import os
import textwrap

import pytest
from click.testing import CliRunner
from hypothesis import settings

from archive.cli import main
from tests.tones import make_tape
from tests.visitor import Visitor

pytest.register_assert_rewrite("tests.frozen", "tests.safety.parsers")

# This tries far more damaged files, many more steps of every writer, and the largest inputs.
THOROUGH = bool(os.environ.get("THOROUGH"))

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty folder, which is also the current one."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def write(home):
    """Writes a file under the current folder, with its text dedented."""

    def write_file(name, content):
        path = home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).lstrip("\n").encode())
        return path

    return write_file


@pytest.fixture
def rummy(home):
    """Runs the command line in this process. A traceback fails the test."""

    def run(*arguments, input=None):
        return CliRunner().invoke(main, [str(argument) for argument in arguments], input=input, catch_exceptions=False)

    return run


@pytest.fixture(scope="session")
def _tape_bytes(tmp_path_factory):
    return make_tape(tmp_path_factory.mktemp("tones") / "tape.mp3").read_bytes()


@pytest.fixture
def tape(write, _tape_bytes):
    """Twelve seconds of known tones, as `audio/tape.mp3`."""
    return write("audio/tape.mp3", _tape_bytes)


@pytest.fixture
def app(home):
    """The app on the current folder, and someone who has its secret."""
    visitor = Visitor(home)
    yield visitor
    visitor.desk.jobs.stop_all(10)
