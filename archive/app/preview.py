"""The built site, for `rummy serve` and the app: rebuilt when the archive changes, and saying what is wrong."""

from __future__ import annotations

import io
import json
import re
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from werkzeug.exceptions import NotFound
from werkzeug.security import safe_join
from werkzeug.utils import send_file
from werkzeug.wrappers import Request, Response

from archive.errors import ArchiveError, Notice, cause_of, shown
from archive.publish.build import Built, chosen_for_building
from archive.publish.withdrawal import preview_folder
from archive.store.folder import Archive, file_stamp, files_in, root_of
from archive.store.resources import TEMPLATES
from archive.store.settings import SETTINGS_NAME, Settings

# Windows takes these from its registry, where they are often wrong.
MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".m4a": "audio/mp4", ".svg": "image/svg+xml"}
_OWN = "-preview"  # No page of a site has an address that starts with a hyphen.
_QUOTED = re.compile(r"(?<!\w)'.*'(?!\w)")


class LivePreview:
    def __init__(
        self, folder: Path | None, site: Path, *, quotes_records: bool, worded: Callable[[str], str] = str
    ) -> None:
        """Only a preview that is behind a secret `quotes_records` in its messages, since they may be private."""
        self.folder, self._site, self.quotes_records = folder, site, quotes_records
        self._worded = worded
        self.notices: list[Notice] = []
        self._failure = ""
        self._builds = 0
        self._is_building = False
        self._built_from: dict[Path, str] | None = None
        self._lock = threading.Lock()

    @property
    def site(self) -> Path:
        """The folder that is shown: the site's own, unless that is locked."""
        return preview_folder(Archive(root_of(self.folder or Path()), Settings()), self._site)

    def _stamps(self) -> dict[Path, str]:
        settings = root_of(self.folder or Path()) / SETTINGS_NAME
        with suppress(ArchiveError):  # The build will say why.
            archive, _ = chosen_for_building(self.folder)
            folders = (archive.surroundings, *filter(Path.is_dir, archive.settings.media_folders))
            return {path: file_stamp(path) for folder in folders for path in files_in(folder)}
        return {settings: file_stamp(settings)}

    @property
    def is_stale(self) -> bool:
        return not self._is_building and self._stamps() != self._built_from

    @property
    def has_failed(self) -> bool:
        return bool(self._failure) and not self._is_building

    def rebuild(self, build: Callable[[], Built]) -> Built:
        """Run a build, and remember how it went. What it raises is raised again."""
        with self._lock:
            self._built_from, self._is_building = self._stamps(), True
            self._failure, self.notices = "the build did not finish", []
            try:
                built = build()
                self._failure, self.notices = "", list(dict.fromkeys(built.notices))
                return built
            except (ArchiveError, OSError) as error:
                self._failure = str(error) if isinstance(error, ArchiveError) else cause_of(error)
                raise
            finally:
                self._builds, self._is_building = self._builds + 1, False

    def _state(self) -> dict[str, Any]:
        def told(notice: Notice) -> str:
            place = f"{shown(Path(notice.file))}{f', line {notice.line}' * bool(notice.line)}: " * bool(notice.file)
            message = notice.message if self.quotes_records else _QUOTED.sub("'…'", notice.message)
            remedy = notice.remedy if notice.severity == "error" else ""
            return f"{place}{self._worded(message)}. {self._worded(remedy)}".strip()

        faults = [told(notice) for notice in self.notices if notice.severity != "note"]
        failure = self._worded(self._failure) * self.has_failed
        return {"builds": self._builds, "isBuilding": self._is_building, "failure": failure, "faults": faults}

    def respond(self, request: Request, name: str) -> Response:
        """`name` is the address within the site."""
        name = f"{name}index.html" if name.endswith("/") or not name else name
        if name == f"{_OWN}.json":
            return Response(
                json.dumps(self._state()), mimetype="application/json", headers={"Cache-Control": "no-store"}
            )
        if name in (f"{_OWN}.js", f"{_OWN}.css"):
            return _file(TEMPLATES / "app" / "assets" / name[1:], request)
        joined = safe_join(str(site := self.site.resolve()), name)
        path = Path(joined) if joined else None
        is_there = path is not None and path.is_file() and path.resolve().is_relative_to(site)
        if name.endswith(".html") or not Path(name).suffix:
            is_shown = is_there and self._builds > 0 and not self.has_failed
            html = (path if path and is_shown else TEMPLATES / "app" / "no-page.html").read_bytes()
            own = f"{'../' * name.count('/')}{_OWN}"
            added = f'<link rel="stylesheet" href="{own}.css">'
            added += f'<script type="module" src="{own}.js?builds={self._builds}"></script>'
            head, end, rest = html.partition(b"</head>")
            status = 200 if is_shown else 503 if self._failure or not self._builds else 404
            return Response(head + added.encode() + end + rest, status, {"Cache-Control": "no-store"}, "text/html")
        if path is None or not is_there:
            raise NotFound
        return _file(path, request)


def _file(path: Path, request: Request) -> Response:
    """Read at once: a paused player would keep a file open, and Windows would not let a build withdraw it."""
    stamp, content, kind = file_stamp(path), io.BytesIO(path.read_bytes()), MEDIA_TYPES.get(path.suffix)
    return send_file(content, request.environ, kind, download_name=path.name, etag=stamp.replace(" ", "-"), max_age=0)
