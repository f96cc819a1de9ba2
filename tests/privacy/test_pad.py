"""The score pad offers names and rule sets, so it is a way out of the archive."""

import json
import re

import pytest

from archive.store.settings import settings_in
from engine import parse, replay
from tests.tones import published_bytes
from tests.unlocking import PASSPHRASE, contents

SETTINGS = """
title = "The Quimbys"
[rules.zebediahs]
extends = "hillbilly"
title = "Zebediah's way"
target = 1000
QS = 40
wild = "Q"
[rules.short]
extends = "dirty-dora"
title = "Mildred's short game"
target = "none"
[people]
"Mildred" = ["Mom"]
"Ulysses" = []
"""


@pytest.fixture
def family(write):
    write("rummy.toml", SETTINGS)
    game = "Date: {}\nRules: hillbilly\nPlayers: {}\nHand 1\nScore: 5 10 15{}\n".format
    write("open.rummy", game("2020", "Mom, Horace & Ida, [[Zebediah]]", ""))
    write("withheld.rummy", "Publish: no\nHouse: target = 7777\n" + game("2021", "Mom, Xerxes, Yolanda", ""))
    write("private.rummy", game("2022", "Mom, Wilhelmina, Vernon", " (private)"))


def offered(page):
    return json.loads(re.search(r'id="contents">(.*)</script>', page.read_text("utf-8"))[1])


@pytest.mark.parametrize("command", [("build", "-o", "out"), ("pad", "--names", "-o", "out/pad")])
def test_it_offers_only_what_is_published(family, rummy, home, command):
    assert rummy(*command).exit_code == 0
    pad = offered(home / "out/pad/index.html")
    assert (pad["names"], pad["lastSeats"]) == (["Mildred", "Horace", "Ida"], ["Mildred", "Horace & Ida"])
    assert not re.search(
        rb"(?i)zebediah|xerxes|yolanda|wilhelmina|vernon|ulysses|7777\b", published_bytes(home / "out/pad")
    )


def test_alone_it_names_nobody_and_its_rule_sets_are_still_the_familys(family, rummy, home):
    assert rummy("pad", "-o", "out").exit_code == 0
    assert not re.search(rb"(?i)mildred|horace|\bida\b|zebediah|quimby", published_bytes(home / "out"))
    own, rule_sets = settings_in(SETTINGS, home).rule_sets, offered(home / "out/index.html")["ruleSets"]
    records = (parse(f"Rules: {each['name']}\nHouse: {each['house']}\nPlayers: A, B") for each in rule_sets[1:3])
    for record, name in zip(records, ("zebediahs", "short"), strict=True):
        rules = replay(record, rule_sets=own).rules
        assert all(getattr(rules, part) == getattr(own[name], part) for part in rules.__slots__[2:])


def test_a_name_that_is_hidden_later_is_warned_of_and_taken_out(family, rummy, write, tmp_path_factory):
    rummy("pad", "--names", "-o", out := tmp_path_factory.mktemp("elsewhere"))
    write("more.rummy", '[[Horace]]: "Hello."\n')
    assert "write it again by rummy pad" in rummy("build").stderr
    rummy("pad", "--names", "-o", out)
    assert b"Horace" not in published_bytes(out) and "rummy pad" not in rummy("build").stderr


def test_in_a_locked_site_it_is_sealed(family, rummy, home, monkeypatch):
    monkeypatch.setenv("RUMMY_PASSPHRASE", PASSPHRASE), rummy("build"), rummy("build", "--lock")
    assert (
        b"Mildred" not in published_bytes(home / "site") and b"Mildred" in contents(home / "site")["pad/index.html"][0]
    )
    assert b"data-lock" in (home / "site/pad/index.html").read_bytes()
    assert "has no lock" in rummy("pad", "--names").stderr


def test_it_takes_the_place_of_no_site_and_no_other_files(family, rummy, home, write):
    rummy("build"), write("mine/letter.txt", "Dear")
    before = published_bytes(home / "site")
    assert [rummy("pad", "-o", folder).exit_code for folder in ("site", "site/pad", "mine", ".")] == [1] * 4
    assert published_bytes(home / "site") == before and len(list((home / "mine").iterdir())) == 1
