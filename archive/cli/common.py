"""What several commands share: their arguments, finding records, and laying out results."""

from __future__ import annotations

import glob
import json
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from archive.errors import ArchiveError
from archive.store.folder import RECORD_ENDINGS, Archive, Survey, root_of, survey
from archive.store.settings import SETTINGS_NAME, Settings
from engine.notation.text import printable, width_of
from engine.rules import Rules, RulesError, rules_named

if TYPE_CHECKING:
    from archive.store.session import Session

ANY_PATH = click.Path(path_type=Path, readable=False)
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
NEW_FOLDER = click.Path(file_okay=False, path_type=Path)

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, for other programs.")
archive_argument = click.argument("folder", metavar="[ARCHIVE]", type=FOLDER, default=".")
_STEPS = 1000


class Paths(click.Argument):
    """Any number of paths, in which `*` and `?` are wildcards even if the shell, as on Windows, leaves them alone."""

    def type_cast_value(self, ctx: click.Context, value: Any) -> Any:
        return super().type_cast_value(ctx, value and [path for word in value for path in _matching(word)])


def _matching(word: str) -> list[str]:
    """Square brackets are common in the names of files, so they stand for themselves."""
    if os.path.lexists(word):
        return [word]
    return sorted(glob.glob(word.replace("[", "[[]"), recursive=True)) or [word]  # noqa: PTH207 (it may be absolute)


def tell(message: str) -> None:
    """Progress and notices go to standard error, so that standard output holds only results."""
    if message:
        click.echo(message, err=True)


def at_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def print_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2))


def figure(points: int | None) -> str:
    return "?" if points is None else f"{points:,}"


def print_table(rows: Sequence[Sequence[str]], right_aligned: Sequence[int] = ()) -> None:
    """The first row is the heading."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(width_of(row[column]) for row in cells) for column in range(len(cells[0]))]
    for number, row in enumerate(cells):
        gaps = [" " * (width - width_of(cell)) for cell, width in zip(row, widths, strict=True)]
        line = "  ".join(gaps[at] + cell if at in right_aligned else cell + gaps[at] for at, cell in enumerate(row))
        click.secho(line.rstrip(), bold=number == 0)


def rules_option_value(name: str, settings: Settings) -> Rules:
    try:
        return rules_named(name, settings.rule_sets)
    except RulesError as error:
        raise click.UsageError(str(error)) from None


def record_to_start(path: Path) -> Session:
    """Return a session for a record that need not exist yet."""
    from archive.store.session import Session

    if path.is_dir() or not (path.exists() or path.name.lower().endswith(RECORD_ENDINGS)):
        raise click.UsageError(f"{path} is not a record; a new one needs a name that ends in .rummy")
    if not path.parent.is_dir():
        raise click.UsageError(f"there is no folder {path.parent}")
    return Session(Archive.around(path), path)


class Records:
    """The records that some paths name, each with its archive. What goes wrong is told, and the rest still come."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self.paths = paths or [Path()]
        self.missing = False
        self.faulty = False
        self.surveys: list[Survey] = []  # of the folders among the paths
        self._archives: dict[Path, Archive] = {}

    def __iter__(self) -> Iterator[tuple[Path, Archive]]:
        for path in self.paths:
            if not path.is_dir():
                self.missing = self.missing or not path.exists()
                yield path, self.archive_of(path)
                continue
            archive = self.archive_of(path)
            self.surveys.append(survey(path))
            records = self.surveys[-1].records
            if not records:
                tell(f"There are no records (files ending in .rummy) in {path.absolute()}")
            for record in records:
                # A folder of archives: each record goes by the settings nearest to it.
                own_root = root_of(record.parent)
                is_nested = own_root != archive.root and (own_root / SETTINGS_NAME).exists()
                yield record, self.archive_of(record) if is_nested else archive

    def archive_of(self, path: Path) -> Archive:
        root = root_of(path)
        if root not in self._archives:
            try:
                self._archives[root] = Archive(root)
            except ArchiveError as error:
                tell(f"Error: {printable(str(error))}\nCarrying on without these settings.")
                self._archives[root], self.faulty = Archive(root, Settings()), True
        return self._archives[root]

    def exit_status(self, *, errors: bool) -> int:
        return 2 if self.missing else int(errors or self.faulty)


@contextmanager
def progress_bar(label: str, total: float) -> Iterator[Callable[[float], None]]:
    """Gives a function to call with each further amount done. Away from a terminal only the label is printed."""
    if not total:
        yield lambda amount: None
        return
    with click.progressbar(length=_STEPS, label=label, file=sys.stderr) as bar:
        done = 0.0

        def advance(amount: float) -> None:
            nonlocal done
            done += amount
            bar.update(min(round(_STEPS * done / total), _STEPS) - bar.pos)

        yield advance
        bar.update(_STEPS - bar.pos)
