import re

import pytest

from archive.errors import ArchiveError
from archive.store.resources import TEMPLATES
from archive.store.settings import read_settings


def test_every_example_in_a_new_archives_settings_works(write):
    text = (TEMPLATES / "new-archive.toml").read_text(encoding="utf-8")
    settings = read_settings(write("rummy.toml", re.sub(r"(?m)^# (?=\[|[^.]* = )", "", text)))
    assert settings.default_rules == "hillbilly"
    assert settings.rule_sets["ours"].target == 3000
    assert settings.people.name_of("Mom", 1990) == "Gran"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_settings_as_a_word_processor_saves_them(write, encoding):
    settings = read_settings(
        write("rummy.toml", "title = “Zoë\xa0and us”\r\n[people]\r\n“Zoë” = “Zo”".encode(encoding))
    )
    assert (settings.title, settings.people.name_of("Zo", None)) == ("Zoë and us", "Zoë")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("titel = 'x'", "did you mean title"),
        ("title = 5", "has to be text in quotes"),
        ("default-rules = 'gin'", "no rules called 'gin'"),
        ('media-folders = ["C:\\Users"]', "single quotes"),
        ("[rules.ours]\nace = 'low'", "which rules it changes"),
        ("[rules.ours]\nextends = 'hillbilly'\nace = 'up'", "ace cannot be 'up'"),
        ("[people]\nUncle Joe = []", 'as in "Uncle Joe" ='),
        ("[people]\nZoë = []", 'as in "Zoë" ='),
        ("[people.Gran]\nalso = ['Mom']", 'write "Gran" = []'),
        ("[people]\nGran = []\ntitle = 'Ours'", "above the first [section]"),
        ("[people]\nGran = ['Mom']\nMom = []", "would mean both"),
        ("#" * 1_000_001, "limit of 1 MB"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_setting_is_explained(write, text, message):
    with pytest.raises(ArchiveError, match=f"rummy.toml: .*{re.escape(message)}"):
        read_settings(write("rummy.toml", text))
