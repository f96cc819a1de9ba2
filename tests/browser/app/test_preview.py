"""`rummy serve` and the app's preview refresh themselves, and say what is wrong."""

from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import assert_accessible, eventually


@pytest.fixture(params=["serve", "open"])
def previewing(request, page, running, opened, write, tape, faults):
    write("rummy.toml", ""), write("talk.rummy", 'Title: Before\nAudio: tape.mp3\n@0:08 Dad: "Here."\n')
    if request.param == "serve":
        page.goto(urljoin(running("serve", "--port", "0"), "games/talk.html"))
    else:
        opened("/preview/games/talk.html")
    expect(page.locator("h1")).to_have_text("Before")
    yield
    faults[:] = [fault for fault in faults if "Failed to load resource" not in fault]


def test_it_seeks_and_refreshes_itself(page, previewing, write):
    page.get_by_role("link", name="Play from 0:08").click()
    eventually(page, lambda: page.evaluate("document.querySelector('audio').currentTime") > 8)
    assert page.evaluate("document.querySelector('audio').played.start(0)") == pytest.approx(8, abs=0.1)
    write("talk.rummy", "Title: After\n")
    expect(page.locator("h1")).to_have_text("After")


@pytest.mark.parametrize(
    ("file", "broken", "told"),
    [
        (
            "talk.rummy",
            "Title: Before\nRules: hillbilly\nPlayers: Mom, Dad\nHand 1\nMom: drwa xx\n",
            "talk.rummy, line 5",
        ),
        ("rummy.toml", "title = ", "rummy.toml"),
    ],
)
def test_it_says_what_is_wrong_in_place_of_a_stale_page_until_that_is_mended(
    page, previewing, home, file, broken, told
):
    good = (home / file).read_text()
    (home / file).write_text(broken)
    expect(page.locator(".preview-faults")).to_contain_text(told)
    expect(page.locator("h1")).not_to_have_text("Before")
    assert_accessible(page)
    (home / file).write_text(good)
    expect(page.locator("h1")).to_have_text("Before")


def test_a_media_folder_can_start_with_a_tilde(page, previewing, write):
    write("rummy.toml", "title = 'Ours'\nmedia-folders = ['~Cassettes']\n")
    expect(page.locator(".brand")).to_have_text("Ours")
