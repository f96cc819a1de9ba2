"""Changing `rummy.toml`, with its comments and layout left as they are."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import tomlkit

from archive.errors import ArchiveError
from archive.store.bin import keep_version
from archive.store.people import bare_name
from archive.store.records import RecordFile
from archive.store.settings import SETTINGS_NAME, settings_in
from engine.notation.text import fold, plain, tidy_name
from engine.rules.ruleset import OFFERED


class SettingsEdit:
    """The settings as tables to change. Nothing is written until `save`."""

    def __init__(self, root: Path) -> None:
        path = root / SETTINGS_NAME
        self.file = RecordFile.open(path) if path.exists() else RecordFile(path)
        settings_in("\n".join(self.file.lines), path)
        try:
            self.top = tomlkit.parse("".join(f"{line}\n" for line in self.file.lines))
        except ValueError:
            self.top = tomlkit.parse("".join(f"{plain(line)}\n" for line in self.file.lines))
        self._before = self.top.unwrap()

    def table(self, name: str) -> dict[str, Any]:
        table: dict[str, Any] = self.top.setdefault(name, tomlkit.table(is_super_table=name == "rules"))
        return table

    def checked_lines(self) -> list[str]:
        """Return the file as it now is. Raises `ArchiveError` if that makes no sense."""
        for name in [name for name, value in self.top.items() if value == {} and name not in self._before]:
            del self.top[name]
        if self.top.unwrap() == self._before:
            return self.file.lines
        settings_in(text := self.top.as_string(), self.file.path)
        return text.strip("\n").split("\n")


@contextmanager
def _changing(root: Path, removed: str = "") -> Iterator[SettingsEdit]:
    """If something is `removed`, the settings as they were go in the bin."""
    yield (edit := SettingsEdit(root))
    lines = edit.checked_lines()
    if removed and edit.file.raw is not None:
        keep_version(root, edit.file.path, edit.file.raw, f"as it was before {removed} was removed")
    edit.file.saved_as(lines)


def set_basics(root: Path, title: str, default_rules: str, *, review: bool = False) -> None:
    _set_at_the_top(root, {"title": tidy_name(title), "default-rules": default_rules, "review": review})


def set_lock_title(root: Path, title: str) -> None:
    _set_at_the_top(root, {"lock-title": tidy_name(title)})


def _set_at_the_top(root: Path, values: dict[str, str | bool]) -> None:
    with _changing(root) as edit:
        for key, value in values.items():
            if value and edit.top.get(key) != value:
                edit.top[key] = value
            elif not value:
                edit.top.pop(key, None)


def people_as_written(root: Path) -> dict[str, list[str]]:
    people = SettingsEdit(root).table("people")
    return {
        person: [str(names)] if isinstance(names, str) else list(map(str, names)) for person, names in people.items()
    }


def set_person(root: Path, person: str, other_names: Sequence[str] | None) -> None:
    """With None for their other names, the person is taken out of the settings."""
    with _changing(root, person if other_names is None else "") as edit:
        people = edit.table("people")
        key = next((key for key in people if fold(key) == fold(person)), tidy_name(person))
        if other_names is None:
            people.pop(key, None)
        elif (names := [tidy_name(name) for name in other_names if name.strip()]) != people.get(key):
            people[key] = names


def rule_sets_as_written(root: Path) -> dict[str, dict[str, str]]:
    spelled = {"True": "yes", "False": "no"}
    return {
        name: {option: spelled.get(str(value), str(value)) for option, value in options.items()}
        for name, options in SettingsEdit(root).table("rules").items()
    }


def set_rule_set(root: Path, name: str, options: Mapping[str, str] | None) -> str:
    """Give a rule set just these options, or with None remove it. A new one gets its name from its title."""
    written = rule_sets_as_written(root)
    if not name:
        name = "-".join(re.findall(r"[^\W_]+", bare_name((options or {}).get("title", ""))))
        if not name or name in (*written, *OFFERED):
            raise ArchiveError("give these rules a title of their own, such as: Hillbilly, our way")
    with _changing(root, f"[rules.{name}]" if options is None else "") as edit:
        if options is None:
            edit.table("rules").pop(name, None)
        else:
            table, old = edit.table("rules").setdefault(name, tomlkit.table()), written.get(name, {})
            for option in old.keys() - options.keys():
                del table[option]
            for option, value in options.items():
                if old.get(option) != value:
                    table[option] = int(value) if re.fullmatch("[0-9]{1,9}", value) and option != "title" else value
    return name


def replace_settings(root: Path, lines: list[str]) -> None:
    """Save settings that were typed out whole, if they make sense. The old ones go in the bin."""
    path = root / SETTINGS_NAME
    settings_in("\n".join(lines), path)
    file = RecordFile.open(path) if path.exists() else RecordFile(path)
    if file.raw is not None and lines != file.lines:
        keep_version(root, path, file.raw, "as it was before it was edited as text")
    file.saved_as(lines)
