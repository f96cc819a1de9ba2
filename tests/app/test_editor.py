import html

import pytest

from archive.store.bin import bin_contents

HEADER = "Rules: dirty-dora\nPlayers: Mom, Dad\n"
DEALT = HEADER + "Hand 1\nDealer: Dad\nMom: dealt 2C 3C 4C 9D 9S KH QH 7S\n"


@pytest.fixture
def ask(app, write):
    write("eve.rummy", HEADER)
    return lambda action, **sent: app.ask(f"/edit/{action}", sent, file="eve.rummy")


def version_of(app):
    return app.client.get("/edit/saved?file=eve.rummy").json["version"]


def test_a_check_gives_problems_and_then_their_repairs_and_writes_nothing(ask, home):
    text = DEALT + "Mom: draw 5C, meld 2C 3C 4D, discard KH\n"
    (quick,), (thorough,) = (ask("check", text=text, line=6, thorough=is_so)["problems"] for is_so in (False, True))
    assert quick["line"] == 6 and thorough["fixes"][0]["text"] == "Mom: draw 5C, meld 2C 3C 4C, discard KH"
    assert (home / "eve.rummy").read_text() == HEADER


@pytest.mark.parametrize(
    ("typed", "offered", "not_offered"),
    [
        ("M", "Mom: ", "Dad: "),
        ("Mom: ", "draw", "meld"),
        ("Mom: draw 5C, m", "meld 2C 3C 4C", "9D"),
        ("Out: D", "Dad", "Mom"),
    ],
)
def test_completion_offers_names_and_legal_plays(ask, typed, offered, not_offered):
    choices = ask("complete", text=DEALT + typed, line=6, typed=typed)["choices"]
    assert any(offered in choice for choice in choices) and not any(not_offered in choice for choice in choices)


def test_cells_of_the_grid_become_lines(ask):
    text = HEADER
    for hand, column, value in (
        (0, "Dad", "100+15"),
        (0, "Mom", "-20"),
        (0, "", "Dad"),
        (1, "Mom", "5"),
        (0, "Dad", "110"),
    ):
        text = ask("cell", text=text, hand=hand, column=column, value=value, key="Score")["text"]
    first, second = ask("check", text=text, line=1)["sheet"]["hands"]
    assert (first["scores"], first["out"], second["written"]["Score"]["Mom"]) == ({"Mom": -20, "Dad": 110}, "Dad", 5)
    assert "error" in ask("cell", text=text, hand=0, column="Mom", value="4o", key="Score")


def test_a_draft_with_errors_is_saved_in_the_files_own_way(app, ask, home):
    (home / "eve.rummy").write_bytes("\ufeffTitle: Café\r\n".encode())
    assert "version" in ask("save", text="Title: Café\nnonsense here\n", version=version_of(app))
    assert (home / "eve.rummy").read_bytes() == "\ufeffTitle: Café\r\nnonsense here\r\n".encode()


def test_a_save_over_an_unseen_change_is_a_conflict_and_the_loser_is_kept(app, ask, home, write):
    version = version_of(app)
    record = write("eve.rummy", "Title: Theirs\n")
    conflict = ask("save", text="Title: Mine\n", version=version)["conflict"]
    assert conflict["text"] == record.read_text() == "Title: Theirs\n"
    ask("save", text="Title: Mine\n", version=conflict["version"], isOverruling=True)
    assert record.read_text() == "Title: Mine\n"
    assert [each.file.read_text() for each in bin_contents(home)] == ["Title: Theirs\n"]


def test_a_record_that_is_wiped_by_a_slip_is_in_the_bin(app, ask, home, write):
    write("eve.rummy", whole := HEADER + "> A note.\n" * 20)
    ask("save", text="a", version=version_of(app))
    assert [each.file.read_text() for each in bin_contents(home)] == [whole]


def test_a_first_turn_is_completed_though_the_record_names_no_dealer(ask):
    assert "draw" in ask("complete", text=HEADER + "Hand 1\nDad: d", line=4, typed="Dad: d")["choices"]


def test_a_figure_below_an_empty_row_stays_in_its_own_hand(ask):
    text = ask("cell", text=HEADER, hand=1, column="Mom", value="5", key="Score")["text"]
    assert text.startswith(HEADER + "\nHand 1\n\nHand 2\nScore: Mom 5")


def test_a_hand_with_no_table_says_which_lines_would_give_it_one(ask):
    text = "Rules: hillbilly\nPlayers: Mom, Dad\nHand 1\n{}Mom: draw, discard 9D\n"
    (problem,) = ask("check", text=text.format(""), line=4)["problems"]
    assert "'Mom: dealt 2C ...' and 'Wild: 7'" in problem["remedy"]
    assert ask("check", text=text.format("Mom: dealt 2C ...\nDad: dealt 4D ...\nWild: 7\n"), line=7)["table"]


def test_the_example_beside_the_text_has_no_problem(ask, app):
    example = html.unescape(app.html("/edit", file="eve.rummy").split("<pre>")[1].split("</pre>")[0])
    assert ask("check", text=f"Rules: hillbilly\nPlayers: Mom, Dad\n{example}", line=1)["problems"] == []


def test_a_misspelt_suit_is_mended_before_anything_is_left_out(ask):
    text = HEADER + "Hand 1\nMom: draws and discards the nine of spaids\n"
    (problem,) = ask("check", text=text, line=4, thorough=True)["problems"]
    assert problem["fixes"][0]["text"] == "Mom: draws and discards the nine of spades"
