"""Which account an identity gets, and the commands that set the rule."""

import pytest

from ardoise.accounts.signon.account_matching import admit
from ardoise.accounts.signon.protocol import SignOnFailed, SignOnProblem, VerifiedUser
from ardoise.accounts.signon.providers import Protocol, Provider

HERE = ("--public-url", "https://maths.example/ardoise")


@pytest.fixture
def arrive(site):
    """The account that a subject gets, or why it gets none."""

    def arrive(subject, *, rule="uid", creates=False, issuer="https://campus.example", **claims):
        provider = Provider("c", "C", Protocol.OIDC, issuer, rule, creates)
        try:
            return admit(site, provider, VerifiedUser(subject, {"email_verified": False} | claims))
        except SignOnFailed as failed:
            return failed.failure

    return arrive


@pytest.fixture
def register_cas(command, campus):
    return lambda *more: command("sign-on", "cas", "c", "--server", campus.url, *HERE, *more)


def test_a_subject_keeps_its_account_and_no_second_one_takes_it(arrive, people):
    assert arrive("s1", uid="Ada", name="Renamed") == people["ada"]
    assert arrive("s1", uid="bob") == arrive("s1") == people["ada"]
    assert arrive("S1", uid="ada", creates=True) is SignOnProblem.TAKEN
    assert arrive("s1", uid="bob", issuer="https://other.example") == people["bob"]


def test_with_no_rule_nothing_joins_and_no_claim_names_the_new_account(arrive, people):
    claims = {"uid": "ada", "email": "ada", "email_verified": True, "name": "Sample\0\n Zoé"}
    account = arrive("ada", rule=None, creates=True, **claims)
    assert account.id not in {each.id for each in people.values()}
    assert account.login.startswith("user-")
    assert account.name.isprintable()


def test_a_stranger_gets_an_account_only_by_the_setting_and_never_without_the_claim(arrive):
    assert arrive("s1", uid=2027001) is SignOnProblem.UNKNOWN
    for uid in (None, "", True, ["ada", "bob"]):
        assert arrive("s1", uid=uid, creates=True) is SignOnProblem.NO_LOGIN
    assert arrive("s1", rule="email", email="ada", creates=True) is SignOnProblem.UNVERIFIED_EMAIL
    assert arrive("s1", uid=2027001, creates=True).login == "2027001"


def test_a_look_alike_joins_nothing(arrive):
    assert {arrive("s1", uid=uid) for uid in ("ada\u200b", "a\ufeffda")} == {SignOnProblem.UNKNOWN}


def test_registering_prints_the_address_to_give_and_adds_a_button(command, campus, client):
    options = ("--issuer", campus.url, "--login-from", "uid", "--label", "<Campus>", *HERE)
    printed = command("sign-on", "oidc", "c", *options).stdout
    assert "https://maths.example/ardoise/sign-on/c/back" in printed
    assert client.get("/sign-on/c").status_code == 404
    printed = command("sign-on", "oidc", "c", *options, "--client-id", "a", input="hush\n").stdout
    assert "Log in with &lt;Campus&gt;" in client.get("/login").text
    printed += command("sign-on", "list").stdout
    assert "`uid` is the login; others are turned away.\nPasswords are on." in printed
    assert "hush" not in printed


def test_entra_is_told_which_claims_to_send(command):
    entra = ("--issuer", "https://login.microsoftonline.com/sample/v2.0", "--login-from", "email")
    assert "email and xms_edov" in command("sign-on", "oidc", "c", *entra, *HERE).stdout


def test_a_bad_registration_names_its_cause_and_stores_nothing(command, campus, register_cas):
    assert "Nobody could come in" in register_cas().stderr
    assert "was verified" in register_cas("--login-from", "mail").stderr
    assert "status 404" in register_cas("--create-accounts", "--cas-version", "2").stderr
    in_clear = ("--server", "http://campus.example")
    assert "not an https://" in register_cas("--create-accounts", *in_clear).stderr
    oidc = ("--issuer", f"{campus.url}/", "--client-id", "a", "--create-accounts")
    assert "does not match" in command("sign-on", "oidc", "c", *oidc, *HERE, input="s").stderr
    assert "secret is empty" in command("sign-on", "oidc", "c", *oidc, *HERE).stderr
    assert "--public-url" in command("sign-on", "oidc", "c", *oidc).stderr
    assert "cannot name" in command("sign-on", "oidc", "my campus", *oidc, *HERE).stderr
    assert command("sign-on", "list").stdout == "Passwords are on.\n"


def test_forgetting_frees_an_account_and_removing_logs_people_out(command, openid, client):
    openid()
    assert "joined to another" in openid(sub="s2").text
    assert "Nobody has signed on" in command("sign-on", "forget", "c", "bob").stderr
    command("sign-on", "forget", "c", "ada")
    assert client.get("/account").status_code == 302
    assert "Your login is ada" in openid(sub="s2").text
    command("sign-on", "passwords", "off")
    assert "only from an LMS" in command("sign-on", "remove", "c").stderr
    assert "follow a link to Ardoise" in client.get("/account", follow_redirects=True).text
    assert "No provider is named" in command("sign-on", "remove", "c").stderr
