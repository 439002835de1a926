"""Every route, as everyone."""

import re
from urllib.parse import parse_qsl, urlsplit

import pytest

from .escaping import breaches
from .table import EVERYONE, HER_STAFF, ROUTES, VISITOR, C
from tests.builders import PASSWORD
from tests.builders.lms import LmsVisitor
from tests.builders.mock_lms import CLAIM, INSTRUCTOR

BY_PROOF = ("/lti/launch", "/lti/pick", "/lti/link", "/lti/picked", "/sign-on/campus/back")
"""These trust no login, but what an LMS or the campus has signed for one browser."""
GIT = (("info/refs", "GET"), ("git-upload-pack", "POST"), ("git-receive-pack", "POST"))
"""These trust no login either, but a token as the password."""


def is_sent_to_log_in(reply):
    return reply.status_code == 401 or (reply.location or "").startswith("/login")


def test_the_table_has_every_route(world):
    adapter = world.app.url_map.bind("localhost")
    asked = [(each.filled(world.values)[0], each.method) for each in ROUTES]
    asked += [(url, "POST" if "lti" in url else "GET") for url in BY_PROOF]
    asked += [(f"{C}.git/{path}", verb) for path, verb in GIT]
    tried = {(adapter.match(urlsplit(url).path, verb, True)[0].rule, verb) for url, verb in asked}
    rules = world.app.url_map.iter_rules()
    served = {(rule.rule, verb) for rule in rules for verb in rule.methods - {"HEAD", "OPTIONS"}}
    assert served - tried == set()


@pytest.mark.parametrize("route", ROUTES, ids=str)
def test_a_route_serves_those_whom_the_table_names_and_nobody_else(world, route):
    url, form = route.filled(world.values)
    for who in sorted(EVERYONE - route.allowed):
        reply = world.ask(who, route.method, url, form)
        if who == VISITOR and "/lti/" not in url:
            assert is_sent_to_log_in(reply)
        else:
            assert reply.status_code in route.refusals, who
        assert breaches(reply, who) == [], who
    if route.method == "POST" and "/lti/" not in url:
        for who in sorted(route.allowed)[:1]:
            forged = world.ask(who, "POST", url, form, with_token=False)
            assert forged.status_code == (401 if url.startswith("/api/") else 400)
    assert world.undo() in ([], ["tries"] if url == "/account" else [])

    for who in sorted(route.allowed):
        reply = world.ask(who, route.method, url, form)
        assert reply.status_code < 400, who
        assert url == "/logout" or not is_sent_to_log_in(reply), who
        assert breaches(reply, who) == [], who
        if route.method == "POST":
            assert world.undo() or not route.writes, who


@pytest.mark.parametrize(("path", "method"), GIT)
def test_git_serves_only_a_teacher_with_their_own_login_and_token(world, path, method):
    url, tokens = f"{C}.git/{path}?service=git-upload-pack", world.values["tokens"]

    def status(auth):
        options = {"data": b"0000", "content_type": f"application/x-{path}-request"}
        client = world.app.test_client()
        return client.open(url, method=method, auth=auth, buffered=True, **options).status_code

    assert status(("Teacher", tokens["teacher"])) == 200
    for who in sorted(EVERYONE - {VISITOR, "teacher"}):
        assert status((who, tokens[who])) in (403, 404), who
        assert status(("teacher", tokens[who])) == status((who, tokens["teacher"])) == 401
    assert status(None) == status(("teacher", PASSWORD)) == 401
    assert world.ask("teacher", method, url).status_code == 401
    assert world.undo() == []


def names_a_row(route):
    by_address = re.search(r"/(\{(ada|essay|regraded|previewed|pair|asset)\}|1)(/|$)", route.url)
    return route.url.startswith(C) and (by_address or "{ada}" in str(route.form))


@pytest.mark.parametrize("route", list(filter(names_a_row, ROUTES)), ids=str)
def test_a_row_cannot_be_reached_through_ones_own_course(world, route):
    url, form = route.filled(world.values)
    reply = world.ask("outsider", route.method, url.replace("algebra", "geometry"), form)
    assert reply.status_code in (400, *route.refusals)
    assert world.undo() == []


