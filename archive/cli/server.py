"""A web server that only this computer can reach."""

from __future__ import annotations

import logging
import socket
from collections.abc import Callable
from typing import TYPE_CHECKING

from werkzeug.exceptions import Forbidden
from werkzeug.serving import BaseWSGIServer, make_server
from werkzeug.wrappers import Request, Response

from archive.errors import ArchiveError, cause_of

if TYPE_CHECKING:
    from _typeshed.wsgi import WSGIApplication

LOOPBACK = "127.0.0.1"


def local_server(respond: Callable[[Request], Response], port: int = 0) -> BaseWSGIServer:
    """With port 0, any free one."""

    @Request.application
    def application(request: Request) -> WSGIApplication:
        # A page elsewhere can point a name of its own at this address, but cannot make the browser lie about the name.
        if request.host.rsplit(":", 1)[0] not in (LOOPBACK, "localhost"):
            raise Forbidden
        return respond(request)

    return serving(application, port)


def serving(application: WSGIApplication, port: int) -> BaseWSGIServer:
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    try:
        # Bound here, because Werkzeug would print its own advice and exit.
        with socket.create_server((LOOPBACK, port)) as listener:
            return make_server(LOOPBACK, listener.getsockname()[1], application, threaded=True, fd=listener.fileno())
    except OSError as error:
        raise ArchiveError(f"port {port} cannot be used ({cause_of(error)}); choose another with --port") from None


def address_of(server: BaseWSGIServer) -> str:
    return f"http://{LOOPBACK}:{server.socket.getsockname()[1]}/"
