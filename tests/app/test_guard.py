"""Only a browser that was given the address gets in, and it reaches nothing outside the archive."""

import re

import pytest

from archive.app import adding
from archive.app.wording import link

RECORD = "Title: Zebra night\nRules: scores\nPlayers: Ann, Bob\nHand 1\nScore: Ann 1, Bob 2\n"


def every_route(app):
    for rule in app.client.application.url_map.iter_rules():
        path = re.sub(r"<any\((\w+)[^>]*>", r"\1", rule.rule)
        yield from ((method, re.sub("<[^>]*>", "0123abcd", path)) for method in rule.methods - {"HEAD", "OPTIONS"})


@pytest.mark.parametrize("key", ["", "wrong", "é"])
def test_every_address_refuses_a_request_without_the_secret(app, write, key):
    write("eve.rummy", RECORD)
    stranger = app.client.application.test_client()
    answers = [stranger.open(link(path, key=key, file="eve.rummy"), method=method) for method, path in every_route(app)]
    assert len(answers) > 40 and {answer.status_code for answer in answers} == {403}
    assert not any("Zebra" in answer.text or "Set-Cookie" in answer.headers for answer in answers)


def test_the_secret_becomes_a_cookie_that_scripts_cannot_read(app):
    browser = app.client.application.test_client()
    assert "HttpOnly" in browser.get(link("/", key=app.desk.secret)).headers["Set-Cookie"]
    assert browser.get("/bin").status_code == 200


@pytest.mark.parametrize("host", ["cards.example", "localhost.cards.example", "127.0.0.1.cards.example:80"])
def test_another_host_is_refused_even_with_the_secret(app, host):
    answer = app.client.get(link("/", key=app.desk.secret), headers={"Host": host})
    assert answer.status_code == 403 and "Set-Cookie" not in answer.headers


@pytest.mark.parametrize(
    "headers",
    [{"Origin": "http://cards.example"}, {"Origin": "http://localhost:81"}, {"Origin": "null"}]
    + [{"Sec-Fetch-Site": site} for site in ("cross-site", "same-site")],
)
def test_a_write_from_another_origin_is_refused(app, home, headers):
    writes = [(method, path) for method, path in every_route(app) if method != "GET"]
    fields = {"family": "Miller", "rules": "hillbilly"}
    assert {
        app.client.open(path, method=method, data=fields, headers=headers).status_code for method, path in writes
    } == {403}
    assert not (home / "rummy.toml").exists()
    assert app.client.post("/start", data=fields, headers={"Origin": "http://localhost"}).json == {"go": "/"}


def test_a_tab_of_another_archive_changes_nothing(app, home):
    answer = app.client.post("/start", data={"family": "Miller"}, headers={"Rummy-Archive": "another"})
    assert "another archive" in answer.json["error"] and not (home / "rummy.toml").exists()


def test_nothing_outside_the_archive_is_read_or_written(app, home, write, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside")
    (outside / "far.rummy").write_text(RECORD)
    (home / "linked.rummy").symlink_to(outside / "far.rummy")
    (home / "door").symlink_to(outside)
    write("diary.txt", "Zebra"), write(".rummy/kept.rummy", RECORD), write("rummy.toml", "")
    far = (f"../{outside.name}/far.rummy", outside / "far.rummy", "linked.rummy", "door/far.rummy", "door/new.rummy")
    for name in (*far, "diary.txt", ".rummy/kept.rummy", "a\0.rummy"):
        for path in ("/edit", "/edit/saved", "/tape/marks"):
            answer = app.client.get(link(path, file=name))
            assert answer.status_code == 400 and "Zebra" not in answer.text
        assert "error" in app.ask("/edit/save", {"text": "Title: Mine", "version": ""}, file=name)
        assert "error" in app.submit("/remove", file=str(name))
    assert [path.read_text() for path in outside.iterdir()] == [RECORD] and (home / "diary.txt").exists()
    for address in ("/app/../base.html", "/preview/../diary.txt", "/tape/sound/working/..%2f..%2fdiary.txt"):
        assert app.client.get(address).status_code == 404


def test_a_record_cannot_name_a_tape_or_photo_outside_the_media_folders(app, write, tape, tmp_path_factory):
    far = tmp_path_factory.mktemp("outside") / "far.mp4"
    far.write_bytes(tape.read_bytes())
    write("eve.rummy", f"Audio: {far}\n"), write("rummy.toml", "")
    assert "error" in app.ask("/tape/ready", {}, file="eve.rummy")
    assert app.client.get(link("/tape/video", file="eve.rummy")).status_code == 400
    assert app.client.get(link("/edit/photo", file="eve.rummy", name=far)).status_code == 400
    assert "error" in app.submit("/add/tape", path=str(far))
    write("rummy.toml", f"media-folders = ['{far.parent}']")
    assert app.ask("/tape/ready", {}, file="eve.rummy")["seconds"] == pytest.approx(12, abs=0.2)


@pytest.mark.parametrize(
    ("name", "kept"),
    [
        ("../../x.csv", "x.csv"),
        ("C:\\a\\x.csv", "x.csv"),
        ("CON.csv", "CON-file.csv"),
        ("con.tar.gz", "con-file.tar.gz"),
        (".x", "x"),
        ("", "file"),
    ],
)
def test_an_upload_stays_in_its_own_folder(app, home, name, kept):
    app.client.put("/add/0123abcd", query_string={"name": name}, data=b"x")
    assert [path for path in home.rglob("*") if path.is_file()] == [home / ".rummy/uploads/0123abcd" / kept]


def test_an_upload_that_is_too_large_or_is_cut_short_leaves_nothing(app, home, monkeypatch):
    monkeypatch.setattr(adding, "LARGEST_UPLOAD", 10**9)
    put = lambda size: app.client.put(  # noqa: E731
        "/add/0123abcd?name=a.wav", data=b"x", environ_overrides={"CONTENT_LENGTH": str(size)}
    )
    assert "limit of 1 GB" in put(10**9 + 1).json["error"]
    assert put(500).status_code == 400
    assert [path for path in home.rglob("*") if path.is_file()] == []


@pytest.mark.parametrize("value", [None, -1, 1e30, "x", [], {}, True, 3])
def test_no_value_that_a_page_sends_gives_a_traceback(app, write, tape, value):
    write("eve.rummy", RECORD + 'Audio: tape.mp3\n@0:01 Ann: "Well."\n')
    good = {"text": RECORD, "version": "", "line": 1, "typed": "", "hand": 0, "column": "Ann", "value": "1"}
    good |= {"key": "Score", "side": 1, "time": 1, "action": "add", "kind": "bleep", "end": 2}
    for action in ("edit/check", "edit/complete", "edit/cell", "edit/stamp", "edit/save", "tape/marks"):
        for sent in (value, *(good | {name: value} for name in good)):
            assert app.client.post(f"/{action}?file=eve.rummy", json=sent).status_code < 500, (action, sent)


def test_the_command_does_not_end_before_the_page_has_its_answer(app):
    answer = app.client.post("/close")
    assert not app.desk.closed.is_set()
    answer.close()
    assert app.desk.closed.is_set()
