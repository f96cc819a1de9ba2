"""Transcripts as they come, their corrections, and their speakers' names. All of the words are made up."""

import json
from pathlib import Path

import pytest
from docx import Document
from docx.oxml import parse_xml

from tests.tones import ffmpeg

SHAPES = Path(__file__).with_name("transcripts")
HEADER = "Rules: hillbilly\nPlayers: Mom, Dad\nAudio: tape.wav\n"
CREEK, BED = "The creek froze.", "The creek froze. Right down to the bed."
BOTH = [f'@0:01 Dad: "{CREEK}"', '@0:06 Mom: "Your draw."']
WITH_ENDS = [f'@0:01-0:03 Dad: "{CREEK}"', '@0:06-0:07 Mom: "Your draw."']


def cues(*captions):
    return "WEBVTT\n\n" + "".join(f"00:{start:06.3f} --> 00:{end:06.3f}\n{text}\n\n" for start, end, text in captions)


@pytest.fixture
def record(home, write):
    ffmpeg("-f", "lavfi", "-i", "sine=d=30:r=8000", home / "tape.wav")
    return write("eve.rummy", HEADER)


@pytest.fixture
def take(record, write, rummy):
    """Imports a file, sees that a second time changes nothing, and gives the record's lines and what was told."""

    def run(content, *options):
        file = content if isinstance(content, Path) else write("words.txt", content.encode())
        result = rummy("audio", "labels", "import", record, file, *options)
        assert result.exit_code == 0, result.stderr
        once = record.read_text("utf-8")
        again = rummy("audio", "labels", "import", record, file, *options).stdout
        assert again.startswith("0 lines added, 0 given") and "corrected" not in again
        assert record.read_text("utf-8") == once and rummy("check").exit_code == 0
        run.told = result.stderr
        return once.splitlines()[3:]

    return run


@pytest.mark.parametrize(
    ("name", "lines"),
    {
        "rolling.vtt": ['@0:01-0:06 Dad: "the creek froze right down to the bed"'],
        "highlighted.srt": [f'@0:01-0:02.6 Dad: "{CREEK}"'],
        "speakers.vtt": [
            f'@0:01-0:03 Walter Hale: "{CREEK}"',
            '@0:03-0:05 Walter Hale: "Right down to the bed."',
            '@0:06-0:07 SPEAKER_01: "Your draw."',
            '@0:07-0:08 June: "I know."',
        ],
        "overrun.srt": [WITH_ENDS[0], '@0:28-0:30 Mom: "Your draw."'],
        "oral-history.vtt": [f'@0:01-0:06 Dad: "{BED}"', BOTH[1]],
        "name-and-time.txt": [f'@0:01 Dad: "{BED}"', BOTH[1]],
        "typed.txt": [f'@0:01 Dad: "{BED}"', BOTH[1], '@0:07 June: "I know."'],
        "whisper.json": [WITH_ENDS[0], '@0:06-0:07 Dad: "Your draw."'],
    }.items(),
)
def test_a_file_in_a_real_shape(name, lines, take):
    assert take(SHAPES / name, "--speaker", "Dad") == lines
    assert ("not speech, and is left out: Transcribed by" in take.told) == (name == "name-and-time.txt")


@pytest.mark.parametrize(
    "text",
    [
        "Dad (00:01):\nThe creek froze.\n\nMom (00:06):\nYour draw.\n",
        "Dad (00:01): The creek froze.\nMom (00:06): Your draw.\n",
        "Dad: [00:00:01] The creek froze.\nMom: [00:00:06] Your draw.\n",
        "[Dad] 00:00:01\nThe creek froze.\n\n[Mom] 00:00:06\nYour draw.\n",
        "Audio file\nside a.mp3\nTranscript\n00:00:01 Dad\nThe creek froze.\n00:00:06 Mom\nYour draw.\n",
        "Side one, typed in May\n\n0:01\nDad: The creek froze.\n0:06\nMOM: Your draw.\n\n[End of tape]\n",
        '0:01 - Dad: "The creek froze."\n0:06 - Mom: “Your draw.”\n',
        "00:00:01\tDad\tThe creek froze.\n00:00:06\tMom\tYour draw.\n",
        "[0:01] Dad: The creek\nfroze. [0:06] Mom: Your draw.\n",
        "[00:00:01] **Dad:** The creek froze.\n[00:00:06] **Mom:** Your draw.\n",
        "0:01 Dad:The creek froze.\n0;06 MOM [to Dad]:\tYour draw.\nCarol Hale stopped transcription\n",
        "0:01 dad -- The creek froze.\n0:06 Mom, from the kitchen: Your draw.\n",
        "Time\tWho\tWhat they said\tNotes\n0:01\tDad\tThe creek froze.\tin 1949\n0:06\tMom\tYour draw.\n",
        "Time,Speaker,Text\n0:01,Dad,The creek froze.\n0:06,Mom,Your draw.\n",
    ],
)
def test_lines_with_a_start(text, take):
    assert take(text) == BOTH


