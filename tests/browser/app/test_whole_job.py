"""From an empty folder to a built site, with no command but `rummy open`; and every page on the way, for everyone."""

from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from archive.app.wording import link
from tests.browser.app.conftest import press_at, room_is_ready, type_at_the_end
from tests.browser.conftest import MARKUP, MARKUP_GAME, assert_accessible
from tests.privacy.conftest import given_away, secret_tape

SHEET = "Date,Mom,Dad\n3/4/1990,45,615\n3/4/1990,200,-30\n"
ZOOMED = {"width": 640, "height": 360}  # a small laptop's screen, at 200%


def drop(page, name, content):
    page.locator("#files").set_input_files({"name": name, "mimeType": "application/octet-stream", "buffer": content})
    expect(page.get_by_text("This has not been added yet")).to_be_visible()


def test_from_an_empty_folder_to_a_built_site(page, opened, button, home, tmp_path_factory):
    sound = secret_tape(tmp_path_factory.mktemp("desktop") / "a.wav").read_bytes()
    opened()
    page.get_by_label("The family’s name").fill("Miller")
    button("Start the archive").click()

    drop(page, "1990.csv", SHEET.encode())
    page.get_by_label("It is March").check()
    button("Answer").click()
    expect(page.locator("tbody")).to_contain_text("Mom 245, Dad 585")
    assert not any(home.rglob("?*.rummy"))
    button("Add 1 game").click()

    page.get_by_role("link", name="Type in a game", exact=True).click()
    page.get_by_label("Title").fill("Typed up")
    button("Type its plays").click()
    type_at_the_end(page, "Mom: dealt 2C ... 7H\nDad: dealt 5D ...\nMom: draw, meld 2C 3D 7H, discard KD, out\n")
    expect(page.locator("#verdict")).to_have_text("1 to mend")
    page.locator("#problems .repair", has_text="2C 3C 7H").click()
    expect(page.locator("#verdict")).to_have_text("Nothing is wrong")
    page.get_by_role("link", name="Shelf").click()

    drop(page, "side a.wav", sound)
    page.get_by_label("Title").fill("On the porch")
    button("Add the tape").click()
    room_is_ready(page)
    press_at(page, 2, "s"), press_at(page, 10, "p"), press_at(page, 20, "p"), press_at(page, 28, "s")
    page.locator("#stretch").get_by_label("Title").fill("The loan")
    page.keyboard.press("Enter")
    expect(page.locator("#marks")).to_contain_text("Story: The loan")
    for time, words in (3, "It was cold."), (12, "The zebra got out."), (23, "Your turn."), (26, "And that was that."):
        page.evaluate(f"document.querySelector('#tape').currentTime = {time}")
        page.keyboard.press("t")
        page.get_by_label("Who says it").fill("Dad")
        page.get_by_label("The words").fill(words)
        page.keyboard.press("Enter")
        expect(page.locator("#talk")).to_be_hidden()
    button("Your turn").click()
    button("Skip it in the story").click()
    expect(page.locator("#marks")).to_contain_text("Skip 0:23")

    page.get_by_role("link", name="Publish").click()
    expect(page.locator("main")).to_contain_text("silent 0:10")
    button("Build the site").click()
    expect(page.locator("main")).to_contain_text("The site is up to date")
    page.goto(urljoin(page.url, "/preview/games.html"))
    expect(page.locator("main")).to_contain_text("Typed up")
    expect(page.locator("main")).to_contain_text("585")
    (story,) = (path.read_text("utf-8") for path in (home / "site/stories").glob("*.html"))
    assert "It was cold" in story and "Your turn" not in story
    assert given_away(home / "site") == {"rest"}


