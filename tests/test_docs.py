"""The manual's examples run, it leaves out no command, option, error code or house rule, and its guide is plain."""

import doctest
import re
from itertools import pairwise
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
PAGES = {path: path.read_text("utf-8") for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md")))}
GUIDE = [ROOT / path for path in re.findall(r"^\| \[\d\. .*?\]\((docs/guide/.*?)\)", PAGES[ROOT / "README.md"], re.M)]
PICTURE = re.compile(r'(?:!\[|<img alt=")(.*?)(?:\]\(|" src=")([\w./-]+)')
JARGON = re.compile(
    r"\b(range requests?|rsync|servers?|localhost|ports?|cookies?|cach(e|es|ed|ing)|director(y|ies)|paths?|urls?|https?"
    r"|html|css|javascript|json|toml|csv|utf-?8|encod\w+|encrypt\w*|redact\w*|pars(e|er|es|ed|ing)|syntax|static|deploy"
    r"|repositor(y|ies)|git|pipx?|wheels?|virtual environments?|dependenc\w+|command line|flags?|config\w*|api|ffmpeg"
    r"|codecs?|metadata|iframe|service workers?|sqlite|exit status)\b|(?<![\w-])--[a-z]+",
    re.IGNORECASE,
)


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
            anchors = (re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings)
            assert target.exists() and anchor in ["", *anchors], (path, file, anchor)
    readme, *others = PAGES
    assert [path.name for path in others if f"({path.relative_to(ROOT).as_posix()})" not in PAGES[readme]] == []


def test_every_picture_is_used_described_and_small():
    used = [(words, path.parent / file) for path, text in PAGES.items() for words, file in PICTURE.findall(text)]
    assert {file.resolve() for _, file in used} == set(ROOT.glob("docs/pictures/*"))
    assert [file.name for words, file in used if len(words.split()) < 5 or file.stat().st_size > 80_000] == []


def test_each_page_of_the_guide_leads_to_the_next():
    assert set(GUIDE) == set(ROOT.glob("docs/guide/*"))
    for path, following in pairwise(GUIDE):
        assert re.search(rf"\nNext: \[.*\]\({following.name}\)\n$", PAGES[path]), path.name


@pytest.mark.parametrize("path", GUIDE, ids=lambda path: path.stem)
def test_a_page_of_the_guide_is_short_and_has_a_picture_and_no_jargon(path):
    """The lines that she copies into a terminal to install are not words to be read, and no other page has any."""
    words = re.sub(r"\]\(.*?\)", "]", PAGES[path])
    if path.stem == "install":
        words = re.sub("```.*?```", "", words, flags=re.DOTALL)
    else:
        assert not re.search(r"terminal|`rummy ", words)
    assert [found[0] for found in JARGON.finditer(words)] == []
    assert PICTURE.search(PAGES[path]) and len(words.split()) < 600


def test_what_the_guide_puts_in_bold_is_worded_so_in_the_product():
    sources = [
        *ROOT.glob("templates/**/*.html"),
        *ROOT.glob("templates/[ap]*/*/*.js"),
        ROOT / "archive/store/launchers.py",
    ]
    product = "".join(path.read_text("utf-8") for path in sources)
    names = {" ".join(name.split()) for path in GUIDE for name in re.findall(r"\*\*(.+?)\*\*", PAGES[path], re.DOTALL)}
    assert len(names) > 50 and [name for name in names if name not in product] == []
