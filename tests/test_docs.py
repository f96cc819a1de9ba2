"""The manual's examples run, and it leaves out no command, option, error code or house rule."""

import doctest
import re
from pathlib import Path
from typing import get_args

import click
import pytest

from archive.checking import game_json
from archive.cli import main
from archive.store.settings import read_settings
from engine import parse, replay
from engine.analysis.results import Kind
from engine.privacy.marks import marks_of
from engine.problems import Code
from engine.rules.options import OPTIONS
from tests.cases import assert_as_expected, without_expectations

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text("utf-8") for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))}


def page(name):
    return PAGES[ROOT / "docs" / f"{name}.md"]


def examples(language):
    return [
        pytest.param(example, id=f"{path.stem} {number}")
        for path, text in PAGES.items()
        for number, example in enumerate(re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL), 1)
    ]


def commands(command=main, name="rummy"):
    if not isinstance(command, click.Group):
        return {name: command}
    context = click.Context(command)
    below = (commands(command.get_command(context, word), f"{name} {word}") for word in command.list_commands(context))
    return {name: command for group in below for name, command in group.items()}


@pytest.mark.parametrize("record", examples("rummy"))
def test_an_example_record_gives_what_its_remarks_say(record):
    game = replay(parse(without_expectations(record)))
    game.problems += marks_of(game.record).warnings
    assert_as_expected(record, game_json("", game))


@pytest.mark.parametrize("settings", examples("toml"))
def test_example_settings_can_be_read(settings, write):
    assert read_settings(write("rummy.toml", settings)).rule_sets


def test_the_library_examples_run(monkeypatch):
    monkeypatch.chdir(ROOT)
    assert doctest.testfile(str(ROOT / "docs/library.md"), module_relative=False) == (0, 12)


@pytest.mark.parametrize("name", commands())
def test_every_command_and_option_is_listed_and_has_an_example(name):
    (row,) = re.findall(rf"^\| `{name}[ `].*", page("commands"), re.MULTILINE)
    row = row.replace("the filters", re.search("The filters are .*", page("commands"))[0])
    options = [option for option in commands()[name].params if isinstance(option, click.Option)]
    assert [option.name for option in options if not any(f"`{flag}`" in row for flag in option.opts)] == []
    assert f"  {name}" in commands()[name].help.partition("Example:")[2]


@pytest.mark.parametrize("code", Code)
def test_every_error_code_has_its_section(code):
    section = page("errors").partition(f"### `{code}`")[2].partition("\n#")[0]
    assert section
    assert f": {code}\n" in section or code in (Code.TOO_LARGE, Code.UNCONFIRMED)  # Those take too long a record.


def test_every_house_rule_and_kind_of_moment_is_described():
    assert [option for option in OPTIONS if f"`{option}`" not in page("rules")] == []
    assert [kind for kind in get_args(Kind) if f"`{kind}`" not in page("analysis")] == []


def test_every_link_leads_somewhere_and_the_readme_lists_every_page():
    for path, text in PAGES.items():
        for file, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", text):
            target = (path.parent / file).resolve() if file else path
            headings = re.findall("^#+ (.*)", PAGES.get(target, ""), re.MULTILINE)
            assert target.exists() and anchor in ["", *(h.lower().replace(" ", "-") for h in headings)], (path, file)
    assert [path.name for path in list(PAGES)[1:] if f"docs/{path.name}" not in PAGES[ROOT / "README.md"]] == []
