"""`rummy import` of records, and of a game that the score pad sends again."""

import json
import re

import pytest

from archive.store.bin import bin_contents, move_to_bin

HEADER = "Date: 2026-12-24\nRules: hillbilly\nPlayers: Mom, Dad, Ray\n"
ONE = "Hand 1  # pad 1\nDealer: Mom\n> A quick one\nOut: Dad\nScore: Mom 10, Dad 200, Ray 30\n"
TWO = "Hand 2  # pad 2\nAdjust: Dad -100\nOut: Ray\nScore: Mom 15, Dad 0, Ray 300\n"
THREE = "Hand 3  # pad 3\nOut: Mom\nScore: Mom 400, Dad 5, Ray 5\n"


def sent(version, *hands, header=HEADER):
    return "\n".join([header, *hands, f"# score pad game 0123456789abcdef, version {version}\n"])


@pytest.fixture
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture
def send(rummy, write, downloads):
    write("rummy.toml", "")

    def import_it(text, *options, name="Tonight (1).rummy.txt"):
        (downloads / name).write_text(text, "utf-8-sig")
        return rummy("import", downloads / name, *options)

    return import_it


@pytest.fixture
def record(home, send):
    assert "Imported 1 game with 2 hands" in send(sent(5, ONE, TWO)).stdout
    return home / "2026-12-24.rummy"


def edit(record, *changes):
    text = record.read_text("utf-8")
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    record.write_text(text, "utf-8")


def said(record):
    return re.sub(r"(?m)^# (score pad|as sent).*\n|^\n", "", record.read_text("utf-8"))


def site_text(rummy, home):
    assert rummy("build").exit_code == 0
    return "".join(path.read_text("utf-8") for path in (home / "site/games").glob("*"))


def test_sent_twice_it_is_imported_once(record, send, home, rummy):
    before = record.read_bytes()
    again = send(sent(5, ONE, TWO).replace("\n", "\r\n").replace(" ", "\xa0"), name="Tonight.rummy (2).txt")
    assert (again.exit_code, again.stderr) == (0, "") and "Already there: 1 game" in again.stdout
    assert (list(home.glob("[!.]*.rummy")), record.read_bytes()) == ([record], before)
    assert said(record) == HEADER + ONE + TWO
    assert not re.search("warning|error", rummy("check").output)


def test_more_hands_and_a_correction_keep_what_was_added_at_home(record, send, home):
    additions = "Rules:", "Place: The porch\nRules:", "Out: Dad\n", 'Out: Dad\nDad: "Read them and weep."\n'
    edit(record, *additions, "Ray 300\n", "Ray 300  # from memory\n> Ray's best\n", "Mom 10,", "Mom 20,")
    result = send(sent(9, ONE, TWO.replace("Mom 15", "Mom 55"), THREE))
    assert "Updated: 1 game" in result.stdout and "totals are not those on the pad" in result.stderr
    assert said(record) == (
        "Date: 2026-12-24\nPlace: The porch\nRules: hillbilly\nPlayers: Mom, Dad, Ray\n"
        'Hand 1  # pad 1\nDealer: Mom\n> A quick one\nOut: Dad\nDad: "Read them and weep."\n'
        "Score: Mom 20, Dad 200, Ray 30\n"
        "Hand 2  # pad 2\nAdjust: Dad -100\nOut: Ray\nScore: Mom 55, Dad 0, Ray 300  # from memory\n> Ray's best\n"
        + THREE
    )
    assert "Mom 15" in bin_contents(home)[0].file.read_text("utf-8")


def test_an_older_copy_changes_nothing_in_whatever_order_they_come(send, home, downloads, rummy):
    for name, text in ("a.txt", sent(9, ONE, TWO, THREE)), ("b.txt", sent(5, ONE)):
        (downloads / name).write_text(text, "utf-8")
    assert "Would import 1 game" in rummy("import", downloads, "--dry-run").stdout and not list(
        home.glob("[!.]*.rummy")
    )
    assert rummy("import", downloads).exit_code == 0
    assert json.loads(send(sent(5, ONE), "--json").stdout)["games"][0]["state"] == "older copy"
    assert said(home / "2026-12-24.rummy") == HEADER + ONE + TWO + THREE


CONFLICTS = {
    "a score": (("Mom 15", "Mom 25"), (ONE, TWO.replace("Mom 15", "Mom 35"), THREE), "Mom 25", "Mom 35"),
    "a penalty": (("-100", "-50"), (ONE, TWO.replace("-100", "-75"), THREE), "Dad -50", "Dad -75"),
    "a hand typed on both": (
        ("Ray 300\n", "Ray 300\nHand 3\nScore: Mom 405, Dad 5, Ray 5\n"), (ONE, TWO, THREE), "Mom 405", "Mom 400",
    ),
    "a hand removed on the pad": (("Mom 15", "Mom 25"), (ONE, THREE.replace("Hand 3", "Hand 2")), "Mom 25", None),
    "a hand removed at home": ((TWO, ""), (ONE, TWO.replace("Mom 15", "Mom 35"), THREE), None, "Mom 35"),
    "cards that the new score cannot be of": (
        ("Out: Ray\n", "Out: Ray\nMom: table K? 5?\n"), (ONE, TWO.replace("Mom 15", "Mom 35"), THREE),
        "Mom 15", "Mom 35",
    ),
}  # fmt: skip


