"""Each test runs in Firefox and in WebKit, with a screen and a speaker of their own. A script's error fails it."""

import os
import subprocess
import time
from contextlib import contextmanager

import pytest
from click.testing import CliRunner

from archive.cli import main
from tests.platforms.browsers.engines import LAPTOP, Firefox, WebKit, installed
from tests.platforms.browsers.speaker import Speaker
from tests.tones import RATE, make_tape

TONES = """Title: Twelve tones
Rules: dirty-dora
Players: Mom, Dad
Audio: tones.wav
@0:01-0:09 Story: The scale
@0:01 Dad: "It starts low."
@0:03-0:06 Skip
@0:04 Mom: "Whose deal is it?"
@0:07 Dad: "It ends higher."
@0:09 Hand 1
@0:09 Mom: draw, discard 2C
@0:10-0:11 Private
@0:11 Dad: draw, discard 3C
"""


@contextmanager
def started(program, *arguments, **options):
    with subprocess.Popen([installed(program), *map(str, arguments)], **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@pytest.fixture(scope="session")
def desktop(tmp_path_factory):
    """The environment that gives a browser its screen and its sound card."""
    folder = tmp_path_factory.mktemp("desktop")
    plug, own = folder / "sound", {"HOME": str(folder), "XDG_RUNTIME_DIR": str(folder)}
    modules = "-L", "module-null-sink", "-L", f"module-native-protocol-unix auth-anonymous=1 socket={plug}"
    with (
        started("Xvfb", "-displayfd", 1, "-screen", 0, "1400x1100x24", "-nolisten", "tcp", stdout=subprocess.PIPE) as x,
        started("pulseaudio", "-n", "--exit-idle-time=-1", *modules, env=own) as pulseaudio,
    ):
        while not plug.exists():
            assert pulseaudio.poll() is None
            time.sleep(0.1)
        display = f":{int(x.stdout.readline())}"
        yield own | {"DISPLAY": display, "PULSE_SERVER": f"unix:{plug}", "GST_REGISTRY": str(folder / "plugins")}


@pytest.fixture
def speaker(desktop, tmp_path_factory):
    recording = tmp_path_factory.mktemp("speaker") / "played.raw"
    form = "--format=s16le", f"--rate={RATE}", "--channels=1", "--latency-msec=100"
    with recording.open("wb") as file, started("parec", "-d", "null.monitor", *form, stdout=file, env=desktop):
        yield Speaker(recording)


@pytest.fixture(params=[Firefox, WebKit], ids=["firefox", "webkit"])
def browser(request, desktop, tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("browser")
    for name in [name for name in os.environ if name.startswith(("XDG_", "WAYLAND_", "DBUS_"))]:
        monkeypatch.delenv(name)
    for name, value in (desktop | {"HOME": str(folder)}).items():
        monkeypatch.setenv(name, value)
    browser = request.param(folder)
    try:
        browser.resize(*LAPTOP)
        yield browser
        (folder / "last.png").write_bytes(browser.screenshot())  # For whoever looks into a failure.
        assert browser.errors() == []
    finally:
        browser.quit()


@pytest.fixture(scope="session")
def archive(tmp_path_factory):
    """The sample and a game on the tape of tones, with their site."""
    folder = tmp_path_factory.mktemp("archive")
    CliRunner().invoke(main, ["init", str(folder), "--sample"], catch_exceptions=False)
    make_tape(folder / "audio/tones.wav")
    (folder / "tones.rummy").write_text(TONES, "utf-8")
    built = CliRunner().invoke(main, ["build", str(folder), "-o", str(folder / "site")], catch_exceptions=False)
    assert built.exit_code == 0 and "withheld" not in built.stdout
    return folder