SEGMENTS = [{"start": 1, "end": 3, "speaker": "Dad", "text": CREEK}, {"start": 6, "end": 7, "text": "Mom: Your draw."}]


@pytest.mark.parametrize(
    "text",
    [
        "Detected language: English\n[00:01.000 --> 00:03.000]  Dad: The creek froze.\n"
        "[00:03.000 --> 00:06.000]   [BLANK_AUDIO]\n[00:06.000 --> 00:07.000]  Mom: Your draw.\n",
        "[1.00s -> 3.00s] Dad: The \x1b[38;5;71mcreek\x1b[0m froze.\n[6.00s -> 7.00s] Mom: Your draw.\n",
        "00:01.000 --> 00:03.000  Dad: The creek froze.\n00:06.000 --> 00:07.000  Mom: Your draw.\n",
        "start\tend\ttext\n1000\t3000\tDad: The creek froze.\n6000\t7000\tMom: Your draw.\n",
        "0:00:01.000,0:00:03.000\nDad: The creek froze.\n\n0:00:06.000,0:00:07.000\nMom: Your draw.\n",
        "0:0:1.0 --> 0:0:3.0\nDad\nThe creek froze.\n0:0:6.0 --> 0:0:7.0\nMom\nYour draw.\n",
        '"Speaker Name";"Start Time";"End Time";"Text"\nDad;00:00:01:00;00:00:03:00;The creek froze.\n'
        "Mom;00:00:06:00;00:00:07:00;Your draw.\n",
        json.dumps(SEGMENTS),
        json.dumps({"chunks": [{**each, "timestamp": [each["start"], each["end"]], "end": 0} for each in SEGMENTS]}),
        cues((1, 1.5, "Dad: The"), (1.5, 2, "creek"), (2, 3, "froze."), (6, 6.5, "Mom: Your"), (6.5, 7, "draw.")),
        cues((1, 2, "Dad: The creek"), (2, 3, "Dad: The creek froze."), (6, 7, "<v Mom>Your</v> <b>draw.</b>")),
        cues(
            (1, 3, "{\\an8}<font color=red>Dad:</font> The creek<br/>froze."),
            (4, 5, "♪ ♪"),
            (6, 7, "- Mom: Your draw."),
        ),
        cues((1, 3, "Dad: The creek\n\nfroze."), (6, 7, "Mom: Your draw."), (45, 50, "Thanks for watching!")),
    ],
)
def test_lines_with_a_start_and_an_end(text, take):
    assert take(text) == WITH_ENDS


def test_what_only_looks_like_a_repeat_a_name_or_a_time_is_kept(take):
    captions = [(1, 2, "Dad: No."), (2, 3, "No."), (4, 5, "Remember: he was nine."), (6, 7, "[Laughs] Nine!")]
    assert [line.partition(" ")[2] for line in take(cues(*captions, (8, 9, ">> Was he?")))] == [
        *['Dad: "No."'] * 2, 'Dad: "Remember: he was nine."', 'Dad: "[Laughs] Nine!"', 'Someone: "Was he?"',
    ]  # fmt: skip


def test_typed_lines_keep_a_time_that_was_said_and_a_reply_with_no_time(take):
    text = "[0:01] Dad: We were up at\n5:30 in the morning.\nMom: Earlier.\n[0:09] Dad: Walter - my uncle - said so.\n"
    assert take(text) == [
        '@0:01 Dad: "We were up at 5:30 in the morning."',
        'Mom: "Earlier."',
        '@0:09 Dad: "Walter - my uncle - said so."',
    ]


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("Hale, Walter", "Walter Hale"),
        ("Ruth van der Berg", "Ruth van der Berg"),
        ("Walter's iPad", "Walter's iPad"),
        ("Mom and June", "Mom and June"),
        ("Mrs. O’Brien", "Mrs. O’Brien"),
    ],
)
@pytest.mark.parametrize("shape", ["{1} {0}: {2}\n", "{0}   {1}\n{2}\n\n"])
def test_names_of_all_kinds(written, name, shape, take):
    text = shape.format("Dad", "0:01", CREEK) + shape.format(written, "0:06", "Your draw.")
    assert take(text) == [BOTH[0], f'@0:06 {name}: "Your draw."']


