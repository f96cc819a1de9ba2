"""A record may come from anyone, and a terminal acts on the escape codes that it is sent."""

import re

import pytest
from click.testing import CliRunner

from archive.cli import main

CODE = "\x1b]0;owned\x07\x1b[2J\x9b31m".replace("\x07", "\x1b\\").replace(";", "")
RECORD = f"""\
Title: Eve {CODE}
Date: 1990 {CODE}
Place: Home {CODE}
Rules: rummy-500
Players: Dad, Mom{CODE}
Audio: tape.mp3
@0:01-0:05 Story: The mule {CODE}
Told by: Mom{CODE}
@0:01 Hand 1
@0:02 Mom{CODE}: "Well {CODE}"
@0:03 > A note {CODE}
Out: Mom{CODE}
Score: 10 520
"""


@pytest.mark.parametrize(
    "command",
    [
        "export", "export --games", "export --json", "audio labels export a.rummy", "list", "stats", "check",
        "show a.rummy", "analyse a.rummy", "fmt --check", "rename Dad Pop --yes", "rename Nan Pop", "build",
        "audio rename a.rummy Nan Pop", "audio clip a.rummy --story Horse", "audio verify", "check b.rummy",
        "fmt b.rummy", "note b.rummy --hand 1 Hello", "rename Dad Mom --yes",
    ],
)  # fmt: skip
def test_no_command_prints_one(write, tape, command):
    write("a.rummy", RECORD)
    write("b.rummy", f"Rules: {CODE}\nPlayers: Al, Bo\nHand 1\nDealer: {CODE}\n{CODE}: draw\nAudio: {CODE}.mp3\n")
    output = CliRunner().invoke(main, command.split(), color=True, catch_exceptions=False).output
    assert output.strip()
    assert re.findall(".{0,30}[\x1b\x9b]", re.sub("\x1b\\[[0-9]+m", "", output)) == []
