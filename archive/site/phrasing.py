"""Moves and cards in words, as HTML. Nothing here is anyone's own text, except names, which are escaped."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache, lru_cache

from markupsafe import escape

from archive.site.frames import changed_spreads
from engine.cards import JOKER, RANK_LETTERS, SUIT_WORDS, Card, rank_plural
from engine.moves import Discard, Draw, EndTurn, Lay, Meld, Move, Named, Swap, Take
from engine.notation.statements import Counted, Dealt, Tally
from engine.position import Phase, Position
from engine.spreads import Spread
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
