"""An evening at the table: which game to keep, its rules and its players, and any games that follow."""

from __future__ import annotations

import datetime
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

from archive.errors import Advice, ArchiveError, Choice, shown
from archive.recorder import clock
from archive.recorder.dialogue import Dialogue
from archive.recorder.screen import Quit, Screen, Suggester, is_quit, starting_with
from archive.recorder.seats import read_names, seats_now
from archive.recorder.sitting import Sitting
from archive.store.files import Busy, first_free, locked
from archive.store.folder import RECORD_ENDINGS, Archive
from archive.store.people import slip_for
from archive.store.records import RecordFile, read_record
from archive.store.session import Insert, Session, edited
from engine.checker.results import Replay
from engine.notation.parsing import parse
from engine.notation.record import Record
from engine.notation.spelling import spell
from engine.notation.statements import Field, Players
from engine.notation.text import fold, partners_in
from engine.notation.times import spell_time
from engine.rules import Rules, RulesError, rules_named
from engine.wording import counted, listed

_HEADER_LINES = 25
_DAYS_LIKELY_RESUMED = 14
_T = TypeVar("_T")


class Setup(NamedTuple):
    """As much as is settled of a game that has yet to start."""

    rules: str = ""
    players: tuple[str, ...] = ()
    house: tuple[str, ...] = ()

    @classmethod
    def like(cls, game: Replay) -> Setup:
        house = tuple(line.text for line in game.record.header.house)
        return cls(game.rules.name if game.rules else "", seats_now(game.record), house)


@contextmanager
def sole_recorder(archive: Archive, path: Path) -> Iterator[Session]:
    with ExitStack() as stack:
        try:
            stack.enter_context(locked(path, "record", wait=0))
        except Busy:
            raise Busy(
                f"another 'rummy record' is keeping {shown(path)}; carry on in that window, or quit it first"
            ) from None
        session = Session(archive, path)
        session.check_writable()
        yield session


def today(*, days_ago: int = 0) -> str:
    return (datetime.date.today() - datetime.timedelta(days_ago)).isoformat()


def games_folder(folder: Path) -> Path:
    """Return where a new record goes."""
    return folder / "games" if (folder / "games").is_dir() else folder


def path_for_today(folder: Path) -> Path:
    folder = games_folder(folder)
    return folder / first_free(today(), ".rummy", lambda name: not os.path.lexists(folder / name))


def record_path(path: Path) -> Path:
    """A name without the ending gets it, or the archive would never see the game."""
    if path.name.lower().endswith(RECORD_ENDINGS):
        return path
    if path.is_file():
        raise ArchiveError(f"{path} is not a record: its name does not end in .rummy")
    return path.with_name(f"{path.name}.rummy")


def _headers(archive: Archive) -> Iterator[tuple[Path, Record]]:
    with suppress(ArchiveError):  # An offer is not worth failing for.
        for path in archive.records():
            with suppress(ArchiveError):
                yield path, parse("\n".join(RecordFile.open(path).lines[:_HEADER_LINES]))


def _latest_first(archive: Archive) -> Iterator[tuple[Path, Replay]]:
    """Yield the games by date, and within a day by which was written to last."""
    dated = []
    for path, header in _headers(archive):
        with suppress(OSError):
            dated.append((header.date.sort_key if header.date else "", path.stat().st_mtime_ns, path))
    games = ((path, archive.replay(read_record(path))) for *_, path in sorted(dated, reverse=True))
    return ((path, game) for path, game in games if game.rules)


def last_game(archive: Archive) -> tuple[Path, Replay] | None:
    return next(_latest_first(archive), None)


def last_unfinished(archive: Archive) -> tuple[Path, Replay] | None:
    """Return a game to carry on with, if the last day of play left one. A tally with no end lasts only the night."""
    latest = None
    for path, game in _latest_first(archive):
        day = game.record.date.sort_key if game.record.date else ""
        if len(day) < len(today()) or day != (latest := latest or day):
            return None
        lasts = day >= today(days_ago=1) or (game.hands and game.rules and game.rules.has_end)
        if lasts and not game.winners and game.record.players:
            return path, game
    return None


def check_seats(rules: Rules, players: Sequence[str]) -> None:
    if len(players) > rules.most_players:
        raise ArchiveError(f"{rules.title} seats at most {rules.most_players}, not {len(players)}")


def write_header(book: Session, setup: Setup) -> None:
    """Adds what the record lacks, and refuses to contradict what it has."""
    record, rules = book.game.record, book.game.rules
    if setup.players and record.players and setup.players != seats_now(record):
        raise ArchiveError(
            Advice("this record already has its players; leave out ", Choice("players"), ", and type join or leave")
        )
    if setup.rules and rules and (record.has_game or any(record.fields("Rules"))) and setup.rules != rules.name:
        raise ArchiveError(Advice(f"this record is already a game of {rules.title}; leave out ", Choice("rules")))
    header = [Field("Date", today())] if not record.lines else []
    if setup.rules and not any(record.fields("Rules")) and not (rules and record.has_game):
        header += [Field("Rules", setup.rules), *(Field("House", text) for text in setup.house)]
    players = [Players(setup.players)] if setup.players and not record.players else []
    if header or players:
        at = record.hands[0].heading.number - 1 if record.hands else len(book.lines)
        lines = edited(book.lines, Insert(at, [*map(spell, header), *map(spell, players)]))
        if not record.hands:
            book.check(lines)
        book.commit(lines)
        book.forget_edits()


