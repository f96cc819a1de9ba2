"""`rummy.toml`: an archive's title, default rules, named house rules, people and media folders."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

from archive.errors import ArchiveError, shown
from archive.store.files import read_text
from archive.store.people import People, PeopleError
from engine.notation.text import LINE_END, plain, printable, tidy_name
from engine.privacy.names import hidden_in
from engine.rules import Rules, RulesError, rules_named, with_option
from engine.rules.ruleset import OFFERED, SCORES
from engine.wording import did_you_mean, listed

SETTINGS_NAME = "rummy.toml"
MOST_BYTES = 1_000_000
DEFAULT_TITLE = "Our rummy archive"

_TOP_SETTINGS = ("title", "default-rules", "media-folders", "search-engines", "lock-title", "review")
_T = TypeVar("_T")
_KINDS = {
    str: "text in quotes",
    list: "a list in square brackets",
    dict: "a [section]",
    bool: "true or false",
    int: "a number",
}


class SettingError(ValueError):
    """A setting that makes no sense. `read_settings` adds the file's name."""


@dataclass(frozen=True, slots=True)
class Settings:
    title: str = DEFAULT_TITLE
    default_rules: str | None = None
    rule_sets: Mapping[str, Rules] = field(default_factory=lambda: OFFERED)
    media_folders: tuple[Path, ...] = ()
    search_engines: bool = False
    lock_title: str = ""
    source: str = ""  # the file's text, for caches to tell when it has changed
    people: People = field(default_factory=People)
    renamed: Mapping[str, str] = field(default_factory=dict)  # each name that was corrected, and what to
    review: bool = False

    @property
    def hidden_names(self) -> list[str]:
        names = (*self.people.every_name, *self.renamed, *self.renamed.values())
        return [hidden for name in names for hidden in hidden_in(name)]

    @property
    def own_rule_sets(self) -> dict[str, Rules]:
        """Those that the family has named."""
        return {name: rules for name, rules in self.rule_sets.items() if rules != OFFERED.get(name)}


def read_settings(path: Path) -> Settings:
    return settings_in(read_text(path, MOST_BYTES).text, path)


def settings_in(text: str, path: Path) -> Settings:
    try:
        return _settings(_parse_toml(text), path.parent, text)
    except (SettingError, RulesError, PeopleError) as error:
        raise ArchiveError(f"{shown(path)}: {error}") from None


def _parse_toml(text: str) -> dict[str, Any]:
    import tomllib  # A folder with no settings does not need it.

    text = LINE_END.sub("\n", text)
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError, ValueError) as error:
        try:
            return tomllib.loads("\n".join(map(plain, text.split("\n"))))  # As a word processor curls quotes.
        except (tomllib.TOMLDecodeError, RecursionError, ValueError):
            raise SettingError(f"these settings cannot be read: {error}; {_hint(text, str(error))}") from None


def _hint(text: str, error: str) -> str:
    place = re.search(r"at line (\d+)", error)
    line = text.split("\n")[int(place[1]) - 1] if place else text
    name, equals, _ = line.strip().partition("=")
    if "\\" in line:
        return "a Windows path goes in 'single quotes'"
    if place and equals and not re.fullmatch(r"""[\w.-]+|["'].*["']""", name.strip(), re.ASCII):
        return f'a name with a space or an accent goes in quotes, as in "{name.strip()}" ='
    return 'a setting looks like title = "Our games"'


def expect(value: object, kind: type[_T], name: str) -> _T:
    if not isinstance(value, kind):
        raise SettingError(f"'{name}' has to be {_KINDS[kind]}")
    return value


def only_keys(table: Mapping[str, object], known: Iterable[str], where: str = "") -> None:
    known = list(known)
    for key in table:
        if key not in known:
            raise SettingError(
                f"there is no setting '{key}'{where}{did_you_mean(key, known)}; there are {listed(known)}"
            )


def _settings(table: dict[str, Any], root: Path, source: str) -> Settings:
    only_keys(table, (*_TOP_SETTINGS, "rules", "people", "renamed"))
    if isinstance(table.get("rules"), str):
        raise SettingError("to name the usual rules write 'default-rules'; [rules.NAME] starts a set of house rules")
    rule_sets = dict(OFFERED)
    for name, options in expect(table.get("rules", {}), dict, "rules").items():
        rule_sets[name] = _house_rules(name, expect(options, dict, f"rules.{name}"), rule_sets)
    default = table.get("default-rules")
    folders = expect(table.get("media-folders", []), list, "media-folders")
    return Settings(
        title=tidy_name(expect(table.get("title", ""), str, "title")) or DEFAULT_TITLE,
        default_rules=None if default is None else rules_named(expect(default, str, "default-rules"), rule_sets).name,
        rule_sets=rule_sets,
        media_folders=tuple(_media_folder(root, expect(folder, str, "media-folders")) for folder in folders),
        search_engines=expect(table.get("search-engines", False), bool, "search-engines"),
        lock_title=tidy_name(expect(table.get("lock-title", ""), str, "lock-title")),
        review=expect(table.get("review", False), bool, "review"),
        source=source,
        people=_people(expect(table.get("people", {}), dict, "people")),
        renamed={old: expect(new, str, old) for old, new in expect(table.get("renamed", {}), dict, "renamed").items()},
    )


def _media_folder(root: Path, name: str) -> Path:
    if printable(name) != name:
        raise SettingError(
            "a media folder's name has a character that is not text; a Windows path goes in 'single quotes'"
        )
    return root / os.path.expanduser(name)  # noqa: PTH111 (it leaves a `~Cassettes` that is nobody's home as it is)


def _people(table: dict[str, Any]) -> People:
    other_names = {}
    for person, names in table.items():
        if person in _TOP_SETTINGS and (person != "review" or isinstance(names, bool)):  # That was once a free name.
            raise SettingError(f"'{person}' has to go above the first [section]")
        other_names[person] = names = [names] if isinstance(names, str) else names
        if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
            raise SettingError(
                f'under [people], write "{person}" = [] with any other names in the brackets, '
                'as in "Gran" = ["Ruth", "Mom (until 1995)"]'
            )
    return People(other_names)


def _house_rules(name: str, options: dict[str, Any], known: Mapping[str, Rules]) -> Rules:
    if name.lower() in known and known[name.lower()] is not SCORES:
        raise SettingError(f'[rules.{name}] needs a name of its own, and then extends = "{name.lower()}"')
    if "extends" not in options:
        raise SettingError(f'[rules.{name}] has to say which rules it changes, as in extends = "hillbilly"')
    try:
        rules = rules_named(expect(options["extends"], str, "extends"), known)
        rules = replace(rules, name=name, title=expect(options.get("title", f"{rules.title} ({name})"), str, "title"))
        for option, value in options.items():
            if option not in ("extends", "title"):
                rules = with_option(
                    rules, option, ("yes" if value else "no") if isinstance(value, bool) else str(value)
                )
    except RulesError as error:
        raise SettingError(f"in [rules.{name}], {error}") from None
    return rules
