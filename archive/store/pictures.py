"""A photo or a scan as it is published: the pixels of each page, upright and in sRGB, and nothing else."""

from __future__ import annotations

import hashlib
import io
import math
import warnings
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from archive.store.files import UnreadableFile, read_bytes

if TYPE_CHECKING:
    from PIL.Image import Image  # Most records have no photos, so the libraries are imported only where needed.

MOST_BYTES = 100_000_000
MOST_PIXELS = 60_000_000
MOST_PAGES = 100
PICTURE_ENDINGS = (".jpg", ".jpeg", ".jfif", ".png", ".gif", ".webp", ".tif", ".tiff", ".bmp", ".heic", ".heif", ".pdf")
_LARGE, _SMALL = 1800, 560
_FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "TIFF", "BMP", "AVIF", "HEIF")
_ORIENTATION, _KIND_OF_SUBFILE = 0x0112, 254


class Picture(NamedTuple):
    name: str
    large: bytes
    small: bytes
    size: tuple[int, int]  # of the small one


def pictures_from(path: Path) -> list[Picture]:
    """Return a picture for each page of a file. Raises `UnreadableFile`."""
    from PIL.Image import DecompressionBombError

    raw, pictures = read_bytes(path, MOST_BYTES), list[Picture]()
    try:
        with warnings.catch_warnings(action="ignore"):
            for page in _pdf_pages(raw) if raw.lstrip().startswith(b"%PDF-") else _image_pages(raw):
                if len(pictures) == MOST_PAGES:
                    raise UnreadableFile(path, f"this has more than {MOST_PAGES} pages; split it up")
                pictures.append(_picture(page))
    except DecompressionBombError:
        raise UnreadableFile(path, f"this has more than {MOST_PIXELS // 10**6} million pixels; scale it down") from None
    except UnreadableFile:
        raise
    except Exception:  # A damaged file can make a decoder raise anything.
        pictures = []
    if not pictures:
        raise UnreadableFile(path, "this cannot be read as a picture; a JPEG, PNG, HEIC, TIFF or PDF will do")
    return pictures


def _pdf_pages(raw: bytes) -> Iterator[Image]:
    """Each is drawn as a reader shows it, so that what a note or a box covers stays covered."""
    from pypdfium2 import PdfDocument

    with closing(PdfDocument(raw)) as document:
        document.init_forms()
        for page in document:
            yield page.render(scale=_LARGE / math.ceil(max(page.get_size()))).to_pil().convert("RGBA")


def _image_pages(raw: bytes) -> Iterator[Image]:
    import pillow_heif
    from PIL import Image, ImageSequence

    pillow_heif.register_heif_opener()
    Image.init()
    opened = Image.open(io.BytesIO(raw), formats=[name for name in _FORMATS if name in Image.OPEN])
    # Only a TIFF's further pictures are pages. Those of other formats are previews, depth maps or an animation.
    for number, page in enumerate(ImageSequence.Iterator(opened) if opened.format == "TIFF" else [opened]):
        if number and getattr(page, "tag_v2", {}).get(_KIND_OF_SUBFILE) in (1, 3):
            continue  # a smaller copy of a page
        page.draft("RGB", (_LARGE, _LARGE))
        if page.width * page.height > MOST_PIXELS:
            raise Image.DecompressionBombError
        page.load()
        yield _upright(_in_srgb(page), page)


def _in_srgb(page: Image) -> Image:
    from PIL import ImageCms

    profile = page.info.get("icc_profile")
    if page.mode.startswith("I"):  # A scan with 16 bits of grey.
        page = page.convert("I").point(lambda level: level / 256).convert("L")
    page = page.copy() if page.mode in ("L", "RGB", "CMYK") and not page.has_transparency_data else page.convert("RGBA")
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
