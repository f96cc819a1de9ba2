"""A shared file plays with nothing beside it, and a blog's player from any host."""

import shutil

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import FORGETS_EARLY_SEEKS, PHONE, assert_accessible, eventually
from tests.browser.test_lock import Host

PLAYING = "Math.max(...[...document.querySelectorAll('audio')].map((audio) => audio.paused ? 0 : audio.currentTime))"


@pytest.fixture
def share(archive, rummy, home):
    shutil.copytree(archive, home / "archive", ignore=shutil.ignore_patterns("site"))
    return lambda name, *options: rummy("share", home / "archive" / name, *options)


def test_a_game_replays_and_plays_by_itself(page, share, home):
    share("1990-christmas-eve.rummy", "-o", "it.html")
    asked = []
    page.on("request", lambda request: request.url.startswith(("data:", "blob:")) or asked.append(request.url))
    page.set_viewport_size(PHONE), page.goto(address := (home / "it.html").as_uri())
    page.get_by_role("link", name="Play from 0:18").click()
    eventually(page, lambda: page.evaluate(PLAYING) > 18.3)
    expect(page.locator(".felt").first).to_be_visible()
    assert_accessible(page)
    assert asked == [address] and page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


@pytest.mark.parametrize("options", [(), ("--embed",)])
def test_markup_stays_text(page, share, home, options):
    assert share("<b>markup.rummy", *options, "-o", "it.html").exit_code == 0
    page.goto((home / "it.html").as_uri())
    expect(page.locator("h1")).to_contain_text("<img src=x")


def test_a_story_plays_with_no_script(browser, share, home):
    share("1990-christmas-eve.rummy", "--story", "creek", "-o", "it.html")
    with browser.new_context(java_script_enabled=False) as context:
        (page := context.new_page()).goto((home / "it.html").as_uri())
        page.locator("audio").press("Space")
        eventually(page, lambda: page.evaluate(PLAYING) > 0)


def test_the_snippet_plays_and_seeks_in_a_blog_whose_host_ignores_ranges(page, share, home, write):
    host = Host(home / "blog")
    snippet = share("1992-in-the-kitchen.rummy", "--embed", "--address", host.root, "-o", "blog").stdout
    write("blog/index.html", f'<!doctype html><link rel="icon" href="data:,">{snippet}')
    page.add_init_script(FORGETS_EARLY_SEEKS), page.goto(host.root)
    player = page.frames[1]
    (last := player.get_by_role("button").last).click()
    eventually(page, lambda: player.evaluate(PLAYING) > float(last.get_attribute("data-start")) > 20)
    expect(player.locator("li").last).to_have_class("is-heard")
    assert player.locator("a").count() == 0
    page.goto(player.url), assert_accessible(page), host.server.shutdown()


def test_a_storys_page_has_a_download(page, root):
    page.goto(f"{root}stories.html")
    page.get_by_role("link", name="The night the lights came").first.click()
    button = page.get_by_role("link", name="Download")
    expect(button).to_have_attribute("download", "The night the lights came.m4a")
    assert button.get_attribute("href") == page.get_by_role("link", name="Listen").get_attribute("href").split("#")[0]
