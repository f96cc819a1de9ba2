"""What operations tell the user, as values that each front end words in its own way."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import NamedTuple

from engine.problems import Problem, Severity

_PROJECT = "rummy-archive"
_EXTRAS = {"review": "numba", "transcribe": "faster_whisper"}  # each with a module that only it brings
ADVISED_PYTHON = "3.13"  # The newest for which both extras have wheels on every system.

# Long work calls this with each further amount that it has done. It may raise, to stop the work.
Advance = Callable[[float], None]
Progress = Callable[[str, float], AbstractContextManager[Advance]]


def ignore(_amount: float) -> None:
    """The `Advance` of work that nobody is watching."""


def unwatched(_label: str, _total: float) -> AbstractContextManager[Advance]:
    """The `Progress` of the same."""
    return nullcontext(ignore)


class ArchiveError(Exception):
    """Something that the user can put right. The message names the file and the cause."""


class Choice(NamedTuple):
    """Something that the user can choose: an option at a terminal, or a field in a form."""

    name: str
    value: object = ""


class Advice(str):
    """A sentence that names choices. As plain text, it names them in plain words."""

    __slots__ = ("parts",)
    parts: tuple[str | Choice, ...]

    def __new__(cls, *parts: str | Choice) -> Advice:
        advice = super().__new__(cls, _joined(parts, lambda choice: f"'{f'{choice.name} {choice.value}'.strip()}'"))
        advice.parts = parts
        return advice


def worded(text: str, name_choice: Callable[[Choice], str]) -> str:
    """Return any text, with its choices as a front end names them."""
    return _joined(text.parts, name_choice) if isinstance(text, Advice) else text


def _joined(parts: tuple[str | Choice, ...], name_choice: Callable[[Choice], str]) -> str:
    return "".join(name_choice(part) if isinstance(part, Choice) else worded(part, name_choice) for part in parts)


class Notice(NamedTuple):
    """Something that the user should know of. An error is something that they need to mend."""

    message: str
    severity: Severity = "note"
    file: str = ""  # in full, so that a notice can be kept and told from any folder
    line: int = 0
    code: str = ""
    remedy: str = ""

    @classmethod
    def of(cls, path: Path, problem: Problem) -> Notice:
        return cls(problem.message, problem.severity, str(path.absolute()), problem.line, problem.code, problem.remedy)


def shown(path: Path) -> str:
    """Return a path as the user would type it from here."""
    try:
        return str(path.absolute().relative_to(Path.cwd()))
    except ValueError:
        return str(path)


def cause_of(error: OSError) -> str:
    return (error.strerror or str(error)).lower()


def first_line_of(error: Exception) -> str:
    return (str(error).splitlines() or [type(error).__name__])[0]


def missing_extra(work: str, extra: str = "transcribe") -> ArchiveError:
    """Its advice names the extras that are here already too, since installing again would otherwise remove them."""
    from importlib.util import find_spec

    extras = ",".join(name for name, module in _EXTRAS.items() if name == extra or find_spec(module))
    return ArchiveError(
        f"{work} needs an extra that is not installed. Close Rummy Archive, and run this in a terminal:\n"
        f'  uv tool install --python {ADVISED_PYTHON} "{_PROJECT}[{extras}] @ {_origin()}"\n'
        "If you installed with pip or pipx, give that the part in quotes."
        + ("\nA Mac needs macOS 14 or later for this extra, or 13 if it has an Intel chip." * (extra == "transcribe"))
    )


def _origin() -> str:
    """Return the folder, file or repository that the program was installed from, since no index has it by name."""
    import json
    from importlib.metadata import distributions

    for note in filter(None, (found.read_text("direct_url.json") for found in distributions(name=_PROJECT))):
        origin = json.loads(note)
        if repository := origin.get("vcs_info"):
            return f"{repository['vcs']}+{origin['url']}@{repository['commit_id']}"
        return str(origin["url"])
    return Path(__file__).parents[1].as_uri()
