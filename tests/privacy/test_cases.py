"""Small archives with marks as people write them.

A case starts with `=== title | hide: ... | show: ...`. `words` are "zebra" anywhere in the site, `sound` is the tape's
secret tone, and `rest` is the remainder of the tape. `--- NAME` starts a file, and `$ ...` is a command.
"""

import re
import shlex
from pathlib import Path

import pytest

from tests.privacy.conftest import given_away

CASES = Path(__file__).with_name("cases.txt").read_text("utf-8").split("=== ")[1:]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.split(" |")[0])
def test_the_site_has_what_it_should_and_no_more(case, home, write, rummy, cassette):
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
    assert "Published" in rummy(*next((command for command in commands if command[0] == "build"), ["build"])).stdout
    expected = {key: set(kinds.strip().split(", ")) for key, kinds in re.findall(r"\| (hide|show): ([^|]+)", heading)}
    found = given_away(home / "site")
    assert (found & expected.get("hide", set()), expected.get("show", set()) - found) == (set(), set())
