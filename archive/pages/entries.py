"""A record's lines as the entries of its page: turns in words, talk, notes and photos, each with a link of its own."""

from __future__ import annotations

import itertools
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from typing import NamedTuple

from markupsafe import Markup, escape

from archive.pages.frames import changed_spreads
from archive.pages.published import Published
from engine.analysis.results import Moment
from engine.cards import (
    CARD_NAMES,
    JOKER,
    MORE,
    RANK_LETTERS,
    SOME_WILD,
    SUIT_FACES,
    SUIT_WORDS,
    UNKNOWN,
    Card,
    alternatives,
    rank_plural,
)
from engine.checker.certainty import Guess
from engine.checker.results import HandResult
from engine.notation import statements as s
from engine.notation.spelling import spell
from engine.notation.statements import Counted, Dealt
from engine.problems import Problem
from engine.table.moves import (
    WHOLE_PILE,
    Call,
    Described,
    Discard,
    Draw,
    EndTurn,
    Lay,
    Meld,
    Move,
    Named,
    Swap,
    Take,
    Tally,
)
from engine.table.position import Phase, Position
from engine.table.spreads import Spread
from engine.table.whereabouts import taken_by
from engine.wording import counted, listed

_NO_GUESS = Guess()
_A_GUESS = ' <em class="guess">(a guess)</em>'


@cache
def card_html(card: Card) -> str:
    if not card.known and (words := _in_words(card)):
        return words
    # The selector keeps a phone from drawing the suit as an emoji.
    text = "Joker" if card is JOKER else f"{card}\ufe0e" if card.suit else str(card)
    return f'<i class="r">{text}</i>' if card.suit in ("H", "D") else f"<i>{text}</i>"


def _in_words(card: Card) -> str:
    """Return what is known of a card, where its code would not say it."""
    if card is MORE or card is SOME_WILD:
        return "…" if card is MORE else "<i>a wild</i>"
    names = [CARD_NAMES[name.lower()] for name in alternatives(card)]
    if len(names) > 1:
        return " or ".join(map(card_html, names))
    suit = next((suit for suit, faces in SUIT_FACES.items() if faces == card.faces), None)
    return f"<i>a {SUIT_WORDS[suit][:-1]}</i>" if suit else ""


def with_cards(sentence: str) -> Markup:
    """Return a sentence with its cards drawn as they are in a turn."""

    def drawn(found: re.Match[str]) -> str:
        return card_html(CARD_NAMES[found[0].lower()])

    return Markup(re.sub(r"\b(?:10|[2-9AJQK])[♠♥♦♣]", drawn, str(escape(sentence))))


def _cards(cards: Iterable[Card]) -> str:
    return " ".join(map(card_html, cards))


@lru_cache(maxsize=1024)
def _named_card(card: Card, part: Card | None, is_guess: bool = False) -> str:
    if part is None or card.could_be(part):
        return card_html(card)
    meaning = card_html(part) if part.known else RANK_LETTERS[part.rank]
    return f"{card_html(card)} <small>as {meaning}{_A_GUESS * is_guess}</small>"


def _named(cards: Iterable[Named]) -> str:
    return " ".join([_named_card(*named) for named in cards])


def written_move(move: Move) -> str:
    """All that the record says of a move."""
    match move:
        case Draw(card):
            return f'draws<span class="secret"> {card_html(card)}</span>' if card is not UNKNOWN else "draws"
        case Take(count=count) if count == WHOLE_PILE:
            return "takes the whole pile"
        case Take(cards, count):
            return f"takes {_cards(cards)}" if cards else "takes the top card" if count == 1 else f"takes {count} cards"
        case Meld(named):
            return f"spreads {_named(named)}"
        case Call(named, on):
            return f"calls rummy, and {written_move(Lay(named, on))}"
        case Lay(named, on):
            where = f" on {escape(on)}" if isinstance(on, Described) else ""
            return f"lays off {_named(named)}{where}"
        case Swap(card):
            return f"swaps {card_html(card)} for a wild"
        case Discard(card):
            return f"discards {'a card' if card is UNKNOWN else card_html(card)}"
        case EndTurn(claim):
            return {"float": "floats", "out": "goes out", None: ""}[claim]


