"""What the packages export, and the shape of the code behind it."""

import ast
import inspect
import json
import pkgutil
from collections import Counter
from pathlib import Path

import pytest

import archive
import engine

ROOT = Path(__file__).parents[1]
GAME = "Date: {}\nPlayers: Mom, Dad\nHand 1\nScore: Mom 100, Dad 50\n"
SETTINGS = """
    default-rules = "ours"
    [rules.ours]
    extends = "hillbilly"
    target = 100
    [people]
    Gran = ["Mom (until 1995)"]
"""


@pytest.mark.parametrize("package", [engine, archive])
def test_every_exported_name_has_a_docstring_and_no_submodule_hides_it(package):
    assert not set(package.__all__) & {module.name for module in pkgutil.iter_modules(package.__path__)}
    for name in package.__all__:
        exported = getattr(package, name)
        members = vars(exported).items() if inspect.isclass(exported) else ()
        public = [m for key, m in members if key[0] != "_" and (inspect.isfunction(m) or isinstance(m, property))]
        assert [each for each in (exported, *public) if not each.__doc__ or each.__doc__.startswith(f"{name}(")] == []


def test_no_two_classes_share_a_name():
    trees = (
        ast.parse(path.read_text("utf-8"))
        for folder in ("engine", "archive")
        for path in ROOT.glob(f"{folder}/**/*.py")
    )
    names = Counter(node.name for tree in trees for node in tree.body if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1 and name[0] != "_"] == []


def test_replay_takes_the_default_rules_by_position():
    assert engine.replay(engine.parse(GAME.format(1990)), "hillbilly").rules.name == "hillbilly"


def test_games_and_problems_print_briefly_and_quote_names_as_typed(home, write):
    write("a.rummy", "Title: Eve\nRules: hillbilly\n" + GAME.format(1990).replace("Dad 50", "McCoy 50"))
    (game,) = archive.Archive(home).games()
    assert repr(game).startswith("<Replay of 'Eve': 1 hand, 1 problem, totals {'Mom': ")
    assert str(game.problems[0]) == "line 6: error[syntax]: 'McCoy' is not one of the players"
    assert repr(archive.Archive(home)) == f"Archive({str(home)!r})"


def test_an_archive_yields_its_games_with_its_own_rules_and_people(home, write):
    write("rummy.toml", SETTINGS), write("b/old.rummy", GAME.format(1990)), write("c.rummy", GAME.format(2000))
    write("b/torn.rummy", "Players Mom\nHand 1\n")
    games = list(archive.Archive(str(home)).games())
    assert [(game.path.name, game.valid, game.winner) for game in games] == [
        ("old.rummy", True, "Gran"),
        ("torn.rummy", False, None),
        ("c.rummy", True, "Mom"),
    ]
    assert isinstance(games[0], engine.Replay) and games[0].hands[0].scores == {"Gran": 100, "Dad": 50}
    assert next(archive.Archive("b").games()).winner == "Gran"
    with pytest.raises(archive.ArchiveError, match="nowhere"):
        list(archive.Archive("nowhere").games())


def test_the_library_analyses_a_game_as_the_command_does(rummy):
    path = ROOT / "recordings/2012-rays-gamble.rummy"
    analysis = engine.analyse(engine.replay(engine.parse(path.read_text("utf-8")), "hillbilly"))
    assert analysis.moments and analysis.to_json() == json.loads(rummy("analyse", path, "--json").stdout)
