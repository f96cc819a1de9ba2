"""Correcting a name wherever it is a name: in one record, or in all of an archive and its settings."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from archive.errors import ArchiveError, shown
from archive.store.files import UnreadableFile
from archive.store.folder import Archive
from archive.store.journal import save_together
from archive.store.people import People, with_years_of, without_years
from archive.store.records import RecordFile, differences
from archive.store.requests import requests_of
from archive.store.settings import SETTINGS_NAME
from archive.store.settings_edits import SettingsEdit
from engine.notation.keys import name_fault
from engine.notation.lines import layout_of
from engine.notation.parsing import parse
from engine.notation.record import Record
from engine.notation.spelling import spell_line
from engine.notation.statements import Detail, Line, Misread, Speech, Statement, Turn, Unreadable, renamed
from engine.notation.text import fold, partners_in, plain, printable, tidy_name
from engine.privacy.marks import marks_of
from engine.privacy.names import Hider, hidden_in, without_brackets
from engine.wording import did_you_mean

_ONE_TELLER = re.compile(r"(?:(?! and )[^,;])+")


def _key(name: str) -> str:
    """A name is the same whether or not it is hidden."""
    return fold(without_brackets(name))


class NewName:
    def __init__(self, old: str, new: str) -> None:
        self.old, self.new = tidy_name(old), tidy_name(new)
        is_readable = _key(self.new) and parse(f'{self.new}: "x"').lines[0].says == Speech(self.new, "x")
        if fault := name_fault(self.new) or ("" if is_readable and printable(new) == new else "cannot be a name"):
            raise ArchiveError(f"'{self.new}' {fault}")
        words = (re.escape(word) for word in without_brackets(plain(self.old)).rstrip(". ").split())
        spelled = r"(?:\]\])? +(?:\[\[)?".join(words) + r"\.?" * self.old.endswith(".")
        self._pattern = re.compile(rf"(?<!\w)(?:\[\[)?{spelled}(?:\]\])?(?![^\W\d])", re.IGNORECASE)

    def __call__(self, name: str) -> str:
        """Return what a name becomes. A hidden one stays hidden, and one of two partners may be meant."""
        if _key(name) == _key(self.old):
            return f"[[{self.new}]]" if hidden_in(name) and not hidden_in(self.new) else self.new
        partners = partners_in(name)
        changed = list(map(self, partners)) if len(partners) > 1 else partners
        return name if changed == partners else " & ".join(changed)

    def within(self, text: str, start: int = 0, end: int | None = None) -> str:
        """Return a text with the name changed wherever it stands in that part."""
        for found in reversed(list(self._pattern.finditer(plain(text), start, len(text) if end is None else end))):
            text = text[: found.start()] + self(found[0]) + text[found.end() :]
        return text

    def is_in(self, text: str) -> bool:
        return self._pattern.search(plain(unicodedata.normalize("NFC", text))) is not None

    def statement(self, says: Statement) -> Statement:
        if isinstance(says, Detail) and says.key == "Told by":
            return Detail(says.key, _ONE_TELLER.sub(lambda teller: self._teller(teller[0]), says.text))
        return renamed(says, self)

    def _teller(self, text: str) -> str:
        name = text.strip(" .").removeprefix("and ")
        return text.replace(name, self(name)) if name else text


def names_in(record: Record) -> list[str]:
    """Return its players, each partner of a pair, its speakers and its tellers."""
    names = list(record.players)
    for line in record.lines:
        if isinstance(line.says, Speech):
            names.append(line.says.speaker)
        elif isinstance(line.says, Detail) and line.says.key == "Told by":
            names += line.says.items
    return list(dict.fromkeys(name for whole in names for name in partners_in(whole)))


def with_new_name(record: Record, name: NewName, people: People) -> list[str]:
    """Return a record's lines with only the name changed. Raises if they would then mean anything else."""
    _refuse_merging(record, name, people)
    lines = [_with_name_swapped(line, name) for line in record.lines]
    players = {fold(player): player for player in map(name, record.players)}

    def misread() -> Iterator[Line]:
        for old, new in zip(record.lines, parse("\n".join([*lines, ""])).lines, strict=True):
            if old.says and not isinstance(old.says, Unreadable):
                meant = renamed(name.statement(old.says), lambda person: players.get(fold(person), person))
                if (_as_written(meant), old.time, old.mark) != (_as_written(new.says), new.time, new.mark):
                    yield old._replace(says=meant)

    for line in list(misread()):  # Such as a player called Jack, in a line that has a jack in it too.
        lines[line.number - 1] = spell_line(line)
    for line in misread():
        raise ArchiveError(f"line {line.number} would no longer mean the same with the name {name.new}")
    before, after = marks_of(record), marks_of(parse("\n".join(lines)))
    if set(before.lines) - set(after.lines) or before.extent != after.extent or (before.doubt and not after.doubt):
        raise ArchiveError(f"the name {name.old} is what keeps some of this private; mark that '(private)' first")
    return lines


