"""A story's own sound and words, made of known tones; and finding the card play in one."""

import json
import re
import sys
from pathlib import Path

import pytest

from archive.audio import ffmpeg as ffmpeg_module
from archive.audio import pcm, reels
from archive.audio.skips import suggested_skips
from archive.errors import ArchiveError
from archive.store.resources import SAMPLE
from engine import parse
from tests.tones import BLEEP, Heard, ffmpeg, make_tape, published_bytes, tone_at

STORY = """Date: Christmas 1990
Audio: tape.mp3
@0:01-0:08 Story: The creek
Told by: Dad
@0:01 Dad: "It froze."
@0:02-0:04 Skip
@0:02.2-0:03.8 Mom: "Your turn."
@0:04 Dad: "Solid."
@0:05-0:06 Bleep
@0:06-0:07 Private
Audio: other.wav
@0:09-0:11 Story: The creek
@0:09.5 Dad: "We crossed."
"""


def story_pages(home):
    return [path.read_text("utf-8") for path in sorted(home.glob("site/stories/*.html"))]


def sounds_on(home, page):
    """The files of each sound that a page plays."""
    tapes = json.loads(re.search(r'id="tapes">(.*?)</script>', page, re.DOTALL)[1])
    return [[home / "site/sound" / file["name"] for file in tape["files"]] for tape in tapes]


def tags_of(path):
    lines = ffmpeg("-i", path, "-f", "ffmetadata", "-").decode().splitlines()
    return {
        key: text for key, _, text in (line.partition("=") for line in lines[1:]) if key in ("title", "artist", "date")
    }


@pytest.fixture
def story(home, write, tape):
    make_tape(home / "audio/other.wav", "-af", "volume=-24dB")
    return write("eve.rummy", STORY)


def assert_is_the_story(heard):
    assert heard.seconds == pytest.approx(7 - reels.CROSSFADE, abs=0.06)
    assert [heard.pitch(time) for time in (0.5, 1.5, 2.5, 4.5, 5.5, 6.5)] == [
        tone_at(1), tone_at(4), BLEEP, tone_at(7), tone_at(9), tone_at(10),
    ]  # fmt: skip
    assert not {heard.pitch(time / 50) for time in range(5, 95)} & {tone_at(2), tone_at(3)}
    assert heard.is_silent(3, 3.95)
    assert heard.loudest(6.2, 6.6) == pytest.approx(heard.loudest(0.4, 0.8), rel=0.2)
    assert min(heard.loudest(time / 200, time / 200 + 0.005) for time in range(180, 210)) > 2000  # No gap at the cut.


def test_a_story_has_its_own_sound_and_words_and_the_tape_stays_whole(home, rummy, story):
    assert rummy("build").exit_code == 0
    (page,) = story_pages(home)
    own, first_side, _ = (Heard(files[0]) for files in sounds_on(home, page))
    assert_is_the_story(own)
    assert first_side.pitch(2.5) == tone_at(2) and "Your turn." in (home / "site/games/eve.html").read_text("utf-8")
    assert "Your turn." not in page and "as it was taped" in page
    assert re.findall(r'class="cue"[^>]* data-start="([\d.]+)"', page) == ["0.0", "0.96", "5.46"]


@pytest.mark.parametrize("name", ["creek.mp3", "creek.m4a", "creek.wav"])
def test_a_clip_is_the_same_cut_with_tags(name, home, rummy, story):
    assert rummy("audio", "clip", story, "--story", "creek", "-o", name).exit_code == 0
    assert_is_the_story(Heard(home / name))
    assert tags_of(home / name) == {"title": "The creek", "artist": "Dad", "date": "1990"}


def test_a_clips_tags_and_name_hide_what_the_site_hides(home, write, rummy, tape):
    write("other.rummy", '[[Zebra]]: "Hello."\n')
    write(
        "eve.rummy", "Date: 1990 (private)\nAudio: tape.mp3\n@0:01-0:03 Story: Zebra's [[okapi]] hat\nTold by: Zebra\n"
    )
    assert rummy("audio", "clip", "eve.rummy", "--story", "zebra").exit_code == 0
    (clip,) = home.glob("*.mp3")
    assert tags_of(clip) == {"title": "[…]'s […] hat", "artist": "[hidden A]"} and "zebra" not in clip.name


