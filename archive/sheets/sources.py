"""The files that hold score sheets. Each is read by what is in it, since its name may be wrong."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from archive.errors import shown
from archive.sheets.bgstats import read_bg_stats
from archive.sheets.choices import SheetError
from archive.sheets.delimited import read_delimited
from archive.sheets.grid import MOST_BYTES, Grid
from archive.sheets.workbook import read_old_workbook, read_workbook
from archive.store.files import read_bytes, read_text
from archive.store.folder import RECORD_ENDINGS, files_in
from archive.store.pictures import PICTURE_ENDINGS
from archive.store.settings import SETTINGS_NAME
from engine.wording import counted, first_few

_SHEET_ENDINGS = (".csv", ".tsv", ".tab", ".txt", ".dat", ".xlsx", ".xlsm", ".xls", ".ods", ".json", ".bgsplay")
_PICTURE = re.compile(rb"\xff\xd8\xff|\x89PNG|GIF8|II\*\0|MM\0\*|%PDF|RIFF....WEBP|....ftyp(?:hei|mif|avi)", re.DOTALL)
_OLD_OFFICE, _ZIP = b"\xd0\xcf\x11\xe0", b"PK\x03\x04"
_NEVER_A_SHEET = re.compile(r"(?i)(?:readme|licen[cs]e)\b.*|thumbs\.db|desktop\.ini")
_MOST_NAMED = 5


class Shoebox(NamedTuple):
    sheets: list[Path]
    warnings: list[str]  # of what was passed over


def sheets_among(paths: Iterable[Path], but: Iterable[Path] = ()) -> Shoebox:
    """Return the files that were named, and those in the folders that could be sheets, each once."""
    sheets: list[Path] = []
    passed: list[Path] = []
    for path in paths:
        if not path.is_dir():
            sheets.append(path)
            continue
        for file in sorted(files_in(path), key=_in_natural_order):
            if file.name.lower().endswith(RECORD_ENDINGS) or file.name == SETTINGS_NAME:
                continue
            is_sheet = file.suffix.lower() in (*_SHEET_ENDINGS, "") and not _NEVER_A_SHEET.fullmatch(file.name)
            (sheets if is_sheet else passed).append(file)
    warnings = [f"not taken for score sheets: {first_few([*map(shown, passed)], _MOST_NAMED)}"] if passed else []
    if photos := [file for file in passed if file.suffix.lower() in PICTURE_ENDINGS]:
        warnings.append(f"{counted(len(photos), 'picture')} among those: {_keep_photo(photos[0])}")
    once, others = {sheet.resolve(): sheet for sheet in sheets}, set(map(Path.resolve, but))
    return Shoebox([sheet for place, sheet in once.items() if place not in others], warnings)


def _in_natural_order(path: Path) -> list[str | int]:
    return [int(part) if at % 2 else part for at, part in enumerate(re.split("([0-9]+)", path.as_posix().casefold()))]


def _keep_photo(path: Path) -> str:
    return (
        "the figures in a picture cannot be read. Type them into a sheet or a record, and keep the picture with its "
        f'game: rummy note GAME.rummy --photo "{shown(path)}"'
    )


def grids_in(path: Path) -> list[Grid]:
    if path.suffix.lower() in PICTURE_ENDINGS and path.is_file() and path.stat().st_size > MOST_BYTES:
        raise SheetError(_keep_photo(path))
    content = read_bytes(path, MOST_BYTES)
    if _PICTURE.match(content):
        raise SheetError(_keep_photo(path))
    if content.startswith((_OLD_OFFICE, _ZIP)):
        return read_workbook(content) if content.startswith(_ZIP) else read_old_workbook(content)
    file = read_text(path, MOST_BYTES)
    return [read_bg_stats(file.text) if re.match(r'\s*(?:\[\s*)?\{\s*"', file.text) else read_delimited(file)]
