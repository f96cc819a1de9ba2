"""The templates and assets, as shipped or as an archive overrides them."""

from __future__ import annotations

import hashlib
import json
import traceback
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import jinja2
from jinja2 import Environment, FileSystemLoader, StrictUndefined, TemplateError, TemplateSyntaxError
from jinja2.bccache import Bucket, FileSystemBytecodeCache
from markupsafe import Markup

from archive.catalogue.crowds import foremost
from archive.errors import ArchiveError, Notice
from archive.pages import addresses
from archive.pages.entries import with_cards
from archive.pages.published import Files
from archive.store.caches import digest_of_text
from archive.store.resources import TEMPLATES, program_stamp
from archive.store.settings import Settings
from engine.notation.times import spell_time
from engine.wording import counted, listed, rounded

OWN_STYLESHEET = "assets/extra.css"


class _CompiledTemplates(FileSystemBytecodeCache):
    """Kept in a temporary folder of the user's own. It is code, so it must not be in an archive that is passed on."""

    def get_source_checksum(self, source: str) -> str:
        return digest_of_text(program_stamp(), jinja2.__version__, source)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


class Theme:
    """A file in the archive's own `templates` folder takes the place of the shipped one of that name."""

    def __init__(self, settings: Settings, own_templates: Path) -> None:
        self.settings = settings
        self.folders = [own_templates, TEMPLATES / "site"]
        self._environment = Environment(
            loader=FileSystemLoader(self.folders, encoding="utf-8-sig"),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
            bytecode_cache=_CompiledTemplates(pattern="rummy-%s.cache"),
        )
        self._environment.filters |= {
            "figure": figure,
            "average": average,
            "clock": clock,
            "with_cards": with_cards,
            "counted": counted,
            "listed": listed,
            "data": data,
        }
        self._environment.globals |= {
            "site": settings,
            "own_stylesheet": OWN_STYLESHEET if (own_templates / OWN_STYLESHEET).is_file() else "",
            "asset": self._asset,
            "foremost": foremost,
            "game_address": addresses.game_address,
            "person_address": addresses.person_address,
            "year_address": addresses.year_address,
        }

    def _files(self, pattern: str) -> dict[str, Path]:
        paths = ((folder, path) for folder in reversed(self.folders) for path in sorted(folder.glob(pattern)))
        return {
            p.relative_to(folder).as_posix(): p for folder, p in paths if p.is_file() and not p.name.startswith(".")
        }

    def _asset(self, name: str) -> Markup:
        """Return a stylesheet or a script, for a page to hold."""
        return Markup(self._files(f"assets/{name}")[f"assets/{name}"].read_text("utf-8"))

    def assets(self) -> Files:
        return {name: path.read_bytes() for name, path in self._files("assets/**/*").items()}

    def warnings(self) -> Iterator[Notice]:
        """A script that was copied from another release may not work with the others, and no build could tell."""
        own, shipped = self.folders
        for path in sorted(own.glob("assets/*.js")):
            if (ours := shipped / "assets" / path.name).is_file() and ours.read_bytes() != path.read_bytes():
                message = "this takes the place of a script that changes from release to release"
                remedy = f"If the site misbehaves, delete it, or start again from {ours}"
                yield Notice(message, "warning", str(path), remedy=remedy)

    def stamp(self) -> str:
        """Changes when any page would."""
        digest = hashlib.sha256(self.settings.source.encode() + bytes(len(self._files(OWN_STYLESHEET))))
        for name, path in self._files("**/*.html").items():
            digest.update(name.encode(errors="replace") + path.read_bytes())
        return digest.hexdigest()

    def fragment(self, template: str, **values: Any) -> Markup:
        try:
            return Markup(self._environment.get_template(template).render(values))
        except (TemplateError, UnicodeDecodeError, TypeError, ValueError, ArithmeticError) as error:
            if place := self._place_in_own_template(error, template):
                advice = f"If it is from an earlier release, delete it, or start again from {self.folders[1]}"
                raise ArchiveError(f"{place}: this template cannot be used: {error}\n{advice}") from None
            raise

    def page(self, address: str, template: str, **values: Any) -> Files:
        """Every link is relative, by way of `root`, so the site works wherever it is put."""
        html = self.fragment(template, **{"root": "../" * address.count("/"), "address": address} | values)
        return {address: html.encode(errors="replace")}

    def _place_in_own_template(self, error: Exception, template: str) -> str:
        own = self.folders[0]
        if isinstance(error, TemplateSyntaxError):
            return f"{error.filename}:{error.lineno}"
        frames = [
            frame for frame in traceback.extract_tb(error.__traceback__) if Path(frame.filename).is_relative_to(own)
        ]
        if frames:
            return f"{frames[-1].filename}:{frames[-1].lineno}"
        return str(own) if isinstance(error, UnicodeDecodeError) else ""


def figure(points: float | None, signed: bool = False) -> str:
    return "?" if points is None else format(int(rounded(points)), "+," if signed else ",").replace("-", "−")


def average(points: float | None) -> str:
    """Return it just as `rummy stats` prints it."""
    return "?" if points is None else f"{points:,}".replace("-", "−")


def clock(seconds: float) -> str:
    return spell_time(int(seconds))


def data(value: object) -> Markup:
    """JSON that is safe inside a script element."""
    return Markup(json.dumps(value, separators=(",", ":"), check_circular=False).replace("<", "\\u003c"))


def script(name: str, value: object) -> bytes:
    """Data as a classic script, which is the only way that a page on `file://` can load it."""
    return f"rummy.provide({json.dumps(name)},{data(value)});\n".encode()
