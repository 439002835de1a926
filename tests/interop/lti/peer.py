"""An LMS made of `lti1p3platform`, which signs, checks tokens and runs the services.

That library is lenient, so the rules of Moodle's `mod/lti` are added, at Moodle's addresses.
"""

import secrets
import time
from dataclasses import dataclass, field
from datetime import datetime

import jwt
from flask import Flask, Response, abort, render_template_string, request
from jwcrypto.jwk import JWK
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.membership import Context
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.registration import Registration
from lti1p3platform.request import Request
from lti1p3platform.response import generate_next_link
from lti1p3platform.score import UpdateScoreStatus
from lti1p3platform.service_connector import AssignmentsGradesService, NamesRoleProvisioningService

CLIENT_ID, DEPLOYMENT_ID = "sample-client", "7"
CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
MEMBERSHIP = "http://purl.imsglobal.org/vocab/lis/v2/membership#"
PAGE_SIZE = 2
CLOCK_LAG_SECONDS = 50

FRAME = """<!doctype html><title>LMS</title><link rel=icon href=data:,><h1>Sample LMS</h1>
<iframe title=Tool width=100% height=760 src="{{ address }}"></iframe>"""
FORM = """<!doctype html><link rel=icon href=data:,><form method=post action="{{ action }}">
{% for name, value in fields.items() %}<input type=hidden name={{ name }} value="{{ value }}">
{% endfor %}</form><script>document.forms[0].submit()</script>"""


@dataclass
class Course:
    roles: dict[str, str]
    """By user name, which is also the user's id."""
    activities: list[dict] = field(default_factory=list)
    grades: dict[tuple[int, str], float | None] = field(default_factory=dict)
    modified: dict[tuple[int, str], int] = field(default_factory=dict)
    conflicts: int = 0


class Peer(LTI1P3PlatformConfAbstract):
    def init_platform_config(self, url, tool):
        """`tool` is what `ardoise lms add` printed, by the names of Moodle's form."""
        key = JWK.generate(kty="RSA", size=2048)
        self.url, self.tool, self.courses, self.hints, self.last_launch = url, tool, {}, {}, None
        self._registration = (
            Registration()
            .set_iss(url)
            .set_client_id(CLIENT_ID)
            .set_deployment_id(DEPLOYMENT_ID)
            .set_launch_url(tool["Tool URL"])
            .set_deeplink_launch_url(tool["Content Selection URL"])
            .set_tool_key_set_url(tool["Public keyset"])
            .set_platform_public_key(key.export_to_pem().decode())
            .set_platform_private_key(key.export_to_pem(True, None).decode())
        )

    def get_registration_by_params(self, **_):
        return self._registration


class FlaskRequest(Request):
    def build_metadata(self, request):
        return {
            "method": request.method,
            "headers": request.headers,
            "form_data": request.form.to_dict(),
            "get_data": request.args.to_dict(),
            "json": request.get_json(force=True, silent=True),
        }


class Launch(LTIAdvantageMessageLaunchAbstract):
    def render_launch_form(self, launch_data, **_):
        fields = {name: launch_data[name] for name in ("id_token", "state")}
        page = render_template_string(FORM, action=launch_data["launch_url"], fields=fields)
        self._platform_config.last_launch = page
        return page


class Grades(AssignmentsGradesService):
    find_lineitem = create_lineitem = update_lineitem = delete_lineitem = get_results = None

    def __init__(self, peer, course_id):
        super().__init__(FlaskRequest(request), peer, columns_url(peer, course_id), None, False)
        self.peer, self.course_id, self.course = peer, course_id, peer.courses[course_id]

    def find_lineitems(self, **_):
        items = [
            each["lineItem"] | {"id": columns_url(self.peer, self.course_id, f"/{n}/lineitem")}
            for n, each in enumerate(self.course.activities)
        ]
        return {"content": items, "has_next": False}

    def update_score(self, line_item_id, score):
        course, cell = self.course, (line_item_id, score["userId"])
        is_whole = {"timestamp", "gradingProgress", "activityProgress"} <= score.keys()
        if not is_whole or ("scoreGiven" in score and "scoreMaximum" not in score):
            abort(400)
        if course.roles.get(score["userId"]) != "Learner":
            abort(Response(status="400 Incorrect score received"))
        second = int(datetime.fromisoformat(score["timestamp"]).timestamp())
        if second <= course.modified.get(cell, 0):
            course.conflicts += 1
            return UpdateScoreStatus.OLD_TIMESTAMP
        counts = score["gradingProgress"] == "FullyGraded" and "scoreGiven" in score
        most = course.activities[line_item_id]["lineItem"]["scoreMaximum"]
        course.grades[cell] = score["scoreGiven"] * most / score["scoreMaximum"] if counts else None
        course.modified[cell] = second
        return UpdateScoreStatus.SUCCESS


