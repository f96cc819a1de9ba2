"""`uv tool install`, from each form that the project comes in, as the manual says to do it."""

import json
import os
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from archive.errors import ADVISED_PYTHON
from tests.engine.review.test_verdicts import HOLDS_ACES
from tests.platforms.programs import CHECKOUT, ENVIRONMENT, RECORD, Program, do_main_job, fetched, output_of, uv
from tests.privacy.conftest import given_away
from tests.tones import published_bytes


@pytest.fixture(scope="module")
def sources(wheel):
    """The repository and the zip have what is committed."""
    download = wheel.with_name("rummy-archive-main (1).zip")
    output_of(["git", "archive", "--prefix", "rummy-archive-main/", "--output", download, "HEAD"], cwd=CHECKOUT)
    output_of(["git", "clone", CHECKOUT, repository := wheel.parents[1] / "repository"])
    return {"wheel": wheel, "zip": download, "git": f"git+{repository.as_uri()}"}


@pytest.fixture
def installed(tmp_path):
    """The `rummy` that uv will install, which is not on the PATH, as it may not be for a double-click."""
    tools = tmp_path / "Zoë's tools"
    env = ENVIRONMENT | {
        "UV_TOOL_DIR": str(tools),
        "UV_TOOL_BIN_DIR": str(tools.with_name("bin")),
        "PATH": os.pathsep.join([str(fetched(ADVISED_PYTHON) / "bin"), os.defpath]),
        "BROWSER": "true",
    }
    yield Program([tools.with_name("bin") / "rummy"], env)
    shutil.rmtree(tools, ignore_errors=True)


def follow_advice(rummy, folder, *arguments):
    """Run a command that lacks its extra, and then the line that it advises."""
    advice = re.search(r"^  uv (.*)", rummy(folder, *arguments, status=1), re.MULTILINE)
    uv(*shlex.split(advice[1]), env=rummy.env, cwd=folder)


def does_the_main_job_and_the_app(rummy, desktop):
    desktop.mkdir()
    archive = do_main_job(rummy, desktop)
    assert rummy(archive, "check") == "Checked 2 records: no problems.\n"
    assert given_away(archive / "site") == {"rest"} and "café".encode() in published_bytes(archive / "site")
    with rummy.app(desktop, [archive / "Open on Linux.sh"]) as app:
        assert "Réveillon chez Zoë" in app.read("/")
        assert app.ask("/tape/ready", {}, file=RECORD)["seconds"] == pytest.approx(30)
    return archive


@pytest.mark.parametrize("form", ["wheel", "git"])
def test_it_works_without_the_extras_and_with_them_once_its_advice_is_followed(form, sources, installed, tmp_path):
    uv("tool", "install", "--python", ADVISED_PYTHON, sources[form], env=installed.env, cwd=tmp_path)
    archive = does_the_main_job_and_the_app(installed, tmp_path / "without")
    (aces := tmp_path / "aces.rummy").write_text(HOLDS_ACES)
    follow_advice(installed, archive, "review", aces)
    follow_advice(installed, archive, "audio", "suggest", RECORD)
    with installed.app(tmp_path, [archive / "Open on Linux.sh"]) as app:
        assert "Réveillon chez Zoë" in app.read("/")

    archive = does_the_main_job_and_the_app(installed, tmp_path / "with")
    assert "blunder" in installed(tmp_path, "review", aces)
    installed(tmp_path, "init", "--sample", "sample")
    kitchen = tmp_path / "sample/1992-in-the-kitchen.rummy"
    kitchen.write_text(re.sub(r".* Skip\n", "", kitchen.read_text()))
    assert json.loads(installed(tmp_path, "audio", "suggest", kitchen, "--json"))["skips"]
    # faster-whisper has to load before it can find that a folder has no model in it.
    assert "could not be loaded" in installed(archive, "audio", "transcribe", RECORD, "--model", tmp_path, status=1)


def test_a_downloaded_zip_needs_no_unpacking_and_open_starts_an_archive(sources, installed, tmp_path):
    uv("tool", "install", "--python", ADVISED_PYTHON, sources["zip"], env=installed.env, cwd=tmp_path)
    (folder := tmp_path / "Nos parties").mkdir()
    with installed.app(folder) as app:
        app.submit("/start", family="Chez Zoë")
    assert "Chez Zoë" in (folder / "rummy.toml").read_text()
    (aces := folder / "aces.rummy").write_text(HOLDS_ACES)
    follow_advice(installed, folder, "review", aces)
    assert len(list(Path(installed.env["UV_TOOL_DIR"]).glob("*/lib/*/site-packages/numba"))) == 1


@pytest.mark.parametrize(
    ("system", "oldest_macos", "extras"),
    [
        ("x86_64-pc-windows-msvc", "", "review,transcribe"),
        ("aarch64-pc-windows-msvc", "", "review,transcribe"),
        ("x86_64-apple-darwin", "13.0", "review,transcribe"),
        ("aarch64-apple-darwin", "13.0", "review"),
        ("aarch64-apple-darwin", "14.0", "review,transcribe"),
    ],
)
def test_nothing_needs_a_compiler(system, oldest_macos, extras, wheel):
    """uv takes the newest version even if it has no wheel, so that has to be the one that it would take of wheels."""
    resolve = ["pip", "compile", "-", "--quiet", "--no-header", "--python", sys.executable]
    resolve += ["--python-version", ADVISED_PYTHON, "--python-platform", system]
    options = {
        "feed": f"rummy-archive[{extras}] @ {wheel.as_uri()}",
        "env": ENVIRONMENT | {"MACOSX_DEPLOYMENT_TARGET": oldest_macos},
    }
    assert uv(*resolve, "--no-build", **options) == uv(*resolve, **options)