def test_a_column_cannot_be_sent_through_ones_own_link(world):
    world.ask("outsider", "POST", "/courses/geometry/lms/links/2/send", {"column": "1"})
    assert world.undo() == []


def test_an_assistant_cannot_act_on_another_group_as_a_whole(world):
    group = world.values["group"]
    extension = {"who": f"group:{group}", "days": "5"}
    for who, expected in (("other_assistant", 404), *((each, 303) for each in HER_STAFF)):
        extended = world.ask(who, "POST", f"{C}/schedule/homework", extension)
        lengthened = world.ask(
            who, "POST", f"{C}/exams/exam/room", {"minutes": "5"}, query_string={"group": group}
        )
        assert (extended.status_code, lengthened.status_code) == (expected, expected)
        assert bool(world.undo()) == (expected == 303)


@pytest.mark.parametrize("login", ["ada", "bob", "teacher", "withdrawn"])
def test_enrolling_someone_gives_a_teacher_no_hold_on_their_account(world, login):
    own, account_id = "/courses/geometry/class", world.values[login]
    person = {"login": login, "name": "Renamed", "role": "student"}
    assert world.ask("outsider", "POST", f"{own}/add", person).status_code == 303
    assert world.ask("outsider", "POST", f"{own}/{account_id}", person).status_code == 303
    world.ask("outsider", "POST", f"{own}/{account_id}/lend")
    world.ask("outsider", "POST", f"{own}/codes/lend")
    assert world.ask("outsider", "POST", f"{own}/{account_id}/reset").status_code == 403
    world.ask("outsider", "POST", f"{own}/codes", {"with_unused": "on"})
    assert world.ask("outsider", "GET", f"/submissions/{world.values['essay']}").status_code == 404
    assert world.undo() == ["enrolments", "stale_marks"]


def proof_for(url, world, visitor):
    """The fields that the browser is about to send."""
    if url.startswith("/sign-on"):
        service = dict(parse_qsl(urlsplit(visitor.client.get("/sign-on/campus").location).query))
        return dict(parse_qsl(urlsplit(service["service"]).query)) | {"ticket": "ST-1"}
    claims = visitor.claims("prof", INSTRUCTOR, course="c3" if url == "/lti/link" else "c1")
    if "pick" in url:
        claims[f"{CLAIM}message_type"] = "LtiDeepLinkingRequest"
        claims["https://purl.imsglobal.org/spec/lti-dl/claim/deep_linking_settings"] = {
            "deep_link_return_url": f"{world.lms.url}/return",
            "accept_types": ["ltiResourceLink"],
            "accept_presentation_document_targets": ["iframe"],
        }
    launch = visitor.answer(claims)
    if url in ("/lti/launch", "/lti/pick"):
        return launch
    page = visitor.deliver("/lti/launch", launch)
    assert page.status == 200, page.text
    ticket = page.soup.select_one("[name=ticket]")["value"]
    return {"ticket": ticket, "code": world.values["link_code"], "assignment": "homework"}


@pytest.mark.parametrize("url", BY_PROOF)
def test_a_login_is_no_proof_and_a_proof_serves_one_browser(world, url):
    visitor = LmsVisitor(world.app, world.lms, world.site.clock)
    fields = proof_for(url, world, visitor)
    method, query = ("POST", None) if "lti" in url else ("GET", fields)
    before = world.dump()
    for who in sorted(EVERYONE):
        assert world.ask(who, method, url, query_string=query and {}).status_code in (400, 403)
        # Picking works in a frame that keeps no cookie, and so opens no login.
        if "pick" not in url:
            assert world.ask(who, method, url, fields, query_string=query).status_code in (400, 403)
    changed = [table.name for table, rows in world.dump().items() if rows != before[table]]
    assert changed in ([], ["lms_platforms"]), "only the LMS's keys may be fetched"
    reply = visitor.client.open(url, method=method, data=fields, query_string=query)
    assert (reply.status_code, visitor.is_logged_in) == (
        (200, False) if "pick" in url else (303, True)
    )