def _as_written(says: Statement | None) -> object:
    """A turn in everyday words has its names among those words."""
    return (says.player, says.words.pieces) if isinstance(says, Turn) and says.words else says


def _refuse_merging(record: Record, name: NewName, people: People) -> None:
    year = record.header.year
    seated = list(dict.fromkeys(person for player in record.players for person in partners_in(player)))
    for one in (person for person in seated if name(person) != person):
        for other in (person for person in seated if name(person) == person):
            was, becomes = (_key(people.name_of(person, year)) for person in (one, name(one)))
            if _key(name(one)) == _key(other) or was != becomes == _key(people.name_of(other, year)):
                raise ArchiveError(f"{one} and {other} both play in this game, so they cannot be one person")


def _with_name_swapped(line: Line, name: NewName) -> str:
    is_unreadable = isinstance(line.says, Unreadable)
    if not line.says or (not is_unreadable and name.statement(line.says) == line.says):
        return line.text
    try:
        layout = layout_of(line.text)
    except Misread:
        return line.text
    if isinstance(line.says, Speech) or is_unreadable:
        # An unreadable line may be something said that lacks its quotes, so only its key is sure to be a name.
        is_of_names = fold(layout.key) in ("players", "score", "total", "adjust", "dealer", "out", "winner")
        quote = re.compile("\"|(?<!\\w)'|$").search(layout.plain, layout.start)
        assert quote
        end = layout.end if is_of_names else layout.value if is_unreadable or layout.key else quote.start()
        return name.within(line.text, layout.start, end)
    return name.within(line.text, layout.start, layout.end)


class FileChange(NamedTuple):
    file: RecordFile
    lines: list[str]

    def removed_and_added(self) -> tuple[list[str], list[str]]:
        runs = [(self.file.lines[old], self.lines[new]) for old, new in differences(self.file.lines, self.lines)]
        return [line for old, _ in runs for line in old if line], [line for _, new in runs for line in new if line]


@dataclass(slots=True)
class Renaming:
    """What a change of name would do to an archive. Nothing is written until `save`."""

    archive: Archive
    changes: list[FileChange] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def save(self) -> list[str]:
        """Change every file or none, and return the notices about any that were not Unicode."""
        return save_together(self.archive.root, self.changes)


