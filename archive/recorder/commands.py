"""What can be typed at any of the recorder's prompts: its commands, and lines of the notation itself."""

from __future__ import annotations

import os
import re
import string
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from archive.errors import ArchiveError, shown
from archive.recorder import clock
from archive.recorder.corrections import before_last_entry, fix
from archive.recorder.displays import show_sheet
from archive.recorder.questions import Prompt, is_followed, table_now, with_next_hand
from archive.recorder.screen import Quit
from archive.recorder.seats import after_joining, after_leaving, name_among, read_names, seats_now, short_names
from archive.recorder.shorthand import in_standard_words, with_guess, without_sic
from archive.recorder.sitting import Again, Sitting
from archive.store.folder import record_stem
from archive.store.notes import note_lines, photo_lines, speech_lines
from archive.store.renaming import NewName, names_in, with_new_name
from archive.store.session import Replace, edited
from engine.notation.lines import LineReader, layout_of
from engine.notation.record import belongs_to_a_hand
from engine.notation.spelling import spell, spell_line
from engine.notation.statements import (
    GAP,
    Audio,
    Dealer,
    Field,
    Figures,
    HandStart,
    Line,
    Misread,
    Players,
    Publish,
    Speech,
    Unreadable,
    Wild,
)
from engine.notation.text import fold, plain
from engine.notation.times import read_span
from engine.table.position import Phase

_ONE_TO_A_RECORD = ("Title", "Date", "Place", "Rules")
_ANSWERS_HELP = """\
Points: a number (165), a sum (100+50+15, 3x10), the cards (as ah jk), or ?.
Turns: kd is "draw, discard KD", and ? is a discard that nobody saw.
  d draw · t take · t 7d down to the 7D · t3 three cards
  m meld · l lay off · s swap · x discard
  With commas between them: t 7d, m 7d 7h 7s, l 9c, kd
  Or in your own words: draws, lays down three sevens, throws the king of clubs
Any line of the notation works too, such as Title: Christmas Eve"""


def is_notation(text: str) -> bool:
    return text.startswith((">", "#", "@")) or ":" in text or re.fullmatch(r"(?i)hand *[0-9?]*", text) is not None


def enter_line(sitting: Sitting, text: str) -> None:
    book = sitting.book
    line = _read(sitting, text)
    says = line.says
    if isinstance(says, Unreadable):
        raise ArchiveError(with_guess(says.problem.message, says.guesses))
    if line.mark == "private" and isinstance(says, Players | Dealer | Wild):
        raise ArchiveError("that line cannot be private by itself; type Publish: no to withhold the game")
    if isinstance(says, Players):
        reseat(sitting, says.names)
    elif isinstance(says, Publish | Field):
        sitting.save(_with_header_line(sitting, line))
    elif isinstance(says, Dealer | Wild):
        layout = layout_of(text)
        question = Prompt("dealer" if isinstance(says, Dealer) else "wild")
        sitting.reply(layout.plain[layout.value : layout.end], line.sic, question)
    elif isinstance(says, HandStart):
        sitting.add([*book.lines, "", spell_line(line)])
    elif belongs_to_a_hand(says):
        sitting.add_play(in_standard_words(book, [*sitting.hand_in_play().lines, spell_line(line)]))
    else:
        sitting.add([*book.lines, spell_line(line) if says else text])


def _read(sitting: Sitting, text: str) -> Line:
    record = sitting.book.game.record
    reader = LineReader(record.players)
    reader.bare_order = seats_now(record)  # Safe even after the seats change, since the names are then written out.
    line = reader.read(0, text)
    if isinstance(line.says, Unreadable):
        reader.players = short_names(record.players) | reader.players
        line = reader.read(0, text)
    if isinstance(line.says, Figures) and line.says.key == "Score":
        missing = [player for player in reader.bare_order if player not in dict(line.says.figures)]
        if missing:
            raise ArchiveError(f"there is no figure for {missing[0]}; write {missing[0]} ? if nobody knows it")
    return line


def _with_header_line(sitting: Sitting, line: Line) -> list[str]:
    record, lines = sitting.book.game.record, list(sitting.book.lines)
    key = line.says.key if isinstance(line.says, Field) else ""
    if old := next(record.fields(key), None) if key in _ONE_TO_A_RECORD else None:
        lines[old[0].number - 1] = spell_line(
            line._replace(remark=line.remark or old[0].remark, mark=line.mark or old[0].mark)
        )
    else:
        header = [other.number for other in record.opening if isinstance(other.says, Field | Players)]
        lines.insert(max(header, default=0), spell_line(line))
    return lines