def test_a_new_skip_makes_only_its_story_again_and_a_rebuild_nothing(home, rummy, story, monkeypatch):
    rummy("build")
    before = set(home.glob("site/sound/*"))
    story.write_text(STORY + "@0:10-0:11 Skip\n")
    rummy("build")
    assert len(before ^ set(home.glob("site/sound/*"))) == 2
    story.write_text(story.read_text() + "> A note.\n")
    monkeypatch.setattr(ffmpeg_module, "program", lambda: pytest.fail("ffmpeg was run"))
    assert rummy("build").exit_code == 0


def test_the_audit_hears_a_story_that_lost_its_silence(home, rummy, story, monkeypatch):
    treated = pcm._treated

    def careless(excerpt, channels):
        return treated(excerpt._replace(edits=reels.Edits()) if excerpt.kept[1:] else excerpt, channels)

    monkeypatch.setattr(pcm, "_treated", careless)
    assert "had sound at 0:03 that should be private" in rummy("build").stderr
    assert len(list(home.glob("site/sound/*"))) == 2


def test_an_open_ended_story_runs_to_the_next_even_if_that_is_private(home, write, rummy, tape):
    stories = '@0:02 Story: One\n@0:03 Dad: "Told."\n@0:05-0:07 Story: zzsecret (private)\n@0:08 Dad: "zzafter"\n'
    write("eve.rummy", f"Publish: stories\nAudio: tape.mp3\n{stories}")
    assert "has no end, so it is published from 0:02 to 0:05" in rummy("build").stderr
    (page,) = story_pages(home)
    own, whole = (Heard(files[0]) for files in sounds_on(home, page))
    assert "Told." in page and own.seconds == pytest.approx(3, abs=0.06) and own.pitch(2.5) == tone_at(4)
    assert (
        whole.is_silent(0, 2)
        and whole.is_silent(5, 12)
        and not re.search(b"zzsecret|zzafter", published_bytes(home / "site"))
    )


@pytest.mark.parametrize("titles", [("", ""), ("A story", "A story"), ("[[zzone]]", "[[zztwo]]")])
def test_two_stories_with_no_title_to_show_stay_two(titles, home, write, rummy, tape):
    write("eve.rummy", "Audio: tape.mp3\n@0:01-0:03 Story: {}\n@0:05-0:09 Story: {}\n".format(*titles))
    assert rummy("build").exit_code == 0
    assert sorted(round(Heard(sounds_on(home, page)[0][0]).seconds) for page in story_pages(home)) == [2, 4]
    assert not re.search(b"zzone|zztwo", published_bytes(home / "site"))


def test_a_long_sound_fills_several_files_with_every_time_in_its_place(home, write, rummy, tape, monkeypatch):
    monkeypatch.setattr(reels, "_MOST_BYTES", 30_000)
    write("eve.rummy", 'Audio: tape.mp3\n@0:07-0:09 Private\n@0:10 Dad: "Late."\n')
    assert rummy("build").exit_code == 0
    page = (home / "site/games/eve.html").read_text("utf-8")
    (files,) = sounds_on(home, page)
    parts = [Heard(path) for path in files]
    starts = [float(start) for start in re.findall(r'"start": ?([\d.]+)', page)]
    assert len(parts) == 3 and sum(part.seconds for part in parts) == pytest.approx(12, abs=0.15)
    for second in (0, 3, 5, 6, 9, 11):
        part, start = [(part, start) for part, start in zip(parts, starts, strict=True) if start <= second + 0.2][-1]
        assert part.pitch(second + 0.2 - start) == tone_at(second)
    assert 7 < starts[2] < 9 and parts[2].is_silent(0, 9 - starts[2])
    assert f"{files[2].name}#t={10 - starts[2]}" in page


