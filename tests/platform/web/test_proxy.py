"""Addresses, cookies and frames: on their own, behind a proxy, and inside an LMS."""

from ipaddress import ip_network

import pytest
from flask import request, url_for

from ardoise.base.public_url import PublicUrl
from ardoise.web.app import create_app
from ardoise.web.shared.login import start_session
from ardoise.web.shared.security import allow_forms_to, csrf_exempt, origin_of
from ardoise.web.shared.urls import next_address

LMS = "https://lms.example:8443"
FORGED = {
    "X-Forwarded-For": "198.51.100.7",
    "X-Forwarded-Proto": "https",
    "X-Forwarded-Host": "elsewhere.example",
    "X-Forwarded-Prefix": "/elsewhere",
}
ELSEWHERE = [
    *("//a.example", "///a.example", "/\\a.example", "\\\\a.example", "/\t/a.example"),
    *("/\n/a.example", " //a.example", "/.//a.example", "/x/..//a.example", "/%2e//a.example"),
    *("https://a.example", "https:a.example", "http:/a.example", "javascript:alert(1)"),
    *("a.example", "@a.example", "/\uff0fa.example", "/x\r\nSet-Cookie: a=b", "/" + "x" * 1000),
]


@pytest.fixture
def client_of(site, people):
    def client_of(public_url=None, proxies=""):
        config = {
            "PUBLIC_URL": public_url and PublicUrl.parse(public_url),
            "TRUSTED_PROXIES": list(map(ip_network, proxies.split())),
        }
        app = create_app(site, config)
        app.get("/echo")(lambda: [request.remote_addr, url_for("home.home", _external=True)])

        @app.post("/launch")
        @csrf_exempt
        def launch():
            start_session(people["ada"], framed_by=request.args.get("lms"))
            allow_forms_to(f"{LMS}/return?to=here")
            return ""

        return app.test_client()

    return client_of


def cookie_of(reply):
    name, *attributes = reply.headers["Set-Cookie"].split("; ")
    return name.partition("=")[0], set(attributes)


def ancestors(reply):
    return reply.headers["Content-Security-Policy"].split("frame-ancestors ")[1].split(";")[0]


def test_no_header_is_believed_by_default(client_of):
    assert client_of().get("/echo", headers=FORGED).json == ["127.0.0.1", "http://localhost/"]


def test_the_public_url_gives_every_address_whether_or_not_the_proxy_strips_it(client_of):
    client = client_of("HTTPS://Maths.example:443/ardoise/")
    for path in ("/ardoise/echo", "/echo"):
        seen = client.get(path, headers=FORGED | {"Host": "elsewhere.example"}).json
        assert seen == ["127.0.0.1", "https://maths.example/ardoise/"]
    assert client.get("/ardoise/account").location == "/ardoise/login?next=/ardoise/account"
    assert client.get("/ardoise-echo").status_code == 404


def test_a_forwarded_address_is_believed_only_as_far_as_proxies_are_trusted(client_of):
    client = client_of(proxies="127.0.0.1 10.0.0.0/24")
    for peer, forwarded, expected in [
        ("127.0.0.1", "203.0.113.9, 192.0.2.1", "192.0.2.1"),
        ("::ffff:127.0.0.1", "203.0.113.9,2001:db8::1, 10.0.0.5", "2001:db8::1"),
        ("192.0.2.1", "203.0.113.9", "192.0.2.1"),
        ("127.0.0.1", "203.0.113.9, unknown", "127.0.0.1"),
        ("127.0.0.1", "10.0.0.5", "10.0.0.5"),
    ]:
        environ = {"REMOTE_ADDR": peer, "HTTP_X_FORWARDED_FOR": forwarded}
        assert client.get("/echo", environ_overrides=environ).json[0] == expected


def test_a_mistyped_setting_stops_the_server_with_an_example(command):
    for typed in ("maths.example", "https://a@b", "https://a/b?c", "https://a/../b", "http://[x"):
        assert "such as https://" in command("serve", "--public-url", typed).stderr
    assert "such as 127.0.0.1" in command("serve", "--trusted-proxies", "nginx").stderr


def test_the_cookie_keeps_to_our_host_or_our_path(client_of):
    safe = {"Secure", "HttpOnly", "SameSite=Lax"}
    reply = client_of("https://maths.example").get("/login")
    assert cookie_of(reply) == ("__Host-session", safe | {"Path=/"})
    reply = client_of("https://maths.example/ardoise").get("/ardoise/login")
    assert cookie_of(reply) == ("session", safe | {"Path=/ardoise"})


def test_a_redirect_stays_local_however_it_is_spelt(app):
    def followed(wanted, root=""):
        where = {"base_url": f"http://localhost{root}", "query_string": {"next": wanted}}
        with app.test_request_context("/login", **where):
            return next_address()

    assert {wanted: followed(wanted) for wanted in ELSEWHERE} == dict.fromkeys(ELSEWHERE, "/")
    for wanted in ("/wiki", "/ardoise-wiki/", "/ardoise/../wiki", "/ardoise/%2E%2e/wiki"):
        assert followed(wanted, "/ardoise") == "/ardoise/"
    assert followed("/ardoise/a.b?next=/../x#y", "/ardoise") == "/ardoise/a.b?next=/../x#y"


def test_only_a_login_from_an_lms_may_be_framed_and_only_by_it(client_of):
    client = client_of()
    launch = client.post("/launch", query_string={"lms": f"{LMS}/moodle"})
    assert {"SameSite=None", "Secure"} <= cookie_of(launch)[1]
    assert f"form-action 'self' {LMS};" in launch.headers["Content-Security-Policy"]
    for path in ("/account", "/figure-frame", "/missing"):
        reply = client.get(path)
        assert (ancestors(reply), "cookie" in reply.vary) == (f"'self' {LMS}", True)
        assert reply.headers["Content-Security-Policy"].count(LMS) == 1
    assert "SameSite=Lax" in cookie_of(client.post("/launch"))[1]
    assert ancestors(client.get("/account")) == "'self'"


@pytest.mark.parametrize("address", ["https://a; script-src *", "https://*", "https://a@b", "a"])
def test_nothing_but_an_origin_gets_into_a_policy(address):
    with pytest.raises(ValueError, match="not a web address"):
        origin_of(address)
