"""A sign-on provider on loopback that misbehaves on demand."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest
from joserfc import jwt
from joserfc.jwk import ECKey

from ardoise.accounts.signon.administration import register
from ardoise.accounts.signon.providers import Protocol, Provider

REFUSAL = '<r xmlns="http://www.yale.edu/tp/cas"><authenticationFailure/></r>'


class Campus(BaseHTTPRequestHandler):
    """Answers each path with what `server.replies` holds for it."""

    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        path = urlsplit(self.path)
        self.server.asked[path.path] = dict(parse_qsl(path.query or body))
        reply = self.server.replies.get(path.path)
        if reply is TimeoutError:
            self.rfile.read(1)  # Until the client hangs up.
            return
        self.send_response(404 if reply is None else 200)
        self.end_headers()
        self.wfile.write((reply if isinstance(reply, str) else json.dumps(reply)).encode())

    do_GET = do_POST = answer

    def log_message(self, *_arguments):
        pass


@pytest.fixture
def campus():
    with ThreadingHTTPServer(("127.0.0.1", 0), Campus) as server:
        server.url, server.asked = f"http://127.0.0.1:{server.server_port}", {}
        server.key = ECKey.generate_key(parameters={"kid": "one"})
        server.metadata = {
            "issuer": server.url,
            "authorization_endpoint": f"{server.url}/authorize",
            "token_endpoint": f"{server.url}/token",
            "jwks_uri": f"{server.url}/keys",
            "id_token_signing_alg_values_supported": ["ES256", "HS256", "none"],
        }
        server.replies = {
            "/.well-known/openid-configuration": server.metadata,
            "/keys": {"keys": [server.key.as_dict(private=False)]},
            "/p3/serviceValidate": REFUSAL,
        }
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def client(stranger):
    return stranger.client


@pytest.fixture
def openid(site, campus, client):
    """Signs on with an ID token of these claims, and returns the page that it ends on."""

    def sign_on(*, rule="uid", sign=None, reply=None, **claims):
        client_of_campus = {"client_id": "ardoise", "client_secret": "s", "scopes": "openid"}
        register(site, Provider("c", "C", Protocol.OIDC, campus.url, rule, **client_of_campus))
        address = client.get("/sign-on/c?next=/account").location
        asked, now = dict(parse_qsl(urlsplit(address).query)), int(time.time())
        usual = {"iss": campus.url, "aud": "ardoise", "iat": now, "exp": now + 60, "sub": "s1"}
        claims = usual | {"nonce": asked["nonce"], "uid": "ada"} | claims
        claims = {name: value for name, value in claims.items() if value is not None}
        header = {"alg": "ES256", "kid": "one"}
        token = sign(claims) if sign else jwt.encode(header, claims, campus.key)
        tokens = {"access_token": "a", "token_type": "Bearer", "id_token": token}
        campus.replies["/token"] = {name: value for name, value in tokens.items() if value}
        query = {"code": "a-code", "state": asked["state"]} | (reply or {})
        return client.get("/sign-on/c/back", query_string=query, follow_redirects=True)

    return sign_on
