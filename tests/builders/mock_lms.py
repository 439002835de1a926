"""An LMS of our own, which can be told to misbehave. `tests/interop/` has one that others wrote."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
MEMBERSHIP = "http://purl.imsglobal.org/vocab/lis/v2/membership"
LEARNER, INSTRUCTOR = f"{MEMBERSHIP}#Learner", f"{MEMBERSHIP}#Instructor"
TEST_USER = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"
ASSISTANT = f"{MEMBERSHIP}/Instructor#TeachingAssistant"


def new_key():
    return rsa.generate_private_key(65537, 2048)


KEY = new_key()


@dataclass
class Reply:
    body: object = ""
    status: int = 200
    reason: str | None = None
    headers: dict = field(default_factory=dict)


class MockLms(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.reset()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *details):
        self.shutdown()
        super().__exit__(*details)

    def handle_error(self, request, client_address):
        """A client that gives up is what some tests are about."""

    def reset(self):
        self.requests, self.scores, self.members, self.columns = [], [], [], []
        self.keys = {"first": KEY}
        self.routes = {
            "/mod/lti/certs.php": self._key_set,
            "/mod/lti/token.php": lambda _: Reply({"access_token": "sample", "expires_in": 3600}),
            "/members": self._members,
            "/columns": lambda _: Reply(self.columns),
            "/scores": self.keep_score,
        }

    def keep_score(self, request):
        self.scores.append(request["json"] | {"url": request["url"]})
        return Reply()

    def asked(self, ending):
        return sum(urlsplit(url).path.endswith(ending) for url in self.requests)

    def _key_set(self, _request):
        public = jwt.algorithms.RSAAlgorithm.to_jwk
        keys = [public(key.public_key(), True) | {"kid": kid} for kid, key in self.keys.items()]
        return Reply({"keys": keys})

    def _members(self, request):
        start = int(request["query"].get("from", 0))
        link = {"Link": f"<{self.url}/members?from={start + 2}>; rel=next"}
        has_more = start + 2 < len(self.members)
        return Reply({"members": self.members[start : start + 2]}, headers=link if has_more else {})


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        url = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = {"url": self.path, "query": dict(parse_qsl(url.query))}
        request["token"] = self.headers.get("Authorization", "").removeprefix("Bearer ")
        request["json"] = json.loads(body) if body.startswith(b"{") else None
        reply = self.server.routes["/scores" if url.path.endswith("/scores") else url.path](request)
        self.send_response(reply.status, reply.reason)
        for name, value in reply.headers.items():
            self.send_header(name, value)
        self.end_headers()
        body = json.dumps(reply.body) if isinstance(reply.body, list | dict) else reply.body
        for part in [body] if isinstance(body, str) else body:
            self.wfile.write(part.encode())

    do_POST = do_GET

    def log_message(self, *details):
        pass
