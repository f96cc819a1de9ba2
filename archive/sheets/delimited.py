"""Sheets saved as text: with commas, semicolons, tabs, bars or spaces between the cells."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from archive.sheets.cells import is_figure
from archive.sheets.choices import MOST_ROWS, SheetError
from archive.sheets.dates import date_in, is_date
from archive.sheets.grid import MOST_COLUMNS, Grid, past_limit, rows_of
from archive.sheets.headings import NEW_GAME, WON, role_of, row_label
from archive.store.files import TextFile
from engine.notation.text import LINE_END

_SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}
_SAMPLE = 200
_EXCEL_HINT = re.compile(r'\A"?sep=(.)"?[,;\t]*$', re.IGNORECASE | re.MULTILINE)
# A ruled line, or the fence of a table that was pasted from a message.
_RULED = re.compile(r"^(?:```\w*|~~~|[ |+:]*[-=_]{3}[-=_ |+:]*)$", re.MULTILINE)
_SAMPLE_WIDTH = 2_000
_WORD = re.compile(r'"[^"]*"|[^ ]+')
_PHRASE = re.compile(r'"[^"]*"|[^ ]+(?: [^ ]+)*')
_NAME_AND_FIGURES = re.compile(r"([^\W\d]+(?: [^\W\d]+){0,3}):?((?: +-?\d+\*?){3,})")
_WIDEST_LINED_UP = 2_000


def read_delimited(file: TextFile) -> Grid:
    text = LINE_END.sub("\n", file.text).replace("\x1a", "").rstrip()
    if text.count("\n") > 10 * MOST_ROWS:
        raise past_limit("rows", MOST_ROWS)
    hint = _EXCEL_HINT.match(text)
    text = _RULED.sub("", text[hint.end() :] if hint else text)
    separator = hint[1] if hint and hint[1] in _SEPARATORS else _likeliest_separator(text)
    if separator == " ":
        return Grid(
            rows_of(enumerate(spaced_cells(text.split("\n")), 1)),
            "text with spaces between the cells",
            " ",
            note=file.note,
        )
    kind = f"text with {_SEPARATORS[separator]} between the cells"
    return Grid(rows_of(_records(text, separator)), kind, separator, note=file.note)


def _records(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            if any("\n" in cell and _swallows_rows(cell, separator, len(cells)) for cell in cells):
                raise SheetError(f'row {number} opens a quotation mark (") that takes in the rows below; remove it')
            yield number, cells
    except csv.Error:
        raise SheetError(
            f'row {number + 1} has a cell that is far too long; is a quotation mark (") not closed?'
        ) from None


def _swallows_rows(cell: str, separator: str, width: int) -> bool:
    later_lines = [line.split(separator) for line in cell.split("\n")[1:]]
    return any(len(parts) >= max(width, 2) and any(map(is_figure, parts)) for parts in later_lines)


def _likeliest_separator(text: str) -> str:
    """The one that gives the most rows of one width with figures in them. Commas and spaces occur within cells too."""
    lines = [line[:_SAMPLE_WIDTH] for line in islice(filter(str.strip, io.StringIO(text)), _SAMPLE)]

    def merit(separator: str) -> float:
        if separator == " ":
            rows = [line.split() for line in lines]
        else:
            rows = [next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in lines]
        filled = [row for row in rows if len(row) > 1 and any(is_figure(cell.strip()) for cell in row)]
        usual = max(Counter(map(len, filled)).values(), default=0)
        return (len(filled) + usual) * {",": 0.8, " ": 0.6}.get(separator, 1)

    best = max([*_SEPARATORS, " "], key=merit)
    # In `1,040 2,015` the commas group thousands.
    only_in_numbers = not any("," in re.sub(r"(?<=\d),\d{3}\b", "", line) for line in lines)
    if best == "," and only_in_numbers and merit(" "):
        return " "
    return best if merit(best) else max(_SEPARATORS, key=text.count)


def spaced_cells(lines: list[str]) -> list[list[str]]:
    """The cells of each line."""
    if sum(map(bool, lines)) > MOST_ROWS:
        raise past_limit("rows", MOST_ROWS)
    if any(len(line.split(maxsplit=10 * MOST_COLUMNS)) > 10 * MOST_COLUMNS for line in lines):
        raise past_limit("columns", MOST_COLUMNS)
    lines = [re.sub("^ *# ", lambda remark: " " * len(remark[0]), line.replace("\t", "  ")) for line in lines]
    rows = [[line] for line in lines]
    if by_player := _a_line_for_each_player(lines):
        return by_player
    words = {at: _WORD.findall(line) for at, line in enumerate(lines) if line.strip() and not _is_caption(line)}
    scored = [at for at, row in words.items() if sum(map(is_figure, row)) >= 2]
    if scored:
        width = Counter(len(words[at]) for at in scored).most_common(1)[0][0]
        # The line above the figures may be their headings, or a title.
        above = [at for at in words if at < scored[0]][-1:]
        body = [at for at in words if at >= scored[0]]
    else:
        width, above, body = max(map(len, words.values()), default=0), [], list(words)
    table = {at: _to_width(lines[at], words[at], width) for at in above + body}
    if any(len(row) != width for row in table.values()):
        for part in (above + body, body):
            if lined_up := _lined_up([lines[at] for at in part]):
                table = dict(zip(part, lined_up, strict=True))
                width = len(lined_up[0])
                break
    for at, cells in table.items():
        if at not in above or (len(cells) in (width - 1, width) and not any(map(is_figure, cells))):
            rows[at] = [cell.strip('"') for cell in cells]
    return rows


def _a_line_for_each_player(lines: list[str]) -> list[list[str]] | None:
    """`Grandpa Joe 10 65 100`, in which a name may have several words."""
    scored = [line for line in lines if sum(map(is_figure, date_in(line)[1].split())) > 1]
    named = {line: found for line in scored if (found := _NAME_AND_FIGURES.fullmatch(line.strip()))}
    if len(scored) < 2 or len(named) < len(scored) or any(row_label(f[1]) or role_of(f[1]) for f in named.values()):
        return None
    if sum(bool(line.strip()) for line in lines[: lines.index(scored[0])]) > 1 or "  " in "".join(lines):
        return None  # It has headings, or is lined up under them.
    return [[named[line][1], *named[line][2].split()] if line in named else [line] for line in lines]


def _is_caption(line: str) -> bool:
    """`Game 2` and `Played 24 Dec 1990` have numbers in them that are not scores."""
    words = line.split()
    figures = sum(map(is_figure, words))
    if WON.fullmatch(line.strip()) and not figures:
        return True
    if NEW_GAME.fullmatch(line.strip()):
        return figures == 1
    if (dated := date_in(line))[0] and not any(map(is_figure, dated[1].split())):
        return True
    return figures == 2 and len(words) > 2 and is_date(" ".join(words[-3:])) and not any(map(is_date, words))


def _to_width(line: str, words: list[str], width: int) -> list[str]:
    if len(words) == width + 1 and row_label(words[0]) == "total":
        return [*words[1:], words[0]]  # The other rows have no label, so this one makes way for the figures.
    phrases = _PHRASE.findall(line)
    return phrases if len(words) != width == len(phrases) else words


def _lined_up(lines: list[str]) -> list[list[str]] | None:
    """Cuts the lines where every one of them has a space."""
    if max(map(len, lines)) > _WIDEST_LINED_UP:
        return None
    inked = {at for line in lines for at, character in enumerate(line) if character != " "}
    outline = "".join("x" if at in inked else " " for at in range(max(inked) + 1))
    spans: list[tuple[int, int]] = []
    for start, end in (column.span() for column in re.finditer("x+", outline)):
        touching = [spans[-1], (start, end)] if spans and spans[-1][1] + 1 == start else []
        if any(not any(line[left:right].strip() for line in lines[1:]) for left, right in touching):
            start = spans.pop()[0]  # A name of two words, with figures under only one of them.
        spans.append((start, end))
    rows = [[line[start:end].strip() for start, end in spans] for line in lines]
    crowded = any(sum(map(is_figure, cell.split())) > 1 for row in rows for cell in row)
    # Figures typed from the left with single spaces line up only by chance.
    spaced_out = all(
        "  " in line or all(row) or not any(map(is_figure, row)) for line, row in zip(lines, rows, strict=True)
    )
    return rows if len(spans) > 1 and spaced_out and any("  " in line for line in lines) and not crowded else None
