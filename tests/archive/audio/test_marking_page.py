from werkzeug.test import EnvironBuilder

from archive import Archive
from archive.audio.marking import Marking, MarkingPage
from archive.store.session import Session


def test_the_command_does_not_end_before_the_page_has_its_answer(write, tape):
    page = MarkingPage(Marking(Session(Archive("."), write("talk.rummy", "Audio: tape.mp3\n")), 1, 12), tape)
    request = EnvironBuilder(f"/{page.secret}/act", method="POST", json={"action": "finish"}).get_request()
    response = page.respond(request)
    assert not page.finished.is_set()
    response.close()
    assert page.finished.is_set()