def replayed_move(move: Move, before: Position, after: Position, guess: Guess) -> str:
    """With what the replay adds: which cards a take brought, and where a lay-off went."""
    match move:
        case Take():
            return f"takes {_cards(taken_by(before, after))}"
        case Meld():
            return "spreads " + " ".join(
                [_named_card(card, part, card in guess.meanings) for card, part, *_ in after.spreads[-1].cards]
            )
        case Lay() if after.spreads[0].kind != "loose":
            where = [_spread_name(after, after.spreads[index], before.seat) for index in changed_spreads(before, after)]
            doubt = _A_GUESS * bool(guess.places)
            return f"{written_move(replace(move, on=None))} on {listed(dict.fromkeys(where))}{doubt}"
        case Discard() if after.phase is Phase.OVER:
            return f"{written_move(move)} and goes out"
        case EndTurn():
            return written_move(EndTurn("out" if after.phase is Phase.OVER else "float"))
    return written_move(move)


def _spread_name(position: Position, spread: Spread, seat: int) -> str:
    whose = "the" if spread.owner == seat else f"{escape(position.players[spread.owner])}’s"
    if spread.kind == "loose":
        return f"{whose} spread"
    return (
        f"{whose} {rank_plural(spread.cards[0].stands_for.rank) if spread.kind == 'set' else SUIT_WORDS[spread.suit]}"
    )


def dealt_html(dealt: Dealt, *, face_up: bool) -> str:
    if dealt.is_count:
        return f"is dealt {counted(len(dealt.cards), 'card')}"
    shown, rest = (dealt.cards[:1], dealt.cards[1:]) if face_up else ((), dealt.cards)
    dots = "" if dealt.after_dots is None else f" … {_cards(dealt.after_dots)}"
    return f'is dealt {_cards(shown)} <span class="secret">{_cards(rest)}{dots}</span>'


def _cards_or_count(cards: Sequence[Card]) -> str:
    return counted(len(cards), "card") if all(card is UNKNOWN for card in cards) else _cards(cards)


def figures_text(paper: s.Figures) -> str:
    vague = {player: f"about {figure:,}" for player, figure in paper.rough}
    figures = (f"{player} {vague.get(player, '?') if n is None else f'{n:,}'}" for player, n in paper.figures)
    return f"{'Totals' if paper.key == 'Total' else 'Scores'}: {', '.join(figures)}."


def counted_html(count: Counted) -> str:
    def tally(cards: Tally) -> str:
        return counted(cards, "point") if isinstance(cards, int) else _named(cards) or "nothing"

    parts = [
        count.table is not None and f"has {tally(count.table)} on the table",
        count.caught is not None and f"is caught with {tally(count.caught)}",
        count.out and "is out",
    ]
    return listed(filter(None, parts))


class Cue(NamedTuple):
    sound: str
    start: float
    end: float | None
    address: str
    as_taped: Cue | None = None  # if `sound` is a story's own


@dataclass(slots=True)
class Entry:
    """`text` is HTML for play, and someone's own words for the rest. `frame` is the replay's position at its end."""

    kind: str  # play, turn, speech, note, story, photo or gap
    line: int
    who: str = ""
    text: str = ""
    anchor: str = ""
    turn: int = 0  # its number, if it starts one
    seat: int = -1
    frame: int = 0
    cue: Cue | None = None
    photo: str = ""
    is_at_fault: bool = False
    is_fragment: bool = False
    is_past_the_fault: bool = False  # so that the replay has no table for it
    is_extra: bool = False  # a line that is shown only to be pointed at, and is numbered apart from the others
    problems: list[Problem] = field(default_factory=list)
    remarks: list[Moment] = field(default_factory=list)

    @property
    def start_tag(self) -> Markup:
        """With the link to its turn. None of it is anyone's text, so a large build need not escape it."""
        seat = f' data-seat="{self.seat}"' if self.seat >= 0 else ""
        # With turns missing, a number would seem to say which turn of the hand this was.
        label, number = ("A play that was heard", "·") if self.is_fragment else (f"Turn {self.turn}", self.turn)
        look, label, number = ("no", label, number) if self.turn else ("here", "Link to this line", "#")
        link = f'<a class="{look}" href="#{self.anchor}" aria-label="{label}">{number}</a>'
        kind = self.kind + " fragment" * self.is_fragment + " unreplayed" * self.is_past_the_fault
        return Markup(f'<li id="{self.anchor}" class="{kind}" data-f="{self.frame}"{seat}>{link}')


