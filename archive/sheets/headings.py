"""What the words at the top of a column, or the start of a row, mean."""

from __future__ import annotations

import re
from enum import StrEnum
from functools import lru_cache

from archive.store.people import bare_name

_NUMBER = r"(?: ?(?:id|no|nr|num|number|#|index))?"
_POINTS = r"(?:scores?|points?|pts|punkte|puntos)"
_OF_A_PERSON = re.compile(
    r"(?P<name>.+?)(?:['’]s)?[ _:(-]+(?P<what>(?:running[ _])?total|running|cumulative|sum|score|points|pts)\)?"
    r"|(?P<what_first>total|score|points)[ _:(-]+(?P<name_last>.+?)\)?",
    re.IGNORECASE,
)
_PLACES = (
    "winner|winning|win|w|1st|first",
    "loser|losing|lose|l|2nd|second|runner up",
    "3rd|third",
    "4th|fourth",
    "5th",
    "6th",
)
_OUTCOME = re.compile(
    rf"(?P<score_first>{_POINTS} (?:of )?)?(?P<place>(?P<short>win|lose|w|l)|{'|'.join(_PLACES)})(?:['’]?s)?"
    rf"(?: place| player| name)? ?(?P<number>[1-9])? ?(?P<score>{_POINTS}|total)?"
)
WON = re.compile(r"(?:winner|won by)\W+(.+)|(.+?) (?:wins|won)(?:,? \d+-\d+)?\W*", re.IGNORECASE)
NEW_GAME = re.compile(r"(?:new |next )?(?:game|match|session)\b ?#?\d*\b.*", re.IGNORECASE)
_TOTALS_ROW = re.compile(
    r"(?:(?:game|hand|round) (?:\d+ )?|grand |running |end |sub ?)?(?:totals?|tot|sum|final|summe|gesamt|totaal|totale)"
    r"(?: scores?| points| so far| for .*| game \d+)?|overall|running|so far|σ|="
)
_SUMMARY_ROW = re.compile(
    r"(?:average|avg|mean|median|max(?:imum)?|min(?:imum)?|best|worst|highest|lowest)(?: .*)?"
    r"|(?:games |hands )?(?:wins|won|played)|rank|place|position|count|diff|difference|behind|needs?|to go"
)
_ADJUSTING_ROW = re.compile(r"adjust(?:ment)?|penalty|bonus|correction|(?:carried|brought) (?:forward|over)|handicap")


class Role(StrEnum):
    GAME = "game"
    PLAYED = "game played"
    SESSION = "session"
    HAND = "hand"
    DATE = "date"
    WRITTEN_DATE = "date as written"
    TIME = "time"
    YEAR = "year"
    MONTH = "month"
    DAY = "day"
    PLAYER = "player"
    SCORE = "score"
    TOTAL = "running total"
    ADJUST = "adjustment"
    WILD = "wild rank"
    DEALER = "dealer"
    OUT = "who went out"
    WINNER = "winner"
    GAME_WINNER = "game winner"
    HAND_WINNER = "winner of the hand"
    LOWEST = "lowest wins"
    NOTE = "note"
    TITLE = "title"
    PLACE = "place"
    RULES = "rules"
    HOUSE = "house rules"
    CHECKED = "how it was checked"
    OTHER = "other"


