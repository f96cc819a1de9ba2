"""The Publish page."""

import os
import threading
from pathlib import Path

import pytest

from tests.unlocking import PASSPHRASE


def test_a_new_passphrase_is_still_shown_once_a_build_has_reloaded_the_page(app, write):
    """An open preview starts a build as soon as the site is locked."""
    write("rummy.toml", "")
    app.submit("/publish/lock", passphrase=PASSPHRASE)
    may_end = threading.Event()
    build = app.desk.jobs.start("build", "Building the site", lambda job: may_end.wait())
    during = app.read("/publish")
    may_end.set(), build.has_ended(10)
    assert [PASSPHRASE in page for page in (during, app.read("/publish"), app.read("/publish"))] == [True, True, False]


def _put_back_an_older_copy(record):
    record.write_text("Title: Quokka\nPublish: no\n")
    os.utime(record, (0, 0))


def test_a_site_built_by_the_command_is_not_handed_out_once_a_record_is_deleted(app, home, write, rummy):
    write("rummy.toml", ""), write("quokka.rummy", "Title: Quokka\n> A secret.\n"), rummy("build")
    assert "go" in app.submit("/publish/zip")
    (home / "quokka.rummy").unlink()
    assert "latest changes" in app.submit("/publish/zip")["error"]


def test_hiding_a_name_is_not_said_to_hide_it_in_a_photo(app, write):
    write("rummy.toml", ""), write("quokka.rummy", "Players: Ann, [[Ray]]\n")
    assert "A photo still shows a name" in app.read("/publish")


@pytest.mark.parametrize("withdraw", [Path.unlink, _put_back_an_older_copy])
def test_what_is_withdrawn_with_no_newer_file_is_not_handed_out(app, home, write, withdraw):
    write("rummy.toml", ""), write("quokka.rummy", "Title: Quokka\n> A secret.\n")
    app.submit("/publish")
    assert "go" in app.submit("/publish/zip") and app.client.head("/publish/ready/0").status_code == 200
    withdraw(home / "quokka.rummy")
    assert app.client.head("/publish/ready/0").status_code == 400
    assert "latest changes" in app.submit("/publish/zip")["error"]
    app.submit("/publish")
    assert "go" in app.submit("/publish/zip")
