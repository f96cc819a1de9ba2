import re

import pytest

from archive import Archive
from engine.rules.options import OPTIONS

SETTINGS = """# Gran's own remarks.
title = "Ours"  # as she says it

[rules.ours]  # since 1962
extends = "hillbilly"
ace = "wrap"  # Dad insists
A = 15

# Everyone
[people]
Gran = ["Ruth"]  # born 1931
"""


@pytest.fixture
def settings(write):
    return write("rummy.toml", SETTINGS)


def test_forms_change_their_own_lines_and_keep_every_remark(app, home, settings):
    app.submit("/settings", title='The "Millers"', rules="ours")
    app.submit("/settings/person", name="Gran", others="Ruth, Mom (until 1995)")
    app.submit("/settings/person", name="Zoë", others="", new="")
    app.submit("/settings/rules", name="ours", extends="hillbilly", ace="wrap", target="3000", others="A = 15")
    read = Archive(home).settings
    assert (read.title, read.default_rules, read.rule_sets["ours"].target) == ('The "Millers"', "ours", 3000)
    assert {"Zoë", "Ruth", "Mom"} <= set(read.people.every_name)
    assert re.findall("#.*", settings.read_text()) == re.findall("#.*", SETTINGS)


@pytest.mark.parametrize(
    ("path", "fields", "why"),
    [
        ("/settings/rules", {"name": "ours", "extends": "hillbilly", "decks": "9"}, "from 1 to 4"),
        ("/settings/rules", {"name": "", "extends": "hillbilly", "title": "Hillbilly"}, "title of their own"),
        ("/settings/person", {"name": "gran", "others": "", "new": ""}, "on the list already"),
        ("/settings", {"title": "Ours", "rules": "bridge"}, "bridge"),
    ],
)
def test_a_form_that_makes_no_sense_says_why_and_changes_nothing(app, settings, path, fields, why):
    assert why in app.submit(path, **fields)["error"] and settings.read_text() == SETTINGS


def test_the_rules_form_has_every_house_rule(app, settings):
    assert set(OPTIONS) <= set(re.findall(r'name="([^"]+)"', app.html("/settings/rules", name="ours")))


def test_rules_that_a_game_uses_cannot_be_removed(app, write, settings):
    write("eve.rummy", "Rules: ours\nPlayers: Gran, Bob\nHand 1\nScore: Gran 50, Bob 20\n")
    assert "eve.rummy" in app.submit("/settings/rules", name="ours", remove="")["error"]


def test_a_name_is_corrected_only_after_the_change_is_shown(app, write, settings):
    record = write("eve.rummy", "Rules: ours\nPlayers: Gram, Bob\n")
    assert "Players: Gran, Bob" in app.read("/settings/rename", old="Gram", new="Gran") and "Gram" in record.read_text()
    app.submit("/settings/rename", old="Gram", new="Gran")
    assert "Players: Gran, Bob" in record.read_text() and "# born 1931" in settings.read_text()


@pytest.mark.parametrize("broken", ["title = ", "media-folders = ['~Cassettes']\ntitel = 'x'"])
def test_broken_settings_can_be_mended_and_do_not_stop_typing(app, write, broken):
    settings, record = write("rummy.toml", broken), write("eve.rummy", "Title: Eve\n")
    assert "The settings need mending" in app.read("/")
    version = app.client.get("/edit/saved?file=eve.rummy").json["version"]
    app.ask("/edit/save", {"text": "Title: Later\n", "version": version}, file="eve.rummy")
    assert record.read_text() == "Title: Later\n"
    version = re.search('name="version" value="(.*?)"', app.html("/"))[1]
    assert "error" in app.submit("/settings/text", version=version, text="title =") and settings.read_text() == broken
    app.submit("/settings/text", version=version, text="title = 'Mended'\r\n")
    assert "Mended" in app.read("/")