def reseat(sitting: Sitting, seats: tuple[str, ...]) -> None:
    book, stage = sitting.book, sitting.stage
    record = book.game.record
    if stage.in_play and not stage.fresh:
        begun = (line for line in stage.hand.written.lines if belongs_to_a_hand(line.says))
        if any(not isinstance(line.says, Dealer | Wild) for line in begun):
            raise ArchiveError(f"the seats can only change between hands; finish hand {stage.hand.number} first")
    seatings = [line for line in record.lines if isinstance(line.says, Players)]
    if seatings and not record.has_game:
        sitting.save(edited(book.lines, Replace(seatings[-1].number, spell(Players(seats)))))
    else:
        sitting.add([*book.lines, spell(Players(seats))])


def needs_gap(sitting: Sitting) -> bool:
    """Whether the hand's turns are being followed, and have not reached its end."""
    stage = sitting.stage
    moves = stage.hand.moves if stage.question.topic == "turn" else []
    return bool(moves) and moves[-1].position.phase is not Phase.OVER


def start_next_hand(sitting: Sitting) -> None:
    """Leaves the last hand as it is: incomplete, broken, or the one that won the game."""
    book, stage = sitting.book, sitting.stage
    if stage.fresh or book.game.rules is None:
        raise ArchiveError("the next hand has already begun" if stage.fresh else "the header needs mending; type fix")
    lines = [*book.lines, spell(GAP)] if needs_gap(sitting) else book.lines
    sitting.add(with_next_hand(book, lines, " (sic)" if stage.question.topic == "won" else ""))


class Command(NamedTuple):
    run: Callable[[Sitting, str], None]
    example: str = ""  # empty for another name of a command
    meaning: str = ""
    takes_text: bool = True


def command_in(text: str) -> tuple[Command, str] | None:
    """The command that an entry starts with, and the rest of the entry."""
    match = _COMMAND.fullmatch(text)
    if not match:
        return None
    command, rest = COMMANDS[" ".join(match[1].lower().split())], match[2] or ""
    return (command, rest) if command.takes_text or not rest else None


def _undo(sitting: Sitting, _: str) -> None:
    book = sitting.book
    earlier = None if book.can_undo else before_last_entry(book)
    if earlier is not None and book.edited_elsewhere:
        last = next(line for line in reversed(book.lines) if line.strip())
        if not sitting.screen.agrees(f"  The last line may be someone else's: {last}  Remove it?", usually=False):
            return
    change = book.undo(earlier)
    for line in filter(None, change.removed):
        sitting.screen.say(f"  Undone: {line}", "yellow")
    sitting.report(change._replace(removed=[]))


def _redo(sitting: Sitting, _: str) -> None:
    sitting.report(sitting.book.redo())


def _note(sitting: Sitting, text: str) -> None:
    sitting.add([*sitting.book.lines, *note_lines(text)])


def _say(sitting: Sitting, text: str) -> None:
    """A player's name can go without a colon. Anyone else's needs one, to show where it ends."""
    names = [*sitting.book.game.record.players]
    names += [line.says.speaker for line in sitting.book.game.record.lines if isinstance(line.says, Speech)]
    called = short_names(sitting.book.game.record.players) | {name: name for name in names}
    for name in sorted(called, key=lambda name: (len(name), name in names), reverse=True):
        after = text[len(name) : len(name) + 1]
        is_whole = after == ":" or (after == " " and (name in names or ":" not in text))
        if fold(text[: len(name)]) == fold(name) and is_whole:
            speaker, words = called[name], text[len(name) + 1 :].strip()
            break
    else:
        speaker, colon, words = (part.strip() for part in text.partition(":"))
        if not colon or not speaker:
            raise ArchiveError("say who said it, as in: say Gran: I was saving that!")
    quoted = plain(words)
    is_quoted = len(quoted) > 1 and quoted[0] == quoted[-1] == '"' and quoted.count('"') == 2
    sitting.add([*sitting.book.lines, *speech_lines(speaker, words[1:-1] if is_quoted else words)])


def _file_and_rest(text: str) -> tuple[Path, str]:
    """The longest start of `text` that names a file. A terminal quotes or escapes the name of one dropped on it."""
    for end in reversed([match.end() for match in re.finditer(r"\S+", text)]):
        name = text[:end].strip("\"'")
        for spelling in (name, name.replace("\\ ", " ")):
            if os.path.isfile(path := os.path.expanduser(spelling)):  # noqa: PTH111, PTH113 (these never raise)
                return Path(path), text[end:].strip()
    raise ArchiveError(f"there is no file '{text}'" if text else "the file's name is missing")