@pytest.mark.parametrize("keep", ["home", "pad"])
@pytest.mark.parametrize("case", CONFLICTS)
def test_a_conflict_is_shown_and_changes_nothing_until_a_side_is_chosen(record, send, rummy, case, keep):
    change, hands, *sides = CONFLICTS[case]
    edit(record, *change)
    before, result = record.read_bytes(), send(sent(9, *hands))
    assert (result.exit_code, record.read_bytes()) == (1, before)
    for side, words in zip(("at home:", "on the pad:"), sides, strict=True):
        assert re.search(f"{side} .*{words or 'nothing'}", result.stderr)
    assert send(sent(9, *hands), "--keep", keep).exit_code == 0
    kept, lost = sides if keep == "home" else sides[::-1]
    assert (kept or "") in said(record) and not (lost and lost in said(record))
    assert said(record).count("Out: Mom") == 1 and rummy("check").exit_code == 0
    assert "Already there" in send(sent(9, *hands)).stdout


def test_the_same_correction_on_both_sides_is_no_conflict(record, send):
    edit(record, "Mom 15", "mom 35", "Out: Dad", "out:  dad")
    assert send(sent(9, ONE, TWO.replace("Mom 15", "Mom 35"))).exit_code == 0


def test_a_hand_that_is_removed_leaves_what_home_added_to_the_next(record, send):
    edit(record, "Ray 300\n", "Ray 300\n> Ray's best\n")
    send(sent(9, TWO.replace("Hand 2  # pad 2\n", "Hand 1  # pad 2\nDealer: Mom\n> A quick one\n")))
    assert said(record).endswith("Hand 1  # pad 2\nDealer: Mom\n" + TWO.partition("\n")[2] + "> Ray's best\n")
    assert said(record).count("A quick one") == 1


@pytest.mark.parametrize("name", ["Raymond", "[[Ray]]"])
def test_a_name_that_was_changed_at_home_is_used_for_new_hands(record, send, rummy, name):
    edit(record, "Ray", name)
    assert send(sent(9, ONE, TWO.replace("Mom 15", "Mom 35"), THREE)).exit_code == 0
    assert said(record) == (HEADER + ONE + TWO.replace("Mom 15", "Mom 35") + THREE).replace("Ray", name)


def test_new_times_are_moved_as_the_others_were_to_fit_the_memo(send, home, rummy, tape):
    one = "@0:00 Hand 1  # pad 1\n# Clock started 2026-12-24 19:00:00.000+00:00\n@0:03 Score: Mom 5, Dad 5, Ray 5\n"
    send(sent(5, one))
    assert rummy("audio", "attach", "2026-12-24.rummy", tape, "--offset", "2").exit_code == 0
    send(sent(9, one.replace("Mom 5", "Mom 10"), "@0:03 Hand 2  # pad 2\n@0:06 Score: Mom 5, Dad 5, Ray 5\n"))
    text = said(home / "2026-12-24.rummy")
    assert re.findall("@0:0(.) (.{9})", text) == [
        ("2", "Hand 1  #"),
        ("5", "Score: Mo"),
        ("5", "Hand 2  #"),
        ("8", "Score: Mo"),
    ]
    assert "Mom 10" in text and text.count("Audio: ") == 1


@pytest.mark.parametrize("at_home", ["> A quick one (private)\n", "", "> A [[quick]] one\n"])
@pytest.mark.parametrize("on_the_pad", ["> A quick one\n", "> A quick one, that\n"])
def test_a_note_that_was_kept_back_at_home_does_not_come_back(record, send, rummy, home, at_home, on_the_pad):
    edit(record, "> A quick one\n", at_home)
    assert send(sent(9, ONE.replace("> A quick one\n", on_the_pad), TWO, THREE)).exit_code == 0
    assert "A quick" not in (site := site_text(rummy, home)) and "Mom 400" in site


def test_a_note_that_is_made_private_on_the_pad_is_so_at_home(record, send, rummy, home):
    assert "A quick" in site_text(rummy, home)
    send(sent(9, ONE.replace("one\n", "one (private)\n"), TWO))
    assert "A quick" not in site_text(rummy, home)


def test_removing_a_hand_that_is_private_at_home_does_not_publish_its_talk(record, send, rummy, home):
    edit(record, "Hand 2  #", "Hand 2 (private)  #", "Out: Ray\n", 'Out: Ray\nRay: "Zanzibar was a mistake."\n')
    assert send(sent(9, ONE)).exit_code == 0
    assert "Zanzibar" in said(record) and "Zanzibar" not in site_text(rummy, home)


def test_a_wish_in_the_files_name_is_not_lost_with_the_name(send, home):
    assert "kept off the site" in send(sent(5, ONE), name="do not publish.rummy.txt").stderr
    assert said(home / "2026-12-24.rummy").startswith("Publish: no")


