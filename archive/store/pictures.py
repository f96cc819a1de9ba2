"""A photo or a scan as it is published: the pixels of each page, upright and in sRGB, and nothing else."""

from __future__ import annotations

import hashlib
import io
import math
import re
import warnings
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from archive.store.files import UnreadableFile, read_bytes

if TYPE_CHECKING:
    from PIL.Image import Image  # Most records have no photos, so the libraries are imported only where needed.

MOST_BYTES = 100_000_000
MOST_PIXELS = 60_000_000
MOST_PAGES = 100
MOST_UNPACKED_BYTES = 4 * MOST_PIXELS  # of any one part of a PDF
PICTURE_ENDINGS = (".jpg", ".jpeg", ".jfif", ".png", ".gif", ".webp", ".tif", ".tiff", ".bmp", ".heic", ".heif", ".pdf")
_LARGE, _SMALL = 1800, 560
_FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "TIFF", "BMP", "AVIF", "HEIF")
_PDF_STREAM = re.compile(rb">>\s*stream\s*")
_PIECE = 1 << 12  # It can unpack to a thousand times as much.
_TOO_MANY_PIXELS = f"this has more than {MOST_PIXELS // 10**6} million pixels; scale it down"
_TOO_MANY_PAGES = f"this has more than {MOST_PAGES} pages; split it up"
_UNPACKS_TOO_FAR = f"a page of this unpacks to more than {MOST_UNPACKED_BYTES // 10**6} MB; scan it less finely"
_ORIENTATION, _KIND_OF_SUBFILE = 0x0112, 254


class Picture(NamedTuple):
    name: str
    large: bytes
    small: bytes
    size: tuple[int, int]  # of the small one


class _PastLimit(Exception):
    pass


def pictures_from(path: Path) -> list[Picture]:
    """Return a picture for each page of a file. Raises `UnreadableFile`."""
    from PIL.Image import DecompressionBombError

    raw = read_bytes(path, MOST_BYTES)
    try:
        with warnings.catch_warnings(action="ignore"):
            pages = _pdf_pages(raw) if re.match(rb"\s*%PDF-", raw) else _image_pages(raw)
            pictures = list(map(_picture, pages))
    except DecompressionBombError:
        raise UnreadableFile(path, _TOO_MANY_PIXELS) from None
    except _PastLimit as past:
        raise UnreadableFile(path, str(past)) from None
    except MemoryError:
        raise UnreadableFile(path, "there is not enough memory to read this; scale it down") from None
    except Exception:  # A damaged file can make a decoder raise anything.
        pictures = []
    if not pictures:
        raise UnreadableFile(path, "this cannot be read as a picture; a JPEG, PNG, HEIC, TIFF or PDF will do")
    return pictures


def _pdf_pages(raw: bytes) -> Iterator[Image]:
    """Each is drawn as a reader shows it, so that what a note or a box covers stays covered."""
    from pypdfium2 import PdfDocument

    _weigh_streams(raw)
    with closing(PdfDocument(raw)) as document:
        if len(document) > MOST_PAGES:
            raise _PastLimit(_TOO_MANY_PAGES)
        document.init_forms()
        for page in document:
            yield page.render(scale=_LARGE / math.ceil(max(page.get_size()))).to_pil().convert("RGBA")


def _weigh_streams(pdf: bytes) -> None:
    """PDFium unpacks a part whole, and ends the program if there is no memory for it."""
    end = 0
    while stream := _PDF_STREAM.search(pdf, end):
        unpacker, size, end = zlib.decompressobj(), 0, stream.end()
        with suppress(zlib.error):  # It is packed in another way, or not at all.
            while not unpacker.eof and (piece := pdf[end : end + _PIECE]):
                size += len(unpacker.decompress(piece))
                end += len(piece) - len(unpacker.unused_data)
                if size > MOST_UNPACKED_BYTES:
                    raise _PastLimit(_UNPACKS_TOO_FAR)


def _image_pages(raw: bytes) -> Iterator[Image]:
    if next(islice(_unread_pages(raw), MOST_PAGES, None), None):
        raise _PastLimit(_TOO_MANY_PAGES)
    for page in _unread_pages(raw):
        page.draft("RGB", (_LARGE, _LARGE))
        if page.width * page.height > MOST_PIXELS:
            raise _PastLimit(_TOO_MANY_PIXELS)
        page.load()
        yield _upright(_in_srgb(page), page)


def _unread_pages(raw: bytes) -> Iterator[Image]:
    import pillow_heif
    from PIL import Image, ImageSequence

    pillow_heif.register_heif_opener()
    Image.init()
    opened = Image.open(io.BytesIO(raw), formats=[name for name in _FORMATS if name in Image.OPEN])
    # Only a TIFF's further pictures are pages. Those of other formats are previews, depth maps or an animation.
    for number, page in enumerate(ImageSequence.Iterator(opened) if opened.format == "TIFF" else [opened]):
        is_smaller_copy = number > 0 and getattr(page, "tag_v2", {}).get(_KIND_OF_SUBFILE) in (1, 3)
        if not is_smaller_copy:
            yield page


def _in_srgb(page: Image) -> Image:
    from PIL import ImageCms

    profile = page.info.get("icc_profile")
    if page.mode.startswith("I"):  # A scan with 16 bits of grey.
        page = page.convert("I").point(lambda level: level / 256).convert("L")
    if page.mode != "RGBA" and (page.mode not in ("L", "RGB", "CMYK") or page.has_transparency_data):
        page = page.convert("RGBA")
    page.thumbnail((_LARGE, _LARGE))
    if profile:
        with suppress(ImageCms.PyCMSError):  # A damaged profile costs only some accuracy of colour.
            mode = "RGBA" if page.mode == "RGBA" else "RGB"
            srgb = ImageCms.createProfile("sRGB")
            page = ImageCms.profileToProfile(page, io.BytesIO(profile), srgb, outputMode=mode) or page
    return page.convert("RGBA")


def _upright(page: Image, original: Image) -> Image:
    """Only this one tag is read, since Pillow would write the others back, and fail on an oddly typed one."""
    from PIL import Image, ImageOps

    with suppress(Exception):
        tags = Image.Exif()
        tags[_ORIENTATION] = int(original.getexif().get(_ORIENTATION, 1))
        page.info = {"exif": tags.tobytes()}
        page = ImageOps.exif_transpose(page.copy())
    return page


def _picture(page: Image) -> Picture:
    from PIL import Image

    # A new image has none of the old one's tags, such as where a phone was.
    bare = Image.new("RGB", page.size, "white")
    bare.paste(page, mask=page)
    versions = []
    for longest_side in (_LARGE, _SMALL):
        bare.thumbnail((longest_side, longest_side))
        bare.save(buffer := io.BytesIO(), "JPEG", quality=85)
        versions.append(buffer.getvalue())
    return Picture(hashlib.sha256(versions[0]).hexdigest()[:20] + ".jpg", versions[0], versions[1], bare.size)
