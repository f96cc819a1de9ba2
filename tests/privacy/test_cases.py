"""Small archives with marks as people write them.

A case starts with `=== title | hide: ... | show: ...`. `words` are "zebra" anywhere in the site, `sound` is the tape's
secret tone, and `rest` is the remainder of the tape. `--- NAME` starts a file, and `$ ...` is a command.
"""

import re
import shlex
from pathlib import Path

import pytest

from tests.privacy.conftest import given_away
from tests.unlocking import PASSPHRASE, unlocked

CASES = Path(__file__).with_name("cases.txt").read_text("utf-8").split("=== ")[1:]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.split(" |")[0])
@pytest.mark.parametrize("is_locked", [False, True], ids=["open", "locked"])
def test_the_site_has_what_it_should_and_no_more(case, is_locked, home, write, rummy, cassette, monkeypatch):
    monkeypatch.setenv("RUMMY_PASSPHRASE", PASSPHRASE)
    heading, *lines = case.strip().split("\n")
    files, name, commands = {}, "eve.rummy", []
    for line in lines:
        if line.startswith("--- "):
            name = line[4:]
        elif line.startswith("$ "):
            commands.append(shlex.split(line[2:]))
        else:
            files[name] = files.get(name, "") + line.replace("\\t", "\t").replace("\\v", "\v") + "\n"
    for name, text in files.items():
        write(name, text.encode())
    for command in commands:
        assert rummy(*command).exit_code == 0
    # The audit would hide a fault in redaction, by removing the file.
    build = next((command for command in commands if command[0] == "build"), ["build"])
    assert "Published" in rummy(*build, *["--lock"] * is_locked).stdout
    expected = {key: set(kinds.strip().split(", ")) for key, kinds in re.findall(r"\| (hide|show): ([^|]+)", heading)}
    found = given_away(unlocked(home / "site", home / ".seen") if is_locked else home / "site")
    assert (found & expected.get("hide", set()), expected.get("show", set()) - found) == (set(), set())