def test_speakers_within_a_paragraph_or_on_a_line_alone(take):
    assert take("0:01 Dad: It froze. Mom: It did. Dad said: never. Rose: Hush.\nDad\nSolid.\n") == [
        '@0:01 Dad: "It froze."', 'Mom: "It did. Dad said: never. Rose: Hush."', 'Dad: "Solid."',
    ]  # fmt: skip
    assert "check whether this is two lines: It did." in take.told


def test_a_private_line_that_was_typed_late_is_silenced_from_before(take):
    assert take(f"0:01 Dad: {CREEK}\n0:10 Mom: zebra (private)\n")[1:] == [
        "@0:08-0:10 Private", '@0:10 Mom: "zebra" (private)',
    ]  # fmt: skip


def test_a_correction_can_move_a_line_or_reword_a_reply_and_tells_of_what_stays(take):
    take("0:01 Dad: It was 1949.\nMom: Eight.\n0:05 Dad: So we lowded the corn.\n0:15 Mom: Hush.\n0:20 Dad: Yes.\n")
    lines = take("0:01 Dad: It was 1949.\nMom: It was not.\n0:12 Dad: So we loaded the corn.\n0:20 Dad: Yes.\n")
    assert lines[1:4] == ['Mom: "It was not."', '@0:12 Dad: "So we loaded the corn."', '@0:15 Mom: "Hush."']
    assert 'stays in the record: @0:15 Mom: "Hush."' in take.told


def test_a_word_file_with_a_tracked_change_and_a_table(home, take):
    document = Document()
    for text in ("Audio file", "side a.mp3", "Transcript", "00:00:01 Dad"):
        document.add_paragraph(text)
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    paragraph = document.add_paragraph("The creek ")._p
    paragraph.append(parse_xml(f"<w:del {space}><w:r><w:delText>rose.</w:delText></w:r></w:del>"))
    paragraph.append(parse_xml(f"<w:ins {space}><w:r><w:t>froze.</w:t></w:r></w:ins>"))
    paragraph.append(parse_xml(f"<w:moveFrom {space}><w:r><w:t> Your draw.</w:t></w:r></w:moveFrom>"))
    document.add_paragraph().add_run("Ray never paid.").font.strike = True
    for cell, text in zip(document.add_table(1, 3).rows[0].cells, ("0:06", "Mom", "Your draw."), strict=True):
        cell.text = text
    document.save(home / "words.docx")
    assert take(home / "words.docx") == BOTH and "side a.mp3" in take.told and "Ray never paid." in take.told


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Dad: The creek froze.\nMom: Your draw.\n", "no line starts with a time"),
        ("[0:25] Dad: One side.\n[0:01] Dad: The other.\n", "words.txt:2: the times go back"),
        ("CONFIDENTIAL\n[0:01] Dad: zebra\n", "words.txt:1: 'CONFIDENTIAL' looks like a wish"),
        ("[0:01] Dad: Well.\n[keep this next part private]\n[0:05] Dad: zebra\n", "words.txt:2: "),
        (cues((1, 2, "One."), (40, 41, "Two."), (50, 51, "Three.")), "past the end"),
        ('{"segments": [{"start": 1, "text": "Cut', "damaged or cut short"),
        ('{"text": "No times."}', "no list of segments"),
        ("{\\rtf1 0:01 Dad: Hello}", "rich text"),
        ("0:01 Dad: Well.\n0.06 Mom: Your draw.\n", "words.txt:2: write this time with a colon, as 0:06"),
        ("PK\3\4 not a zip", "not a Word document"),
    ],
)
def test_a_file_that_could_be_misread_imports_nothing(text, cause, record, write, rummy):
    assert cause in rummy("audio", "labels", "import", record, write("words.txt", text.encode())).stderr
    assert record.read_text() == HEADER


def test_a_wish_in_a_word_files_margin_stops_the_import(home, record, rummy):
    document = Document()
    document.add_comment(document.add_paragraph("0:01 Dad: zebra").runs, "Don't publish this")
    document.save(home / "words.docx")
    assert "wish for privacy" in rummy("audio", "labels", "import", record, "words.docx").stderr


