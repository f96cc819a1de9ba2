"""Files that are one record twice: a sync tool's conflict copy, a duplicate, or the same name with another ending."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from archive.errors import Notice, shown
from archive.store.folder import loose_name
from archive.store.records import read_record
from engine.notation.spelling import spell
from engine.notation.statements import Counted, Dealt, Figures, Note, Photo, Speech, Story, Turn
from engine.privacy.names import plain_words
from engine.wording import listed

_COPY = "(?:copy|kopie|copie|copia|cópia|kopia|kopi)"
_SIGN_OF_A_COPY = re.compile(
    rf"^{_COPY} (?:\(\d+\) )?(?:of|von|de) "
    rf"|(?: *[(\[][^()\[\]]*(?:con?flict|konflikt|conflit|{_COPY})[^()\[\]]*[)\]]| *\(\d+\)|[ _-]+{_COPY}(?: ?\d+)?"
    r"|[ ._-]+(?:sync-)?conflict(?:ed)?(?:[ _-](?:copy|\d).*)?|-(?:desktop|laptop)-[a-z0-9]{7}(?:-\d+)?)+$"
)


class _Gist(NamedTuple):
    title: str
    date: str
    lines: frozenset[str]  # those that two different games would not share


def twins_among(paths: Sequence[Path]) -> list[list[Path]]:
    """Return each group of files that are the same record."""
    by_name: defaultdict[tuple[Path, str], list[Path]] = defaultdict(list)
    for path in paths:
        stem = loose_name(path.name).lstrip(".").partition(".rummy")[0]
        by_name[path.parent, _SIGN_OF_A_COPY.sub("", stem).strip()].append(path)
    groups = {path: group for group in by_name.values() for path in group}
    gist = cache(_gist)
    for one, other in list(_named_alike(by_name)):
        if groups[one] is not groups[other] and _are_alike(gist(one), gist(other)):
            groups |= dict.fromkeys(joined := [*groups[one], *groups[other]], joined)
    return list({id(group): group for group in groups.values() if len(group) > 1}.values())


def twins_warning(twins: Sequence[Path]) -> Notice:
    remedy = (
        "What any of them keeps private is kept back from them all. Put all your changes in one, and delete the rest."
    )
    return Notice(f"{listed(map(shown, twins))} look like copies of one record.", "warning", remedy=remedy)


def _named_alike(by_name: dict[tuple[Path, str], list[Path]]) -> Iterator[tuple[Path, Path]]:
    """Yield pairs such as `eve` and `eve 2`, or `eve` and `old/eve`, which only their contents can tell apart."""
    anywhere: defaultdict[str, list[Path]] = defaultdict(list)
    for (folder, stem), (path, *_) in by_name.items():
        anywhere[stem].append(path)
        for gap in re.finditer("[ ._(-]+", stem):
            if shorter := by_name.get((folder, stem[: gap.start()])):
                yield shorter[0], path
    for namesakes in anywhere.values():
        yield from combinations(namesakes, 2)


def _gist(path: Path) -> _Gist:
    record = read_record(path)
    kinds = Speech | Note | Photo | Story | Turn | Dealt | Counted | Figures
    lines = (" ".join(plain_words(spell(line.says))) for line in record.lines if isinstance(line.says, kinds))
    return _Gist(" ".join(plain_words(record.title)), record.date.sort_key if record.date else "", frozenset(lines))


def _are_alike(one: _Gist, other: _Gist) -> bool:
    if one.date and other.date and one.date != other.date:
        return False
    fewest = min(len(one.lines), len(other.lines))
    return 2 * len(one.lines & other.lines) >= fewest if fewest else bool(one.title) and one.title == other.title
