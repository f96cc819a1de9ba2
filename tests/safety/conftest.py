"""These tests run `rummy` as a process of its own, and do to it what the world does."""

import subprocess
import sys

import pytest

from tests.conftest import THOROUGH

MEMORY_CAP = "import resource; resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))"


@pytest.fixture
def start(home):
    """Starts a command, after some Python that sets up its misfortune."""
    if sys.platform == "win32":
        pytest.skip("these need signals and resource limits")
    started = []

    def begin(*arguments, before="", input=""):
        program = f"{before}\nfrom archive.cli import main\nmain()"
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        started.append(subprocess.Popen([sys.executable, "-c", program, *map(str, arguments)], text=True, **pipes))
        started[-1].typed = input
        return started[-1]

    yield begin
    for process in started:
        process.kill()


def finished(process):
    stdout, stderr = process.communicate(process.typed, timeout=900 if THOROUGH else 120)
    assert "Traceback" not in stderr, stderr
    return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)


@pytest.fixture
def run(start):
    return lambda *arguments, **options: finished(start(*arguments, **options))
