from __future__ import annotations

import threading
import time
from functools import partial
from pathlib import Path

import click

from archive.app.preview import LivePreview
from archive.cli.build_command import build_and_report, folder_argument, output_option
from archive.cli.common import tell
from archive.cli.reports import in_words
from archive.cli.server import address_of, local_server
from archive.errors import ArchiveError
from archive.publish.build import default_site

_SECONDS_BETWEEN_LOOKS = 1.0


@click.command("serve")
@folder_argument
@output_option
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 picks a free one.")
def command(folder: Path | None, output: Path | None, port: int) -> None:
    """Preview the site on this computer only, and rebuild and refresh it whenever the archive changes.

    \b
    Example:
      rummy serve
    """
    preview = LivePreview(folder, output or default_site(folder), quotes_records=False)
    server = local_server(lambda request: preview.respond(request, request.path.lstrip("/")), port)
    preview.rebuild(partial(build_and_report, folder, preview.site))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    click.echo(f"The site is at {address_of(server)} (Ctrl-C stops it)")
    try:
        while True:
            time.sleep(_SECONDS_BETWEEN_LOOKS)
            try:
                if preview.is_stale:
                    preview.rebuild(partial(build_and_report, folder, preview.site))
            except (ArchiveError, OSError) as error:
                tell(f"Error: {in_words(error.args[0]) if isinstance(error, ArchiveError) else error}")
    except KeyboardInterrupt:
        server.shutdown()
