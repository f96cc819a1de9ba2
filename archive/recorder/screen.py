"""The terminal: what is shown, and how an entry is asked for."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.output import ColorDepth
from rich.console import Console
from rich.text import Text

from archive.reports import printable
from engine.problems import Code, Problem

# Given what has been typed: how many of its last characters to replace, and what could replace them.
Suggester = Callable[[str], tuple[int, Sequence[str]]]

_RED_CARD = "(?:10|[2-9AJQK])[♥♦]"
_MENU_LINES = 5
_NARROWEST = 20


def starting_with(choices: Sequence[str]) -> Suggester:
    return lambda text: (len(text), [choice for choice in choices if choice.casefold().startswith(text.casefold())])


class _Completer(Completer):
    def __init__(self, suggest: Suggester) -> None:
        self.suggest = suggest

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        replaced, choices = self.suggest(document.text_before_cursor)
        return (Completion(choice, -replaced) for choice in choices)


class Screen:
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

    def agrees(self, question: str, *, usually: bool) -> bool:
        while True:
            reply = self.ask(f"{question} [{'Y/n' if usually else 'y/N'}]").lower()
            if reply in ("", "y", "yes", "n", "no"):
                return reply.startswith("y") if reply else usually
            self.complain("type y or n")

    def say(self, text: str = "", style: str = "") -> None:
        """A line that is too long wraps, under its own indent."""
        words = text.lstrip(" ")
        indent = " " * (len(text) - len(words))
        line = Text(printable(words), style)
        line.highlight_regex(_RED_CARD, "red")
        for part in line.wrap(self.console, max(self.console.width - len(indent), _NARROWEST)):
            part.rstrip()
            self.console.print(Text(indent) + part, soft_wrap=True)

    def complain(self, message: str) -> None:
        self.say(f"  ✗ {message[:1].upper()}{message[1:]}", "bold red")

    def explain(self, problem: Problem, where: str = "") -> None:
        if problem.severity == "error" or (problem.code is Code.ODD_SCORE and not where):
            self.complain(where + problem.message)
        else:
            self.say(f"  ! {where}{problem.message}", "yellow")
        for detail in problem.details:
            self.say(f"    {detail}")
