"""OpenID Connect, against `oidc-provider`, which is set to require PKCE."""

import re

import pytest
from playwright.sync_api import expect

from tests.builders.interop import running_peer

SECRET = "a sample secret: with +, % and ="


@pytest.fixture(scope="module", autouse=True)
def campus(ardoise):
    command = ("sign-on", "oidc", "campus", "--public-url", ardoise.url, "--issuer")
    settings = ardoise(*command, "https://campus.example")
    with running_peer(
        "oidc.js", "ardoise", SECRET, re.search(r"URI +(\S+)", settings)[1]
    ) as issuer:
        rule = ("--login-from", "email", "--create-accounts", "--label", "Sample Campus")
        ardoise(*command, issuer, "--client-id", "ardoise", *rule, typed=SECRET)
        for name in ("ada", "bob"):
            ardoise("account", f"{name}@campus.example", "--name", f"Listed {name}", "--code")
        yield issuer


def test_a_verified_address_joins_its_account_and_a_second_subject_does_not(sign_on):
    page = sign_on("s1")
    assert page.url.endswith("/account")
    expect(page.locator("main")).to_contain_text("Listed ada")
    expect(sign_on("s3").get_by_role("alert")).to_contain_text("joined to another campus account")


def test_an_unverified_address_opens_nothing(sign_on):
    page = sign_on("s2")
    expect(page.get_by_role("alert")).to_contain_text("has not verified your e-mail address")
    page.goto("account")
    assert "/login" in page.url


def test_a_newcomer_gets_an_account_and_the_next_person_is_asked_who_they_are(sign_on):
    page = sign_on("s4")
    expect(page.locator(".facts")).to_have_text("Sample ZoéYour login is zoe@campus.example")
    page.get_by_role("button", name="Log out", exact=True).click()
    expect(page.locator("main")).to_contain_text("You may still be logged in at your campus")
    expect(sign_on("s1", page).locator("main")).to_contain_text("Listed ada")


def test_cancelling_at_the_campus_leads_back_to_the_login_page(new_tab):
    page = new_tab()
    page.goto("sign-on/campus")
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("alert")).to_contain_text("was cancelled")


def test_a_reply_holds_once_even_with_the_cookie_that_asked_for_it(new_tab):
    page, thief, replies = new_tab(), new_tab(), []
    page.on("request", lambda request: "/back?" in request.url and replies.append(request.url))
    page.goto("sign-on/campus?next=/maths/account")
    cookies = page.context.cookies()
    page.fill("[name=username]", "s1")
    page.get_by_role("button", name="Log in").click()
    expect(page.locator("main")).to_contain_text("Listed ada")
    assert thief.goto(replies[0]).status == 400
    thief.context.add_cookies(cookies)
    assert thief.goto(replies[0]).status == 403
