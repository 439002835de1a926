"""What a provider's reply must be, to log someone in."""

import json
from base64 import urlsafe_b64encode
from datetime import timedelta

import pytest
from joserfc import jwt
from joserfc.jwk import ECKey, OctKey

from ardoise.accounts.signon.administration import register
from ardoise.accounts.signon.providers import Protocol, Provider

SUCCESS = (
    '<r xmlns="http://www.yale.edu/tp/cas"><authenticationSuccess><user>{}</user>'
    "<attributes><user>teacher</user></attributes></authenticationSuccess></r>"
)


def unsigned(claims):
    parts = (json.dumps(part).encode() for part in ({"alg": "none", "kid": "one"}, claims))
    return "".join(urlsafe_b64encode(part).decode().rstrip("=") + "." for part in parts)


def signed(algorithm, key):
    return lambda claims: jwt.encode({"alg": algorithm, "kid": "one"}, claims, key)


@pytest.fixture
def cas(site, campus, client):
    """Comes back from a CAS server whose validation answers so."""
    register(site, Provider("c", "C", Protocol.CAS_3, campus.url, "user"))

    def sign_on(validation, meanwhile=lambda: None):
        campus.replies["/p3/serviceValidate"] = validation
        state = client.get("/sign-on/c?next=/account").location.split("%3D")[1].split("&")[0]
        meanwhile()
        return client.get(f"/sign-on/c/back?state={state}&ticket=ST-7", follow_redirects=True)

    return sign_on


def test_only_a_sound_id_token_logs_in(openid, campus, client):
    public_key = OctKey.import_key(json.dumps(campus.key.as_dict(private=False)))
    faults = {
        "another issuer": {"iss": "https://elsewhere.example"},
        "another issuer's reply": {"reply": {"iss": "https://elsewhere.example"}},
        "another client": {"aud": "other"},
        "another party": {"aud": ["ardoise", "other"], "azp": "other"},
        "expired": {"exp": 1},
        "another nonce": {"nonce": "other"},
        "no nonce": {"nonce": None, "nonce_supported": False},
        "no subject": {"sub": None},
        "a NUL in the subject": {"sub": "s\0"},
        "a long subject": {"sub": "s" * 256},
        "another key": {"sign": signed("ES256", ECKey.generate_key())},
        "the public key as a secret": {"sign": signed("HS256", public_key)},
        "unsigned": {"sign": unsigned},
        "not a token": {"sign": lambda _claims: "nonsense"},
        "no token": {"sign": lambda _claims: None},
    }
    statuses = {name: openid(**fault).status_code for name, fault in faults.items()}
    assert statuses == dict.fromkeys(faults, 403)
    assert openid(reply={"state": "another"}).status_code == 400
    assert client.get("/account").status_code == 302
    assert "Your login is ada" in openid().text


def test_user_info_must_be_about_the_same_subject_and_address(openid, campus):
    campus.metadata["userinfo_endpoint"] = f"{campus.url}/me"
    campus.replies["/me"] = {"sub": "another", "uid": "teacher"}
    assert "could not be verified" in openid().text
    campus.replies["/me"] = {"sub": "s1", "email": "teacher"}
    assert "not verified your e-mail" in openid(rule="email", email="x", email_verified=True).text


def test_only_a_true_email_verified_counts(openid):
    for flag in (None, False, "false", 1):
        assert openid(rule="email", email="ada", email_verified=flag).status_code == 403
    assert "Your login is ada" in openid(rule="email", email="Ada", email_verified=True).text


def test_entra_opens_an_account_only_for_an_address_whose_domain_it_vouches_for(
    openid, campus, caplog
):
    campus.metadata["userinfo_endpoint"] = f"{campus.url}/me"
    campus.replies["/me"] = {"sub": "s1", "email": "ADA"}
    entra = {"rule": "email", "email": "ada", "preferred_username": "ada", "uid": None}
    assert "Tell your teacher" in openid(**entra).text
    assert "add the optional claim `xms_edov`" in caplog.text
    for flag in (False, "0", "false"):
        assert "not verified your e-mail" in openid(**entra, xms_edov=flag).text
    assert openid(**entra, xms_edov=True, email_verified=False).status_code == 403
    assert openid(**entra | {"email": "bob"}, xms_edov=True).status_code == 403
    assert "Your login is ada" in openid(**entra, xms_edov=True).text


def test_the_secret_goes_in_the_body_only_to_a_provider_that_wants_it_there(openid, campus):
    openid()
    assert "client_secret" not in campus.asked["/token"]
    campus.metadata["token_endpoint_auth_methods_supported"] = ["client_secret_post"]
    openid()
    assert campus.asked["/token"]["client_secret"] == "s"


def test_a_cas_user_is_one_person_in_any_case_and_no_attribute_replaces_it(cas):
    for user in ("ada", " Ada "):
        assert "Your login is ada" in cas(SUCCESS.format(user)).text


def test_after_a_refusal_cas_must_have_asked_for_the_password_again(cas, campus):
    assert cas(SUCCESS.format("nobody")).status_code == 403
    assert "renew" not in campus.asked["/p3/serviceValidate"]
    cas(SUCCESS.format("ada"))
    assert campus.asked["/p3/serviceValidate"]["renew"] == "true"


def test_a_visit_to_the_campus_expires(cas, clock):
    def linger():
        clock.now += timedelta(minutes=31)

    assert "has expired" in cas(SUCCESS.format("ada"), linger).text


def test_a_broken_or_silent_cas_server_gives_a_message_and_logs_no_ticket(cas, monkeypatch, caplog):
    monkeypatch.setattr("ardoise.accounts.signon.cas.TIMEOUT_SECONDS", 0.1)
    for validation in (None, "", "<r/>", "<p>Maintenance", TimeoutError):
        page = cas(validation)
        assert (page.status_code, "is not available" in page.text) == (502, True)
    assert "ReadTimeout" in caplog.text
    assert "ST-7" not in caplog.text


def test_a_broken_or_silent_openid_provider_gives_a_message(openid, campus, client, monkeypatch):
    openid()
    monkeypatch.setattr("ardoise.accounts.signon.oidc.TIMEOUT_SECONDS", 0.1)
    in_clear = campus.metadata | {"token_endpoint": "http://campus.example/token"}
    for metadata in (None, "<p>Maintenance", [], {"issuer": campus.url}, in_clear, TimeoutError):
        campus.replies["/.well-known/openid-configuration"] = metadata
        assert client.get("/sign-on/c").status_code == 502
