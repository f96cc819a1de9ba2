"""Everything that writes, each as one thing that a family does in a small archive."""

import os
from collections.abc import Callable
from io import BytesIO
from typing import NamedTuple
from unittest.mock import patch

from PIL import Image

from archive.app.wording import link
from archive.audio.labels import Label
from archive.audio.skips import Suggestion, add_skip
from archive.errors import ArchiveError
from archive.store.bin import bin_contents
from archive.store.caches import digest_of_text
from archive.store.folder import Archive
from archive.store.session import Session
from tests.archive.test_record_imports import ONE, THREE, TWO, sent
from tests.unlocking import ANOTHER, PASSPHRASE

GAME = (
    "rules: dirty-dora\nplayers: Mom, Dad\nAudio: tape.mp3\n@0:05-0:06 Private\n"
    "hand 1\n@0:01 mom: drew, threw 2c\nGap\nScore: 120, 30\nTotal: 210, 30\nhand 2\nScore: 5, 10\n"
)
SECRET = "zebra"
TALK = f'Audio: tape.mp3\n@0:01-0:04 Story: The creek\n@0:02 Dad: "The {SECRET} got out again."\n'
SHEET = "Game,Ann,Bo\n1,5,10\n1,20,0\n2,15,15\n"
FILES = {
    "rummy.toml": 'title = "Made up"\n\n[people]\n"Dad" = ["Pop"]\n',
    "a.rummy": GAME,
    "b.rummy": GAME,
    "c.rummy": "Title: A tape with no game, so far\n",
    "talk.rummy": TALK,
}


def picture(colour):
    Image.new("RGB", (8, 8), colour).save(file := BytesIO(), "PNG")
    return file.getvalue()


# What waits outside the archive, to be brought in.
DOWNLOADS = {
    "labels.txt": "3\t4\tLaughter\n",
    "corrected.txt": f"0:02 Dad: The {SECRET} got out again, he did.\n",
    "sheet.csv": SHEET,
    "cousin.rummy": "Title: From a cousin\n",
    "first.rummy.txt": sent(5, ONE, TWO),
    "again.rummy.txt": sent(9, ONE.replace("200", "210"), TWO, THREE),
    "paper.png": picture("red"),
    "another/paper.png": picture("blue"),
}


class Family(NamedTuple):
    """The ways in to one archive."""

    home: os.PathLike
    rummy: Callable
    app: object


def command(line, typed=""):
    """Like the others here, this gives an action, which returns what went wrong."""

    def act(family):
        result = family.rummy(*line.split(), input=typed)
        return result.output if "Error" in result.output or "could not be" in result.output else ""

    return act


def form(path, **fields):
    return lambda family: family.app.submit(path, **fields).get("error", "")


def upload(name, batch="0123abcd"):
    def act(family):
        file = family.home.parent / "in" / name
        return family.app.client.put(link(f"/add/{batch}", name=file.name), data=file.read_bytes()).json.get(
            "error", ""
        )

    return act


def drop(name, **fields):
    def act(family):
        batch = os.urandom(8).hex()
        return upload(name, batch)(family) or form(f"/add/{batch}", **fields)(family)

    return act


def typing(text, route="/edit/save", **more):
    def act(family):
        version = family.app.client.get(link("/edit/saved", file="c.rummy")).json["version"]
        answer = family.app.ask(route, {"text": text, "version": version, **more}, file="c.rummy")
        return answer.get("error", "changed meanwhile" * ("conflict" in answer))

    return act


def _mark(family):
    return family.app.tape_room("talk.rummy")("add", kind="private", time=8, end=9)


def _skip(family):
    skip = Suggestion(story="The creek", side=1, start=3, end=3.5, before=None, lines=[], after=None)
    try:
        return add_skip(Session(Archive(family.home), family.home / "talk.rummy"), skip)
    except ArchiveError as error:
        return str(error)


def _transcribe(family):
    with patch("archive.cli.audio_labels.draft_transcript", return_value=[Label((1, 2), "Whose deal is it?")]):
        return command("audio transcribe talk.rummy")(family)


def _settings_as_text(family):
    version = digest_of_text(*(family.home / "rummy.toml").read_text().splitlines())
    return form("/settings/text", version=version, text='title = "Typed out"')(family)


def _put_back(family):
    oldest = min((binned.id for binned in bin_contents(family.home)), default="")
    return form("/bin", id=oldest)(family)


def _withdraw_the_secret(family):
    (family.home / "talk.rummy").write_text(TALK.replace('again."', 'again." (private)'))


def _hide_a_player(family):
    (family.home / "a.rummy").write_text(GAME.replace("Dad", f"[[{SECRET}]]"))


def _seat_a_player(family):
    (family.home / "a.rummy").write_text(GAME.replace("Dad", SECRET))


class Writer(NamedTuple):
    act: Callable
    first: tuple[Callable, ...] = ()
    is_all_or_nothing: bool = False  # and not only file by file


