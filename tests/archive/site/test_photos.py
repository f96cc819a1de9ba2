"""Photos of the score paper, as phones and scanners save them."""

import struct

import pillow_heif
import pytest
from PIL import Image, ImageCms

from tests.tones import published_bytes

GAME = "Rules: hillbilly\nPlayers: Mom, Dad\nHand 1\nScore: 100, 50\n"
COLOURS = [(200, 30, 30), (30, 200, 30), (30, 30, 200)]
pillow_heif.register_heif_opener()


def pages(count=1):
    return [Image.new("RGB", (300, 200), colour) for colour in COLOURS[:count]]


@pytest.fixture
def shown(home, write, rummy):
    """Builds a game with some lines, and gives the pictures on its page."""

    def run(lines):
        write("eve.rummy", GAME + lines)
        result = rummy("build")
        assert result.exit_code == 0 and "Published 1 record" in result.stdout
        run.told, run.page = result.stderr, (home / "site/games/eve.html").read_text("utf-8")
        names = [part.partition('"')[0] for part in run.page.split('src="../photos/small/')[1:]]
        assert len(names) == len(list(home.glob("site/photos/*.jpg")))
        return [Image.open(home / "site/photos" / name).copy() for name in names]

    return run


@pytest.mark.parametrize(("name", "count"), [("a.heic", 1), ("a.jfif", 1), ("a.tif", 3), ("a.pdf", 3)])
def test_every_page_is_shown_and_no_tag(name, count, home, shown):
    first, *others = pages(count)
    tags = Image.Exif()
    tags[0x010E] = "zzsecret"
    options = {"title": "zzsecret"} if name.endswith("pdf") else {"exif": tags.tobytes()}
    first.save(home / name, **options, **({"save_all": True, "append_images": others} if others else {}))
    pictures = shown(f"Photo: {name} The paper\n")
    assert [picture.getpixel((50, 50)) for picture in pictures] == [pytest.approx(c, abs=8) for c in COLOURS[:count]]
    assert shown.page.count("<figcaption>") == 1 and b"zzsecret" not in published_bytes(home / "site")


def test_no_page_of_a_private_scan_is_published(home, shown):
    pages()[0].save(home / "a.pdf", save_all=True, append_images=pages(3)[1:])
    assert shown("Photo: a.pdf (private)\n") == []


def test_colours_are_converted_before_the_profile_goes(home, shown):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = profile.replace(b"rXYZ", b"----").replace(b"bXYZ", b"rXYZ").replace(b"----", b"bXYZ")
    pages()[0].save(home / "a.jpg", icc_profile=swapped)
    (picture,) = shown("Photo: a.jpg\n")
    assert picture.getpixel((5, 5)) == pytest.approx(COLOURS[2], abs=8) and "icc_profile" not in picture.info


@pytest.mark.parametrize("name", ["a.jpg", "a.tif", "a.heic"])
def test_a_photo_is_turned_upright_once(name, home, shown):
    tags = Image.Exif()
    tags[0x0112] = 6
    pages()[0].save(home / name, exif=tags.tobytes())
    assert shown(f"Photo: {name}\n")[0].size == (200, 300)


def test_an_oddly_typed_tag_costs_nothing(home, shown):
    entries = struct.pack("<HHIHH", 0x0112, 3, 1, 6, 0) + struct.pack("<HHI4s", 0x011A, 2, 4, b"abc\0")
    pages()[0].save(home / "a.jpg", exif=b"Exif\0\0II*\0" + struct.pack("<IH", 8, 2) + entries + bytes(4))
    assert shown("Photo: a.jpg\n")[0].size == (200, 300)


@pytest.mark.parametrize("name", ["a.jpg", "a.pdf", "a.heic", "a.cr2", "the paper"])
def test_an_unreadable_picture_is_left_out_of_a_published_game(name, write, shown):
    write(name, b"%PDF-1.4 broken" if name == "a.pdf" else b"\xff\xd8\xff broken")
    assert shown(f"Photo: {name}\n") == [] and f"{name}: this cannot be read as a picture" in shown.told


def test_the_same_photo_appears_once_with_all_that_is_said_of_it(home, shown):
    for name in ("a.png", "copy.png"):
        pages()[0].save(home / name)
    assert len(shown("Photo: a.png Front\nPhoto: a.png Front\nPhoto: copy.png In pencil\n")) == 1
    assert "In pencil" in shown.page


def test_a_photo_starts_a_record_and_is_added_once(home, rummy):
    pages()[0].save(home / "a.heic")
    assert "Started new.rummy" in rummy("note", "new.rummy", "--photo", "a.heic", "The paper").stdout
    assert "already has this photo" in rummy("note", "new.rummy", "--photo", "a.heic").stdout
    assert (home / "new.rummy").read_text() == "Photo: a.heic The paper\n"
    assert "only a --photo" in rummy("note", "other.rummy", "A note").stderr


def test_a_large_scan_with_16_bits_of_grey_keeps_its_shade(home, shown):
    """Large enough to be reduced in steps, which older Pillow cannot do to 16 bits."""
    Image.new("I;16", (7400, 40), 0x8080).save(home / "a.tif")
    (picture,) = shown("Photo: a.tif\n")
    assert picture.getpixel((1, 1)) == pytest.approx((128, 128, 128), abs=2)