@pytest.fixture
def every_page(page, running, rummy, write, home, button):
    """Yields on each page and dialog of the app, in an archive where all that people write is markup."""

    def pages():
        page.goto(running("open", "--no-browser", "--port", "0"))
        yield
        rummy("init", "--sample")
        write("<b>.rummy", MARKUP_GAME), write("gone.rummy", f"> {MARKUP}\n")
        for address in "/", "/new", "/settings", "/settings/rules", "/settings/text", "/settings/rename?old=Mom&new=Ma":
            page.goto(urljoin(page.url, address))
            yield
        photo = next(path for path in home.rglob("*.*") if path.suffix in (".jpg", ".png"))
        dropped = {
            "asks.csv": SHEET.encode(), "read.csv": f"Title,Ann,Bob\n{MARKUP},5,10\n".encode(),
            "<i>.rummy": MARKUP_GAME.encode() + b"> New\n", "junk.xlsx": b"junk",
            photo.name: photo.read_bytes(), "a.mp3": (home / "audio/porch-1994.mp3").read_bytes(),
            "words.srt": f"1\n00:00:01,000 --> 00:00:02,000\n{MARKUP}\n".encode(),
        }  # fmt: skip
        for name, content in dropped.items():
            page.goto(urljoin(page.url, "/"))
            drop(page, name, content)
            yield
        page.goto(urljoin(page.url, "/"))
        page.locator("#records li", has_text="gone.rummy").get_by_role("button").click()
        expect(page.locator(".news")).to_contain_text("in the bin")
        for name in "Bin", "Publish":
            page.get_by_role("link", name=name, exact=True).first.click()
            expect(page.locator("h1")).to_contain_text(name, ignore_case=True)
            yield
        page.get_by_text("Lock the site with").click(), button("Lock and build").click()
        expect(page.locator("main")).to_contain_text("up to date, and locked", timeout=90_000)
        page.locator("details").evaluate_all("(all) => all.forEach((each) => (each.open = true))")
        yield
        button("Make a player").click()
        expect(page.get_by_label("Then paste this")).to_contain_text("<iframe")
        yield
        page.goto(urljoin(page.url, link("/edit", file="<b>.rummy")))
        expect(page.locator("#table")).to_be_visible()
        expect(page.locator("#tape [role=status]")).to_contain_text("porch")
        yield
        button("Score grid").click()
        yield
        page.goto(urljoin(page.url, link("/tape", file="<b>.rummy")))
        room_is_ready(page)
        page.keyboard.press("+"), button('小明: "').click()
        yield
        for name in "Bleep a word", "Change it", "Mark a stretch", "Transcribe the tape", "As published":
            button(name).click()
            expect(page.locator("dialog[open]")).to_be_visible()
            yield
            page.keyboard.press("Escape")

    return pages()


def test_every_page_is_accessible_and_keeps_text_as_text(page, every_page):
    for _ in every_page:
        assert_accessible(page)
        assert page.locator("img[src=x]").count() == 0


REACHED_BY_TAB = """() => {
  const within = document.querySelector("dialog[open]") ?? document;
  const controls = within.querySelectorAll("a[href], button, input, select, textarea, summary, [contenteditable]");
  // Arrow keys go between radio buttons, and between the tape's lines.
  const others = ":disabled, [type=radio], #lines [tabindex='-1']";
  window.unreached = new Set([...controls].filter((each) => each.checkVisibility() && !each.matches(others)));
  addEventListener("focusin", ({ target }) => unreached.delete(target));
  unreached.delete(document.activeElement);
  return unreached.size;
}"""


def test_every_page_fits_at_double_size_and_tab_reaches_every_control(page, every_page):
    page.set_viewport_size(ZOOMED)
    for _ in every_page:
        assert page.evaluate("document.documentElement.scrollWidth") <= ZOOMED["width"], page.url
        for _ in range(2 * page.evaluate(REACHED_BY_TAB) + 20):
            if not page.evaluate("unreached.size"):
                break
            page.keyboard.press("Tab")
        assert page.evaluate("[...unreached].map((each) => each.outerHTML)") == [], page.url
