"""The `rummy` command. Each subcommand has a module, imported only when it runs, to keep start-up quick."""

from __future__ import annotations

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from archive.cli.reports import in_words
from archive.errors import ArchiveError, cause_of
from engine.wording import did_you_mean

_MODULE_ENDING = "_command.py"


def _with_home(word: str) -> str:
    return f"{Path.home()}{word[1:]}" if word.startswith(("~/", "~\\")) else word


class _Commands(click.Group):
    """`rummy NAME` is the `command` of the module `NAME_command`."""

    def main(self, args: Sequence[str] | None = None, *others: Any, **options: Any) -> Any:
        # Left to read the arguments itself, Click on Windows takes each for a pattern: `Tape [1990].mp3` for
        # `Tape 1.mp3`, and a note's `?` for any file. Only `~` is wanted of that, which no shell there expands.
        words = sys.argv[1:] if args is None else args
        return super().main(list(map(_with_home, words)), *others, **options)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(
            path.name.removesuffix(_MODULE_ENDING) for path in Path(__file__).parent.glob(f"*{_MODULE_ENDING}")
        )

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        name = "analyse" if name == "analyze" else name
        if name not in (names := self.list_commands(ctx)):
            ctx.fail(f"There is no command '{name}'{did_you_mean(name, names)}")
        command: click.Command = import_module(f"archive.cli.{name}_command").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ArchiveError as error:
            raise click.ClickException(in_words(error.args[0])) from None
        except BrokenPipeError:
            raise
        except OSError as error:
            raise click.ClickException(": ".join(map(str, filter(None, [error.filename, cause_of(error)])))) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="rummy-archive", prog_name="rummy")
@click.pass_context
def main(ctx: click.Context) -> None:
    """Keep a family's rummy games: write them down, check them, and publish them with the table talk.

    \b
    Example:
      rummy init --sample
      rummy build
    """
    gc.set_threshold(100_000)  # A replay makes many small tuples and few cycles, so the default only wastes time.
    atexit.register(gc.freeze)  # Nor need Python search them all for cycles on its way out.
    if os.environ.get("NO_COLOR"):
        ctx.color = False
    for stream in (sys.stdout, sys.stderr):
        # On Windows, output sent to a file gets an encoding with no suit symbols in it.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