DRAFT = cues((1, 3, "The crick rose."), (3, 5, "Right down to the bed."), (6, 7, "Ewer drawer."))


def test_a_corrected_transcript_replaces_what_it_corrects_and_keeps_the_old_lines(home, record, take):
    take(DRAFT)
    record.write_text(record.read_text().replace('rose."', 'rose."  # check\n> In 1949.\n@0:02 June: "Brr."'))
    assert take(cues((1, 5, f"<v Dad>{BED}"), (6, 7, "<v Mom>Your draw."))) == [
        f'@0:01-0:05 Dad: "{BED}"  # check',
        "> In 1949.",
        '@0:02 June: "Brr."',
        '@0:06-0:07 Mom: "Your draw."',
    ]
    assert "The crick rose." in (home / "eve.replaced.txt").read_text()


def test_a_line_can_be_corrected_into_two_and_to_another_speaker(take):
    take(cues((1, 7, "The creek froze. Your drawer.")), "--speaker", "Mom")
    assert take(cues((1, 3, CREEK), (6, 7, "Mom: Your draw.")), "--speaker", "Dad") == WITH_ENDS


def test_a_correction_keeps_what_was_private_or_hidden(record, take):
    record.write_text(HEADER + '@0:01-0:03 Dad: "The crick froze." (private)\n@0:06-0:07 Mom: "Ask [[Rae]] now."\n')
    assert take(cues((1, 2, "Dad: The creek"), (2.5, 3, "Froze."), (6, 7, "Mom: Ask Ray now."))) == [
        '@0:01-0:02 Dad: "The creek" (private)',
        "@0:02-0:02.5 Private",
        '@0:02.5-0:03 Dad: "Froze." (private)',
        '@0:06-0:07 Mom: "Ask [[Rae]] now."',
    ]
    assert "correct it by hand" in take.told


def test_a_speaker_is_renamed_in_one_step_and_stays_renamed(record, rummy, take):
    take(SHAPES / "speakers.vtt")
    assert 'rename "' in take.told and '"SPEAKER_01" NAME' in take.told
    assert rummy("audio", "rename", record, "speaker_01", "mom").stdout == "Renamed speaker_01 on 1 line.\n"
    assert take(SHAPES / "speakers.vtt")[2] == '@0:06-0:07 Mom: "Your draw."'
    assert "did you mean June" in rummy("audio", "rename", record, "Jun", "Sue").stderr
    assert "cannot be a name" in rummy("audio", "rename", record, "June", "Private").stderr


def test_a_hidden_speaker_stays_hidden_under_a_new_name(record, rummy):
    record.write_text(HEADER + '@0:01 Story: One\nTold by: Mom and [[Rae]]\n@0:01 [[Rae]]: "Hello."\n')
    rummy("audio", "rename", record, "Rae", "Ray")
    assert record.read_text().splitlines()[4:] == ["Told by: Mom, [[Ray]]", '@0:01 [[Ray]]: "Hello."']


@pytest.mark.parametrize(
    ("content", "lines"),
    [
        ("0:01 Dad: It was 3 <v 4\nand 5 > 4.\n", ['@0:01 Dad: "It was 3 <v 4 and 5 > 4."']),
        (json.dumps([{"start": 1, "speaker": "Dad", "text": f"\0{CREEK}"}]), BOTH[:1]),
        (f"0:01 Dad: {CREEK}\n0:06 [Music]\nMom: Oh.\n0:06 Mom: Your draw.\n", [BOTH[0], 'Mom: "Oh."', BOTH[1]]),
    ],
    ids=["a tag that is not closed", "a zero byte", "words with no time below what is not speech"],
)
def test_odd_words_come_in_once(take, content, lines):
    assert take(content) == lines


@pytest.mark.parametrize("was_begun", [False, True], ids=["a new line", "a line that the record has"])
def test_a_reply_with_no_time_is_not_taken_for_the_same_words_earlier(take, was_begun):
    start = f"0:01 Dad: {CREEK}\nMom: Oh.\n"
    take(start + "0:06 Dad: I fell in.\n" * was_begun)
    lines = take(f"{start}0:06 Dad: I fell in.\nMom: Oh.\n")
    assert lines == [BOTH[0], 'Mom: "Oh."', '@0:06 Dad: "I fell in."', 'Mom: "Oh."']
