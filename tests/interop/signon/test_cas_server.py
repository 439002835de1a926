"""CAS, against `django-cas-server`, which is set to allow our service only."""

import pytest
from playwright.sync_api import expect

from tests.builders.interop import running_peer


@pytest.fixture(scope="module")
def register(ardoise, tmp_path_factory):
    database, service = tmp_path_factory.mktemp("cas") / "db", f"{ardoise.url}/sign-on/campus/back"
    with running_peer("cas_campus.py", database, service) as address:
        for login in ("ada", "bob"):
            ardoise("account", login, "--name", f"Listed {login}", "--code")

        def register(*options):
            rule = ("--login-from", "user", "--label", "Sample Campus", *options)
            where = ("--server", f"{address}/login", "--public-url", ardoise.url)
            assert service in ardoise("sign-on", "cas", "campus", *where, *rule)

        yield register


@pytest.mark.parametrize("version", ["2", "3"])
def test_the_user_joins_their_account_and_the_next_is_asked_who_they_are(
    register, sign_on, version
):
    register("--cas-version", version)
    page = sign_on("ada")
    assert page.url.endswith("/account")
    expect(page.locator("main")).to_contain_text("Listed ada")
    page.get_by_role("button", name="Log out", exact=True).click()
    expect(page.locator("main")).to_contain_text("You may still be logged in at your campus")
    expect(sign_on("Bob", page).locator("main")).to_contain_text("Listed bob")


def test_a_newcomer_gets_an_account_only_if_the_administrator_says_so(register, sign_on):
    register()
    page = sign_on("lea")
    expect(page.get_by_role("alert")).to_contain_text("you have no account here yet")
    register("--create-accounts")
    expect(sign_on("lea", page).locator(".facts")).to_have_text("Sample LéaYour login is lea")


def test_a_ticket_holds_once_and_only_in_the_browser_that_asked(register, sign_on, new_tab):
    register()
    ada, victim = sign_on("ada"), new_tab()

    def follow(page, address):
        return page.request.get(address, max_redirects=0).headers["location"]

    def fresh_ticket():
        return follow(ada, follow(ada, "sign-on/campus"))

    assert victim.goto(fresh_ticket()).status == 400
    state = follow(victim, "sign-on/campus").rpartition("%3D")[2]
    ticket = fresh_ticket().partition("ticket=")[2]
    assert victim.goto(f"sign-on/campus/back?state={state}&ticket={ticket}").status == 403

    reply, cookies = fresh_ticket(), ada.context.cookies()
    assert ada.goto(reply).status == 200
    victim.context.add_cookies(cookies)
    assert victim.goto(reply).status == 403
