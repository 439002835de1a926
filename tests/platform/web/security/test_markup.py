"""What people type stays text. `test_routes.py` checks every page; this shows that it can fail."""

import pytest

from .escaping import breaches
from .table import C
from tests.builders.full_site import markup

SHOWN_ON = {
    f"{C}/class": "name group login number",
    f"{C}/grades/homework": "name group number",
    f"{C}/overrides": "name reason",
    f"{C}/marks/{{ada}}/homework/mean": "name code print exception reason message",
    f"{C}/marking/{{essay}}": "name answer",
    f"{C}/marking/{{raised}}": "name code aside",
    "/submissions/{raised}": "code aside",
    f"{C}/schedule/homework": "name group excuse",
    f"{C}/exams/exam/room": "name group",
    f"{C}/insight/homework/mean": "code exception message",
    f"{C}/insight/homework/word": "answer",
    f"{C}/lms": "lms",
    "/submissions/{essay}": "answer comment",
    "/submissions/{returned}": "code print value",
}


@pytest.mark.parametrize(("url", "sources"), SHOWN_ON.items())
def test_markup_reaches_the_teacher_as_text(world, url, sources):
    reply = world.ask("teacher", "GET", url.format_map(world.values))
    assert [each for each in sources.split() if f"&lt;x-{each}&gt;" not in reply.text] == []
    assert breaches(reply, "teacher") == []


@pytest.mark.parametrize("unescaped", [("&lt;x-", "<x-"), ("&#34;&gt;", '"&gt;')])
def test_markup_that_got_through_would_be_noticed(world, unescaped):
    reply = world.ask("teacher", "GET", f"{C}/class")
    reply.set_data(reply.text.replace(*unescaped))
    assert breaches(reply, "teacher")


def test_markup_that_a_form_refuses_comes_back_as_text(world):
    typed = markup("typed")
    for url, form in (
        (f"{C}/class/add", {"login": "new", "email": typed}),
        (f"{C}/class/import", {"pasted": f"login,name,role\nnew,{typed},{typed}"}),
        (f"{C}/marks/{world.values['ada']}/homework", {"decision": "set", "reason": typed}),
        (f"{C}/schedule/homework", {"reason": typed}),
        ("/login", {"login": typed, "password": typed}),
    ):
        reply = world.ask("teacher", "POST", url, form)
        assert reply.status_code in (400, 422), url
        assert "&lt;x-typed&gt;" in reply.text, url
        assert breaches(reply, "teacher") == [], url
