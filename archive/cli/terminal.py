"""The recorder's screen, on a terminal."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import cached_property

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.output import ColorDepth
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from archive.recorder.screen import Screen, Suggester, starting_with
from engine.notation.text import printable, width_of

_RED_CARD = "(?:10|[2-9AJQK])[♥♦]"
_MENU_LINES = 5
_NARROWEST = 20


class _Completer(Completer):
    def __init__(self, suggest: Suggester) -> None:
        self.suggest = suggest

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        replaced, choices = self.suggest(document.text_before_cursor)
        return (Completion(choice, -replaced) for choice in choices)


class Terminal(Screen):
    def __init__(self, console: Console | None = None) -> None:
        self.console = console or Console(markup=False, emoji=False, highlight=False)

    @cached_property
    def _prompts(self) -> PromptSession[str]:
        return PromptSession(
            complete_while_typing=False,
            reserve_space_for_menu=_MENU_LINES,
            color_depth=ColorDepth.MONOCHROME if os.environ.get("NO_COLOR") else None,
        )

    def ask(self, prompt: str, hint: str = "", suggest: Suggester | None = None, typed: str = "") -> str:
        """The `hint` shows until something is typed. Raises KeyboardInterrupt on Ctrl-C, and EOFError on Ctrl-D."""
        prompts = self._prompts

        def hint_while_waiting() -> StyleAndTextTuples:
            return [] if prompts.app.is_done else [("italic fg:ansibrightblack", printable(hint))]

        return prompts.prompt(
            [("bold", printable(prompt) + " ")],
            placeholder=hint_while_waiting,
            completer=_Completer(suggest or starting_with(())),
            default=typed,
        ).strip()

    def say(self, text: str = "", style: str = "") -> None:
        """A line that is too long wraps, under its own indent."""
        words = text.lstrip(" ")
        indent = " " * (len(text) - len(words))
        line = Text(printable(words), style)
        line.highlight_regex(_RED_CARD, "red")
        for part in line.wrap(self.console, max(self.console.width - len(indent), _NARROWEST)):
            part.rstrip()
            self.console.print(Text(indent) + part, soft_wrap=True)

    def table(self, heading: list[str], rows: list[list[str]], footer: list[list[str]]) -> None:
        for columns in _columns_that_fit([heading, *rows, *footer], self.console.width):
            table = Table(box=box.SIMPLE_HEAD if not rows else box.HORIZONTALS, show_edge=False, pad_edge=False)
            for column in columns:
                table.add_column(Text(heading[column]), justify="right" if column else "left")
            for row in (*rows, *footer):
                cells = (Text(row[column]) for column in columns)
                table.add_row(
                    *cells, style="bold" if row is footer[0] else "", end_section=bool(rows) and row is rows[-1]
                )
            self.say()
            self.console.print(table)


def _columns_that_fit(rows: list[list[str]], width: int) -> Iterator[list[int]]:
    """A wide table is shown in parts, since squeezing it would cut digits off."""
    widths = [max(width_of(row[column]) for row in rows) + 3 for column in range(len(rows[0]))]
    columns = [0]
    for column in range(1, len(widths)):
        if len(columns) > 1 and sum(widths[at] for at in (*columns, column)) > width:
            yield columns
            columns = [0]
        columns.append(column)
    yield columns
