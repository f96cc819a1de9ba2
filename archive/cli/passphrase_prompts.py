"""Getting a site's passphrase. It is never an argument, since those are kept in histories and seen by other users."""

from __future__ import annotations

import os
import sys
from pathlib import Path

import click

from archive.cli.common import at_terminal, tell
from archive.errors import ArchiveError
from archive.publish.lock import Keys, Lock, keys_to, lock_of, new_keys
from archive.publish.passphrases import WeakPassphrase, as_typed_by_anyone, made_up_passphrase
from archive.store.files import decoded
from archive.store.folder import Archive

VARIABLE = "RUMMY_PASSPHRASE"
_CHANGED = "The passphrase has changed. The old one works until you upload this site; then everyone needs the new one."


def _typed(label: str) -> str:
    if at_terminal():
        return str(click.prompt(label, hide_input=True, default="", show_default=False, err=True))
    # On Windows a pipe is otherwise read in the local code page, and an accent would lock everyone out.
    piped = decoded(sys.stdin.buffer.readline()) if sys.stdin else None
    return piped.text if piped else ""


def passphrase_if_given(lock: Lock | None) -> str:
    if given := os.environ.get(VARIABLE):
        return given.strip()
    while passphrase := _typed("The passphrase, or Enter to leave it off the cards").strip():
        if not at_terminal() or keys_to(lock, passphrase):
            break
        tell("That is not it.")
    return passphrase


def asked_keys(archive: Archive, site: Path) -> Keys:
    """Return the keys of the passphrase that the site has, or of a new one."""
    lock = lock_of(archive, site)
    if VARIABLE in os.environ or not at_terminal():
        passphrase = os.environ[VARIABLE] if VARIABLE in os.environ else _typed("")
        if not passphrase.strip():
            raise ArchiveError(f"a locked site needs its passphrase; type it at a terminal, or set {VARIABLE}")
        if keys := keys_to(lock, passphrase):
            return keys
        keys = new_keys(archive, passphrase)
        tell(_CHANGED if lock else "")
        return keys
    while lock:
        if keys := keys_to(lock, _typed("The site's passphrase")):
            return keys
        if click.confirm("That is not it. Give the site a new one, which everyone will then need?", err=True):
            break
    keys = _new_keys(archive)
    tell(_CHANGED if lock else "")
    return keys


def _new_keys(archive: Archive) -> Keys:
    offered = made_up_passphrase()
    tell(f"Here is a made-up passphrase:\n\n    {offered}\n")
    while passphrase := _typed("Press Enter to take it, or type your own").strip():
        try:
            keys = new_keys(archive, passphrase)
        except WeakPassphrase:
            tell("That is too easy to guess. Use five or six words that do not belong together.")
            continue
        if as_typed_by_anyone(_typed("Type it again")) == as_typed_by_anyone(passphrase):
            return keys
        tell("Those two differ.")
    tell("Write it down now. It is kept nowhere, and each build asks for it.")
    return new_keys(archive, offered)
