"""`rummy rename`."""

import os
import subprocess
import sys

import pytest

from archive.cli import rename_command
from archive.store import records
from archive.store.folder import Archive

GAME = """\
Title: Gram's birthday
Date: 1990-12-24
Rules: rummy-500
players:  Dad,  Gram   # Gram sat by the stove
Story: How Gram met Grampa
Told by: Dad and Gram
Hand 1
Dealer: Dad
GRAM: draw, meld 5H 6H 7H, discard 9C
Dad: draws, puts the 8 of hearts on Gram's run, throws the KD
Gram says "Gram is what they call me."
Gramps: "Go on, Gram."
> Gram won.
Gap
Out: gram
Score: Dad 5, Gram 40 (private)
Hand 2
Score: 10 20
"""
RENAMED = (
    GAME.replace("Dad,  Gram ", "Dad,  Gran ").replace("and Gram", "and Gran").replace("GRAM:", "Gran:")
    .replace("on Gram's", "on Gran's").replace("Gram says", "Gran says").replace("Out: gram", "Out: Gran")
    .replace("Gram 40", "Gran 40")
)  # fmt: skip


def game(players, year=1990, more=""):
    return f"Date: {year}\nRules: rummy-500\nPlayers: {players}\nHand 1\nScore: 10 20\n{more}"


def contents(home):
    return {path: path.read_bytes() for path in home.glob("*") if path.is_file()}


def site_text(home):
    files = [path for path in (home / "site").rglob("*") if path.suffix in (".html", ".js", ".rummy", ".txt", ".json")]
    return "".join(f"{path}\n{path.read_text('utf-8')}" for path in files if "assets" not in path.parts).lower()


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-16", "\r\n"), ("utf-8-sig", "\r")])
def test_only_the_name_changes_and_only_where_it_is_a_name(rummy, write, encoding, line_end):
    path = write("a.rummy", GAME.replace("\n", line_end).encode(encoding))
    result = rummy("rename", "gram", "Gran", "--yes")
    assert path.read_bytes() == RENAMED.replace("\n", line_end).encode(encoding)
    assert "  + Told by: Dad and Gran" in result.output


@pytest.mark.parametrize(
    ("players", "line", "old", "becomes"),
    [
        ("Jack, Dad", "Jack: draw, discard jack of clubs", "Jack", "Joe: draw, discard JC"),
        ("Sue, Sue Ann", "Adjust: Sue Ann +5, Sue -5", "Sue", "Adjust: Sue Ann +5, Joe -5"),
        ("Mom & Dad, Ann & Bob", "Winner: Mom & Dad (sic)", "Dad", "Winner: Mom & Joe (sic)"),
        ("Dad, Al", "Al: tells of Al and the mule", "Al", "Joe: tells of Al and the mule"),
        ("Dad, Joe", "Adjust: Jeo +5", "Jeo", "Adjust: Joe +5"),
        ("Dad, joe", 'JOE: "Hello"', "joe", 'Joe: "Hello"'),
        ("Dad, Zoë", 'Zoe\u0308: "Hello"', "Zoë", 'Joe: "Hello"'),
    ],
)
def test_names_that_look_like_something_else(rummy, write, players, line, old, becomes):
    path = write("a.rummy", f"Rules: rummy-500\nPlayers: {players}\nHand 1\n{line}\n")
    assert rummy("rename", old, "Joe", "-y").exit_code == 0
    assert path.read_text("utf-8").splitlines()[-1] == becomes


def test_it_asks_first(rummy, write, home, monkeypatch):
    write("a.rummy", GAME)
    before = contents(home)
    assert "add --yes to change 1 file" in rummy("rename", "Gram", "Gran").output
    monkeypatch.setattr(rename_command, "at_terminal", lambda: True)
    assert "Nothing was renamed" in rummy("rename", "Gram", "Gran", input="\n").output
    assert contents(home) == before
    assert "Renamed Gram to Gran in 1 file" in rummy("rename", "Gram", "Gran", input="y\n").output


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("Gram", "dad", "b.rummy: Gram and Dad both play in this game"),
        ("Gram", "Pop", "Gram and Dad both play in this game"),
        ("Grum", "Gran", "nobody here is called 'Grum' (did you mean Gram?)"),
        ("Gram", "Score", "a word of the notation"),
        ("Gram", "Gran: B", "cannot be a name"),
        ("Gram", "", "cannot be a name"),
        ("Gram", "Gram", "already"),
    ],
)
def test_what_is_refused_changes_nothing(rummy, write, home, old, new, cause):
    write("rummy.toml", '[people]\nDad = ["Pop"]\n')
    write("a.rummy", game("Gram, Mom")), write("b.rummy", game("Gram, Dad"))
    before = contents(home)
    result = rummy("rename", old, new, "--yes")
    assert (result.exit_code, contents(home)) == (1, before)
    assert cause in result.output


def test_filters_choose_the_records_and_the_settings_wait_for_the_last(rummy, write):
    settings = write(
        "rummy.toml", '# Ours\n[people]\n"Gran" = ["Mom (until 1995)", "Ruth"]  # by the stove\nMom = []\n'
    )
    early, late = write("a.rummy", game("Mom, Dad")), write("b.rummy", game("Mom, Dad", 2005))
    rummy("rename", "Mom", "Mum", "--to", "1995", "--yes")
    assert ("Mum" in early.read_text(), "Mum" in late.read_text(), "Mum" in settings.read_text()) == (
        True,
        False,
        False,
    )
    rummy("rename", "Mom", "Mum", "--yes")
    assert settings.read_text() == (
        '# Ours\n[people]\n"Gran" = ["Mum (until 1995)", "Ruth"]  # by the stove\nMum = []\n\n[renamed]\nMom = "Mum"\n'
    )


