"""A record's lines as the entries of its page: turns in words, talk, notes and photos, each with a link of its own."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import NamedTuple

from markupsafe import Markup, escape

from archive.pages.frames import changed_spreads
from archive.pages.published import Published
from engine.analysis.results import Moment
from engine.cards import JOKER, RANK_LETTERS, SUIT_WORDS, Card, rank_plural
from engine.checker.results import HandResult
from engine.notation import statements as s
from engine.notation.statements import Counted, Dealt
from engine.problems import Problem
from engine.table.moves import Discard, Draw, EndTurn, Lay, Meld, Move, Named, Swap, Take, Tally
from engine.table.position import Phase, Position
from engine.table.spreads import Spread
from engine.wording import counted, listed


@cache
def card_html(card: Card) -> str:
    # The selector keeps a phone from drawing the suit as an emoji.
    text = "Joker" if card is JOKER else f"{card}\ufe0e" if card.suit else str(card)
    return f'<i class="r">{text}</i>' if card.suit in ("H", "D") else f"<i>{text}</i>"


def _cards(cards: Iterable[Card]) -> str:
    return " ".join(map(card_html, cards))


@lru_cache(maxsize=1024)
def _named_card(card: Card, part: Card | None) -> str:
    if part is None or card.could_be(part):
        return card_html(card)
    return f"{card_html(card)} <small>as {card_html(part) if part.known else RANK_LETTERS[part.rank]}</small>"


def _named(cards: Iterable[Named]) -> str:
    return " ".join([_named_card(*named) for named in cards])


def written_move(move: Move) -> str:
    """All that the record says of a move."""
    match move:
        case Draw(card):
            return f'draws<span class="secret"> {card_html(card)}</span>' if card.rank else "draws"
        case Take(cards, count):
            return f"takes {_cards(cards)}" if cards else "takes the top card" if count == 1 else f"takes {count} cards"
        case Meld(named):
            return f"spreads {_named(named)}"
        case Lay(named):
            return f"lays off {_named(named)}"
        case Swap(card):
            return f"swaps {card_html(card)} for a wild"
        case Discard(card):
            return f"discards {card_html(card) if card.rank else 'a card'}"
        case EndTurn(claim):
            return {"float": "floats", "out": "goes out", None: ""}[claim]


def replayed_move(move: Move, before: Position, after: Position) -> str:
    """With what the replay adds: which cards a take brought, and where a lay-off went."""
    match move:
        case Take():
            return f"takes {_cards(before.pile[len(after.pile) :])}"
        case Meld():
            return "spreads " + " ".join(
                [_named_card(played.card, played.stands_for) for played in after.spreads[-1].cards]
            )
        case Lay() if after.spreads[0].kind != "loose":
            where = [_spread_name(after, after.spreads[index], before.seat) for index in changed_spreads(before, after)]
            return f"{written_move(move)} on {listed(dict.fromkeys(where))}"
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
    shown, rest = (dealt.cards[:1], dealt.cards[1:]) if face_up else ((), dealt.cards)
    dots = "" if dealt.after_dots is None else f" … {_cards(dealt.after_dots)}"
    return f'is dealt {_cards(shown)} <span class="secret">{_cards(rest)}{dots}</span>'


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
    problems: list[Problem] = field(default_factory=list)
    remarks: list[Moment] = field(default_factory=list)

    @property
    def start_tag(self) -> Markup:
        """With the link to its turn. None of it is anyone's text, so a large build need not escape it."""
        seat = f' data-seat="{self.seat}"' if self.seat >= 0 else ""
        link = f'<a class="no" href="#{self.anchor}" aria-label="Turn {self.turn}">{self.turn}</a>' if self.turn else ""
        return Markup(f'<li id="{self.anchor}" class="{self.kind}" data-f="{self.frame}"{seat}>{link}')


def cues_of(published: Published) -> dict[int, Cue]:
    """By line, for those lines whose sound is published."""
    return {
        line.number: Cue(side.file, start, end)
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
        self._remarks: defaultdict[int, list[Moment]] = defaultdict(list)
        self.remarks_by_hand: defaultdict[int, list[Moment]] = defaultdict(list)
        for remark in remarks:
            self.remarks_by_hand[remark.hand].append(remark)
            self._remarks[remark.line].append(remark)

    def entries(self, lines: Sequence[s.Line], hand: HandResult | None) -> list[Entry]:
        """`hand` is None for the lines before the first one."""
        prefix = f"h{hand.number if hand else 0}"
        entries, asides = [], 0
        for entry in self._entries(lines, hand):
            asides += not entry.turn
            entry.anchor = f"{prefix}-t{entry.turn}" if entry.turn else f"{prefix}-n{asides}"
            entry.cue = self.cues.get(entry.line)
            entry.problems = self._problems.get(entry.line, entry.problems)
            entry.remarks = self._remarks.get(entry.line, entry.remarks)
            entries.append(entry)
        return entries

    def _entries(self, lines: Sequence[s.Line], hand: HandResult | None) -> Iterator[Entry]:
        replayed, frames = _replayed_lines(hand)
        seats = hand.written.seats if hand else ()
        turns = {turn.lines[0][0].number: turn.number for turn in hand.written.turns} if hand else {}
        frame = 0
        for line in lines:
            says = line.says
            frame = frames.get(line.number, frame)
            entry: Entry | None
            if isinstance(says, s.Turn):
                moves = replayed.get(line.number) or filter(None, map(written_move, says.moves))
                entry = Entry("turn", line.number, says.player, Markup(", ".join(moves)))
                entry.turn = turns.get(line.number, 0)
            else:
                entry = talk_entry(line) or self._play_entry(line)
            if entry:
                entry.frame = frame
                entry.is_at_fault = bool(hand and hand.failure and hand.failure.line is line)
                entry.seat = seats.index(entry.who) if entry.who in seats else -1
                yield entry

    def _play_entry(self, line: s.Line) -> Entry | None:
        match line.says:
            case s.Dealt(player) as dealt:
                return Entry("play", line.number, player, Markup(dealt_html(dealt, face_up=self._face_up)))
            case s.Counted(player) as count:
                return Entry("play", line.number, player, Markup(counted_html(count)))
            case s.Mark("Gap"):
                return Entry("gap", line.number, text="Some turns are missing here.")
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
            case s.Out(out):
                return Entry("play", line.number, out or "Nobody", "is out")
            case s.Figures():
                return Entry("play", line.number, text="The scores are written down.")
        return None


def _replayed_lines(hand: HandResult | None) -> tuple[dict[int, list[str]], dict[int, int]]:
    """For each line that was replayed whole, its moves in words; and the frame at the end of every line."""
    moves: defaultdict[int, list[str]] = defaultdict(list)
    frames = {}
    if hand and hand.opening:
        before = hand.opening
        for frame, (line, _, move, after) in enumerate(hand.moves, 1):
            moves[line].append(f'<span data-f="{frame}">{replayed_move(move, before, after)}</span>')
            frames[line], before = frame, after
        if hand.failure:
            moves.pop(hand.failure.line.number, None)
    return moves, frames
