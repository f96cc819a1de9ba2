"""A progress bar on standard error, for someone who is watching."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

_STEPS = 1000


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
