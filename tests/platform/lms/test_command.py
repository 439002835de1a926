import json
import subprocess
import sys

import pytest

from ardoise.lms import registry
from ardoise.lms.platforms import canvas_at, moodle_at

PUBLIC = ("--public-url", "https://maths.example/ardoise/")
CAMPUS = "https://campus.example/moodle"

WITHOUT_THE_EXTRA = """
import sys
extra = "authlib cas joserfc jwcrypto jwt lxml pylti1p3 requests urllib3"
sys.modules.update(dict.fromkeys(extra.split()))
from pathlib import Path
from click.testing import CliRunner
from ardoise.web.app import create_app
from ardoise.cli import main
from ardoise.cli.storing import site_in
from ardoise.lms.sending import send_marks
with site_in(Path(sys.argv[1])) as site:
    assert not send_marks(site)
    client = create_app(site).test_client()
    print(client.post("/lti/login").text)
    form = client.get("/login").text
    token = form.partition('name="csrf_token" value="')[2].partition('"')[0]
    client.post("/login", data={"csrf_token": token, "login": "teacher", "password": sys.argv[2]})
    print(client.get("/courses/algebra/lms").text)
print(CliRunner().invoke(main, ["lms", "list"]).output)
cas = "sign-on cas c --server http://localhost --create-accounts --public-url http://localhost"
print(CliRunner().invoke(main, [*cas.split(), "--data", sys.argv[1]]).output)
"""


@pytest.mark.parametrize(
    "typed", [f" {CAMPUS}/ ", "campus.example/moodle", f"{CAMPUS}/course/view.php?id=2"]
)
def test_moodles_endpoints_follow_from_any_address_of_it(typed):
    moodle = moodle_at("m", typed)
    assert (moodle.issuer, moodle.key_set_url) == (CAMPUS, f"{CAMPUS}/mod/lti/certs.php")


@pytest.mark.parametrize(
    ("typed", "issuer", "base"),
    [
        ("school.instructure.com/courses/1", "canvas", "sso.canvaslms.com"),
        ("https://school.test.instructure.com", "canvas.test", "sso.test.canvaslms.com"),
        ("https://canvas.campus.example/", "canvas", "canvas.campus.example"),
    ],
)
def test_canvas_endpoints_follow_from_where_it_is_hosted(typed, issuer, base):
    canvas = canvas_at("c", typed)
    assert canvas.issuer == f"https://{issuer}.instructure.com"
    assert canvas.token_url == f"https://{base}/login/oauth2/token"


def test_an_lms_owns_its_own_site_only():
    moodle = moodle_at("m", CAMPUS)
    assert moodle.owns("HTTPS://Campus.example:443/x?y")
    for tail in (".other.example/", "@other.example/", "\\@other.example", ":444/", "\n"):
        assert not moodle.owns(f"https://campus.example{tail}")
    assert not moodle.owns("http://campus.example/")


def test_ids_can_be_given_after_the_lms_has_issued_them(command, site):
    added = command("lms", "add", "Campus", "--moodle", CAMPUS, *PUBLIC)
    assert "https://maths.example/ardoise/lti/keys" in added.stdout
    assert "ardoise lms set campus --client-id ID --deployment-id ID" in added.stdout
    assert "without --join" in added.stderr
    assert command("lms", "show", "campus", *PUBLIC).stdout in added.stdout
    assert "campus: needs" in command("lms", "list").stdout
    command("lms", "set", "campus", "--client-id", " abc ", "--join", "username")
    command("lms", "set", "campus", "--deployment-id", "3", "--deployment-id", "4")
    assert "campus: ready" in command("lms", "list").stdout
    campus = registry.named(site, "campus")
    assert (campus.client_id, campus.deployment_ids) == ("abc", ("3", "4"))
    assert campus.join_rule == "username"


def test_canvas_gets_json_and_any_other_lms_a_list(command):
    printed = command("lms", "add", "c", "--canvas", "school.instructure.com", *PUBLIC).stdout
    configuration = json.loads(printed[printed.index("{") : printed.rindex("}") + 1])
    assert configuration["oidc_initiation_url"] == "https://maths.example/ardoise/lti/login"
    urls = [f"--{part}-url=https://lms.example/{part}" for part in ("login", "token", "key-set")]
    ids = ("--issuer=urn:lms", "--client-id=a", "--deployment-id=1")
    printed = command("lms", "add", "o", *urls, *ids, *PUBLIC).stdout
    assert ("Deep linking URL" in printed, "Finish with" in printed) == (True, False)


def test_a_faulty_registration_names_its_cause_and_changes_nothing(command, site, lms):
    before = registry.registered(site)
    for arguments, cause in (
        (("add", "x", "--moodle", CAMPUS), "--public-url"),
        (("add", "x", "--moodle", CAMPUS, "--public-url", "http://maths.example"), "https://"),
        (("add", "x", "--moodle", "http://campus.example", *PUBLIC), "not an https:// address"),
        (("add", "x", "--moodle", "https://[1]", *PUBLIC), "not an https:// address"),
        (("add", "x y", "--moodle", CAMPUS, *PUBLIC), "cannot be a name"),
        (("add", "x", "--issuer", CAMPUS, *PUBLIC), "--login-url, --token-url, --key-set-url"),
        (("add", "moodle", "--moodle", CAMPUS, *PUBLIC), "ardoise lms set moodle"),
        (("add", "x", "--moodle", lms.url, "--client-id", "client", *PUBLIC), "has this client"),
        (("add", "x", "--moodle", CAMPUS, "--issuer", lms.url, *PUBLIC), "other keys"),
        (("set", "moodle", "--client-id", "a b"), "cannot be an id"),
        (("add", "x", "--canvas", CAMPUS, "--join", "username", *PUBLIC), "no user name"),
        (("set", "moodle"), "something to set"),
        (("remove", "x"), "There is: moodle"),
    ):
        result = command("lms", *arguments)
        assert (result.exit_code != 0, cause in result.stderr) == (True, True), result.output
    assert registry.registered(site) == before


def test_removing_a_linked_lms_takes_consent_and_keeps_people(command, prof, by_name):
    assert "'LMS course c1' no longer opens algebra" in command("lms", "remove", "moodle").stderr
    assert command("lms", "remove", "moodle", "--yes").exit_code == 0
    assert "No LMS is registered" in command("lms", "list").stdout
    assert "ardoise lms add" in prof.get("/courses/algebra/lms").text
    assert "Prof" in by_name()


@pytest.mark.slow
def test_without_the_extra_pages_and_commands_say_what_to_install(data, user):
    user("teacher")
    script = [sys.executable, "-c", WITHOUT_THE_EXTRA, data, "a sample password"]
    printed = subprocess.run(script, capture_output=True, text=True, check=True).stdout
    assert printed.count("/path/to/ardoise[lms]") == 4
