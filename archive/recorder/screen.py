"""What the recorder needs of a front end: somewhere to say things, and someone to ask."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

from engine.problems import Code, Problem
from engine.wording import listed

# Given what has been typed: how many of its last characters to replace, and what could replace them.
Suggester = Callable[[str], tuple[int, Sequence[str]]]


def starting_with(choices: Sequence[str]) -> Suggester:
    return lambda text: (len(text), [choice for choice in choices if choice.casefold().startswith(text.casefold())])


class Quit(EOFError):
    """The user typed `quit`, which ends the recorder at any question."""


def is_quit(text: str) -> bool:
    return text.lower().strip("/.! ") in ("quit", "exit")


class Screen(ABC):
    @abstractmethod
    def ask(self, prompt: str, hint: str = "", suggest: Suggester | None = None, typed: str = "") -> str:
        """Return an entry. Raises KeyboardInterrupt or EOFError if the user stops."""

    @abstractmethod
    def say(self, text: str = "", style: str = "") -> None: ...

    @abstractmethod
    def table(self, heading: list[str], rows: list[list[str]], footer: list[list[str]]) -> None: ...

    def choose(self, question: str, choices: Sequence[str], usual: str = "") -> str:
        """Return the choice whose first letters are typed. Enter takes the `usual` one, if there is one."""
        shown = (choice[0].upper() if choice == usual else choice[0] if usual else choice for choice in choices)
        prompt = f"{question} [{'/'.join(shown)}]"
        while True:
            reply = self.ask(prompt).lower() or usual
            if is_quit(reply):
                raise Quit
            if reply and (chosen := [choice for choice in choices if choice.startswith(reply)]):
                return chosen[0]
            self.complain(f"type {listed((choice[0] if usual else choice for choice in choices), 'or')}")

    def agrees(self, question: str, *, usually: bool) -> bool:
        return self.choose(question, ("yes", "no"), "yes" if usually else "no") == "yes"

    def complain(self, message: str) -> None:
        self.say(f"  ✗ {message[:1].upper()}{message[1:]}", "bold red")

    def explain(self, problem: Problem, where: str = "") -> None:
        if problem.severity == "error" or (problem.code is Code.ODD_SCORE and not where):
            self.complain(where + problem.message)
        else:
            self.say(f"  ! {where}{problem.message}", "yellow")
        for detail in problem.details:
            self.say(f"    {detail}")
