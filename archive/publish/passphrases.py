"""A site's passphrase: making one up, judging one, and the form in which small differences of typing do not count."""

from __future__ import annotations

import re
import secrets
import unicodedata
from collections.abc import Iterable

from archive.errors import ArchiveError

_WORDS = 6  # of 1,296, which gives 62 bits
# Anyone who has the site's files can guess at leisure. At some 15,000 guesses a second, this many take two years.
_FEWEST_GUESSES = 10**12
_LONGEST_JUDGED = 72


class WeakPassphrase(ArchiveError):
    pass


def as_typed_by_anyone(passphrase: str) -> str:
    """Capitals, what is between words, and curled quotes make no difference. templates/lock/worker.js does the same."""
    text = unicodedata.normalize("NFKC", passphrase).lower()
    return re.sub("[ \t\r\n_.,-]", "", re.sub("[“”]", '"', re.sub("[‘’]", "'", text)))


def made_up_passphrase() -> str:
    from xkcdpass.xkcd_password import generate_wordlist

    words = generate_wordlist("eff-short", min_length=3, valid_chars="[a-z]")
    return " ".join(secrets.SystemRandom().sample(words, _WORDS))


def refuse_weak(passphrase: str, known: Iterable[str]) -> None:
    """`known` is what a stranger might know of the family, such as its names."""
    from zxcvbn import zxcvbn

    bare = as_typed_by_anyone(passphrase)[:_LONGEST_JUDGED]
    words = [word for text in (*known, "rummy hillbilly dirty dora") for word in re.findall(r"\w+", text.lower())]
    if not bare or zxcvbn(bare, words)["guesses"] < _FEWEST_GUESSES:
        raise WeakPassphrase(
            "that passphrase is too easy to guess, since a stranger could try millions on a copy of the site. "
            f"Use five or six words that do not belong together, such as: {made_up_passphrase()}"
        )
