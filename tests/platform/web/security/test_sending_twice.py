"""Every form, sent twice: one after the other, and at the same instant."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest

from .table import ROUTES, TRACE, VISITOR, C, post
from .test_routes import proof_for
from tests.builders.lms import LmsVisitor

NOISE = re.compile(r'(?:nonce|name="(?:csrf_token|form_id|key)" value)="[^"]*"')
# The API has its own `Idempotency-Key`. The LMS sends these itself, and a launch must work once.
# A push names the commit that it follows, so it works once.
NOT_FORMS = re.compile(r"/api/|/lti/(login|launch|pick)$|.*\.git/")
WITH_A_TICKET = ("/lti/link", "/lti/picked")
FORMS = [
    *(each for each in ROUTES if each.method == "POST" and not NOT_FORMS.match(each.url)),
    post(TRACE, {"bob"}, {"do": "hint"}),
    post(f"{C}/class/import", {"teacher"}, {"pasted": "login\nzoe", "confirmed": "stale"}),
]


def shown(reply):
    body = NOISE.sub("", reply.text) if reply.mimetype == "text/html" else reply.data
    return reply.status_code, reply.location, body


def rows(world):
    world.site.grader.wait_until_idle(60)
    return {table.name: found for table, found in world.dump().items()}


def counts(tables):
    return {name: len(found) for name, found in tables.items()}


def test_every_route_that_takes_a_post_is_tried_here(world):
    adapter = world.app.url_map.bind("localhost")
    urls = [each.filled(world.values)[0] for each in FORMS] + list(WITH_A_TICKET)
    tried = {adapter.match(urlsplit(url).path, "POST", True)[0].rule for url in urls}
    served = {rule.rule for rule in world.app.url_map.iter_rules() if "POST" in rule.methods}
    assert {rule for rule in served - tried if not NOT_FORMS.match(rule)} == set()


@pytest.mark.parametrize("route", [each for each in FORMS if each.allowed], ids=str)
def test_a_form_sent_twice_works_once_and_is_answered_alike(world, route):
    who = VISITOR if VISITOR in route.allowed and route.url != "/logout" else min(route.allowed)
    url, form = route.filled(world.values)
    start = threading.Barrier(2)

    def send():
        return shown(world.ask(who, "POST", url, form))

    def send_with_the_other(_):
        start.wait()
        return send()

    first, once = send(), rows(world)
    assert first[0] < 400
    assert (send(), rows(world)) == (first, once)
    world.undo()
    with ThreadPoolExecutor(2) as threads:
        one, other = threads.map(send_with_the_other, range(2))
    assert one == other
    assert (one[0], counts(rows(world))) == (first[0], counts(once))


@pytest.mark.parametrize("url", WITH_A_TICKET)
def test_so_is_a_form_in_an_lms_frame(world, url):
    visitor = LmsVisitor(world.app, world.lms, world.site.clock)
    fields = proof_for(url, world, visitor)
    first, once = visitor.client.post(url, data=fields), rows(world)
    second = visitor.client.post(url, data=fields)
    assert first.status_code < 400
    assert (shown(second), rows(world)) == (shown(first), once)
    if url == "/lti/link":
        assert visitor.is_logged_in
        assert world.ask(VISITOR, "POST", url, fields).status_code in (400, 403)