_BUILD, _LOCK = command("build"), command("build --lock", PASSPHRASE)
_SHARE = command("share talk.rummy --story creek --embed -o out/creek.html")
_OUTBOX = form("/publish/share", what="talk.rummy|creek")
_PAD, _ZIP = command("pad -o pad --names"), command("build --zip out/site.zip")
_REMOVE, _OVERRULE = form("/remove", file="c.rummy"), typing("Title: Mine\n", isOverruling=True)

WRITERS = {
    "init": Writer(command("init more --shortcut")),
    "record": Writer(command("record a.rummy", "Hand 3\n")),
    "simulate": Writer(command("simulate --rules dirty-dora --games 1 --seed 1 -o bots")),
    "fmt": Writer(command("fmt")),
    "fix": Writer(command("check --fix", "y\ny\n")),
    "note": Writer(command("note a.rummy Hello")),
    "photo": Writer(command("note a.rummy --photo ../in/paper.png")),
    "rename": Writer(command("rename Dad Walter --yes"), is_all_or_nothing=True),
    "import a sheet": Writer(command("import ../in/sheet.csv --rules hillbilly")),
    "import a record": Writer(command("import ../in/cousin.rummy")),
    "import from the pad": Writer(command("import ../in/first.rummy.txt")),
    "merge from the pad": Writer(command("import ../in/again.rummy.txt"), (command("import ../in/first.rummy.txt"),)),
    "export": Writer(command("export -o hands.csv")),
    "attach": Writer(command("audio attach c.rummy ../in/side-b.mp3")),
    "shift": Writer(command("audio shift audio/tape.mp3 --offset 2")),
    "labels in": Writer(command("audio labels import a.rummy ../in/labels.txt")),
    "labels out": Writer(command("audio labels export talk.rummy -o track.txt")),
    "corrected transcript": Writer(command("audio labels import talk.rummy ../in/corrected.txt")),
    "speaker": Writer(command("audio rename talk.rummy Dad Walter")),
    "draft transcript": Writer(_transcribe),
    "skip": Writer(_skip),
    "checksums": Writer(command("audio verify")),
    "clip": Writer(command("audio clip talk.rummy --story creek -o creek.mp3")),
    "site": Writer(_BUILD, (_BUILD, _withdraw_the_secret)),
    "zip": Writer(_ZIP, (_seat_a_player, _ZIP, _hide_a_player)),
    "lock": Writer(_LOCK, (_BUILD,)),
    "new passphrase": Writer(command("build --lock", ANOTHER), (_LOCK,)),
    "invitations": Writer(command("invite https://example.org", PASSPHRASE), (_LOCK,)),
    "shared story": Writer(_SHARE, (_SHARE, _withdraw_the_secret)),
    "pad alone": Writer(_PAD, (_seat_a_player, _PAD, _hide_a_player)),
    "app: welcome": Writer(form("/start", family="Miller", rules="hillbilly", shortcut="on")),
    "app: a story to hand over": Writer(_OUTBOX, (_OUTBOX, _withdraw_the_secret)),
    "app: the site to hand over": Writer(form("/publish/zip"), (_BUILD,)),
    "app: new game": Writer(form("/new", Title="Tonight", Players="Ann, Bo", Rules="hillbilly")),
    "app: save": Writer(typing("Title: Mine\n")),
    "app: overrule": Writer(_OVERRULE),
    "app: give way": Writer(typing("Title: Mine\n", "/edit/give-way")),
    "app: mark": Writer(_mark),
    "app: upload": Writer(upload("paper.png")),
    "app: add a tape": Writer(drop("side-b.mp3", Title="Side B")),
    "app: add a photo": Writer(drop("paper.png", Title="The paper")),
    "app: title": Writer(form("/settings", title="Ours", rules="hillbilly")),
    "app: person": Writer(form("/settings/person", name="Dad", remove="yes")),
    "app: rules": Writer(form("/settings/rules", name="", extends="hillbilly", title="Our way", target="300")),
    "app: settings as text": Writer(_settings_as_text),
    "app: to the bin": Writer(_REMOVE),
    "app: from the bin": Writer(_put_back, (_REMOVE,)),
    "app: a version from the bin": Writer(_put_back, (_OVERRULE,)),
    "app: lock off": Writer(form("/publish/unlock", sure="yes"), (_LOCK,)),
}

# Besides each writer and itself, these want the same file.
RIVALS = {
    "photo": [command("note b.rummy --photo ../in/another/paper.png")],
    "note": [command("note a.rummy Goodbye")],
    "rename": [command("note b.rummy Goodbye")],
    "app: person": [WRITERS["app: title"].act],
    "app: save": [_REMOVE],
    "app: to the bin": [WRITERS["app: save"].act],
    "merge from the pad": [command("note 2026-12-24.rummy Goodbye")],
}
