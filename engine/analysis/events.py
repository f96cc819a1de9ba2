"""Remarks on what happened in a hand: floats, swaps, a quick out, the haul, and who was caught with what."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from engine.analysis.story import Story, named
from engine.analysis.turns import Turn
from engine.cards import ACE, JOKER, QUEEN, Card, card_of, in_order
from engine.moves import EndTurn, Swap, Take
from engine.notation import statements
from engine.replay.tallies import caught_points
from engine.scoring import Count
from engine.wording import counted, listed

_DORA = card_of(QUEEN, "S")


def remark_on_turns(story: Story, turns: Sequence[Turn]) -> None:
    afloat = [0] * len(story.players)
    for turn in turns:
        seat, end = turn.seat, turn.end
        if story.rules.swap == "yes":
            _swaps(story, turn)
        if end.out is not None:
            if turn.start.is_first_turn:
                _first_turn_out(story, turn)
        elif turn.is_finished and turn.discard is None:
            afloat[seat] += 1
            _float(story, turn, afloat[seat])
        else:
            afloat[seat] = 0


def remark_on_unreplayed(story: Story) -> None:
    """Turns after a gap are not replayed, but they may say in so many words that someone floated or dug deep."""
    replayed_to = story.result.moments[-1].line if story.result.moments else 0
    for line in () if story.ended else story.result.written.lines:
        if line.number > replayed_to and isinstance(line.says, statements.Turn):
            player, seat = line.says.player, story.players.index(line.says.player)
            for move in line.says.moves:
                if isinstance(move, Take) and (count := len(move.cards) or move.count) > 1:
                    story.say("deep-take", line.number, seat, f"{player} took {count} cards from the pile.", 10)
                elif move == EndTurn("float") and story.rules.going_out == "discard":
                    story.say("float", line.number, seat, f"{player} ended the turn floating.", 20)


def _first_turn_out(story: Story, turn: Turn) -> None:
    player, waiting = story.players[turn.seat], len(story.players) - 1 - turn.start.turns
    if not turn.start.turns:
        text = f"{player} went out on the very first turn, before anyone else had played a card."
    elif waiting:
        text = f"{player} went out in one turn, with {counted(waiting, 'player')} still waiting to start."
    else:
        text = f"{player} needed just one turn to go out."
    story.say("first-turn-out", turn.moments[-1].line, turn.seat, text, 50 if turn.start.turns else 70, waiting)


def _float(story: Story, turn: Turn, streak: int) -> None:
    player = story.players[turn.seat]
    if streak == 1:
        text = f"{player} played every card and had nothing left to discard: floating."
    else:
        text = f"{player} drew another card that played, and has now been floating for {streak} turns."
    story.say("float", turn.moments[-1].line, turn.seat, text, 100 - 160 / (streak + 1), streak)


def _swaps(story: Story, turn: Turn) -> None:
    for (_, _, _, before), (line, seat, move, after) in pairwise(turn.moments):
        if isinstance(move, Swap):
            wild = after.hands[seat].cards[-1]
            only_jokers = story.pack.wild_faces == JOKER.faces
            prize = "a joker" if only_jokers or (wild is JOKER and not after.guessed) else "a wild card"
            owners = [
                story.players[old.seat]
                for index, (was, now) in enumerate(zip(before.spreads, after.spreads, strict=True))
                for old, new in zip(was.cards, now.cards, strict=True)
                if old != new and old.seat != seat and old.card.known and index not in turn.doubtful_after
            ]
            given = f"the {move.card}" if move.card.known else "a card"
            source = f"from under {owners[0]}'s nose" if owners else "off the table"
            story.say("swap", line, seat, f"{story.players[seat]} handed over {given} and took {prize} {source}.", 30)


def remark_on_count(story: Story, turns: Sequence[Turn]) -> None:
    """For a finished hand, whether it was replayed or only counted."""
    result, facts = story.result, story.facts
    last = turns[-1] if turns and story.ended and turns[-1].cards_sure else None
    end_line = turns[-1].moments[-1].line if turns and story.ended else (facts.result or result.written.heading).number
    wild_known = result.wild_rank is not None or result.opening is not None or not story.rules.wild_varies
    haul: list[int | None] = []
    for seat, player in enumerate(story.players):
        if player == result.out:
            continue
        said = facts.caught.get(seat)
        cards: Sequence[Card] = last.end.hands[seat].visible() if last else ()
        if said and not isinstance(said.value, int):
            written = [card for card, _ in said.value]
            cards = max(written, cards, key=lambda cards: sum(card.rank > 0 for card in cards))
        points = None
        if said and (wild_known or isinstance(said.value, int)):
            points = caught_points(story.pack, said.value).exact
        if points is None and cards and wild_known and all(card.known for card in cards):
            points = sum(story.pack.values.get(card, 0) for card in cards)
        haul.append(points)
        _caught(story, said.line.number if said else end_line, seat, cards, points)
    if result.out and story.rules.caught == "to-winner":
        seat = story.players.index(result.out)
        _haul(story, end_line, seat, _haul_by_score(story, turns, seat) if None in haul else sum(filter(None, haul)))


def _caught(story: Story, line: int, seat: int, cards: Sequence[Card], points: int | None) -> None:
    pack, player, out = story.pack, story.players[seat], story.result.out
    has_dora = pack.values[_DORA] > pack.values[card_of(QUEEN, "H")]
    dear = [
        card
        for card in cards
        if card.rank == ACE or (card.rank and pack.could_be_wild(card)) or (has_dora and card is _DORA)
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
    parts += [] if all(card.rank for card in cards) else ["who knows what else"]
    text = f"{player} was caught with {listed(parts)}"
    if points and story.rules.caught == "subtract":
        text += f", in a hand that cost {counted(points, 'point')}"
    elif points and out:
        text += f", in a hand that made {out} a present of {counted(points, 'point')}"
    dearness = sum(pack.values.get(next(card.possibilities()), 0) for card in dear)
    story.say("caught", line, seat, text + ".", 5 + 80 * story.weight(dearness) + 10 * bool(doras), points or 0)


def _haul_by_score(story: Story, turns: Sequence[Turn], seat: int) -> int | None:
    """Nobody need have seen the cards, if the score and what was played are both known."""
    score, said = story.result.scores[story.players[seat]], story.facts.table.get(seat)
    played = said.value if said and isinstance(said.value, int) else None
    if played is None and story.ended and turns:
        end = turns[-1].end
        if not end.guessed or (story.rules.swap == "no" and all(map(story.pack.value_is_fixed, end.tabled))):
            played = Count(end).table(seat).exact
    if story.players[seat] in story.result.assumed:
        return None
    if score is None or played is None or (seat in story.facts.scores and story.facts.scores[seat].line.sic):
        return None
    return score - played - story.rules.out_bonus


def _haul(story: Story, line: int, seat: int, points: int | None) -> None:
    if points and points > 0:
        weight, others = story.weight(points // (len(story.players) - 1)), len(story.players) > 2
        source = "the other hands" if others else f"{story.players[1 - seat]}'s hand"
        verb = "raked in" if weight > 0.5 else "collected"
        text = f"{story.players[seat]} went out and {verb} {counted(points, 'point')} from {source}."
        story.say("haul", line, seat, text, 95 * weight, points)
