"""Take the manual's pictures again, by following the guide's steps in Chromium on the made-up sample family."""

from __future__ import annotations

import io
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urljoin

from PIL import Image
from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright

from archive.store.folder import start_archive

PICTURES = Path(__file__).parent / "pictures"
_MARGIN = 12
_PATIENCE = 60_000  # milliseconds, enough to build the site
_SHEET = """Date,Walt,Opal,June
3/4/1988,45,615,120
3/4/1988,405,90,0
5/6/1988,210,35,580
5/6/1988,60,470,15
"""


def save(name: str, *parts: Locator, margin: int = _MARGIN) -> None:
    """Save the smallest box that holds these parts of a page. A palette keeps the file small."""
    page = parts[0].page
    boxes = [part.evaluate("(part) => part.getBoundingClientRect().toJSON()") for part in parts]
    left, top = (max(min(box[side] for box in boxes) - margin, 0) for side in ("left", "top"))
    right, bottom = (max(box[side] for box in boxes) + margin for side in ("right", "bottom"))
    shot = page.screenshot(clip={"x": left, "y": top, "width": right - left, "height": bottom - top})
    _write(name, Image.open(io.BytesIO(shot)))


def _write(name: str, picture: Image.Image) -> None:
    picture.convert("RGB").quantize(128, Image.Quantize.FASTOCTREE).save(PICTURES / f"{name}.png", optimize=True)


def press(page: Page, *names: str) -> None:
    for name in names:
        within = page.locator("dialog[open], body:not(:has(dialog[open]))")
        within.get_by_role("button", name=name).or_(within.get_by_role("link", name=name)).first.click()


@contextmanager
def opened(browser: Browser, folder: Path) -> Iterator[Page]:
    """Run `rummy open`, in a window so tall that nothing scrolls."""
    command = [sys.executable, "-u", "-m", "archive", "open", str(folder), "--no-browser", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as app:
        try:
            assert app.stdout
            page = browser.new_page(viewport={"width": 1000, "height": 2000})
            page.set_default_timeout(_PATIENCE)
            page.goto(next(found[0] for line in app.stdout if (found := re.search(r"http://\S+", line))))
            yield page
        finally:
            app.terminate()


def starting(page: Page) -> None:
    page.get_by_label("The family’s name").fill("Pruitt")
    save("welcome", page.locator("h1"), page.locator("form"))
    press(page, "Start the archive")
    expect(page.locator("h1")).to_have_text("The shelf")


def shoebox(page: Page, archive: Path) -> None:
    save("shelf", page.locator(".masthead"), page.locator("#records li").first, margin=0)
    sheet = archive.parent / "Scores 1988.csv"
    sheet.write_text(_SHEET, "utf-8")
    page.locator("#files").set_input_files(sheet)
    page.get_by_label("It is March").check()
    press(page, "Answer")
    expect(page.get_by_role("button", name="Add 2 games")).to_be_visible()
    save("sheet", page.locator(".heading"), page.get_by_role("button", name="Add 2 games"))
    press(page, "Leave it out")

    expect(page.locator("h1")).to_have_text("The shelf")
    page.locator("#files").set_input_files(archive / "photos/score-paper-1990.jpg")
    page.get_by_label("Title").fill("The score paper")
    page.get_by_label("Players").fill("Dad, Mom, June")
    press(page, "Add the photo")
    page.get_by_label("The paper has").select_option(label="running totals")
    page.get_by_label("Dad, hand 1").click()
    for figure in 0, 450, 0, 60, 450, 570, 180, 450, 570:
        page.keyboard.type(f"{figure}\n", delay=100)
    expect(page.locator("#grid tfoot")).to_contain_text("180450570")
    expect(page.locator("#saving")).to_have_text("Saved")
    save("grid", page.locator(".topline"), page.locator("#grid"), page.locator("#photos"), margin=6)


def writing_down(page: Page) -> None:
    page.set_viewport_size({"width": 1000, "height": 645})
    press(page, "Shelf", "Type in a game")
    page.get_by_label("Title").fill("Out in one")
    page.get_by_label("Players").fill("Mom, Dad")
    press(page, "Type its plays")
    page.locator(".cm-content").press("Control+End")
    page.keyboard.type("Mom: dealt 2C ... 7H\nDad: dealt 5D ...\nMom: draws, lays down 2C 3D 7H, discards KD")
    expect(page.locator("#problems .repair").first).to_be_visible()
    save("editor", page.locator(".topline"), page.locator("#problems .repair").first, page.locator("#table"), margin=4)


def tapes(page: Page) -> None:
    press(page, "Shelf", "kitchen-1992.mp3")
    expect(page.locator("#status")).to_contain_text("Press Space")
    save("tape-room", page.locator(".topline"), page.locator("#status"), margin=6)


def sharing(page: Page) -> None:
    press(page, "Publish", "Build the site")
    expect(page.locator("main")).to_contain_text("The site is up to date")
    withheld = page.locator("h2:text('What is withheld') + ul > li").first
    save("publish", page.get_by_role("button", name="Build the site"), withheld, margin=8)
    page.get_by_text("Lock the site with").click()
    press(page, "Lock and build the site")
    expect(page.locator("main")).to_contain_text("up to date, and locked")
    page.get_by_text("Print invitations", exact=True).click()
    page.get_by_label("The address that the host").fill("https://pruitts.example.org")
    press(page, "Show the cards")
    page.locator(".card").first.wait_for()
    save("invitation", page.locator(".card").first, margin=0)


def site(page: Page) -> None:
    page.set_viewport_size({"width": 1150, "height": 900})
    page.goto(urljoin(page.url, "/preview/games/2003-the-long-float.html#h4-t13"))
    hand = page.locator("#h4")
    hand.locator(".felt").wait_for()
    hand.evaluate("(hand) => hand.scrollIntoView()")
    page.wait_for_timeout(1000)
    save("replay", hand.locator("summary").first, hand.locator(".felt"), margin=6)


def game_night(page: Page) -> None:
    """Three screens of a phone, side by side."""
    width, height, gap = 340, 620, 20
    page.set_viewport_size({"width": width, "height": height})
    page.goto(urljoin(page.url, "/preview/pad/index.html"))
    page.get_by_role("radio", name="Hillbilly Rummy").first.click()
    press(page, "Start the game")
    screens = [page.screenshot()]
    page.locator(".keys.names button").first.click()
    page.keyboard.type("615\n45")
    screens.append(page.screenshot())
    while page.locator(".next").count():
        page.keyboard.type("\n120")
    press(page, "Menu")
    screens.append(page.screenshot())
    row = Image.new("RGB", (len(screens) * (width + gap) - gap, height), "white")
    for at, screen in enumerate(screens):
        row.paste(Image.open(io.BytesIO(screen)), (at * (width + gap), 0))
    _write("pad", row)


def main() -> None:
    expect.set_options(timeout=_PATIENCE)
    PICTURES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with opened(browser, Path(name, "new")) as page:
            starting(page)
        start_archive(archive := Path(name, "Our games"), sample=True)
        with opened(browser, archive) as page:
            tapes(page)
            sharing(page)
            site(page)
            game_night(page)
        start_archive(archive := Path(name, "shoebox"), sample=True)
        with opened(browser, archive) as page:
            shoebox(page, archive)
            writing_down(page)


if __name__ == "__main__":
    main()
