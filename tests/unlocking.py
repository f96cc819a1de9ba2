"""Opens a locked site from the manual's account of its format, sharing no code with the lock."""

import hashlib
import hmac
import json

from cryptography.hazmat.primitives.ciphers.aead import AESGCM

PASSPHRASE = "purple tractor sings under winter moon"
ANOTHER = "seven geese borrow plaid ladders nightly"


def opener(site, passphrase=PASSPHRASE):
    lock = json.loads((site / "lock.json").read_text())
    assert lock["rounds"] >= 600_000
    secret = hashlib.pbkdf2_hmac(
        "sha256", passphrase.replace(" ", "").encode(), bytes.fromhex(lock["salt"]), lock["rounds"]
    )
    cipher = AESGCM(hmac.digest(hmac.digest(bytes(32), secret, "sha256"), b"content\1", "sha256"))
    return lock, lambda place, sealed: cipher.decrypt(sealed[:12], sealed[12:], place.encode())


def contents(site, passphrase=PASSPHRASE):
    """Return each address with its bytes and its pieces' paths. The index has no address."""
    lock, unsealed = opener(site, passphrase)

    def read(address, file_id, size):
        names = [f"{file_id} {number}" for number in range(-(-size // lock["piece"]))]
        paths = [site / f"pieces/{hashlib.sha256(name.encode()).hexdigest()[:32]}.bin" for name in names]
        pieces = (unsealed(f"{address} {name}", path.read_bytes()) for name, path in zip(names, paths, strict=True))
        return b"".join(pieces), paths

    index = read("", *json.loads(unsealed("index", bytes.fromhex(lock["index"]))))
    return {"": index} | {address: read(address, *sealed) for address, sealed in json.loads(index[0]).items()}


def unlocked(site, folder, passphrase=PASSPHRASE):
    """Write all that a relative could get out of a site. No piece may be left over, with something older in it."""
    files = contents(site, passphrase)
    assert {path for _, paths in files.values() for path in paths} == set(site.glob("pieces/*"))
    for address, (content, _) in files.items():
        (path := folder / (address or "index.json")).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    assert b"Made with Rummy Archive" in files["index.html"][0]
    return folder
