import re

import pytest
from playwright.sync_api import expect

from archive.store.records import read_record
from engine import replay
from engine.table.moves import Swap
from tests.engine.test_heard import VIDEO

ON_THE_FELT = """(board) => {
  const codes = (place) => [...place.querySelectorAll("[data-card]")].map((card) => card.dataset.card);
  return {
    stock: board.querySelector(".stock > span:last-child").textContent,
    pile: codes(board.querySelector("[data-zone=pile]")),
    hands: [...board.querySelectorAll("[data-zone=hand]")].map((hand) => codes(hand).sort()),
    played: [...board.querySelectorAll(".seat")].map((seat) => Object.fromEntries(
      [...seat.querySelectorAll("[data-spread]")].map((fan) => [fan.dataset.spread, codes(fan)]))),
  };
}"""
LONG_FLOAT = "games/2003-the-long-float.html"


def by_the_engine(position):
    def played(seat):
        own = ([each.card.code for each in spread.cards if each.seat == seat] for spread in position.spreads)
        return {str(index): cards for index, cards in enumerate(own) if cards}

    return {
        "stock": f"Stock {position.stock}",
        "pile": [card.code for card in position.pile],
        "hands": [sorted(card.code for card in hand.visible()) for hand in position.hands],
        "played": [played(seat) for seat in range(len(position.players))],
    }


def first_replay(archive, name, wanted=lambda moment: True):
    hands = replay(read_record(archive / f"{name}.rummy")).hands
    return next(hand for hand in hands if any(map(wanted, hand.moves)))


@pytest.fixture
def board(page, root, archive):
    """Opens the long float's first replay, at its second turn."""
    anchor = f"h{first_replay(archive, '2003-the-long-float').number}"
    page.goto(f"{root}{LONG_FLOAT}#{anchor}-t2")
    board = page.locator(f"#{anchor} .board")
    expect(board).to_be_visible()
    return board


def frame(board):
    return int(board.get_attribute("data-frame"))


@pytest.mark.parametrize("name", ["2003-the-long-float", "1990-christmas-eve", "swaps"])
def test_the_replay_shows_the_engines_position_after_every_move(name, page, root, archive):
    hand = first_replay(archive, name, lambda moment: name != "swaps" or isinstance(moment.move, Swap))
    page.goto(f"{root}games/{name}.html#h{hand.number}")
    board = page.locator(f"#h{hand.number} .board")
    for position in (hand.opening, *(moment.position for moment in hand.moves)):
        assert board.evaluate(ON_THE_FELT) == by_the_engine(position)
        page.keyboard.press("ArrowRight")
    assert frame(board) == len(hand.moves)


def test_a_turns_link_opens_the_table_after_that_turn(board, archive):
    hand = first_replay(archive, "2003-the-long-float")
    second_turn = sorted({moment.line for moment in hand.moves})[1]
    position = [moment.position for moment in hand.moves if moment.line == second_turn][-1]
    assert board.evaluate(ON_THE_FELT) == by_the_engine(position)


def test_buttons_keys_slider_swipes_and_the_move_list_all_step_it(page, board):
    start = frame(board)
    board.get_by_role("button", name="Forward").click()
    assert frame(board) == start + 1 and board.locator(".moved").count()
    page.keyboard.press("ArrowLeft")
    assert frame(board) == start
    board.locator(".felt").dispatch_event("pointerdown", {"clientX": 300, "clientY": 10})
    board.locator(".felt").dispatch_event("pointerup", {"clientX": 100, "clientY": 20})
    assert frame(board) == start + 1
    board.get_by_role("slider").fill("7")
    assert frame(board) == 7
    page.locator("details[open] span[data-f='3']").first.click()
    assert frame(board) == 3
    board.get_by_role("button", name="To the deal").click()
    board.get_by_role("button", name="Play the hand").click()
    expect(board).to_have_attribute("data-frame", "2")


def test_the_address_follows_the_replay_and_leads_back_to_the_same_move(page, board):
    page.keyboard.press("ArrowRight")
    stepped = frame(board)
    expect(page).to_have_url(re.compile(rf"-m{stepped}$"))
    page.reload()
    expect(board).to_have_attribute("data-frame", str(stepped))


def test_one_players_view_turns_the_other_hands_face_down(board):
    everything = board.evaluate(ON_THE_FELT)["hands"]
    board.get_by_role("combobox").select_option("1")
    hands = board.evaluate(ON_THE_FELT)["hands"]
    assert hands != everything
    assert hands == [cards if seat == 1 else ["?"] * len(cards) for seat, cards in enumerate(everything)]


def test_a_resume_starts_the_replay_and_a_fragment_has_no_table(page, home, write, rummy):
    write("video.rummy", VIDEO)
    rummy("build")
    (hand,) = replay(read_record(home / "video.rummy")).hands
    page.goto((home / "site/games/video.html").as_uri() + "#h1")
    board = page.locator("#h1 .board")
    expect(board).to_contain_text("The table as it was seen")
    for position in (hand.passages[0].opening, *(moment.position for moment in hand.moves)):
        assert board.evaluate(ON_THE_FELT) == by_the_engine(position)
        page.keyboard.press("ArrowRight")
    page.locator("#h1 .fragment").click()
    expect(board).to_contain_text("only heard")
    expect(board.locator(".felt.stale")).to_be_visible()