@pytest.mark.parametrize(
    ("line", "cause"), [("@0:02 Skip", "needs the stretch"), ("@0:02-0:04 Skip the deal", "should say just")]
)
def test_a_skip_needs_its_stretch_and_nothing_else(line, cause):
    assert cause in parse(f"Title: Eve\n{line}\n").problems[0].message


def by_a_word(talk):
    return [float("card" in said.text) for said in talk]


@pytest.mark.parametrize(
    ("lines", "cuts"),
    [
        ('@0:10-0:12 A: "one"\n@0:13-0:14 B: "card"\n@0:16-0:17 A: "card"\n@0:18-0:20 A: "two"', [(12.25, 17.75)]),
        ('@0:10 A: "one"\n@0:12 B: "card"\n@0:14 A: "two"', [(12, 14)]),
        # Cross-talk, and talk that has no time, are never cut.
        ('@0:10-0:14 A: "one"\n@0:13-0:16 B: "card"', [(14, 16)]),
        ('@0:10-0:12 B: "card"\nA: "one"\n@0:20 A: "two"', []),
        ('@0:10 B: "card"\nA: "a card, and then one more card to go with it"\n@0:19 A: "two"', [(10, 19)]),
        # A long silence in the transcript may be story that nobody has written down.
        ('@0:10-0:11 B: "card"\n@0:40-0:41 B: "card"', [(10, 11), (40, 41)]),
        ('@0:10-0:12 A: "one"\nHand\nGap\n@0:14 A: draw\n@0:19 B: draw\n@0:22-0:24 A: "two"', [(12.25, 21.75)]),
        ("Hand\nGap\n@0:14 A: draw\n@0:19 B: draw", []),
        ('@0:02-0:04 B: "card"\n@0:10-0:16 B: "card"\n@0:10-0:13 Skip', [(13, 16)]),
    ],
)
def test_what_is_suggested(lines, cuts):
    record = parse(f"Rules: dirty-dora\nPlayers: A, B\nAudio: tape.mp3\n@0:10-0:50 Story: One\n{lines}\n")
    assert record.problems == []
    assert [(skip.start, skip.end) for skip in suggested_skips(record.timeline, by_a_word)] == cuts


def test_suggest_says_how_to_get_its_extra(write, rummy, monkeypatch):
    monkeypatch.delitem(sys.modules, "archive.audio.card_talk", raising=False)
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    assert "transcribe] @ " in rummy("audio", "suggest", write("eve.rummy", STORY)).stderr


@pytest.fixture(scope="module")
def model():
    pytest.importorskip("onnxruntime", reason="onnxruntime has no wheel for the newest Python")
    from archive.audio.card_talk import CardTalk

    try:
        return CardTalk()
    except ArchiveError:
        pytest.skip("the sentence model has to be downloaded once")


def test_the_model_finds_the_samples_skips_and_asks_about_each(write, rummy, model):
    edited = (SAMPLE / "1992-in-the-kitchen.rummy").read_text("utf-8")
    record = write("eve.rummy", whole := re.sub(r".* Skip\n", "", edited))
    skips = json.loads(rummy("audio", "suggest", record, "--json").stdout)["skips"]
    assert [(skip["start"], skip["end"]) for skip in skips] == list(parse(edited).timeline.sides[1].skips)
    assert record.read_text() == whole
    asked = rummy("audio", "suggest", record, input="n\ny\nn\n").stdout
    assert re.search("cut .*Your draw", asked) and record.read_text().count(" Skip\n") == 1
    rummy("audio", "suggest", record, "--yes")
    assert record.read_text() == edited


def test_the_model_cuts_most_unseen_card_play_and_little_story(model):
    from benchmarks._talk_weights import talks_in
    from benchmarks.skips import shares_cut

    cards, story = shares_cut(talks_in("unseen"), model.chances)
    assert cards >= 0.65 and story <= 0.06


def test_a_folder_with_no_model_in_it_is_named(write, rummy, model):
    assert "could not be loaded" in rummy("audio", "suggest", write("eve.rummy", STORY), "--model", Path()).stderr
