from __future__ import annotations

import threading
import time
from pathlib import Path

import click
from werkzeug.utils import send_from_directory
from werkzeug.wrappers import Request, Response

from archive.cli.build_command import build_and_report, folder_argument, output_option
from archive.cli.common import tell
from archive.cli.reports import in_words
from archive.cli.server import address_of, local_server
from archive.errors import ArchiveError
from archive.publish.build import chosen_for_building, default_site
from archive.store.folder import Archive, file_stamp, files_in

_SECONDS_BETWEEN_LOOKS = 1.0
# Windows takes these from its registry, where they are often wrong.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".m4a": "audio/mp4"}


@click.command("serve")
@folder_argument
@output_option
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 picks a free one.")
def command(folder: Path | None, output: Path | None, port: int) -> None:
    """Preview the site on this computer only, and rebuild it whenever the archive changes.

    \b
    Example:
      rummy serve
    """

    site = output or default_site(folder)

    def respond(request: Request) -> Response:
        name = request.path.lstrip("/") or "index.html"
        mimetype = _MEDIA_TYPES.get(Path(name).suffix)
        return send_from_directory(site.resolve(), name, request.environ, mimetype=mimetype, max_age=0)

    archive, _ = chosen_for_building(folder)
    server = local_server(respond, port)
    seen = _stamps(archive)
    build_and_report(folder, site)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    click.echo(f"The site is at {address_of(server)} (Ctrl-C stops it)")
    try:
        while True:
            time.sleep(_SECONDS_BETWEEN_LOOKS)
            if (now := _stamps(archive)) != seen:
                seen = now
                try:
                    build_and_report(folder, site)
                    archive, _ = chosen_for_building(folder)
                except (ArchiveError, OSError) as error:
                    tell(f"Error: {in_words(error.args[0]) if isinstance(error, ArchiveError) else error}")
    except KeyboardInterrupt:
        server.shutdown()


def _stamps(archive: Archive) -> dict[Path, str]:
    folders = (archive.surroundings, *filter(Path.is_dir, archive.settings.media_folders))
    try:
        return {path: file_stamp(path) for folder in folders for path in files_in(folder)}
    except ArchiveError:
        return {}  # The build will say why.
