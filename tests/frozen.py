"""What a version stored, in a folder of its own, with the results that every later release has to give."""

import json
import shutil

import pytest


def kept_of(frozen, now):
    """What a later release gives, less the keys that it has added."""
    if isinstance(frozen, dict) and isinstance(now, dict):
        return {key: kept_of(frozen[key], now[key]) for key in frozen if key in now}
    if isinstance(frozen, list) and isinstance(now, list) and len(frozen) == len(now):
        return list(map(kept_of, frozen, now))
    return now


def every_result_in(folder):
    """Give a test each `frozen` command line."""
    results = json.loads((folder / "results.json").read_text("utf-8"))
    return pytest.mark.parametrize("frozen", results, ids=lambda frozen: " ".join(frozen["command"]))


def assert_still_given(frozen, folder, home, rummy):
    shutil.copytree(folder / "archive", home, dirs_exist_ok=True)
    result = rummy(*frozen["command"], input=frozen.get("input"))
    assert result.exit_code == frozen["status"]
    if "json" in frozen:
        assert kept_of(frozen["json"], json.loads(result.stdout)) == frozen["json"]
    for name, text in frozen.get("files", {}).items():
        assert text in (home / name).read_text("utf-8", errors="replace"), name