def test_two_entries_of_the_settings_become_one(rummy, write, home):
    write("rummy.toml", '[people]\nGram = "Ruth"\nGran = ["Nana"]\n')
    rummy("rename", "Gram", "Gran", "--yes")
    people = Archive(home).settings.people
    assert (people.names, people.name_of("Ruth", None), people.name_of("Nana", None)) == (("Gran",), "Gran", "Gran")


def test_the_old_addresses_lead_on_through_later_renamings(rummy, write, home):
    write("a.rummy", game("Gram, Dad")), write("b.rummy", game("Gram & Dad, Al & Bo"))
    rummy("build")
    old = {path.name for path in (home / "site/people").iterdir()}
    rummy("rename", "Gram", "Gran", "--yes"), rummy("rename", "Gran", "Nana", "--yes"), rummy("build")
    assert old < {path.name for path in (home / "site/people").iterdir()}
    for name in ("gram", "gran"):
        assert "url=../people/nana.html" in (home / f"site/people/{name}.html").read_text()
    assert "Gram" not in (home / "site/people/nana.html").read_text()
    rummy("rename", "Nana", "Gram", "--yes"), rummy("build")
    assert "<h1>Gram" in (home / "site/people/gram.html").read_text()


@pytest.mark.parametrize("hiding", ["Players: [[Zelda]], Dad", "Players: Zelda, Dad\n> Ask [[Zelda]]"])
def test_a_hidden_name_stays_hidden_in_both_spellings(rummy, write, home, hiding):
    write("a.rummy", f"Rules: rummy-500\n{hiding}\nHand 1\nScore: 10 20\n")
    write("zelda.rummy", game("Zelda, Dad", more='Dad: "Zelda cheats."'))
    rummy("rename", "Zelda", "Xenia", "--yes"), rummy("rename", "Xenia", "Quilla", "--yes")
    assert rummy("build").exit_code == 0
    text = site_text(home).replace(str(home).lower(), "")
    assert "cheats" in text
    assert [name for name in ("zelda", "xenia", "quilla") if name in text] == []


def test_a_name_that_only_a_withheld_game_had_gets_no_address(rummy, write, home):
    write("a.rummy", game("Zelda, Dad", more="Publish: no")), write("b.rummy", game("Gran, Dad", 1991))
    rummy("rename", "Zelda", "Gran", "--yes")
    assert rummy("build").exit_code == 0
    assert "zelda" not in site_text(home)


def test_an_old_name_that_is_hidden_later_loses_its_address(rummy, write, home):
    write("a.rummy", game("Zelda, Dad"))
    rummy("rename", "Zelda", "Gran", "--yes"), rummy("build")
    assert "zelda" in site_text(home)
    write("b.rummy", game("Gran, Dad", 1991, "> Once [[Zelda]]"))
    assert rummy("build").exit_code == 0
    assert "zelda" not in site_text(home)


@pytest.mark.parametrize("saves", [0, 1, 3])
def test_an_interruption_changes_nothing(rummy, write, home, monkeypatch, saves):
    for year in range(1990, 1993):
        write(f"{year}.rummy", game("Gram, Dad", year))
    before, done, write_whole = contents(home), [], records.write_whole

    def interrupted(*arguments):
        write_whole(*arguments)
        if len(done) == saves:
            raise KeyboardInterrupt
        done.append(arguments)

    monkeypatch.setattr(records, "write_whole", interrupted)
    assert rummy("rename", "Gram", "Gran", "--yes").exit_code == 1
    assert contents(home) == before


def test_after_a_power_cut_the_next_command_puts_back_all_that_was_not_edited_since(rummy, write, home):
    paths = [write(f"{year}.rummy", game("Gram, Dad", year)) for year in range(1990, 1994)]
    dying = (
        "import os; from archive.store import records; from archive.cli import main; save = records.write_whole\n"
        "records.write_whole = lambda path, raw: os._exit(9) if '1993' in path.name else save(path, raw)\n"
        "main(['rename', 'Gram', 'Gran', '--yes'])"
    )
    assert subprocess.run([sys.executable, "-c", dying], env=os.environ, capture_output=True).returncode == 9
    assert ["Gran" in path.read_text() for path in paths] == [True, True, True, False]
    write("1992.rummy", game("Gran, Mom"))
    rummy("check")
    assert ["Gran" in path.read_text() for path in paths] == [False, False, True, False]
    assert set(contents(home)) == set(paths)


@pytest.mark.parametrize(
    ("settings", "blamed"),
    [("", "1990.rummy: 'Gram' is a new name, close to 'Gran'"), ("[people]\nGram = []", "rummy.toml: 'Gram' is close")],
)
def test_a_doubt_blames_the_rarer_name(rummy, write, settings, blamed):
    write("rummy.toml", settings)
    for year, name in enumerate(["Gram", "Gran", "Gran", "Gran"], 1990):
        write(f"{year}.rummy", game(f"{name}, Dad", year))
    (warning,) = rummy("list").stderr.splitlines()
    assert blamed in warning
