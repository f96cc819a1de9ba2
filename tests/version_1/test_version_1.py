"""Records, settings and command lines of version 1, with results that every later release has to give."""

import json
import shutil
from pathlib import Path

import pytest

HERE = Path(__file__).parent
RESULTS = json.loads((HERE / "results.json").read_text("utf-8"))


def kept_of(frozen, now):
    """What a later release gives, less the keys that it has added."""
    if isinstance(frozen, dict) and isinstance(now, dict):
        return {key: kept_of(frozen[key], now[key]) for key in frozen if key in now}
    if isinstance(frozen, list) and isinstance(now, list) and len(frozen) == len(now):
        return list(map(kept_of, frozen, now))
    return now


@pytest.mark.parametrize("frozen", RESULTS, ids=lambda frozen: " ".join(frozen["command"]))
def test_a_command_line_still_gives_its_result(frozen, home, rummy, tape):
    shutil.copytree(HERE / "archive", home, dirs_exist_ok=True)
    result = rummy(*frozen["command"], input=frozen.get("input"))
    assert result.exit_code == frozen["status"]
    if "json" in frozen:
        assert kept_of(frozen["json"], json.loads(result.stdout)) == frozen["json"]
    for name, text in frozen.get("files", {}).items():
        assert text in (home / name).read_text("utf-8", errors="replace"), name