def test_a_game_that_was_binned_with_marks_comes_back_withheld(record, send):
    edit(record, "A quick one", "A quick one (private)"), move_to_bin(record.parent, record)
    send(sent(9, ONE, TWO))
    assert said(record).startswith("Publish: no")


def test_copies_that_were_saved_into_the_archive_count_once(write, rummy, home):
    first, second = write("Tonight.rummy.txt", sent(5, ONE)), write("Tonight (1).rummy.txt", sent(9, ONE, TWO))
    assert "went to the bin" in rummy("import", second, first).stderr
    assert list(home.glob("*.txt")) == [first] and said(first) == HEADER + ONE + TWO
    assert "Already there: 1 game" in rummy("import", first).stdout


def test_a_record_that_was_copied_in_and_edited_is_never_overwritten(write, send):
    record = write("eve.rummy", sent(5, ONE.replace("Mom 10", "Mom 20").replace("> A quick one\n", "")))
    assert send(sent(9, ONE, TWO)).exit_code == 1
    send(sent(9, ONE, TWO), "--keep", "home")
    assert "Mom 20" in said(record) and "A quick one (private)" in said(record) and said(record).endswith(TWO)


def test_an_unreadable_record_at_home_is_left_alone(record, send):
    edit(record, "Out: Dad", "Otu: Dad")
    before, result = record.read_bytes(), send(sent(9, ONE, TWO, THREE))
    assert (result.exit_code, record.read_bytes()) == (1, before) and "Mend that first" in result.stderr


def test_any_other_record_is_copied_as_it_is_and_once(send, home):
    text = HEADER + "Hand 1\r\nScore: 5 10 15\n"
    assert "Imported 1 game with 1 hand" in send(text, name="Eve.rummy.txt").stdout
    assert "Already there: 1 game" in send(text, name="Eve (1).rummy").stdout
    assert [path.read_bytes() for path in home.glob("[!.]*.rummy")] == [text.encode("utf-8-sig")]
    assert "takes none of the options" in send(text, "--rules", "dirty-dora").stderr
    assert "the file is empty" in send("").stderr


def test_the_shelf_takes_a_game_updates_it_and_asks_about_a_conflict(app, home):
    def dropped(version, *hands):
        return app.drop(Tonight_txt=sent(version, *hands).encode())

    page = dropped(5, ONE)
    assert "with 1 hand of Mom, Dad and Ray" in app.read(page)
    assert not list(home.glob("[!.]*.rummy")) and "edit" in app.submit(page)["go"]
    page = dropped(7, ONE, TWO)
    assert "which will then have 2 hands" in app.read(page)
    app.submit(page), edit(record := home / "2026-12-24.rummy", "Mom 15", "Mom 25")
    shown = app.read(page := dropped(9, ONE, TWO.replace("Mom 15", "Mom 35")))
    assert "At home Score: Mom 25 On the pad Score: Mom 35" in shown
    assert "Nothing was changed" in app.submit(page)["error"] and "Mom 25" in said(record)
    app.submit(page, keep="pad")
    assert said(record) == HEADER + ONE + TWO.replace("Mom 15", "Mom 35")


def test_corrections_to_different_players_in_one_hand_are_both_kept(record, send):
    edit(record, "Mom 15", "Mom 25", "Dad 0", "Dad 5", "Ray", "Raymond")
    later = sent(9, ONE, TWO.replace("Dad 0, Ray 300", "Dad 10, Ray 305"))
    assert re.findall(r"Score: .*", send(later).stderr) == ["Score: Dad 5", "Score: Dad 10"]
    send(later, "--keep", "home")
    assert said(record).endswith("Score: Mom 25, Dad 5, Raymond 305\n")


TIMED = "@0:00 Hand 1  # pad 1\n# Clock started 2026-12-24 19:00:00.000+00:00\n@0:03 Score: Mom 5, Dad 5, Ray 5\n"
LATE = "@0:03 Hand 2  # pad 2\n@0:08-0:30 Private\n@0:40 Dealer: Dad\n"
LATE += "@3:00 > Zanzibar\n@2:00-4:00 Private\n@4:02 Score: Mom 400, Dad 5, Ray 5\n"


@pytest.mark.parametrize("is_attached_first", [True, False])
def test_a_clock_that_ran_on_after_its_memo_does_not_take_the_game_off_the_site(
    send, home, rummy, tape, is_attached_first
):
    first = send(sent(5, TIMED) if is_attached_first else sent(9, TIMED, LATE))
    told = rummy("audio", "attach", "2026-12-24.rummy", tape).output + send(sent(9, TIMED, LATE)).output
    assert ("until that memo is attached" in first.stderr) != is_attached_first
    assert "The clock ran on" in told and "Ray 5  # clock 4:02" in said(home / "2026-12-24.rummy")
    assert "Mom 400" in (site := site_text(rummy, home)) and "Zanzibar" not in site
    assert re.search("silent 0:08 to 0:12", rummy("build", "--dry-run").stdout)


def test_a_record_gets_no_name_that_windows_reserves(send, home):
    send("Title: From a cousin\n", name="aux.rummy")
    assert [path.name for path in home.glob("[!.]*.rummy")] == ["aux-file.rummy"]
