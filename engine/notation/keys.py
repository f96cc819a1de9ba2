"""The lines that start with a key, and the figures of the score paper."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Literal

from engine.cards import JOKER, card_named, rank_named
from engine.notation.actions import Word, read_card
from engine.notation.statements import (
    Audio,
    Detail,
    Field,
    Figures,
    Misread,
    Photo,
    Players,
    Private,
    Publish,
    SpreadSeen,
    Statement,
    Story,
    Treatment,
    Upcard,
    Wild,
)
from engine.notation.text import fold, plain, tidy_name
from engine.problems import Code
from engine.table.moves import Named
from engine.wording import counted, did_you_mean, listed, nearest

HAND_HEADING = re.compile(r"hand[ :]*#? *([0-9]{1,9})?[ .,:]*", re.IGNORECASE)
UNNUMBERED_HAND = re.compile(r"hand[ :]*#? *\?+[ .,:]*", re.IGNORECASE)
NOT_IN_NAMES = ':,;"#@>'
NOBODY = ("nobody", "no one", "no-one")
ANYONE = ("someone", "somebody")
_USUAL_PHOTO_ENDING = r"\.(?:jpe?g|png|gif|webp|heic|heif|tiff?|bmp|avif)"
PHOTO_ENDING = rf"(?:{_USUAL_PHOTO_ENDING}|\.(?:jfif|jpe|pdf))"
# Tried in turn. A picture of an unknown kind is no reason to refuse its record.
_PHOTO_FILES = [
    rf"(?i)(.+?{ending})(?:[.,]?$|,? +)" for ending in (_USUAL_PHOTO_ENDING, PHOTO_ENDING, r"\.[a-z][a-z0-9]{1,4}", "$")
]
_QUOTED = re.compile(r'"([^"]+)"(?:[.,]?$|,? +)')
FIELD_KEYS = ("Title", "Date", "Place", "Source", "Notation", "Rules", "House")
_GROUPED = r"[1-9][0-9]{0,2}(?:,[0-9]{3}){1,2}(?![0-9])"
_FIGURE = rf"[+-]?(?:{_GROUPED}|[0-9]{{1,9}})|\?"
# A dash with a space after it only separates: `Dad - 615` is 615.
_NO_POINTS = ("nothing", "zero", "none", "nil")
_ROUGHLY = r"(?:about|around|roughly|approximately|approx\.?|nearly|almost|maybe|~) *"
_OR_SO = r"(?:,? *(?:i think|or so|or thereabouts|something|maybe|odd|ish)\b|-ish)"
_AFTER_NAME = re.compile(
    rf"\.? *(?:[:=] *|- +)?((?:{_ROUGHLY})?(?:minus (?=[0-9]))?(?:{_FIGURE}){_OR_SO}?|(?<= )(?:{'|'.join(_NO_POINTS)}))"
    r"(?: *(?:points?|pts)\b)?(?: *[,;] *| +|$)(?:and )?"
)
_VAGUE = re.compile(f"{_ROUGHLY}|{_OR_SO}")
_DIGITS = re.compile("-?[0-9]{1,9}")
_BARE = re.compile(_FIGURE)
_BARE_SEPARATOR = re.compile(r" - |[ ;/|]|,(?![0-9])")


def without_stop(text: str) -> str:
    return plain(text).strip(" .,;")


def _needed(key: str, text: str) -> str:
    if not text:
        raise Misread(f"nothing follows '{key}:'")
    return text


def _wild(text: str) -> Wild:
    word = without_stop(text).lower()
    card = card_named(word)
    if word in ("none", "jokers") or card is JOKER:
        return Wild("none")
    if word == "?":
        return Wild("?")
    if rank := rank_named(word) or (card and card.rank):
        return Wild(rank)
    raise Misread(f"'{text}' is not a rank; write it like 7, Q or sevens, or ? if nobody noted it")


def _upcard(text: str) -> Upcard:
    word = without_stop(_needed("Upcard", text))
    return Upcard(None if word.lower() == "none" else read_card(Word(word, 0)))


def _audio(text: str) -> Audio:
    quoted = _QUOTED.fullmatch(plain(text))
    return Audio(text[1 : quoted.end(1)] if quoted else _needed("Audio", text.rstrip(" .,")))


def _photo(text: str) -> Photo:
    file = next(filter(None, (re.match(pattern, plain(text)) for pattern in (_QUOTED.pattern, *_PHOTO_FILES))), None)
    if not file:
        raise Misread("a photo needs its file name with the ending, as in 'Photo: score-paper.jpg The paper'")
    return Photo(text[file.start(1) : file.end(1)], text[file.end() :].strip())


def _publish(text: str) -> Publish:
    match without_stop(text).lower():
        case "no":
            return Publish("no")
        case "stories":
            return Publish("stories")
        case "yes":
            return Publish("yes")
    raise Misread(f"'Publish:' can be no, stories or yes, not '{text}'")


def _players(text: str) -> Players:
    written = [text[match.start() : match.end()] for match in re.finditer("[^,;]+", plain(text).rstrip(" .,;"))]
    names = [tidy_name(name.strip("\u200b\u200e\u200f\ufeff")) for name in written]
    seen = set()
    for name in names:
        if not fold(name):
            raise Misread("a name is missing between two commas", code=Code.BAD_HEADER)
        if fault := name_fault(name) or ("is listed twice" if fold(name) in seen else ""):
            raise Misread(f"'{name}' {fault}", max(text.rfind(name), 0), len(name), Code.BAD_HEADER)
        seen.add(fold(name))
    if len(names) < 2:
        raise Misread("a game needs at least two players, with commas between them", code=Code.BAD_HEADER)
    return Players(tuple(names))


def name_fault(name: str) -> str:
    """Why a person cannot be called this in a record, or nothing."""
    if any(character in NOT_IN_NAMES for character in plain(name)):
        return f"cannot be a name: names may not hold any of {' '.join(NOT_IN_NAMES)}"
    if fold(name) in KEYS or fold(name) in NOBODY or HAND_HEADING.fullmatch(name):
        return "cannot be a name, because it is a word of the notation"
    return ""


READERS: dict[str, Callable[[str], Statement]] = {key.lower(): partial(Field, key) for key in FIELD_KEYS} | {
    "players": _players,
    "wild": _wild,
    "upcard": _upcard,
    "audio": _audio,
    "photo": _photo,
    "story": Story,
    "told by": partial(Detail, "Told by"),
    "about": partial(Detail, "About"),
    "private": Private,
    "publish": _publish,
}
KEYS = {
    key: key.capitalize()
    for key in (*READERS, "winner", "dealer", "out", "score", "total", "adjust", "hand", "gap", "bleep")
}

# These came after records were first kept, so a player or a speaker may have any of them as a name.
LATER_KEYS = {key.lower(): key for key in ("Turns", "Spread", "Pile", "Scores", "Totals", "Sound")}


def read_turns_field(text: str) -> Field:
    if (extent := without_stop(text).lower()) not in ("some", "all"):
        raise Misread(f"'Turns:' can be some or all, not '{text}'")
    return Field("Turns", extent)


_CHANNELS = {"left": "left", "right": "right", "both": "both", "mono": "both", "opposed": "opposed", "stereo": "stereo"}


def read_treatment(text: str) -> Treatment:
    """Read `track 2, left, less hum`."""
    track, channels, less = 0, "", set[str]()
    for item in re.split("[,;]| and ", without_stop(_needed("Sound", text)).lower()):
        word = re.sub(r"^(?:less|reduce|no) +| +(?:channels?|only)\b", "", item.strip())
        if not track and (numbered := re.fullmatch("track *([1-9][0-9]?)", word)):
            track = int(numbered[1])
        elif not channels and word in _CHANNELS:
            channels = _CHANNELS[word]
        elif word in ("hum", "hiss"):
            less.add(word)
        else:
            choices = "track 2; one of left, right, both, opposed and stereo; less hum; less hiss"
            raise Misread(f"'Sound:' cannot say '{item.strip()}' here; it can say any of these: {choices}")
    return Treatment(track, channels, tuple(sorted(less, reverse=True)))


def read_spread(text: str, players: Mapping[str, str], read_cards: Callable[[str], tuple[Named, ...]]) -> SpreadSeen:
    """Read `Mom 5H 6H JK=7H, Dad 4H`. `players` maps folded names to their spellings."""
    parts: list[tuple[str, str]] = []
    for piece in filter(str.strip, re.split("[,;]", without_stop(text))):
        words = piece.split()
        sizes = (size for size in range(len(words), 0, -1) if _owner(words[:size]) in players)
        if size := next(sizes, 0):
            parts.append((players[_owner(words[:size])], " ".join(words[size:])))
        elif parts and not (words[0].isalpha() and nearest(words[0], players.values(), cutoff=0.75)):
            parts[-1] = parts[-1][0], f"{parts[-1][1]}, {piece}"
        else:
            hint = did_you_mean(words[0], players.values()) or "; write it like Spread: Mom 5H 6H 7H, Dad 8H"
            raise Misread(f"'{words[0]}' is not one of the players{hint}", text.find(words[0]), len(words[0]))
    if not parts or not all(cards.strip() for _, cards in parts):
        raise Misread("a spread needs a name and the cards in front of them, as in Spread: Mom 5H 6H 7H, Dad 8H")
    try:
        return SpreadSeen(tuple((player, read_cards(cards)) for player, cards in parts))
    except Misread as misread:
        raise Misread(misread.message) from None


def _owner(words: list[str]) -> str:
    return fold(" ".join(words)).rstrip(":").removesuffix("'s")


def privacy_word_like(word: str) -> str | None:
    """The privacy key that a word may be a slip for. Such a slip must never pass as a title or a speaker."""
    return nearest(word, ("Private", "Publish", "Bleep"), cutoff=0.72)


def could_be_title(line: str) -> bool:
    """Whether a line above the first key is a title, and not a slip for something that matters."""
    words = re.findall(r"\w+", line.lower())
    before_colon, colon, _ = line.partition(":")
    if (
        not words
        or line.startswith("@")
        or (colon and (" " not in before_colon.strip() or nearest(before_colon, KEYS)))
    ):
        return False
    if any(nearest(word, ["publish"], cutoff=0.8) for word in words) or words[0] == "private" == "".join(words):
        return False
    if privacy_word_like(words[0]) and words[1:] in ([], ["no"], ["stories"]):
        return False
    return not re.match(r"(?i)house .*=|rules \S+( \S+)?$|players .*,|date \d|audio .*\.\w+$", line)


FigureKey = Literal["Score", "Total", "Adjust"]


def read_figures(key: FigureKey, text: str, players: Mapping[str, str], seats: Sequence[str] | None) -> Figures:
    """`players` maps folded names to their spellings. `seats` is the order of bare figures, if they are allowed."""
    if key != "Adjust" and (plainly := _plainly_named(text, players)):
        return Figures(key, plainly)
    folded, signed = fold(text).rstrip(",; "), key == "Adjust"
    if not folded:
        raise Misread("the figures are missing; write them like Mom 450, Gran 0")
    try:
        written = _named(folded, text, players)
    except Misread:
        if signed or re.search(r"[^\W\d]", folded):
            raise
        written = _bare(folded, seats)
    for name, figure in written:
        if signed and not figure.startswith(("+", "-", "minus")):
            raise Misread(f"an adjustment needs a sign that touches its digits, as in {name} -100 or {name} +100")
    rough = {name: _figure(_VAGUE.sub("", figure)) for name, figure in written if _VAGUE.search(figure)}
    figures = tuple((name, None if name in rough else _figure(figure)) for name, figure in written)
    return Figures(key, figures, tuple((name, figure) for name, figure in rough.items() if figure is not None))


def _plainly_named(text: str, players: Mapping[str, str]) -> tuple[tuple[str, int], ...]:
    """A short cut for `Mom 450, Gran 0`. It gives nothing for any other spelling."""
    figures: dict[str, int] = {}
    for entry in text.split(", "):
        name, _, figure = entry.rpartition(" ")
        if players.get(name.lower()) != name or name in figures or not _DIGITS.fullmatch(figure):
            return ()
        figures[name] = int(figure)
    return tuple(figures.items())


def _figure(text: str) -> int | None:
    return None if text == "?" else 0 if text in _NO_POINTS else int(text.replace(",", "").replace("minus ", "-"))


def _named(text: str, typed: str, players: Mapping[str, str]) -> list[tuple[str, str]]:
    figures: dict[str, str] = {}
    at, longest = 0, max(map(len, players), default=0)
    while at < len(text):
        for end in range(min(at + longest, len(text)), at, -1):
            name = text[at:end]
            if name in players and not text[end - 1 : end + 1].isdigit() and (figure := _AFTER_NAME.match(text, end)):
                break
        else:
            raise _not_an_entry(text[at:], typed, players)
        if players[name] in figures:
            raise Misread(f"{players[name]} has two figures on this line", *_as_typed(name, typed)[1:])
        figures[players[name]] = figure[1]
        at = figure.end()
    return list(figures.items())


def _as_typed(part: str, typed: str) -> tuple[str, int, int]:
    """Return a piece of folded text as it was typed, with its place and width if it can be found."""
    at = typed.casefold().find(part)
    found = typed[at : at + len(part)]
    return (part, 0, 0) if at < 0 else (found if fold(found) == part else part, at, len(part))


def _not_an_entry(rest: str, typed: str, players: Mapping[str, str]) -> Misread:
    entry = re.split(", |;", rest)[0]
    name = re.split(r"[:=]| [-+?0-9]", entry)[0].strip()
    if any(f"{name} ".startswith(f"{player} ") for player in players) or not re.search(r"[^\W\d]", name):
        quoted, at, width = _as_typed(entry, typed)
        advice = "write a name and a whole number, as in Mom 1,040 or Mom about 900, or ? if it is illegible"
        return Misread(f"cannot read '{quoted}'; {advice}", at, width)
    quoted, at, width = _as_typed(name, typed)
    return Misread(f"'{quoted}' is not one of the players{did_you_mean(name, players.values())}", at, width)


def _bare(text: str, seats: Sequence[str] | None) -> list[tuple[str, str]]:
    if seats is None:
        raise Misread("the seats have changed, so each figure needs its name, as in Mom 450, Gran 0")
    words = [word for word in _BARE_SEPARATOR.split(text) if word]
    # `120,450` is two figures only where it cannot be one.
    for figures in (words, [part for word in words for part in word.split(",")]):
        if len(figures) == len(seats) and all(_BARE.fullmatch(f) and not re.match("0[0-9]", f) for f in figures):
            return list(zip(seats, figures, strict=True))
    for word in words:
        if not all(map(_BARE.fullmatch, word.split(","))):
            raise Misread(f"'{word}' is not a whole number; write 1,040 or -25, or ? if it is illegible")
    raise Misread(f"expected {counted(len(seats), 'figure')}, for {listed(seats)}; add the names if some are left out")
