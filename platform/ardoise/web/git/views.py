"""git over HTTP. It reads no cookie: the password is an API token."""

import gzip
import zlib
from collections.abc import Callable
from contextlib import ExitStack
from functools import wraps
from tempfile import TemporaryFile

from flask import Blueprint, Response, request
from werkzeug.exceptions import RequestEntityTooLarge
from werkzeug.wsgi import wrap_file

from ardoise.accounts.people import Account, normal_login
from ardoise.accounts.rate_limits import GIT_REQUESTS
from ardoise.accounts.tokens import account_for_token
from ardoise.base.errors import Forbidden, NotFound
from ardoise.base.wording import Wording, say
from ardoise.publishing.archive import MAX_ARCHIVE_BYTES
from ardoise.publishing.git.commits import open_repository
from ardoise.publishing.git.protocol import FETCH, PUSH, BadRequest, advertisement
from ardoise.publishing.git.receive_pack import receive_pack
from ardoise.publishing.git.upload_pack import upload_pack
from ardoise.web.shared.current import current_site
from ardoise.web.shared.rate_limits import check_rate_limit
from ardoise.web.shared.security import csrf_exempt
from ardoise.web.shared.size_limits import allow_body, reason_for
from ardoise_graders.base.translations import LANGUAGES, Language

blueprint = Blueprint("git", __name__)

REPOSITORY = "/courses/<course_id>.git"
MAX_PUSH_BYTES = 4 * MAX_ARCHIVE_BYTES
"""Well over a pack's limit, so that one that is too large gets its own message."""
_COMMAND_BYTES = 2_000_000
"""Of all that is not a pack."""

_View = Callable[..., Response]


@blueprint.url_value_preprocessor
def _make_room(_endpoint: str | None, _values: object) -> None:
    # Hooks open the body before the view runs. Only a teacher's is ever read.
    if request.mimetype == f"application/x-{PUSH}-request":
        allow_body(MAX_PUSH_BYTES, stated=MAX_ARCHIVE_BYTES)


def _with_token(view: _View) -> _View:
    """Gives the view its caller. Errors are plain text, which git prints."""

    @csrf_exempt
    @wraps(view)
    def guarded(course_id: str) -> Response:
        if (caller := _caller()) is None:
            refusal = _text(401, say("Give your login, and an API token as the password."))
            refusal.headers["WWW-Authenticate"] = 'Basic realm="Ardoise", charset="UTF-8"'
            return refusal
        try:
            check_rate_limit(GIT_REQUESTS, caller)
            return view(caller, course_id)
        except NotFound:
            return _text(404, say("You are in no course of this id."))
        except Forbidden:
            return _text(403, say("Only the course's teachers may use its git repository."))
        except RequestEntityTooLarge as error:
            return _text(413, reason_for(error))
        except BadRequest:
            return _text(400, say("This address is for git, which sends no such request."))

    return guarded


@blueprint.get(f"{REPOSITORY}/info/refs")
@_with_token
def refs(caller: Account, course_id: str) -> Response:
    _, head = open_repository(current_site(), caller, course_id)
    if (service := request.args.get("service")) not in (FETCH, PUSH):
        raise BadRequest
    return Response(advertisement(service, head), mimetype=f"application/x-{service}-advertisement")


@blueprint.post(f"{REPOSITORY}/{FETCH}")
@_with_token
def fetch(caller: Account, course_id: str) -> Response:
    context, _ = open_repository(current_site(), caller, course_id)
    # Through a file, so that a slow client holds no transaction, and a long history no memory.
    with ExitStack() as unless_sent:
        reply = unless_sent.enter_context(TemporaryFile(prefix="ardoise-fetch-"))
        upload_pack(current_site(), context, _body(FETCH, _COMMAND_BYTES), reply)
        reply.seek(0)
        unless_sent.pop_all()
    return Response(wrap_file(request.environ, reply), mimetype=f"application/x-{FETCH}-result")


@blueprint.post(f"{REPOSITORY}/{PUSH}")
@_with_token
def push(caller: Account, course_id: str) -> Response:
    context, _ = open_repository(current_site(), caller, course_id)
    body = _body(PUSH, MAX_ARCHIVE_BYTES + _COMMAND_BYTES)
    reply = receive_pack(current_site(), context, body, _language())
    return Response(reply, mimetype=f"application/x-{PUSH}-result")


def _caller() -> Account | None:
    given = request.authorization
    if given is None or given.type != "basic":
        return None
    account = account_for_token(current_site(), (given.password or "").strip())
    return account if account and account.login == normal_login(given.username or "") else None


def _body(service: str, limit: int) -> bytes:
    """Its first `limit` bytes."""
    # Another site's form cannot have this type, even if a browser remembers the token.
    if request.mimetype != f"application/x-{service}-request":
        raise BadRequest
    is_gzipped = request.headers.get("Content-Encoding") in ("gzip", "x-gzip")
    stream = gzip.GzipFile(fileobj=request.stream) if is_gzipped else request.stream
    body = bytearray()
    try:
        while chunk := stream.read(min(1 << 16, limit - len(body))):
            body += chunk
    except (gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise BadRequest from error
    # git reads no reply until it has sent everything.
    while request.stream.read(1 << 16):
        pass
    return bytes(body)


def _language() -> Language:
    """git names its own, unless that is English."""
    wanted = request.accept_languages.best_match(LANGUAGES)
    return next((each for each in LANGUAGES if each == wanted), "en")


def _text(status: int, message: Wording) -> Response:
    return Response(f"{message.to(_language())}\n", status, mimetype="text/plain")