def keep_score(screen: Screen, archive: Archive, path: Path | None, setup: Setup, *, by_turns: bool) -> None:
    try:
        last = None if path and path.exists() else last_game(archive)
        if path is None:
            unfinished = last_unfinished(archive) if setup == Setup() else None
            path = unfinished[0] if unfinished and _wants_to_resume(screen, *unfinished) else path_for_today(Path())
        while True:
            with sole_recorder(archive, path) as book:
                if book.game.record.too_new or (any(book.lines) and not book.game.record.lines):
                    raise ArchiveError(f"{shown(path)}: {book.game.problems[0].message}")
                write_header(book, _completed(screen, book, setup, Setup.like(last[1]) if last else Setup()))
                _greet(screen, book)
                sitting = Sitting(book, screen, by_turns=by_turns)
                again = Dialogue(sitting).run()
            screen.say(f"Saved in {shown(path)}." if path.exists() else f"{shown(path)} is no longer there.")
            if not again:
                break
            path, setup, by_turns = path_for_today(path.parent), Setup.like(book.game), sitting.by_turns
    except (KeyboardInterrupt, EOFError):
        screen.say("No game was started.")
        return
    if not book.game.winners and path.exists():
        name = shown(path)
        screen.say("To carry on: rummy record " + (f'"{name}"' if " " in name else name))


def _wants_to_resume(screen: Screen, path: Path, game: Replay) -> bool:
    assert game.record.date
    day = game.record.date.sort_key
    about = f"{listed(seats_now(game.record))}, {counted(len(game.hands), 'hand')}"
    which = "Today's game" if day == today() else f"The game of {day}"
    screen.say(f"{which} in {shown(path)} is not finished ({about}).")
    return screen.agrees("Carry on with it?", usually=day >= today(days_ago=_DAYS_LIKELY_RESUMED))


def _completed(screen: Screen, book: Session, setup: Setup, last: Setup) -> Setup:
    """Asks for what neither the record nor the command line says."""
    record, settings = book.game.record, book.archive.settings
    rules = book.game.rules
    if setup.rules:
        rules = settings.rule_sets[setup.rules]
    elif not rules and not any(record.fields("Rules")):
        for number, choice in enumerate(settings.rule_sets.values(), 1):
            screen.say(f"  {number}  {choice.title}")
        usual = last.rules or settings.default_rules or next(iter(settings.rule_sets))
        names = starting_with(list(settings.rule_sets))
        rules = _asked(screen, "Which game?", usual, "a number or a name", names, lambda text: _rules(book, text))
        setup = setup._replace(rules=rules.name)
        if last.house and rules.name == last.rules:
            screen.say(f"The last game had house rules: {'; '.join(last.house)}")
            setup = setup._replace(house=last.house if screen.agrees("Use them again?", usually=True) else ())
    if not setup.players and not record.players:

        def read_players(text: str) -> tuple[str, ...]:
            players = read_names(text, last.players)
            if rules:
                check_seats(rules, players)
            return players

        usual = ", ".join(last.players)
        hint = "Enter for the same, or Tab to change them" if usual else "clockwise, with commas: Mom, Dad, Gran"
        players = _asked(screen, "Who is playing?", usual, hint, starting_with([usual]), read_players)
        setup = setup._replace(players=players)
        known = (name for _, header in _headers(book.archive) for name in header.players)
        _query_new_names(screen, players, [*settings.people.every_name, *known])
    return setup


def _query_new_names(screen: Screen, players: tuple[str, ...], known: list[str]) -> None:
    """A slip here would split one person's games between two."""
    known = [name for player in known for name in partners_in(player)]
    present = [name for player in players for name in partners_in(player)]
    absent = [name for name in known if fold(name) not in map(fold, present)]
    for name in present:
        if fold(name) not in map(fold, known) and (meant := slip_for(name, absent)):
            screen.say(f"  ! {name} is a new name. If you meant {meant}, type: rename {name} to {meant}", "yellow")


def _asked(screen: Screen, prompt: str, usual: str, hint: str, suggest: Suggester, read: Callable[[str], _T]) -> _T:
    while True:
        text = screen.ask(prompt + (f" [{usual}]" if usual else ""), hint, suggest) or usual
        if is_quit(text):
            raise Quit
        try:
            return read(text)
        except (ArchiveError, RulesError) as error:
            screen.complain(str(error))


def _rules(book: Session, text: str) -> Rules:
    known = book.archive.settings.rule_sets
    by_number = {str(number): rules for number, rules in enumerate(known.values(), 1)}
    typed = text.lower()
    begun = [rules for rules in known.values() if any(w.startswith(typed) for w in rules.name.lower().split("-"))]
    return by_number.get(text) or (begun[0] if len(begun) == 1 else rules_named(text, known))


def _greet(screen: Screen, book: Session) -> None:
    rules, seats = book.game.rules, seats_now(book.game.record)
    screen.say()
    if rules:
        aims = [rules.target and f" to {rules.target:,}", rules.hands and f" over {counted(rules.hands, 'hand')}"]
        aim = " or".join(aim for aim in aims if aim) + ", lowest wins" * (rules.win == "lowest")
        screen.say(f"{rules.title}{aim}, for {counted(len(seats), 'player')}: {', '.join(seats)}", "bold")
    screen.say(f"Each entry is saved in {shown(book.path)}. At any time: undo, help or quit.")
    if (seconds := clock.reading(book.lines)) is not None:
        screen.say(f"The clock is still running, at {spell_time(seconds)}. To end that: stop the clock")
