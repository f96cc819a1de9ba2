"""A page that leans on no other file: its links to the rest of a site go, and its sound and pictures come inside."""

from __future__ import annotations

import re
from base64 import b64encode
from collections.abc import Callable

from markupsafe import Markup

from archive.pages.published import Files

SIGN = b'<meta name="generator" content="rummy share">'
# These are safe on our own templates' output, where whatever anyone wrote has had its quotes and brackets escaped.
_LINK = re.compile(r'<a ([^>]*?)href="\.\./([^"#]*)(#[^"]*)?"([^>]*)>(.*?)</a>', re.DOTALL)
_SCRIPT = re.compile(r'<script src="\.\./([^"]+)"></script>')
_MEDIA = re.compile(r'(?<= src=")\.\./((?:sound|photos)/[^"]+)')


def cut_loose(address: str, files: Files) -> str:
    """Return a page with its data, and no link that leaves it."""

    def link(found: re.Match[str]) -> str:
        before, target, anchor, after, words = found.groups("")
        if after.strip() == "download":
            return ""
        place = "#player" if target.startswith("sound/") else anchor if target == address else ""
        return f'<a {before}href="{place}"{after}>{words}</a>' if place else "" if "button" in before else words

    page = _LINK.sub(link, files[address].decode()).replace('src="../photos/small/', 'src="../photos/')
    return _SCRIPT.sub(lambda found: f"<script>{files[found[1]].decode()}</script>", page)


def media_in(page: str) -> list[str]:
    return list(dict.fromkeys(_MEDIA.findall(page)))


def with_media(page: str, source_of: Callable[[str], str]) -> bytes:
    return _MEDIA.sub(lambda found: source_of(found[1]), page).encode()


def as_data(address: str, content: bytes) -> str:
    return f"data:{'audio/mp4' if address.startswith('sound/') else 'image/jpeg'};base64,{b64encode(content).decode()}"


def frame_for(address: str, title: str, *, has_words: bool) -> str:
    """Return what to paste into a blog."""
    frame = '<iframe src="{}" title="{}" width="100%" height="{}" style="max-width:40rem;border:0"></iframe>'
    return Markup(frame).format(address, title, 420 if has_words else 300)
