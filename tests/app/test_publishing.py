"""The Publish page."""

import threading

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
