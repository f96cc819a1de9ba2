import pytest
from playwright.sync_api import expect

TIME = "document.querySelector('#tape').currentTime"


@pytest.fixture
def button(page):
    return lambda name: page.get_by_role("button", name=name).first


def room_is_ready(page):
    expect(page.locator("#status")).to_contain_text("Press Space")


def press_at(page, time, key, told=None):
    """Press a key at a time of the tape, and wait until the page tells of it."""
    page.evaluate(f"{TIME} = {time}")
    page.keyboard.press(key)
    expect(page.locator("#status")).to_contain_text(told or f"0:{time:02}.0")


def type_at_the_end(page, text):
    page.locator(".cm-content").press("Control+End")
    page.keyboard.type(text)