def _photo(sitting: Sitting, text: str) -> None:
    book = sitting.book
    sitting.add([*book.lines, *photo_lines(book.archive, book.path, *_file_and_rest(text))])


def _start_clock(sitting: Sitting, text: str) -> None:
    if clock.reading(sitting.book.lines) is not None:
        raise ArchiveError("the clock is already running; for a new recording, first type: stop the clock")
    try:
        (seconds, _), end = read_span(written := f"@{text.removeprefix('at ') or '0:00'}")
        if written[end:]:
            raise Misread("more follows the time")
    except Misread:
        raise ArchiveError(f"'{text}' is not a time; if the recording is already running: clock 12:41") from None
    book, started = sitting.book, clock.start_line(seconds)
    if clock.needs_new_recording(book.game.record, seconds):
        # Without an `Audio:` line between them, both runs would be taken for one recording.
        name = f"{record_stem(book.path.name)}-line-{len(book.lines) + 1}.m4a"
        sitting.add([*book.lines, spell(Audio(name)), started])
        sitting.screen.say(f"  This is a new recording. Afterwards, save it in the audio folder as {name}")
    else:
        sitting.add([*book.lines, started])
        sitting.screen.say("  Each entry now gets its time. Afterwards, to add the recording:")
        sitting.screen.say(f'  rummy audio attach "{shown(book.path)}" MEMO')


def _stop_clock(sitting: Sitting, _: str) -> None:
    if clock.reading(sitting.book.lines) is None:
        raise ArchiveError("the clock is not running")
    sitting.add([*sitting.book.lines, clock.STOPPED])


def _turns(sitting: Sitting, _: str) -> None:
    if sitting.book.game.rules and not sitting.book.game.rules.has_cards:
        raise ArchiveError("a plain tally has no turns")
    sitting.by_turns = True
    hand = sitting.stage.hand if sitting.stage.in_play else None
    too_late = hand is None or hand.finished or hand.facts.gap
    sitting.screen.say(f"  Logging every turn{', from the next hand' if too_late else ''}. Type pad to stop.")


def _pad(sitting: Sitting, _: str) -> None:
    stage = sitting.stage
    if stage.in_play and is_followed(stage.hand) and not stage.hand.finished:
        sitting.add([*sitting.book.lines, spell(GAP)])
    sitting.by_turns = False
    sitting.screen.say("  Keeping just the score. Type turns to log every turn.")


def _answering(question: Prompt) -> Callable[[Sitting, str], None]:
    return lambda sitting, text: sitting.reply(*without_sic(text), question)


def _keyed(key: str) -> Callable[[Sitting, str], None]:
    return lambda sitting, text: enter_line(sitting, f"{key}: {text}")


def _dealt(sitting: Sitting, text: str) -> None:
    name, _, cards = text.partition(" ")
    player = name_among(name, sitting.hand_in_play().hand.written.seats)
    sitting.reply(*without_sic(cards), Prompt("face-up", player))


def _call_rummy(sitting: Sitting, text: str) -> None:
    """`rummy Ann`, with the card or its spread after the name if need be."""
    stage = sitting.hand_in_play()
    position = table_now(stage.hand) if stage.question.topic == "turn" else None
    if position is None:
        raise ArchiveError("a call of rummy is kept only among a hand's turns; otherwise count the card as played")
    name, *rest = re.split(r"(?i) +(?=on |\d|(?:[ajqk][cdhs♣♦♥♠]|jk)\b|\(?sic\b)", text, maxsplit=1)
    try:
        caller = name_among(name, position.players)
    except ArchiveError as error:
        raise ArchiveError(f"say who called it, as in: rummy {position.player} ({error})") from None
    top = "" if rest and not re.match(r"(?i)on |\(?sic", rest[0]) else position.pile[-1].code if position.pile else "?"
    words, sic = without_sic(" ".join([top, *rest]).strip())
    enter_line(sitting, f"{caller}: rummy {words}{' (sic)' * sic}")