def plan_renaming(archive: Archive, name: NewName, chosen: Iterable[Path] | None = None) -> Renaming:
    """With `chosen`, only those records change."""
    renaming, people = Renaming(archive), archive.settings.people
    records = {path: (file, parse("\n".join([*file.lines, ""]))) for path, file in _readable(archive, renaming.notes)}
    wanted = set(records if chosen is None else chosen)
    names = {path: names_in(record) for path, (_, record) in records.items()}
    mentions = 0
    for path, (file, record) in records.items():
        if path in wanted and name.is_in("\n".join(file.lines)):
            try:
                if len(record.lines) != len(file.lines) or record.too_new:
                    raise ArchiveError(record.problems[0].message)
                lines = with_new_name(record, name, people)
            except ArchiveError as error:
                raise ArchiveError(f"nothing was renamed: {shown(path)}: {error}") from None
            renaming.changes += [FileChange(file, lines)] * (lines != file.lines)
            mentions += _key(name.old) != _key(name.new) and any(map(name.is_in, lines))
    everyone = [person for own in names.values() for person in own]
    is_left = any(name(person) != person for path in records.keys() - wanted for person in names[path])
    _plan_settings(renaming, name, list(records), is_left=is_left)
    if not renaming.changes:
        known = dict.fromkeys([*everyone, *people.every_name])
        is_known = _key(name.old) in map(_key, known)
        hint = "" if is_known else did_you_mean(name.old, known)
        where = "in those games" if is_left else "here"
        raise ArchiveError(
            f"that is already {name.new}'s name"
            if is_known and not is_left
            else f"nobody {where} is called '{name.old}'{hint}"
        )
    if _key(name.old) != _key(name.new) and _key(name.new) in map(_key, everyone):
        renaming.notes.append(f"{name.new} is already here, so the two become one person")
    if mentions:
        renaming.notes.append(f"What was said or noted about {name.old} stays as it is")
    return renaming


def _readable(archive: Archive, notes: list[str]) -> Iterator[tuple[Path, RecordFile]]:
    for path in archive.records():
        try:
            yield path, RecordFile.open(path)
        except UnreadableFile as error:
            notes.append(f"{error}, so it is left as it is")


def _plan_settings(renaming: Renaming, name: NewName, records: Sequence[Path], *, is_left: bool) -> None:
    """While the old name `is_left` in some record, the settings go on saying who that is."""
    settings = renaming.archive.settings
    requests = {record: requests_of(record) for record in records}
    hider = Hider([*(hidden for each in requests.values() for hidden in each.names), *settings.hidden_names])
    former = {}
    is_another = _key(name.old) != _key(name.new)
    is_published = any(not requests[file.path].keeps_game_back for file, _ in renaming.changes)
    if is_another and hider.person(name.old) != name.old:
        words = without_brackets(name.old).split()
        old = " ".join(word if hider.person(word) == word else f"[[{word}]]" for word in words)
        former = {old: name.new if hidden_in(name.new) else f"[[{name.new}]]"}
        renaming.notes.append(f"{name.old} is a hidden name. It stays hidden, and so is {name.new}")
    elif is_another and is_published and not is_left and not hidden_in(name.new):
        former = {name.old: name.new}
        renaming.notes.append(
            f"The site's address for {name.old} will lead to {name.new}. "
            f"If nobody should see that link, delete it under [renamed] in {SETTINGS_NAME}"
        )
    if is_left and settings.people.knows(name.old):
        renaming.notes.append(f"Other records still have {name.old}, so [people] in {SETTINGS_NAME} stays as it is")
    edit = SettingsEdit(renaming.archive.root)
    if not is_left:
        _rename_people(edit.table("people"), name)
        for old, new in list(edit.table("renamed").items()):
            if fold(old) == fold(name.new):
                del edit.table("renamed")[old]
            elif name(new) != new:
                edit.table("renamed")[old] = name(new)
    edit.table("renamed").update(former if renaming.changes else {})
    try:
        lines = edit.checked_lines()
    except ArchiveError as error:
        raise ArchiveError(f"nothing was renamed: {error}") from None
    renaming.changes += [FileChange(edit.file, lines)] * (lines != edit.file.lines)


def _rename_people(people: dict[str, str | list[str]], name: NewName) -> None:
    def other_names(person: str) -> list[str]:
        return [others] if isinstance(others := people[person], str) else others

    for person in list(people):
        others = other_names(person)
        for at, other in enumerate(others):
            if name(bare := without_years(other)) != bare:
                others[at] = with_years_of(other, name(bare))
                people[person] = others
    for person in [person for person in people if name(person) != person]:
        twin = next((other for other in people if other != person and _key(other) == _key(name.new)), None)
        if twin:
            people[twin] = list(dict.fromkeys([*other_names(twin), *other_names(person)]))
            del people[person]
        else:
            people[name(person)] = people.pop(person)
