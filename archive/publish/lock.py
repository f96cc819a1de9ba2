"""A site's lock: the keys that a passphrase gives, and sealing files with them. docs/locking.md has the format."""

from __future__ import annotations

import hashlib
import hmac
import json
import secrets
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from archive.publish.passphrases import as_typed_by_anyone, refuse_weak
from archive.store.files import write_whole
from archive.store.folder import Archive
from archive.store.sites import ARCHIVE_LOCK, SITE_LOCK

ROUNDS = 600_000
PIECE_BYTES = 512 * 1024  # about a minute and a half of sound
_MOST_ROUNDS = 10_000_000
_ABOUT = "While this file is here, the site is built locked. It does not hold the passphrase."


class Lock(NamedTuple):
    """All that is kept of a passphrase. It tells whether one is right, and no more."""

    salt: str
    rounds: int
    check: str


class Sealed(NamedTuple):
    """All that it takes, with the key, to find and open a file's pieces."""

    id: str
    size: int


class Keys:
    def __init__(self, passphrase: str, salt: str, rounds: int) -> None:
        typed = as_typed_by_anyone(passphrase).encode(errors="replace")
        secret = hashlib.pbkdf2_hmac("sha256", typed, bytes.fromhex(salt), rounds)
        content, self._naming, check = (
            HKDF(SHA256(), 32, None, purpose).derive(secret) for purpose in (b"content", b"names", b"check")
        )
        self._cipher = AESGCM(content)
        self.lock = Lock(salt, rounds, check.hex())

    def _digest(self, place: str, content: bytes) -> bytes:
        return hmac.digest(self._naming, place.encode(errors="replace") + b"\0" + content, "sha256")

    def seal(self, place: str, content: bytes) -> bytes:
        """The nonce comes from the bytes and their place: the same seal the same, and no others share it."""
        nonce = self._digest(f"nonce {place}", content)[:12]
        return nonce + self._cipher.encrypt(nonce, content, place.encode(errors="replace"))

    def describe(self, address: str, content: bytes) -> Sealed:
        return Sealed(self._digest(f"file {address}", content)[:16].hex(), len(content))

    def pieces(self, address: str, sealed: Sealed, content: bytes) -> Iterator[tuple[str, bytes]]:
        """Yield each piece's name and bytes. One opens only as that piece, of that version of that file."""
        for number, start in enumerate(range(0, len(content), PIECE_BYTES)):
            name = hashlib.sha256(f"{sealed.id} {number}".encode()).hexdigest()[:32]
            place = f"{address} {sealed.id} {number}"
            yield f"pieces/{name}.bin", self.seal(place, content[start : start + PIECE_BYTES])


def lock_of(archive: Archive, site: Path) -> Lock | None:
    """Return the lock that was last used for this archive, or else for this folder."""
    for path in archive.surroundings / ARCHIVE_LOCK, site / SITE_LOCK:
        with suppress(OSError, ValueError, KeyError, TypeError):
            kept = json.loads(path.read_bytes())
            lock = Lock(bytes.fromhex(kept["salt"]).hex(), int(kept["rounds"]), str(kept["check"]))
            if lock.salt and ROUNDS <= lock.rounds <= _MOST_ROUNDS:
                return lock
    return None


def keys_to(lock: Lock | None, passphrase: str) -> Keys | None:
    """Return the keys, if this is the lock's passphrase."""
    keys = lock and Keys(passphrase, lock.salt, lock.rounds)
    return keys if keys and keys.lock == lock else None


def new_keys(archive: Archive, passphrase: str) -> Keys:
    """Raises `WeakPassphrase`."""
    settings = archive.settings
    refuse_weak(passphrase, [settings.title, settings.lock_title, *settings.people.every_name])
    return Keys(passphrase, secrets.token_hex(16), ROUNDS)


def keep_lock(archive: Archive, lock: Lock) -> None:
    """It goes beside the settings and not among the caches, which may be deleted."""
    path, content = archive.surroundings / ARCHIVE_LOCK, json.dumps({"about": _ABOUT, **lock._asdict()}, indent=2)
    if not path.exists() or path.read_bytes() != content.encode():
        write_whole(path, content.encode())
