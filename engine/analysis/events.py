"""What happened in a hand: its deal, floats, swaps, a quick out, the haul, and who was caught with what."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from engine.analysis.hand import Account, named
from engine.analysis.luck import deal_features, deal_worth, seen_deal
from engine.analysis.results import Luck
from engine.analysis.samples import Sample
from engine.cards import ACE, JOKER, QUEEN, SOME_WILD, UNKNOWN, Card, card_of, in_order
from engine.checker.certainty import KnownTurn
from engine.notation import statements
from engine.notation.statements import Dealt
from engine.table.deal import hand_size
from engine.table.moves import WHOLE_PILE, EndTurn, Move, Swap, Take
from engine.table.scoring import Count, value_count
from engine.wording import counted, listed

_LOPSIDED = 3  # times as many cards
_DORA = card_of(QUEEN, "S")


def _written(dealt: Dealt) -> tuple[Card, ...]:
    return dealt.cards if dealt.after_dots is None else (*dealt.cards, UNKNOWN, *dealt.after_dots)


def _sizes(account: Account) -> list[int] | None:
    """How many cards each seat was dealt. None unless the record shows all of them."""
    sizes, players = [], len(account.players)
    for seat in range(players):
        dealt = account.facts.dealt[seat].value if seat in account.facts.dealt else Dealt("", (), ())
        size = len(dealt.cards) if dealt.is_count else hand_size(account.rules, players, (*_written(dealt), UNKNOWN)[0])
        if size is None:
            return None
        sizes.append(len(dealt.cards) if dealt.after_dots is None else size + max(len(dealt.after_dots) - 1, 0))
    return [hand.size for hand in account.result.dealt.hands] if account.result.dealt else sizes


def tell_of_deal(account: Account) -> None:
    dealt, players = account.facts.dealt, account.players
    if dealt and account.rules.deal == "turn-up" and (sizes := _sizes(account)):
        few, many = min(sizes), max(sizes)
        if many >= _LOPSIDED * few:
            short, long = sizes.index(few), sizes.index(many)
            text = f"{players[short]} was dealt just {few} cards, while {players[long]} had {many}"
            text += account.once(" to sort.", ".")
            account.say("deal", dealt[short].line.number, short, text, 5 + 3 * (many - few), many - few)
    for seat, (line, said) in dealt.items():
        cards = _written(said)
        if (jokers := cards.count(JOKER)) > 1:
            at_least = "" if all(card.rank for card in cards) else "at least "
            aside = account.once(", and had to keep a straight face")
            text = f"{players[seat]} was dealt {at_least}{jokers} jokers{aside}."
            account.say("deal", line.number, seat, text, min(15 * jokers - 5, 70))


def luck_of_deal(account: Account, sample: Sample) -> dict[str, Luck]:
    """Nothing, unless the record shows something of the deal and how many cards everyone had."""
    dealt, players, dealer = account.facts.dealt, account.players, account.result.dealer
    hides_face_up = account.rules.deal == "turn-up" and any(said.value.is_count for said in dealt.values())
    if not dealt or not sample.weights or hides_face_up or _sizes(account) is None:
        return {}
    hands = [_written(dealt[seat].value) if seat in dealt else () for seat in range(len(players))]
    seen = seen_deal(account.pack, hands, players.index(dealer) if dealer else None)
    if not any(hand.cards or hand.face_up.rank for hand in seen):
        return {}
    worth = deal_worth(sample.weights, deal_features(account.pack, seen))
    return {player: Luck(points, 1, points**2) for player, points in zip(players, worth, strict=True)}


def tell_of_turns(account: Account, turns: Sequence[KnownTurn]) -> None:
    afloat = [0] * len(account.players)
    afloat_before = {seat for turn in turns[:1] for seat, hand in enumerate(turn.start.hands) if not hand.size}
    for turn in turns:
        seat, end = turn.seat, turn.end
        if account.rules.swap == "yes":
            _swaps(account, turn)
        if end.out is not None:
            if turn.start.is_first_turn:
                _first_turn_out(account, turn)
        elif turn.is_finished and seat in afloat_before:
            text = f"{account.players[seat]} drew another card that played, and was still floating."
            account.say("float", turn.moves[-1].line, seat, text, 45)
        elif turn.is_finished and turn.discard is None:
            afloat[seat] += 1
            _float(account, turn, afloat[seat])
        else:
            afloat[seat] = 0


def tell_of_fragments(account: Account) -> None:
    """Tell only what a fragment proves by itself: nothing follows from the plays around it, which may be missing."""
    for line in account.result.written.lines:
        if line.number in account.result.heard and isinstance(line.says, statements.Turn) and line.says.player:
            for move in line.says.moves:
                _heard(account, line.number, account.players.index(line.says.player), move)


def _heard(account: Account, line: int, seat: int, move: Move) -> None:
    player = account.players[seat]
    match move:
        case Take(count=count) if count == WHOLE_PILE:
            account.say("deep-take", line, seat, f"{player} picked up the whole pile.", 20)
        case Take(cards, count) if (count := len(cards) or count) > 1:
            account.say("deep-take", line, seat, f"{player} took {count} cards from the pile.", min(2 * count, 25))
        case EndTurn("float"):
            account.say("float", line, seat, f"{player} ended the turn floating.", 20)
        case Swap(card):
            prize = "a joker" if account.pack.wild_faces == JOKER.faces and not account.rules.wild_varies else "a wild"
            given = f"the {card}" if card.known else "a card"
            account.say("swap", line, seat, f"{player} handed over {given} and took {prize} off the table.", 30)


def _first_turn_out(account: Account, turn: KnownTurn) -> None:
    player, waiting = account.players[turn.seat], len(account.players) - 1 - turn.start.turns
    if not turn.start.turns:
        text = f"{player} went out on the very first turn{account.once(', before anyone else had played a card')}."
    elif waiting:
        text = f"{player} went out in one turn, with {counted(waiting, 'player')} still waiting to start."
    else:
        text = f"{player} needed just one turn to go out."
    account.say("first-turn-out", turn.moves[-1].line, turn.seat, text, 50 if turn.start.turns else 70, waiting)


def _float(account: Account, turn: KnownTurn, streak: int) -> None:
    player = account.players[turn.seat]
    if streak == 1:
        text = f"{player} played every card and {account.once('had nothing left to discard: floating', 'floated')}."
    else:
        how = account.once("drew another card that played, and has", "has")
        text = f"{player} {how} now been floating for {streak} turns."
    account.say("float", turn.moves[-1].line, turn.seat, text, 100 - 160 / (streak + 1), streak)


def _swaps(account: Account, turn: KnownTurn) -> None:
    for (_, _, _, before), (line, seat, move, after) in pairwise(turn.moves):
        if isinstance(move, Swap):
            wild = after.hands[seat].cards[-1]
            only_jokers = account.pack.wild_faces == JOKER.faces
            prize = "a joker" if only_jokers or (wild is JOKER and not after.guessed) else "a wild card"
            owners = [
                account.players[old.seat]
                for index, (was, now) in enumerate(zip(before.spreads, after.spreads, strict=True))
                for old, new in zip(was.cards, now.cards, strict=True)
                if old != new and old.seat != seat and old.card.known and index not in turn.doubtful_after
            ]
            given = f"the {move.card}" if move.card.known else "a card"
            source = "off the table"
            if owners:
                source = account.once("from under {owner}'s nose", "from {owner}", owner=owners[0])
            account.say(
                "swap", line, seat, f"{account.players[seat]} handed over {given} and took {prize} {source}.", 30
            )


def tell_of_count(account: Account, turns: Sequence[KnownTurn]) -> None:
    """For a finished hand, whether it was replayed or only counted."""
    result, facts = account.result, account.facts
    last = turns[-1] if turns and account.ended and turns[-1].cards_sure else None
    end_line = turns[-1].moves[-1].line if turns and account.ended else (facts.result or result.written.heading).number
    wild_known = result.wild_rank is not None or result.opening is not None or not account.rules.wild_varies
    haul: list[int | None] = []
    for seat, player in enumerate(account.players):
        if player == result.out:
            continue
        said = facts.caught.get(seat)
        cards: Sequence[Card] = last.end.hands[seat].visible() if last else ()
        if said and not isinstance(said.value, int):
            written = [card for card, _ in said.value]
            cards = max(written, cards, key=lambda cards: sum(card.rank > 0 for card in cards))
        elif (some := facts.some_caught.get(seat)) and not last:
            cards = [*(card for card, _ in some.value), UNKNOWN]
        points = None
        if said and (wild_known or isinstance(said.value, int)):
            points = value_count(account.pack, said.value, on_table=False).total.exact
        if points is None and cards and wild_known and all(card.known for card in cards):
            points = sum(account.pack.values.get(card, 0) for card in cards)
        haul.append(points)
        counted_on = said or facts.some_caught.get(seat)
        _caught(account, counted_on.line.number if counted_on else end_line, seat, cards, points)
    if result.out and account.rules.caught == "to-winner":
        seat = account.players.index(result.out)
        _haul(
            account, end_line, seat, _haul_by_score(account, turns, seat) if None in haul else sum(filter(None, haul))
        )


def _caught(account: Account, line: int, seat: int, cards: Sequence[Card], points: int | None) -> None:
    pack, player, out = account.pack, account.players[seat], account.result.out
    has_dora = pack.values[_DORA] > pack.values[card_of(QUEEN, "H")]
    dear = [
        card
        for card in cards
        if card.rank == ACE
        or card is SOME_WILD
        or (card.rank and pack.could_be_wild(card))
        or (has_dora and card is _DORA)
    ]
    if not dear:
        return
    jokers, doras = dear.count(JOKER), dear.count(_DORA) * has_dora
    aces = sum(card.rank == ACE for card in dear)
    others = [
        card for card in in_order(dear) if card.rank != ACE and card is not JOKER and not (doras and card is _DORA)
    ]
    parts = [named([JOKER] * jokers)] if jokers else []
    parts += ["an ace" if aces == 1 else f"{aces} aces"] if aces else []
    parts += ["a wild card" if len(others) == 1 else f"{len(others)} wild cards"] if others else []
    parts += ["Dirty Dora" if doras == 1 else f"{doras} Dirty Doras"] if doras else []
    parts += (
        [] if all(card.rank or card is SOME_WILD for card in cards) else [account.once("who knows what else", "more")]
    )
    text = f"{player} was caught with {listed(parts)}"
    if points and account.rules.caught == "subtract":
        text += f", and {counted(points, 'point')} came off the score"
    elif points and out:
        gift = ", in a hand that made {out} a present of {points}", ", in a hand worth {points} to {out}"
        text += account.once(*gift, out=out, points=counted(points, "point"))
    dearness = sum(pack.values.get(next(pack.definite(card).possibilities()), 0) for card in dear)
    account.say("caught", line, seat, text + ".", 5 + 80 * account.weight(dearness) + 10 * bool(doras), points or 0)


def _haul_by_score(account: Account, turns: Sequence[KnownTurn], seat: int) -> int | None:
    """Nobody need have seen the cards, if the score and what was played are both known."""
    score, said = account.result.scores[account.players[seat]], account.facts.table.get(seat)
    played = said.value if said and isinstance(said.value, int) else None
    if played is None and account.ended and turns:
        end = turns[-1].end
        if not end.guessed or (account.rules.swap == "no" and all(map(account.pack.value_is_fixed, end.tabled))):
            played = Count(end).table(seat).exact
    if account.players[seat] in account.result.assumed:
        return None
    if score is None or played is None or (seat in account.facts.scores and account.facts.scores[seat].line.sic):
        return None
    return score - played - account.rules.out_bonus


def _haul(account: Account, line: int, seat: int, points: int | None) -> None:
    if points and points > 0:
        weight, others = account.weight(points // (len(account.players) - 1)), len(account.players) > 2
        source = "the other hands" if others else f"{account.players[1 - seat]}'s hand"
        verb = account.once("raked in", "collected") if weight > 0.5 else "collected"
        text = f"{account.players[seat]} went out and {verb} {counted(points, 'point')} from {source}."
        account.say("haul", line, seat, text, 95 * weight, points)