_HEADINGS = {
    Role.GAME: rf"(?:game|match|spiel|partie|partida){_NUMBER}",
    Role.PLAYED: r"game (?:played|name|type|title)|(?:name|type|kind) of game|card game|board ?game",
    Role.SESSION: rf"(?:session|night|game night|evening|sitting){_NUMBER}",
    Role.HAND: rf"(?:hand|round|rnd|rd|deal|runde|ronde|ronda|manche|mano){_NUMBER}|#|no|nr|num|number",
    Role.DATE: r"(?:game )?date(?: played| ?time)?|when|played(?: on| at)?|timestamp|datum|fecha",
    Role.WRITTEN_DATE: "date as written",
    Role.TIME: r"(?:start )?time|start(?:ed)?|time played",
    Role.YEAR: "year",
    Role.MONTH: "month",
    Role.DAY: "day",
    Role.PLAYER: r"(?:players?(?: ?name)?|names?|team|pair|couple|who|person|spieler|joueur|jugador)",
    Role.SCORE: rf"(?:(?:hand|round|net) ?)?{_POINTS}(?: this (?:hand|round)| scored)?|result",
    Role.TOTAL: rf"(?:running |final |grand |game |sub ?)?(?:totals?|tot|sum|running|cumulative|cum|final)"
    rf"(?: ?{_POINTS})?|{_POINTS} total|(?:total )?so far|summe|gesamt",
    Role.ADJUST: "adjust|adjustments?",
    Role.WILD: r"wilds?(?: ?(?:cards?|rank))?",
    Role.DEALER: "dealer|dealt(?: by)?|who dealt",
    Role.OUT: r"(?:who )?(?:went |goes )?out(?: first)?",
    Role.WINNER: r"winners?|won(?: by)?|who won|victor|sieger|gewinner|gagnant|ganador",
    Role.GAME_WINNER: r"(?:game|match|overall) winner",
    Role.HAND_WINNER: r"(?:hand|round) winner",
    Role.LOWEST: "lowest wins",
    Role.NOTE: "notes?|comments?|remarks?|memo",
    Role.TITLE: "title|occasion|event",
    Role.PLACE: "place|where|location|venue",
    Role.RULES: "rules|rule ?set|variant",
    Role.HOUSE: "house(?: rules)?",
    Role.CHECKED: "checked",
    Role.OTHER: r"(?:row |player )?id|row|index|unnamed \d+|end|duration|minutes|mins|week|weekday|diff"
    r"|difference|lead|leader|margin|average|avg|mean|rank|position|seat|cards(?: dealt| left)?|turns|hands|target"
    r"|times out|valid|check|wins|losses|games(?: played| won)?",
}


def _words(text: str) -> str:
    return " ".join(re.sub(r"[_.:?*-]", " ", bare_name(text)).split())


@lru_cache(maxsize=1024)
def role_of(heading: str) -> Role | None:
    words = _words(re.sub(r"(?<=\w) ?[(\[].*", "", heading))
    return next((role for role, pattern in _HEADINGS.items() if re.fullmatch(pattern, words)), None)


def outcome_in(heading: str) -> tuple[int, bool] | None:
    """Return the place that a heading such as `Loser` or `2nd score` is of, and whether it is the score's column."""
    found = _OUTCOME.fullmatch(_words(heading))
    if not found or (found["short"] and not (found["score"] or found["score_first"])):
        return None
    place = next(place for place, pattern in enumerate(_PLACES, 1) if re.fullmatch(pattern, found["place"]))
    return place + int(found["number"] or 1) - 1, bool(found["score"] or found["score_first"])


def person_in(heading: str) -> tuple[str, Role | None]:
    """`Mom's total` is Mom's column of running totals, and `Mom` just her column."""
    if match := _OF_A_PERSON.fullmatch(heading):
        return match["name"] or match["name_last"], role_of(match["what"] or match["what_first"])
    return heading, None


@lru_cache(maxsize=1024)
def row_label(text: str) -> str | None:
    """`total`, `summary` or `adjust` for the label of a row that is not a hand."""
    kinds = (("total", _TOTALS_ROW), ("summary", _SUMMARY_ROW), ("adjust", _ADJUSTING_ROW))
    return next((kind for kind, pattern in kinds if pattern.fullmatch(_words(text))), None)


def is_rummy(name: str) -> bool:
    """Whether a game's name says that it is some kind of rummy."""
    return re.search(r"\b(?:rummy|rum|romme|rami|hillbilly|dirty dora)\b", _words(name)) is not None
