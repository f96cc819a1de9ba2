"""A photo as it is published: its pixels, and nothing else."""

from __future__ import annotations

import hashlib
import io
import warnings
from pathlib import Path
from typing import NamedTuple

from archive.store.files import UnreadableFile, read_bytes

MOST_BYTES = 100_000_000
MOST_PIXELS = 60_000_000
_LARGE, _SMALL = 1800, 560
_FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "TIFF", "BMP", "AVIF")


class Picture(NamedTuple):
    name: str
    large: bytes
    small: bytes
    size: tuple[int, int]  # of the small one


def picture_from(path: Path) -> Picture:
    from PIL import Image, ImageOps  # Most records have no photos.

    raw = read_bytes(path, MOST_BYTES)
    Image.init()
    try:
        with warnings.catch_warnings(action="ignore"):
            opened = Image.open(io.BytesIO(raw), formats=[name for name in _FORMATS if name in Image.OPEN])
            opened.draft("RGB", (_LARGE, _LARGE))
            if opened.width * opened.height > MOST_PIXELS:
                raise Image.DecompressionBombError
            opened.thumbnail((2 * _LARGE, 2 * _LARGE))
            upright = ImageOps.exif_transpose(opened)
            if upright.mode.startswith("I"):  # A scan with 16 bits of grey.
                upright = upright.convert("I").point(lambda level: level / 256)
            upright = upright.convert("RGBA")
    except Image.DecompressionBombError:
        raise UnreadableFile(path, f"this has more than {MOST_PIXELS // 10**6} million pixels; scale it down") from None
    except (OSError, ValueError, SyntaxError):
        raise UnreadableFile(path, "this is not a picture that can be read; save it as JPEG or PNG") from None
    # A new image has none of the old one's tags, such as where a phone was.
    bare = Image.new("RGB", upright.size, "white")
    bare.paste(upright, mask=upright)
    versions = []
    for longest_side in (_LARGE, _SMALL):
        bare.thumbnail((longest_side, longest_side))
        bare.save(buffer := io.BytesIO(), "JPEG", quality=85)
        versions.append(buffer.getvalue())
    return Picture(hashlib.sha256(versions[0]).hexdigest()[:20] + ".jpg", versions[0], versions[1], bare.size)
