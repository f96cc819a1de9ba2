"""The app, used as its pages' scripts use it, with no browser or socket."""

import html
import re

from archive.app.application import create_app
from archive.app.desk import Desk
from archive.app.wording import link


class Visitor:
    def __init__(self, root):
        self.desk = Desk(root)
        self.client = create_app(self.desk).test_client()
        self.client.get(link("/bin", key=self.desk.secret))

    def finished(self, answer):
        while "job" in answer and "result" not in (state := self.client.get(f"/jobs/{answer['job']}").json):
            if "error" in state:
                return state
        return state["result"] if "job" in answer else answer

    def html(self, path, /, **query):
        while (response := self.client.get(link(path, **query), follow_redirects=True)).status_code == 202:
            pass
        return response.text

    def read(self, path, /, **query):
        """Return a page's words."""
        return " ".join(html.unescape(re.sub("<[^>]*>", " ", self.html(path, **query))).split())

    def submit(self, path, /, **fields):
        return self.finished(self.client.post(path, data=fields).json)

    def ask(self, path, sent, /, **query):
        return self.finished(self.client.post(link(path, **query), json=sent).json)

    def drop(self, **files):
        """An underscore in a name is its dot. Return the address of the page that shows them."""
        for name, content in files.items():
            answer = self.client.put(link("/add/0123abcd", name=name.replace("_", ".")), data=content).json
        return answer["go"]

    def tape_room(self, file):
        """Open a tab, and return a way to make marks in it, which gives any refusal."""
        state = self.client.get(link("/tape/marks", file=file)).json

        def mark(action, line=0, **details):
            text = next((each["text"] for each in state["lines"] if each["number"] == line), "")
            sent = {"action": action, "version": state["version"], "number": line, "text": text, **details}
            state.update({"refusal": ""} | self.ask("/tape/marks", sent, file=file))
            return state["refusal"]

        mark.state = state
        return mark