def cues_of(published: Published) -> dict[int, Cue]:
    """By line, for those lines whose sound is published."""
    return {
        line.number: Cue(side.file, start, end, published.sounds[side.file].address(start))
        for side in published.game.record.timeline.sides
        if side.file in published.sounds
        for line, start, end in side.timed()
    }


def talk_entry(line: s.Line) -> Entry | None:
    match line.says:
        case s.Speech(speaker, text):
            return Entry("speech", line.number, speaker, text)
        case s.Note(text) if text:
            return Entry("note", line.number, text=text)
        case s.Story(title):
            return Entry("story", line.number, text=title)
        case s.Photo(file, caption):
            return Entry("photo", line.number, text=caption, photo=file)
    return None


class EntryMaker:
    def __init__(self, published: Published, remarks: Sequence[Moment]) -> None:
        self.cues = cues_of(published)
        rules = published.game.rules
        self._face_up = rules is not None and rules.deal == "turn-up"
        self._problems: defaultdict[int, list[Problem]] = defaultdict(list)
        for problem in published.game.problems:
            if problem.severity == "note":
                self._problems[problem.line].append(problem)
        self._faults = {problem.line for problem in published.game.problems if problem.severity == "error"}
        self._remarks: defaultdict[int, list[Moment]] = defaultdict(list)
        self.remarks_by_hand: defaultdict[int, list[Moment]] = defaultdict(list)
        for remark in remarks:
            self.remarks_by_hand[remark.hand].append(remark)
            self._remarks[remark.line].append(remark)

    def entries(self, lines: Sequence[s.Line], hand: HandResult | None, guesses: Mapping[int, Guess]) -> list[Entry]:
        """`hand` is None for the lines before the first one."""
        prefix = f"h{hand.number if hand else 0}"
        entries, counts = [], {"n": 0, "x": 0}
        for entry in self._entries(lines, hand, guesses):
            kind = "x" if entry.is_extra else "n"
            counts[kind] += not entry.turn
            entry.anchor = f"{prefix}-t{entry.turn}" if entry.turn else f"{prefix}-{kind}{counts[kind]}"
            entry.cue = self.cues.get(entry.line)
            entry.problems = self._problems.get(entry.line, entry.problems)
            entry.remarks = self._remarks.get(entry.line, entry.remarks)
            entries.append(entry)
        return entries

    def _entries(
        self, lines: Sequence[s.Line], hand: HandResult | None, guesses: Mapping[int, Guess]
    ) -> Iterator[Entry]:
        replayed, frames = _replayed_lines(hand, guesses)
        stop = hand.failure.line.number if hand and hand.failure and hand.broken else math.inf
        seats = hand.written.seats if hand else ()
        turns = {turn.lines[0][0].number: turn.number for turn in hand.written.turns} if hand else {}
        frame = 0
        for line in lines:
            says = line.says
            frame = frames.get(line.number, frame)
            entry: Entry | None
            if isinstance(says, s.Turn):
                moves = replayed.get(line.number) or filter(None, map(written_move, says.moves))
                player = says.player or _who_moved(hand, line.number)
                entry = Entry("turn", line.number, player, Markup(", ".join(moves)))
                entry.turn = turns.get(line.number, 0)
            else:
                entry = talk_entry(line) or self._play_entry(line) or self._extra_entry(line, hand)
            if entry:
                entry.is_fragment = bool(hand and line.number in hand.heard)
                entry.frame = frame
                entry.is_at_fault = line.number in self._faults
                entry.is_past_the_fault = line.number >= stop and entry.kind == "turn"
                entry.seat = seats.index(entry.who) if entry.who in seats else -1
                yield entry

    def _extra_entry(self, line: s.Line, hand: HandResult | None) -> Entry | None:
        """Return a line that has an error, or that is part of the little that is known of a hand."""
        if isinstance(line.says, s.Out) and hand and hand.heard:
            return Entry("play", line.number, _who_is_out(line.says), "is out", is_extra=True)
        if line.number in self._faults and line.says and not isinstance(line.says, s.Unreadable):
            return Entry("play", line.number, text=spell(line.says), is_extra=True)
        return None

    def _play_entry(self, line: s.Line) -> Entry | None:
        match line.says:
            case s.Dealt(player) as dealt:
                return Entry("play", line.number, player, Markup(dealt_html(dealt, face_up=self._face_up)))
            case s.Counted(player) as count:
                return Entry("play", line.number, player, Markup(counted_html(count)))
            case s.Mark("Gap"):
                return Entry("gap", line.number, text="Some turns are missing here.")
            case s.Mark("Resume"):
                return Entry("gap", line.number, text="Here the whole table can be seen.")
            case s.Held(player, cards):
                return Entry(
                    "play", line.number, player, Markup(f'holds <span class="secret">{_cards_or_count(cards)}</span>')
                )
            case s.PileSeen(cards):
                return Entry("play", line.number, text=Markup(f"In the pile: {_cards_or_count(cards)}"))
            case s.SpreadSeen(parts):
                shares = (f"{escape(player)} has {_named(cards)}" for player, cards in parts)
                return Entry("play", line.number, text=Markup(f"On the table: {listed(shares)}"))
            case s.Figures(_, _, rough) as paper if rough:
                return Entry("play", line.number, text=figures_text(paper))
            case s.Upcard(card) if card:
                return Entry("play", line.number, text=f"The pile starts with {card if card.rank else 'a card'}.")
        # The score sheet says the rest, so these lines only show if they have a time or something to add.
        if line.number not in self.cues and line.number not in self._problems:
            return None
        match line.says:
            case s.Dealer(player):
                return Entry("play", line.number, player, "deals")
            case s.Wild(rank) if isinstance(rank, int):
                return Entry("play", line.number, text=f"The wild rank is {RANK_LETTERS[rank]}.")
            case s.Out() as out:
                return Entry("play", line.number, _who_is_out(out), "is out")
            case s.Figures():
                return Entry("play", line.number, text="The scores are written down.")
        return None


def _who_is_out(out: s.Out) -> str:
    return "Nobody" if out.player is None else out.player or "Someone"


def _replayed_lines(
    hand: HandResult | None, guesses: Mapping[int, Guess]
) -> tuple[dict[int, list[str]], dict[int, int]]:
    """For each line that was replayed whole, its moves in words; and the frame at the end of every line."""
    moves: defaultdict[int, list[str]] = defaultdict(list)
    frames = {}
    numbers = itertools.count()
    for passage in hand.passages if hand else ():
        frames[passage.line], before = next(numbers), passage.opening
        for (line, _, move, after), frame in zip(passage.moves, numbers, strict=False):
            words = replayed_move(move, before, after, guesses.get(frame, _NO_GUESS))
            moves[line].append(f'<span data-f="{frame}">{words}</span>')
            frames[line], before = frame, after
    if hand and hand.failure:
        moves.pop(hand.failure.line.number, None)
    return moves, frames


def _who_moved(hand: HandResult | None, line: int) -> str:
    return next(
        (move.position.players[move.seat] for move in (hand.moves if hand else ()) if move.line == line), "Someone"
    )