class Members(NamesRoleProvisioningService):
    def __init__(self, peer, course_id):
        super().__init__(FlaskRequest(request), peer, members_url(peer, course_id))
        self.request.get_data.update(page=request.args.get("page", 1, int), limit=PAGE_SIZE)
        self.course_id, self.course = course_id, peer.courses[course_id]

    def get_context_by_id(self):
        return Context(id=self.course_id, label="", title="")

    def get_member_data_page(self, page, limit):
        members = [
            {"user_id": user, "ext_user_username": user, "name": name_of(user), "roles": [role]}
            for user, role in self.course.roles.items()
        ]
        end = page * limit
        return {"content": members[end - limit : end], "has_next": end < len(members)}


def name_of(user):
    return f"Sample {user.partition('-')[0].title()}"


def columns_url(peer, course_id, more=""):
    return f"{peer.url}/mod/lti/services.php/{course_id}/lineitems{more}?type_id={DEPLOYMENT_ID}"


def members_url(peer, course_id):
    return f"{peer.url}/mod/lti/services.php/{course_id}/memberships"


def add_pages(app: Flask, peer: Peer):
    @app.get("/framed/<path:rest>")
    def framed(rest):
        return render_template_string(FRAME, address=f"/{rest}")

    @app.get("/open/<course_id>/<user>/<activity>")
    def start(course_id, user, activity):
        """`activity` is a number, or `new` to select content."""
        hint = secrets.token_hex(8)
        peer.hints[hint] = (course_id, user, activity)
        target = "Content Selection URL" if activity == "new" else "Tool URL"
        fields = {
            "iss": peer.url,
            "target_link_uri": peer.tool[target],
            "login_hint": user,
            "lti_message_hint": hint,
            "client_id": CLIENT_ID,
            "lti_deployment_id": DEPLOYMENT_ID,
        }
        return render_template_string(FORM, action=peer.tool["Initiate login URL"], fields=fields)

    @app.get("/mod/lti/auth.php")
    def authorize():
        # Moodle answers a hint once, and only to this exact request.
        course_id, user, activity = peer.hints.pop(request.args["lti_message_hint"])
        wanted = {"scope": "openid", "response_type": "id_token", "response_mode": "form_post"}
        wanted |= {"login_hint": user, "redirect_uri": peer.tool["Redirection URI(s)"]}
        if not wanted.items() <= request.args.to_dict().items():
            abort(400)
        return _launch(peer, course_id, user, activity).lti_launch()

    @app.get("/again")
    def replay():
        return peer.last_launch

    @app.post("/mod/lti/contentitem_return.php")
    def take_choice():
        _refuse_if_early(request.form["JWT"])
        items = peer.validate_deeplinking_resp(request.form)
        if any(item["lineItem"]["scoreMaximum"] not in range(1, 101) for item in items):
            abort(400)
        peer.courses[request.args["course"]].activities += items
        return f"Added: {len(items)}"


def _refuse_if_early(token):
    """As a Moodle does whose clock is behind ours."""
    issued = jwt.decode(token, options={"verify_signature": False})["iat"]
    if issued > time.time() - CLOCK_LAG_SECONDS:
        abort(400)


def _launch(peer, course_id, user, activity):
    course = peer.courses[course_id]
    launch = Launch(FlaskRequest(request), peer).set_id_token_expiration(60)
    launch.set_user_data(user, [MEMBERSHIP + course.roles[user]], name_of(user))
    launch.set_extra_claims({f"{CLAIM}ext": {"user_username": user}})
    launch.set_launch_context_claim(course_id, context_title="Algèbre linéaire, L2")
    launch.set_nrps(members_url(peer, course_id))
    if activity == "new":
        launch.set_dl(f"{peer.url}/mod/lti/contentitem_return.php?course={course_id}")
        return launch.set_ags(columns_url(peer, course_id), None, False)
    item = course.activities[int(activity)]
    launch.set_resource_link_claim(activity, title=item["title"])
    launch.set_custom_parameters_claim(item["custom"])
    column = columns_url(peer, course_id, f"/{activity}/lineitem")
    return launch.set_ags(columns_url(peer, course_id), column, False)


def add_services(app: Flask, peer: Peer):
    @app.get("/mod/lti/certs.php")
    def key_set():
        return peer.get_jwks()

    @app.post("/mod/lti/token.php")
    def token():
        _refuse_if_early(request.form["client_assertion"])
        return peer.get_access_token(request.form)

    @app.get("/mod/lti/services.php/<course_id>/memberships")
    def members(course_id):
        service = Members(peer, course_id)
        reply = service.handle_resp(service.handle_get_members)
        next_url = reply.result.pop("next", None)
        return reply.result, reply.code, {"Link": generate_next_link(next_url)} if next_url else {}

    @app.get("/mod/lti/services.php/<course_id>/lineitems")
    def columns(course_id):
        service = Grades(peer, course_id)
        return service.handle_resp(service.handle_get_lineitems).result["content"]

    @app.post("/mod/lti/services.php/<course_id>/lineitems/<int:number>/lineitem/scores")
    def score(course_id, number):
        is_a_score = request.content_type == "application/vnd.ims.lis.v1.score+json"
        if not is_a_score or request.args.get("type_id") != DEPLOYMENT_ID:
            abort(400)
        service = Grades(peer, course_id)
        return "", service.handle_resp(service.handle_update_score, line_item_id=number).code
