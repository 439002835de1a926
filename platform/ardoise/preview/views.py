"""The preview's pages. They draw the same question block as the students' do."""

import secrets
from dataclasses import replace
from typing import cast

from flask import Blueprint, Flask, Response, abort, current_app, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ardoise import web
from ardoise.preview.workbench import Snapshot, Workbench
from ardoise.web.addresses import Link
from ardoise.web.question import Help, QuestionBlock, Verdict, question_block, wants_fragment
from ardoise.web.question_form import Action, QuestionForm, read_form
from ardoise.web.security import asset_response
from ardoise_graders.grading import grade
from ardoise_graders.items.version import Version
from ardoise_graders.kinds.base import Unreadable
from ardoise_graders.kinds.code import CodeQuestion
from ardoise_graders.kinds.disguise import Disguise

blueprint = Blueprint("preview", __name__)


def create_preview(workbench: Workbench) -> Flask:
    app = Flask("ardoise")
    app.config.update(
        SECRET_KEY=secrets.token_bytes(),
        # Cookies ignore ports, and the demo may be running beside it.
        SESSION_COOKIE_NAME="preview",
        # It shows solutions to anyone: a web page must not reach it under a name of its own.
        TRUSTED_HOSTS=["127.0.0.1", "localhost"],
    )
    app.extensions["workbench"] = workbench
    web.init_pages(app)
    app.register_blueprint(blueprint)
    return app


@blueprint.get("/")
def index() -> str:
    return render_template("preview/index.html", snapshot=_workbench().snapshot())


@blueprint.get("/changes")
def changes() -> str:
    return _workbench().stamp()


@blueprint.get("/items/<item_id>/assets/<name>")
def asset(item_id: str, name: str) -> Response:
    version = _version(_workbench().snapshot(), item_id)
    return asset_response((version and version.assets.get(name)) or abort(404))


@blueprint.route("/items/<item_id>", methods=["GET", "POST"])
def item(item_id: str) -> ResponseReturnValue:
    snapshot = _workbench().snapshot()
    version = _version(snapshot, item_id)
    if version is None:
        return render_template("preview/index.html", snapshot=snapshot), 404
    index = (request.args.get("variant", 1, type=int) - 1) % len(version.variants)
    block = _block(version, index)
    if request.method == "POST":
        block = _answered(block, read_form(block.question, block.disguise))
    if wants_fragment():
        return question_block(block)
    previous, following = _neighbours(snapshot, item_id)
    pager = {"previous": previous, "following": following}
    return render_template(
        "preview/item.html", snapshot=snapshot, q=block, number=index + 1, **pager
    )


def _workbench() -> Workbench:
    return cast(Workbench, current_app.extensions["workbench"])


def _version(snapshot: Snapshot, item_id: str) -> Version | None:
    return snapshot.compiled.versions.get(item_id) if snapshot.compiled else None


def _block(version: Version, index: int) -> QuestionBlock:
    variant = version.variants[index]
    return QuestionBlock(
        version=version,
        variant=variant,
        disguise=Disguise(f"{version.item_id}:{index}".encode()),
        assets_url=url_for(".asset", item_id=version.item_id, name="_").removesuffix("_"),
        url=url_for(".item", item_id=version.item_id, variant=index + 1),
        help=Help(hints_left=len(variant.hints), offers_solution=variant.solution is not None),
    )


def _answered(block: QuestionBlock, form: QuestionForm) -> QuestionBlock:
    question, sandbox = block.question, _workbench().sandbox
    block = replace(block, answer=form.answer, expression=form.expression, help=_help(block, form))
    if form.action is Action.SUBMIT:
        return replace(block, verdict=Verdict(form.answer, grade(question, form.answer, sandbox)))
    if form.action in (Action.RUN, Action.CALL) and isinstance(question, CodeQuestion):
        try:
            return replace(block, run=question.run(str(form.answer), sandbox, form.own_call))
        except Unreadable as unreadable:
            return replace(block, verdict=Verdict.unreadable(form.answer, unreadable.message))
    return block


def _help(block: QuestionBlock, form: QuestionForm) -> Help:
    """Nothing is stored, so the form itself tells what is already on the page."""
    hints, solution = block.variant.hints, block.variant.solution
    count = request.form.get("hints", 0, type=int) + (form.action is Action.HINT)
    is_revealed = "revealed" in request.form or form.action is Action.SOLUTION
    return Help(
        hints=hints[:count],
        hints_left=len(hints[count:]),
        solution=solution if is_revealed else None,
        offers_solution=solution is not None and not is_revealed,
    )


def _neighbours(snapshot: Snapshot, item_id: str) -> tuple[Link | None, Link | None]:
    course = snapshot.course or abort(404)
    assignments = (*course.outline.assignments, course.unpublished)
    order = list(dict.fromkeys(name for each in assignments for name in each.items))
    links = [Link(course.items[name].title, url_for(".item", item_id=name)) for name in order]
    index = order.index(item_id)
    return [None, *links][index], [*links, None][index + 1]
