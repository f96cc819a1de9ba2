"""Every private word here starts with zz, and every published byte is searched for one."""

import io
import json
import re
import shutil

import pytest
from PIL import Image

from tests.tones import Heard, ffmpeg, published_bytes, tone_at

GAME = """
    Title: The night of [[zztitle]]  # zzremark
    Place: At [[zzplace]]'s
    Rules: dirty-dora
    Players: Mom, Dad
    Audio: zzname.mp3
    # zzline
    Hand 1
    @0:01 Dad: "Well, [[zzword]] it."
    @0:03-0:06 Private: zzlabel
    Mom: "zzuntimed"
    @0:04-0:08 Story: zzstory
    Told by: zzteller
    About: zztopic
    @0:04.5 Mom: "zzspeech"
    > zznote
    Photo: zzphoto.jpg zzcaption
    @0:05.25 Mom: draw, discard 2C
    @0:09 Dad: "Back to the cards."
    Photo: zzpaper.jpg The paper
"""


@pytest.fixture
def site(home, rummy):
    def build():
        assert rummy("build").exit_code == 0
        return published_bytes(home / "site")

    return build


def sounds(home):
    return [Heard(path) for path in home.glob("site/sound/*")]


def secrets_in(published):
    return re.findall(rb"(?i)(?<!fu)zz[a-z]{4,}", published)


def photo(colour):
    tags = Image.Exif()
    tags[0x010E] = "zzexif"
    Image.new("RGB", (40, 30), colour).save(saved := io.BytesIO(), "JPEG", exif=tags, comment="zzcomment")
    return saved.getvalue()


def test_nothing_private_is_in_any_published_byte(home, write, site, tape):
    tape.rename(tape.with_name("zzname.mp3"))
    write("game.rummy", GAME), write("zzphoto.jpg", photo("red")), write("zzpaper.jpg", photo("blue"))
    published = site()
    assert secrets_in(published) == []
    assert b"Back to the cards." in published and b"Mom: draw, discard 2C" in published
    assert b"5.25" not in published_bytes(home / "site/games")
    assert len(list(home.glob("site/photos/*.jpg"))) == 1
    (waveform,) = re.findall(rb'"peaks":"([0-9a-f]+)"', (home / "site/games/game.html").read_bytes())
    peaks = bytes.fromhex(waveform.decode())
    assert set(peaks[len(peaks) * 31 // 120 : len(peaks) * 59 // 120]) == {0} and peaks[10] > 200


def test_marking_something_private_removes_what_was_published(home, write, site, tape):
    talk = 'Audio: tape.mp3\n@0:04-0:06 Story: zzstory\n@0:04 Mom: "zzspeech"\n'
    write("talk.rummy", talk)
    assert secrets_in(site())
    write("talk.rummy", talk + "@0:03-0:07 Private\n")
    assert secrets_in(site()) == []
    assert [sound.is_silent(3, 7) for sound in sounds(home)] == [True]
    write("talk.rummy", "Publish: no\n" + talk)
    assert secrets_in(site()) == [] and sounds(home) == []


@pytest.mark.parametrize("how", ["the same name", "another path", "a link", "a copy", "a copy with new tags"])
def test_a_span_in_one_record_holds_for_the_recording_under_any_name(how, home, write, site, tape):
    other = tape.with_name("other.mp3")
    if how == "a link":
        other.symlink_to(tape)
    elif how == "a copy":
        shutil.copy(tape, other)
    elif how == "a copy with new tags":
        ffmpeg("-i", tape, "-c", "copy", "-metadata", "title=Side A", other)
    name = {"the same name": "tape.mp3", "another path": "../audio/TAPE.mp3"}.get(how, "other.mp3")
    write("hidden/keep.rummy", f"Title: zztitle\nPublish: no\nAudio: {name}\n@0:03-0:06 Private\n")
    write("talk.rummy", 'Audio: tape.mp3\n@0:04 Mom: "zzspeech"\n')
    assert secrets_in(site()) == []
    assert [sound.is_silent(3, 6) for sound in sounds(home)] == [True]


def test_publish_no_keeps_a_game_out_of_the_statistics(write, site):
    write("game.rummy", "Publish: no\nRules: hillbilly\nPlayers: Zzmother, Zzfather\nWinner: Zzmother\n")
    assert secrets_in(site()) == []


def test_publish_stories_leaves_out_all_other_sound_and_speech(home, write, site, tape):
    lines = ['@0:01 Mom: "zzbefore"', "@0:04-0:07 Story: The creek", '@0:05 Dad: "It froze."', '@0:09 Mom: "zzafter"']
    write("talk.rummy", "\n".join(["Publish: stories", "Audio: tape.mp3", *lines]))
    published = site()
    assert secrets_in(published) == [] and b"It froze." in published
    story, sound = sorted(sounds(home), key=lambda heard: heard.seconds)
    assert round(story.seconds) == 3
    assert sound.is_silent(0, 4) and sound.is_silent(7, 12) and sound.pitch(5.5) == tone_at(5)


@pytest.mark.parametrize(
    "slip",
    [
        "@0:03-0:06 Privat",
        "0:03 to 0:06 Private",
        "[0:03]-[0:06] Private",
        "@0:06-0:03 Private",
        "@0:03-9:00 Private",
        "@0:03 Bleep",
        "Private",
        "Publish: nope",
        "Pubish: no",
        'Dad: "[[damn] it"',
        "Notation: 2",
    ],
)
def test_a_slip_withholds_the_record_and_its_tape_from_everyone(slip, home, write, rummy, tape):
    write("a.rummy", f'Title: zztitle\nAudio: tape.mp3\n{slip}\n@0:08 Mom: "zzspeech"\n')
    write("b.rummy", "Title: Another evening\nAudio: tape.mp3\n")
    result = rummy("build")
    published = published_bytes(home / "site")
    assert result.exit_code == 1 and "a.rummy:3:" in result.stderr
    assert secrets_in(published) == [] and sounds(home) == [] and b"Another evening" in published


@pytest.mark.parametrize("record", ["Audio: gone.mp3\n@0:03 Private\n", "@0:03-0:04 Bleep\n", b"\x01@0:03 Private"])
def test_a_span_with_no_recording_withholds_all_sound(record, home, write, rummy, tape):
    write("a.rummy", record), write("b.rummy", "Audio: tape.mp3\n")
    result = rummy("build")
    assert result.exit_code == 1 and "No sound at all" in result.stderr and sounds(home) == []


def test_a_dry_run_says_what_would_go_out_and_writes_no_site(home, write, rummy, tape):
    write("a.rummy", 'Audio: tape.mp3\n@0:03-0:06 Private\n@0:04 Mom: "Hush."\n'), write("b.rummy", "Publish: no\n")
    assert json.loads(rummy("build", "--dry-run", "--json").stdout)["files"] == [
        {"file": "a.rummy", "published": True, "detail": "without the talk on line 3"},
        {"file": "b.rummy", "published": False, "detail": "it says Publish: no"},
        {"file": "audio/tape.mp3", "published": True, "detail": "silent 0:03 to 0:06"},
    ]
    assert "Would withhold:\n  b.rummy" in rummy("build", "--dry-run").stdout
    assert not (home / "site").exists()
