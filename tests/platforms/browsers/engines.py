"""Firefox and WebKit behind one small interface. Clicks and keys are the browser's own, so a page knows a real tap."""

import re
import shutil
import socket
import time
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path

import pytest
from marionette_driver import errors as marionette_errors
from marionette_driver.marionette import Marionette
from selenium import webdriver
from selenium.common import exceptions as selenium_errors
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.remote.command import Command

PHONE, LAPTOP = (375, 667), (1200, 800)
PATIENCE = 30

# The first control in sight with these words as its name. An open dialog covers everything else.
NAMED = """const [name] = arguments;
const tidy = (text) => text.replace(/\\s+/g, " ").trim();
const nameOf = (each) => tidy(each.getAttribute("aria-label") ?? each.innerText);
const within = document.querySelector("dialog[open]") ?? document;
const controls = within.querySelectorAll("a, button, label, summary, input");
const shown = [...controls].filter((each) => each.checkVisibility());
const found = shown.find((each) => nameOf(each) === name) ?? shown.find((each) => nameOf(each).includes(name));
return found?.control ?? found ?? null;"""


def installed(program):
    return shutil.which(program) or pytest.fail(f"{program} is missing: `make test-platforms` installs it")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Browser(ABC):
    """One window with a new profile. What it is asked to find, it waits for."""

    # What a page that is still loading or being redrawn can make a command raise.
    PASSING: tuple[type[Exception], ...]
    ERROR_IN_LOG: re.Pattern

    def __init__(self, folder):
        self.log, self.downloads = folder / "browser.log", folder / "Downloads"
        self.downloads.mkdir()

    @abstractmethod
    def go(self, address): ...

    @abstractmethod
    def run(self, script, *arguments): ...

    @abstractmethod
    def perform(self, source): ...

    @abstractmethod
    def resize(self, width, height): ...

    @abstractmethod
    def screenshot(self): ...

    @abstractmethod
    def quit(self): ...

    def reload(self):
        """Marionette's own is a forced reload, which goes round a service worker."""
        self.run("window.isOld = true; setTimeout(() => location.reload())")
        self.until(lambda: self.value("!window.isOld && document.readyState === 'complete'"))

    def errors(self):
        return self.ERROR_IN_LOG.findall(self.log.read_text("utf-8", "replace"))

    def value(self, expression):
        return self.run(f"return {expression}")

    def until(self, look, is_right=bool):
        """Return what `look` gives, once that is right."""
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            with suppress(*self.PASSING):
                if is_right(seen := look()):
                    return seen
            time.sleep(0.2)
        seen = look()
        assert is_right(seen), f"{seen!r}, on a page that says: {self.text('body')[:1500]}"
        return seen

    def text(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((each) => each.innerText).join(' | ')"
        return " ".join((self.run(script, selector) or "").split())  # Firefox gives nothing between two pages.

    def shows(self, words, selector="body"):
        self.until(lambda: self.text(selector), lambda text: words in text)

    def find(self, selector):
        return self.until(lambda: self.run("return document.querySelector(arguments[0])", selector))

    def box(self, selector):
        return self.run("return arguments[0].getBoundingClientRect().toJSON()", self.find(selector))

    def click(self, *names):
        for name in names:
            self.until(lambda name=name: self._click(self.run(NAMED, name)))

    def click_on(self, selector):
        self.until(lambda: self._click(self.find(selector)))

    def _click(self, element):
        if element:
            self.run("arguments[0].scrollIntoView({ block: 'nearest' })", element)
            element.click()
        return element

    def fill(self, name, text):
        field = self.until(lambda: self.run(NAMED, name))
        field.clear()
        field.send_keys(text.replace("\n", Keys.ENTER))

    def type(self, text, holding=""):
        """Press keys, wherever the focus is."""
        keys = [(kind, key) for key in text.replace("\n", Keys.ENTER) for kind in ("keyDown", "keyUp")]
        keys = [("keyDown", holding), *keys, ("keyUp", holding)] if holding else keys
        self.perform({"type": "key", "id": "keys", "actions": [{"type": kind, "value": key} for kind, key in keys]})

    def drag(self, selector, *places):
        """Press at the first place and let go at the last. Each is a share of the element's width and of its height."""
        box = self.box(selector)
        first, *rest = (
            {"type": "pointerMove", "x": round(box["x"] + x * box["width"]), "y": round(box["y"] + y * box["height"])}
            for x, y in places
        )
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        actions = [first, down, {"type": "pause", "duration": 150}, *rest, up]
        self.perform({"type": "pointer", "id": "mouse", "parameters": {"pointerType": "mouse"}, "actions": actions})

    def download(self, name):
        """Click a control, and return the file that it gives."""
        before = set(self.downloads.iterdir())
        self.click(name)

        def arrived():
            new = list(set(self.downloads.iterdir()) - before)
            return len(new) == 1 and new[0].suffix not in (".part", ".wkdownload") and new[0].stat().st_size and new[0]

        return self.until(arrived)


class Firefox(Browser):
    PASSING = (marionette_errors.MarionetteException,)
    ERROR_IN_LOG = re.compile(r"^JavaScript error: (?:http|file|blob).*", re.MULTILINE)

    def __init__(self, folder):
        super().__init__(folder)
        # Marionette's own preferences turn off telemetry and updates. With no look-ups, nothing else gets out either.
        preferences = {
            "network.dns.disabled": True,
            "media.volume_scale": "1.0",
            "media.autoplay.default": 1,  # As it comes: no sound until the page has been clicked.
            "browser.download.folderList": 2,
            "browser.download.dir": str(self.downloads),
            "browser.download.alwaysOpenPanel": False,
        }
        self.driver = Marionette(
            bin=str(Path(installed("firefox-esr")).resolve()), port=free_port(), headless=True, prefs=preferences,
            gecko_log=str(self.log), workspace=str(folder),
        )  # fmt: skip
        self.driver.start_session({"strictFileInteractability": False})

    def go(self, address):
        self.driver.navigate(address)

    def run(self, script, *arguments):
        return self.driver.execute_script(script, arguments, sandbox=None)

    def perform(self, source):
        self.driver.actions.perform([source])

    def resize(self, width, height):
        """Its window will not go as narrow as a phone, but the page inside it will."""
        self.driver.set_window_rect(width=max(width, 600), height=height + 200)
        with self.driver.using_context("chrome"):
            size = f"max-width: {width}px; max-height: {height}px"
            self.driver.execute_script("gBrowser.selectedBrowser.style.cssText = arguments[0]", [size])

    def screenshot(self):
        return self.driver.screenshot(format="binary", full=False)

    def quit(self):
        self.driver.quit(in_app=True)
        self.driver.instance.close(clean=True)


class WebKit(Browser):
    PASSING = (selenium_errors.WebDriverException,)
    # It also logs a fetch that was cut short by leaving the page, even if the script caught that.
    ERROR_IN_LOG = re.compile(r"^.*CONSOLE (?:JS |SECURITY )?ERROR(?! Fetch API cannot load).*", re.MULTILINE)

    def __init__(self, folder):
        super().__init__(folder)
        options = webdriver.WebKitGTKOptions()
        service = webdriver.WebKitGTKService(installed("WebKitWebDriver"), log_output=str(self.log))
        options.binary_location = "/usr/bin/python3"
        options.set_capability("browserName", "WebKitGTK")
        for argument in "-I", Path(__file__).with_name("webkit_window.py"), self.downloads:
            options.add_argument(str(argument))
        self.driver = webdriver.WebKitGTK(options, service)

    def go(self, address):
        self.driver.get(address)

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def perform(self, source):
        self.driver.execute(Command.W3C_ACTIONS, {"actions": [source]})

    def resize(self, width, height):
        self.driver.set_window_size(width, height)

    def screenshot(self):
        return self.driver.get_screenshot_as_png()

    def quit(self):
        self.driver.quit()
