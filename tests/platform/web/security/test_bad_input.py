"""Every field of the table, given what no page of ours sends."""

from urllib.parse import quote, urlsplit

import pytest

from .table import ROUTES, VISITOR, C

BAD = ("a\0b", str(2**63), "9" * 5000)
SEARCHED = ("page", "after", "queued", "added", "to", "group", "search", "q", "sort", "next")


def spoiled(method, url, form):
    for bad in BAD:
        if method == "GET":
            yield url + "&?"["?" not in url] + "&".join(f"{n}={quote(bad)}" for n in SEARCHED), form
        for name, value in form.items():
            yield url, form | {name: bad.encode() if isinstance(value, bytes) else bad}
    if form:
        yield url, {}


@pytest.mark.parametrize("route", [each for each in ROUTES if each.allowed], ids=str)
def test_a_bad_field_is_never_our_fault(world, route):
    who = next(each for each in (VISITOR, "ada", "teacher") if each in route.allowed)
    for url, form in spoiled(route.method, *route.filled(world.values)):
        reply = world.ask(who, route.method, url, form)
        assert reply.status_code < 500
        if form and reply.status_code < 400:
            world.undo()


@pytest.mark.parametrize("bad", ["a%00b", str(2**31), "9" * 5000, "%ED%A0%80"], ids=lambda b: b[:9])
def test_a_bad_part_of_an_address_is_not_found(world, bad):
    adapter, tried = world.app.url_map.bind("localhost"), set()
    for route in ROUTES:
        url, form = route.filled(world.values)
        endpoint, values = adapter.match(urlsplit(url).path, route.method)
        who = "ada" if "ada" in route.allowed else "teacher"
        # One route for each feature and argument: its others read that argument the same way.
        for name in values.keys() - {n for kind, n in tried if kind == endpoint.split(".")[0]}:
            tried.add((endpoint.split(".")[0], name))
            address = adapter.build(endpoint, values | {name: 7654321}, route.method)
            reply = world.ask(who, route.method, address.replace("7654321", bad), form)
            assert reply.status_code in (303, 404, 409) or name == "behaviour", (endpoint, name)


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (b'{"answer": "a\\u0000\\ud800"}', 201),
        (b'{"answer": {"\\ud800": 1}}', 422),
        (b'{"answer": NaN}', 422),
        (b'{"answer": ' + b"9" * 5000 + b"}", 400),
        (b'{"answer": "\xff"}', 400),
        (b'{"answer": ' + b"[" * 12 + b"]" * 12 + b"}", 413),
        (b'{"answer": ' + b"[" * 100_000, 400),
    ],
    ids=lambda value: repr(value)[12:30],
)
def test_odd_json_is_never_our_fault(world, body, status):
    url = f"/api/v1{C}/assignments/homework/exercises/word/submissions"
    assert world.ask("bob", "POST", url, body).status_code == status
    sitting = f"/api/v1{C}/assignments/quiz/sitting"
    reply = world.ask("bob", "POST", sitting, body.replace(b"answer", b"access_code"))
    assert reply.status_code in (200, 400)
