"""What a host can read of a locked site, the script that each of its pages gains, and the card that invites to it."""

from __future__ import annotations

import re
from functools import cache
from urllib.parse import urlsplit

from archive.errors import ArchiveError
from archive.pages.published import Files
from archive.pages.score_pad import FOR_INSTALLING, PAD_FOLDER, pad_file
from archive.pages.theme import Theme
from archive.store.caches import digest_of_text
from archive.store.resources import TEMPLATES
from archive.store.settings import Settings
from archive.store.sites import SITE_WORKER

VISIT_SCRIPT = "assets/lock-visit.js"
_FOLDER = TEMPLATES / "lock"


@cache
def _source(name: str) -> str:
    return (_FOLDER / name).read_text("utf-8")


def worker_version() -> str:
    return digest_of_text(_source("worker.js"))


def lock_files(title: str) -> Files:
    """Many hosts answer an unknown address with 404.html, so that one lets a page's own address be opened."""
    script = _source("keeper.js") + _source("unlock.js")
    page = Theme(Settings(), _FOLDER).fragment("lock.html", title=title, script=script).encode(errors="replace")
    worker = f'const VERSION = "{worker_version()}";\n{_source("worker.js")}'
    # A pad on a home screen starts at its own address, with no worker yet to answer for it.
    pad = {name: pad_file(name) for name in FOR_INSTALLING}
    pad["index.html"] = page.replace(b'data-lock=""', b'data-lock=".."', 1)
    files = {"index.html": page, "404.html": page, SITE_WORKER: worker.encode()}
    return files | {PAD_FOLDER + name: content for name, content in pad.items()}


def visit_script() -> bytes:
    return (_source("keeper.js") + _source("visit.js")).encode()


def with_visit_script(address: str, content: bytes) -> bytes:
    if not address.endswith(".html"):
        return content
    tag = f'<script src="{"../" * address.count("/")}{VISIT_SCRIPT}"></script>'.encode()
    at = found.start() if (found := re.search(rb"(?i)</head>", content)) else len(content)
    return content[:at] + tag + content[at:]


def invitation(title: str, address: str, passphrase: str) -> str:
    """Return a page of cards to cut out. The code holds only the address, since a phone keeps what it scans."""
    import segno

    address = address.strip() if "://" in address else f"https://{address.strip()}"
    try:
        is_usable = urlsplit(address).scheme == "https" and "." in (urlsplit(address).hostname or "")
        code = segno.make(address, error="m", micro=False).svg_inline(omitsize=True, border=4, light="#fff")
    except ValueError:
        is_usable = False
    if not is_usable or re.search(r"\s", address):
        raise ArchiveError("give the address that the host gave the site, which starts with https://")
    values = {"title": title, "address": address, "passphrase": passphrase, "code": code}
    return Theme(Settings(), _FOLDER).fragment("card.html", **values)
