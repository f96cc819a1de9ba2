"""An installed `rummy`, run as a process of its own, and the job that every one of them has to do."""

import os
import re
import subprocess
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import pytest
from uv import find_uv_bin
from werkzeug import Client, Request, Response

from tests.privacy.conftest import secret_tape
from tests.visitor import Visitor

CHECKOUT = Path(__file__).parents[2]
# Without anything that would lead Python to the checkout, or choose its encodings for it.
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
PATIENCE = 900  # seconds

TAPE = "Noël [1990].wav"
RECORD = "Réveillon [1990].rummy"
TYPED = """Title: Réveillon chez Zoë
Date: 1990-12-24
Rules: hillbilly
Players: Zoë, Łukasz
Hand 1
Zoë: dealt 2♣ 3♣ 7♥
Łukasz: dealt 2♦ JK A♠
Zoë: draw 9♠, meld 2♣ 3♣ 7♥=4♣, discard 9♠, out
"""
TALK = """@0:03-0:28 Story: Con
@0:04-0:06 Łukasz: "It was cold in the café."
@0:10-0:20 Private
@0:11-0:19 Łukasz: "The zebra got out."
"""


def fetched(name):
    """Return the folder of a Python that the Makefile fetches."""
    if not (folder := CHECKOUT / ".pythons" / name).is_dir():
        pytest.fail(f"{folder} is missing; `make test-platforms` fetches it")
    return folder


def output_of(command, *, status=0, feed="", env=ENVIRONMENT, **options):
    """Return all that a command prints, which has to be UTF-8."""
    pipes = {"input": feed.encode(), "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    ended = subprocess.run(list(map(str, command)), env=env, timeout=PATIENCE, **pipes, **options)
    assert ended.returncode == status, ended.stdout.decode(errors="replace")
    return ended.stdout.decode().replace("\r\n", "\n")


def uv(*arguments, **options):
    return output_of([find_uv_bin(), *arguments], **options)


class Caller(Visitor):
    """A visitor to an app in another process."""

    def __init__(self, port, key):
        @Request.application
        def relay(request):
            time.sleep(0.1)  # A visitor asks again at once while a job runs, which would leave the job no time.
            with closing(HTTPConnection("127.0.0.1", port, timeout=PATIENCE)) as connection:
                address = f"{quote(request.path)}?{request.query_string.decode()}"
                connection.request(request.method, address, request.get_data(), dict(request.headers))
                answer = connection.getresponse()
                return Response(answer.read(), answer.status, answer.getheaders())

        self.port, self.key, self.client = port, key, Client(relay)
        self.client.get(f"/bin?{key}")


class Program(NamedTuple):
    command: list
    env: dict

    def __call__(self, folder, *arguments, **options):
        return output_of([*self.command, *arguments], cwd=folder, env=self.env, **options)

    @contextmanager
    def app(self, folder, launcher=None):
        """Start the app, by `rummy open` or a `launcher`. It has to end quietly when its Close button is pressed."""
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen(launcher or [*self.command, "open"], cwd=folder, env=self.env, **pipes) as process:
            try:
                greeting = process.stdout.readline().decode()
                address = re.search(r"http://127\.0\.0\.1:(\d+)/\?(key=\S+)", greeting)
                assert address, greeting + process.communicate(timeout=PATIENCE)[0].decode(errors="replace")
                caller = Caller(int(address[1]), address[2])
                try:
                    yield caller
                finally:
                    caller.submit("/close")
                assert b"Traceback" not in process.communicate(timeout=PATIENCE)[0] and process.returncode == 0
            finally:
                process.kill()


def do_main_job(rummy, desktop):
    """Start an archive, fill it with a game, its tape and a sheet, and build its site. Return its folder."""
    archive = desktop / "Rami à Noël"
    secret_tape(desktop / TAPE)
    (desktop / "Résultats.csv").write_bytes(
        "Date;Zoë;René\r\n24/12/1991;145;0\r\n24/12/1991;35;615\r\n".encode("cp1252")
    )
    rummy(desktop, "init", archive.name, "--shortcut")
    rummy(archive, "record", RECORD, feed=TYPED)
    rummy(archive, "audio", "attach", RECORD, f"../{TAPE}")
    rummy(archive, "record", RECORD, feed=TALK)
    rummy(archive, "import", "../Résultats.csv", "--rules", "hillbilly", "--into", "Vieux jeux", "--scores")
    rummy(archive, "build")
    return archive
