"""The score pad for a phone: its files, and the rule sets and names that it offers."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

from archive.pages.published import Files
from archive.pages.theme import Theme
from archive.store.caches import digest_of_text
from archive.store.resources import TEMPLATES
from archive.store.settings import Settings
from engine.notation.keys import ANYONE, KEYS, LATER_KEYS, NOBODY, NOT_IN_NAMES
from engine.notation.text import fold, partners_in, spellings_of
from engine.privacy.names import Hider, has_gaps
from engine.rules import Rules
from engine.rules.options import OPTIONS, as_house_rules
from engine.table.lookups import scoring_table

PAD_FOLDER = "pad/"
# A phone fetches these by itself, when it installs the pad. They are the same for every family.
FOR_INSTALLING = ("manifest.json", "icon-192.png", "icon-512.png")
_FOLDER = TEMPLATES / "pad"
_SCRIPTS = (
    *(f"core/{name}.js" for name in ("scoring", "record", "game")),
    *(f"screens/{name}.js" for name in ("store", "parts", "phone", "session", "shelf", "setup")),
    *(f"screens/{name}.js" for name in ("dialogs", "sheet", "table", "start")),
)
_MOST_WITH_HOUSE_RULES = 4
# These are a sixth of the scripts, and a phone has no use for them.
_TYPES = re.compile(rb"(?m)^ */\*\* [^*]*\*/(?=\r?$)")


class PastGame(NamedTuple):
    """As much of a published game as the pad offers again."""

    rules: Rules
    house: str
    players: Sequence[str]


@cache
def pad_file(name: str) -> bytes:
    content = (_FOLDER / name).read_bytes()
    return _TYPES.sub(b"", content) if name.endswith(".js") else content


def pad_files(games: Sequence[PastGame], settings: Settings, *, names: bool = True, in_site: bool = True) -> Files:
    """`games` has the latest first. Without `names`, no rule set is called after anyone either."""
    people = {fold(name): name for game in games for player in game.players for name in partners_in(player)}
    known = [name for name in people.values() if not has_gaps(name)]
    unnamed = Hider(() if names else [*known, *settings.people.every_name])
    seats = games[0].players if games and names else ()
    contents = {
        "ruleSets": [_table(*offer, unnamed) for offer in _offers(games, settings)],
        "names": known if names else [],
        "lastSeats": [player for player in seats if not has_gaps(player)],
        "renamed": [(old, new) for old, new in settings.renamed.items() if names and new in known],
        "limits": notation_limits(),
        "site": settings.title if in_site else "",
    }
    files = {name: pad_file(name) for name in ("pad.css", *_SCRIPTS)}
    version = digest_of_text(*(content.decode() for content in files.values()))[:8]
    files |= {name: pad_file(name) for name in ("worker.js", *FOR_INSTALLING)}
    page = Theme(Settings(), _FOLDER).page(
        "index.html", "index.html", contents=contents, scripts=_SCRIPTS, version=version
    )
    return files | page


def _offers(games: Iterable[PastGame], settings: Settings) -> list[tuple[Rules, str]]:
    """Return what was played lately, and then the archive's other rule sets."""
    # A plain tally's house rules were for one game, which it does not name.
    offers = (
        (game.rules, game.house) if game.rules.has_cards else (settings.rule_sets[game.rules.name], "")
        for game in games
    )
    played = list(dict.fromkeys(offers))
    forgotten = [offer for offer in played if offer[1]][_MOST_WITH_HOUSE_RULES:]
    usual = [settings.rule_sets[settings.default_rules]] if settings.default_rules else []
    others = [(rules, "") for rules in (*usual, *settings.own_rule_sets.values(), *settings.rule_sets.values())]
    return [offer for offer in dict.fromkeys([*played, *others]) if offer not in forgotten]


def _table(rules: Rules, house: str, unnamed: Hider) -> dict[str, Any]:
    """A rule set whose name cannot be given is written as the house rules that it comes to."""
    base, its_house_rules = as_house_rules(rules)
    name, title = (unnamed.address(text) == text and not has_gaps(text) and text for text in (rules.name, rules.title))
    if not name:
        name, house = base.name, its_house_rules
    return {"name": name, "house": house, "title": title or f"{base.title} (our way)", **scoring_table(rules)}


def notation_limits() -> dict[str, Any]:
    return {
        "notInNames": f"{spellings_of(NOT_IN_NAMES)}[]",
        "reserved": [*KEYS, *LATER_KEYS, *NOBODY, *ANYONE],
        "mostTarget": (OPTIONS["target"].numbers or [0])[-1],
        "mostHands": (OPTIONS["hands"].numbers or [0])[-1],
    }
