import io
import os
import sys

import pexpect
import pytest
from rich.console import Console

from archive.cli.terminal import Terminal
from archive.recorder.evening import Setup, keep_score
from archive.store.folder import Archive

RUMMY = [sys.executable, "-m", "archive"]


class ScriptedScreen(Terminal):
    """Types the entries, then Ctrl-D. A function among them is called at the prompt, which then stays open."""

    def __init__(self, entries, width=200):
        super().__init__(Console(file=io.StringIO(), width=width))
        self.entries = iter(entries)
        self.prompts = []

    def ask(self, prompt, hint="", suggest=None, typed=""):
        self.prompts.append(prompt.strip())
        self.suggest = suggest
        for entry in self.entries:
            if not callable(entry):
                return entry
            entry(self)
        raise EOFError

    @property
    def output(self):
        return self.console.file.getvalue()

    @property
    def rows(self):
        return [" ".join(line.split()) for line in self.output.splitlines()]


@pytest.fixture
def game(home):
    return home / "game.rummy"


@pytest.fixture
def sit(game):
    """Keeps `game` through some entries, given one by one or with | between them, and gives the screen."""

    def run(*entries, rules="hillbilly", players="Dad,Mom,Gran", path=game, width=200):
        typed = [part for entry in entries for part in (entry.split("|") if isinstance(entry, str) else [entry])]
        screen = ScriptedScreen(typed, width)
        setup = Setup(rules, tuple(players.split(","))) if path and not path.exists() else Setup()
        keep_score(screen, Archive.around(game), path, setup, by_turns=False)
        return screen

    return run


def play_of(path):
    """The record's lines from the first hand on."""
    lines = path.read_text(encoding="utf-8").splitlines()
    return [line for line in lines[next((n for n, line in enumerate(lines) if "Hand" in line), len(lines)) :] if line]


@pytest.fixture
def terminal(home):
    """Starts `rummy record` on a real pseudo-terminal."""
    children = []

    def start(*arguments):
        environment = os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1", "NO_COLOR": "1"}
        command = [*RUMMY[1:], "record", *map(str, arguments)]
        child = pexpect.spawn(RUMMY[0], command, env=environment, encoding="utf-8", timeout=60, dimensions=(50, 200))
        child.delaybeforesend = None
        children.append(child)
        return child

    yield start
    for child in children:
        child.close(force=True)
