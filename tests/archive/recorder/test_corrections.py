"""Undo, correcting earlier hands, and edits made elsewhere."""

from tests.archive.recorder.conftest import play_of

HAND = "dad|7|mom|165|30|450|0|300"
OLD_GAME = "Rules: hillbilly\nPlayers: Dad, Mom\n\nHand 1\nScore: Dad 10, Mom 20\n\nHand 2\nScore: Dad 5, Mom 5\n"


def test_undo_goes_back_through_every_version_and_redo_forward(sit, game):
    entries, versions = f"{HAND}|note x|join Al||9".split("|"), []

    def keep(_):
        versions.append(game.read_text())

    typed = [*entries, *["undo"] * len(entries), *["redo"] * len(entries)]
    sit(keep, *(step for entry in typed for step in (entry, keep)))
    forward = versions[: len(entries) + 1]
    assert len(set(forward)) == len(forward)
    assert versions == forward + forward[-2::-1] + forward[1:]


def test_undo_reaches_back_into_an_earlier_sitting(sit, game):
    versions = []
    for entry in f"{HAND}|9|g".split("|"):
        sit(lambda _: versions.append(game.read_text()), entry)
    for version in reversed(versions):
        sit("undo")
        assert game.read_text() == version
    assert "nothing to undo" in sit("undo").output


def test_one_figure_of_an_earlier_hand_is_corrected(sit, game):
    screen = sit(HAND, "9|gran|fix 1||||35|done|10")
    assert "Dad was caught with: [30]" in screen.prompts
    assert "Score: Dad 165, Mom 785, Gran 0" in play_of(game)
    assert "Total 165 785 0" in screen.rows
    assert play_of(game)[-1] == "Dad: table 10 points"


def test_correcting_who_went_out_moves_the_caught_cards(sit, game):
    sit("dad|7|mom|165|30|450|15|300|fix||gran||||20|")
    assert play_of(game)[3:] == [
        "Out: Gran", "Dad: table 165 points, caught 30 points", "Mom: table 450 points, caught 20 points",
        "Gran: table 15 points", "Score: Dad 165, Mom 450, Gran 65",
    ]  # fmt: skip


def test_correcting_the_wild_rank_counts_the_cards_again(sit, game):
    sit("dad|7|mom|9h 9c 9d|5|15|0|5|fix|9|done")
    assert play_of(game)[-1] == "Score: Dad 150, Mom 25, Gran 0"


def test_a_correction_touches_nothing_else_in_the_file(sit, game):
    text = OLD_GAME.replace("Mom 20", "Mom 20  # smudged").replace("Hand 2", "  hand 2\n> café").replace("\n", "\r\n")
    game.write_bytes(text.encode("cp1252"))
    sit("fix 1||||200")
    assert game.read_bytes() == text.replace("Mom 20", "Mom 200").encode("cp1252")


def test_a_correction_that_upsets_a_later_line_is_asked_about(sit, game, rummy):
    game.write_text(OLD_GAME + "Total: Dad 15, Mom 25\n")
    screen = sit("fix 1|||15|n|done")
    assert "Dad's total comes to 20, not 15" in screen.output
    assert "Dad 10" in game.read_text()
    sit("fix 1|||15|y|done|fix|Total: Dad 20, Mom 25")
    assert "Score: Dad 15, Mom 20" in game.read_text()
    assert rummy("check", game).exit_code == 0


def test_a_turn_is_corrected_and_the_hand_scored_again(sit, game):
    sit("turns|d|2c|2d|7|none|m 2c 3c 7h, kd|2d 3d 4d", players="Dad,Mom")
    screen = sit("fix 1|11|Mom: draw, meld 2C 9D 7H, discard KD, out|Mom: draw, meld 2C JK 7H, discard KD, out")
    assert "✗" in screen.output
    assert play_of(game)[-1] == "Score: Dad 0, Mom 270"


def test_a_broken_hand_has_to_be_mended_or_left(sit, game):
    game.write_text(OLD_GAME.replace("Dad 5", "Dda 5"))
    screen = sit("7|fix|Score: Dad 5, Mom 5")
    assert screen.prompts[:2] == ["Needs mending>"] * 2
    assert game.read_text() == OLD_GAME
    game.write_text(OLD_GAME.replace("Dad 5", "Dda 5"))
    sit("next|7")
    assert play_of(game)[-2:] == ["Hand 3", "Wild: 7"]


def appending(game, text):
    return lambda _: game.write_text(game.read_text() + text)


def test_an_outside_edit_is_kept_and_so_is_an_entry_that_still_fits(sit, game):
    screen = sit("dad", appending(game, "> from the editor\n"), "7|undo|undo|n")
    assert "was changed elsewhere" in screen.output
    assert play_of(game) == ["Hand 1", "Dealer: Dad", "> from the editor"]


def test_an_entry_for_a_question_answered_elsewhere_is_not_misplaced(sit, game):
    screen = sit("dad|7|mom", appending(game, "Dad: table 20 points\n"), "165")
    assert "'165' was not acted on" in screen.output
    assert play_of(game)[-1] == "Dad: table 20 points"
    assert screen.prompts[-1] == "Dad was caught with:"


def test_an_outside_edit_during_a_correction_is_kept(sit, game):
    screen = sit(HAND, "fix", appending(game, "> meanwhile\n"), "9")
    assert "changed elsewhere" in screen.output
    assert {"Wild: 7", "> meanwhile"} <= set(play_of(game))


def test_a_deleted_record_can_be_written_again(sit, game):
    screen = sit("dad|7", lambda _: game.unlink(), "mom|restore|gran")
    assert "has been moved or deleted" in screen.output
    assert play_of(game) == ["Hand 1", "Dealer: Dad", "Wild: 7", "Out: Gran"]