def _rename(sitting: Sitting, text: str) -> None:
    """`rename Gram to Gran`, in this record. The `to` is needed only if a name has several words."""
    book = sitting.book
    names = re.split(r"(?i) +(?:to|as) +|, *", text, maxsplit=1)
    names = names if len(names) == 2 else text.split()
    if len(names) != 2:
        raise ArchiveError("say the old name and the new one, as in: rename Gram to Gran")
    old = name_among(names[0], names_in(book.record))
    new = string.capwords(names[1]) if names[1].islower() and not old.islower() else names[1]
    sitting.save(with_new_name(book.record, NewName(old, new), book.archive.settings.people))
    sitting.screen.say(f'  That is this game. For the whole archive: rummy rename "{old}" "{new}"')


def _sheet(sitting: Sitting, _: str) -> None:
    show_sheet(sitting.screen, sitting.book.game, sitting.complete_hands)


def _restore(sitting: Sitting, _: str) -> None:
    sitting.book.restore()
    sitting.screen.say(f"  {shown(sitting.book.path)} has been written again.")


def _again(sitting: Sitting, _: str) -> None:
    if sitting.book.game.winners or sitting.screen.agrees("  Nobody has won yet. Start a new game?", usually=False):
        raise Again


def _quit(sitting: Sitting, _: str) -> None:
    raise Quit


def _help(sitting: Sitting, _: str) -> None:
    for command in COMMANDS.values():
        if command.example:
            sitting.screen.say(f"  {command.example:<24}{command.meaning}")
    for line in ("", *_ANSWERS_HELP.splitlines()):
        sitting.screen.say(line)


def _word(run: Callable[[Sitting, str], None], example: str = "", meaning: str = "") -> Command:
    return Command(run, example, meaning, takes_text=False)


COMMANDS = {
    "undo": _word(_undo, "undo", "take back the last entry"),
    "redo": _word(_redo, "redo", "put it back"),
    "fix": Command(fix, "fix 3", "correct hand 3 (or one line: fix line 17)"),
    "sheet": _word(_sheet, "sheet", "show every hand so far"),
    "score": Command(_keyed("Score"), "score 450 0 35", "give a hand's scores outright, in seat order"),
    "adjust": Command(_keyed("Adjust"), "adjust Dad -100", "a penalty, or a newcomer's stake"),
    "note": Command(_note, "note The dog ate a 7", "a note"),
    "say": Command(_say, "say Gran: Not again!", "something said"),
    "photo": Command(_photo, "photo paper.jpg", "a picture, with a caption if you like"),
    "join": Command(
        lambda sitting, text: reseat(sitting, after_joining(sitting.book.game.record, text)),
        "join Ann after Dad",
        "someone sits down",
    ),
    "leave": Command(
        lambda sitting, text: reseat(sitting, after_leaving(sitting.book.game.record, text)),
        "leave Dad",
        "someone gets up, and keeps their total",
    ),
    "seats": Command(
        lambda sitting, text: reseat(sitting, read_names(text, sitting.book.game.record.players)),
        "seats Dad, Ann, Mom",
        "new places",
    ),
    "rename": Command(_rename, "rename Gram to Gran", "correct a name, all through this game"),
    "dealer": Command(_answering(Prompt("dealer")), "dealer Mom", "change this hand's dealer (or: wild 7)"),
    "wild": Command(_answering(Prompt("wild"))),
    "dealt": Command(_dealt, "dealt Mom 2c 7h ...", "the cards that someone was dealt"),
    "turns": _word(_turns, "turns", "log every turn"),
    "rummy": Command(_call_rummy, "rummy Ann", "Ann calls rummy on the discard"),
    "pad": _word(_pad, "pad", "go back to keeping just the score"),
    "gap": _word(_pad),
    "out nobody": _word(lambda sitting, _: sitting.reply("nobody", False, Prompt("out"))),
    "next": _word(lambda sitting, _: start_next_hand(sitting), "next", "leave this hand as it is, and deal again"),
    "play on": _word(lambda sitting, _: start_next_hand(sitting)),
    "start the clock": Command(_start_clock, "start the clock", "time each entry, to go with a voice memo"),
    "start clock": Command(_start_clock),
    "clock": Command(_start_clock),
    "stop the clock": _word(_stop_clock, "stop the clock", "stop timing"),
    "stop clock": _word(_stop_clock),
    "restore": _word(_restore),
    "again": _word(_again, "again", "start a new game with the same players"),
    "help": _word(_help),
    "quit": _word(_quit, "quit", "stop for now (so does Ctrl-C)"),
    "exit": _word(_quit),
}
_NAMES = "|".join(name.replace(" ", " +") for name in sorted(COMMANDS, key=len, reverse=True))
_COMMAND = re.compile(rf"/?({_NAMES})(?:\s+(.*))?", re.IGNORECASE | re.DOTALL | re.ASCII)
