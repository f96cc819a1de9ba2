import pytest

RECORD = """Rules: dirty-dora
Players: Mom, Dad
Audio: tape.mp3
Hand 1
@0:02 Mom: draw, discard 2C
@0:08 Dad: draw, discard 3C
"""


@pytest.fixture
def imported(write, rummy, tape):
    """Imports a file twice, and gives the hand's lines."""

    def run(name, content):
        record = write("game.rummy", RECORD)
        assert rummy("audio", "labels", "import", record, write(name, content)).exit_code == 0
        once = record.read_text("utf-8")
        assert rummy("audio", "labels", "import", record, name).stdout.startswith("0 lines added, 0 given")
        assert record.read_text("utf-8") == once and rummy("check").exit_code == 0
        return once.splitlines()[4:]

    return run


def test_an_audacity_track_as_it_really_comes(imported):
    track = (
        "9,500000\t11,000000\tStory: The creek\r\n\\\t100.0\t2000.0\r\n"
        "3.000000\t3.000000\tLaughter\r\n4.0\t5.0\tprivate\r\n6.0\t6.0\r\n7.0\t7.5\tdad: Your turn\r\n"
    )
    assert imported("labels.txt", track.encode()) == [
        "@0:02 Mom: draw, discard 2C",
        "@0:03 > Laughter",
        "@0:04-0:05 Private",
        "# @0:06 (a label with no text)",
        '@0:07-0:07.5 Dad: "Your turn"',
        "@0:08 Dad: draw, discard 3C",
        "@0:09.5-0:11 Story: The creek",
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "talk.srt",
            "1\n00:00:03,000 --> 00:00:04,000\nDAD: Tom &amp; I\n<i>went</i>.\n\n"
            "2\n00:00:09,000 --> 00:00:10,500\nNo.\n",
        ),
        (
            "talk.vtt",
            "WEBVTT\n\nNOTE a draft\n\n00:03.000 --> 00:04.000 align:start\n<v Dad>Tom &amp; I went.</v>\n\n"
            "last\n00:09.000 --> 00:10.500\nNo.\n",
        ),
    ],
)
def test_subtitles_keep_their_speakers_and_go_among_the_turns(name, content, imported):
    assert imported(name, content) == [
        "@0:02 Mom: draw, discard 2C",
        '@0:03-0:04 Dad: "Tom & I went."',
        "@0:08 Dad: draw, discard 3C",
        '@0:09-0:10.5 Dad: "No."',
    ]


def test_a_track_that_has_been_through_a_spreadsheet(imported):
    track = '"3.0"\t"4.0"\t"Private"\n5E+00\t5E+00\t"Dad: ""Well, now."""\n'
    assert imported("labels.txt", track)[1:3] == ["@0:03-0:04 Private", '@0:05 Dad: "Well, now."']


def test_a_label_never_becomes_play_or_a_header(imported):
    assert imported("labels.txt", "3\t3\tMom: draw, discard 9C\n4\t4\tPublish: yes\n")[1:3] == [
        "@0:03 > Mom: draw, discard 9C",
        "@0:04 > Publish: yes",
    ]


def test_a_label_dragged_in_audacity_moves_its_line(write, rummy, tape):
    record = write("game.rummy", RECORD)
    track = rummy("audio", "labels", "export", record).stdout
    assert track == "2.000000\t2.000000\tMom: draw, discard 2C\n8.000000\t8.000000\tDad: draw, discard 3C\n"
    rummy("audio", "labels", "import", record, write("labels.txt", track.replace("8.0", "9.5")))
    assert record.read_text() == RECORD.replace("@0:08", "@0:09.5")


@pytest.mark.parametrize(
    ("track", "cause"),
    [
        ("1\t2\tfine\nnonsense\n", "labels.txt:2: this is not a label"),
        ("1\t2\tfine\n5\t4\tbackwards\n", "labels.txt:2: this ends before it starts"),
        ("1\t2\tfine\n500\t501\tlate\n", "past the end"),
        ("1\n00:00:01,000 -> 00:00:02,000\nLost\n\n2\n00:00:03,000 --> 00:00:04,000\nFound\n", "labels.txt:1:"),
        ("1 070,0\t1 071,0\tgrouped digits\n", "labels.txt:1: this is not a label"),
        ("Side A\n1\t2\tfine\n", "labels.txt:1: this is not a label"),
        ("1.5,2.5,saved with commas\n", "labels.txt:1: this is not a label"),
        ("", "no labels"),
    ],
)
def test_a_bad_file_imports_nothing(track, cause, write, rummy, tape):
    record = write("game.rummy", RECORD)
    assert cause in rummy("audio", "labels", "import", record, write("labels.txt", track)).stderr
    assert record.read_text() == RECORD
