"""What the recorder needs of a front end: somewhere to say things, and someone to ask."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

from engine.problems import Code, Problem

# Given what has been typed: how many of its last characters to replace, and what could replace them.
Suggester = Callable[[str], tuple[int, Sequence[str]]]


def starting_with(choices: Sequence[str]) -> Suggester:
    return lambda text: (len(text), [choice for choice in choices if choice.casefold().startswith(text.casefold())])


class Screen(ABC):
    @abstractmethod
    def ask(self, prompt: str, hint: str = "", suggest: Suggester | None = None, typed: str = "") -> str:
        """Return an entry. Raises KeyboardInterrupt or EOFError if the user stops."""

    @abstractmethod
    def say(self, text: str = "", style: str = "") -> None: ...

    @abstractmethod
    def table(self, heading: list[str], rows: list[list[str]], footer: list[list[str]]) -> None: ...

    def agrees(self, question: str, *, usually: bool) -> bool:
        while True:
            reply = self.ask(f"{question} [{'Y/n' if usually else 'y/N'}]").lower()
            if reply in ("", "y", "yes", "n", "no"):
                return reply.startswith("y") if reply else usually
            self.complain("type y or n")

    def complain(self, message: str) -> None:
        self.say(f"  ✗ {message[:1].upper()}{message[1:]}", "bold red")

    def explain(self, problem: Problem, where: str = "") -> None:
        if problem.severity == "error" or (problem.code is Code.ODD_SCORE and not where):
            self.complain(where + problem.message)
        else:
            self.say(f"  ! {where}{problem.message}", "yellow")
        for detail in problem.details:
            self.say(f"    {detail}")
