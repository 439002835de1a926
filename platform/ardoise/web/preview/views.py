"""The preview's pages. They draw the same question block as the students' do."""

import secrets
from dataclasses import replace
from typing import cast

from flask import Blueprint, Flask, Response, abort, current_app, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ardoise.authoring.preview import LiveFolder, Snapshot
from ardoise.coursework.lessons import step_index, steps_of
from ardoise.web.lessons.page import LessonPage, lesson_page
from ardoise.web.pages import init_pages
from ardoise.web.question.block import QuestionBlock, question_block, wants_fragment
from ardoise.web.question.form import read_form
from ardoise.web.question.unstored import answered, preview_block
from ardoise.web.shared.security import asset_response
from ardoise.web.shared.urls import Link
from ardoise_graders.items.embeds import held_ids
from ardoise_graders.items.version import Version

blueprint = Blueprint("preview", __name__)


def create_preview(live_folder: LiveFolder) -> Flask:
    app = Flask("ardoise")
    app.config.update(
        SECRET_KEY=secrets.token_bytes(),
        # Cookies ignore ports, and the demo may be running beside it.
        SESSION_COOKIE_NAME="preview",
        # It shows solutions to anyone: a web page must not reach it under a name of its own.
        TRUSTED_HOSTS=["127.0.0.1", "localhost"],
    )
    app.extensions["live_folder"] = live_folder
    init_pages(app)
    app.register_blueprint(blueprint)
    return app


@blueprint.get("/")
def index() -> str:
    return render_template("preview/index.html", snapshot=_live_folder().snapshot())


@blueprint.get("/changes")
def changes() -> str:
    return _live_folder().stamp()


@blueprint.get("/items/<item_id>/assets/<name>")
def asset(item_id: str, name: str) -> Response:
    version = _version(_live_folder().snapshot(), item_id)
    return asset_response((version and version.served(name)) or abort(404))


@blueprint.route("/items/<item_id>", methods=["GET", "POST"])
def item(item_id: str) -> ResponseReturnValue:
    snapshot = _live_folder().snapshot()
    version = _version(snapshot, item_id)
    if version is None:
        return render_template("preview/index.html", snapshot=snapshot), 404
    index = (request.args.get("variant", 1, type=int) - 1) % len(version.variants)
    block = _block(version, index)
    if request.method == "POST":
        block = answered(block, read_form(block.question, block.id_mask), _live_folder().sandbox)
    if wants_fragment():
        return question_block(block), {"X-Draft-Stamp": block.stamp}
    previous, following = _neighbours(snapshot, item_id)
    pager = {"previous": previous, "following": following}
    lesson = _lesson(snapshot, block) if version.kind == "lesson" else None
    return render_template(
        "preview/item.html", snapshot=snapshot, q=block, lesson=lesson, number=index + 1, **pager
    )


def _live_folder() -> LiveFolder:
    return cast(LiveFolder, current_app.extensions["live_folder"])


def _version(snapshot: Snapshot, item_id: str) -> Version | None:
    return snapshot.compiled.versions.get(item_id) if snapshot.compiled else None


def _block(version: Version, index: int) -> QuestionBlock:
    assets = url_for(".asset", item_id=version.item_id, name="_").removesuffix("_")
    url = url_for(".item", item_id=version.item_id, variant=index + 1)
    return replace(preview_block(version, index, assets, url), allows_stepping=True)


def _lesson(snapshot: Snapshot, block: QuestionBlock) -> LessonPage:
    held = (_version(snapshot, item_id) for item_id in held_ids(block.version))
    return lesson_page(block, [_block(version, 0) for version in held if version])


def _neighbours(snapshot: Snapshot, item_id: str) -> tuple[Link | None, Link | None]:
    course = snapshot.course or abort(404)
    assignments = (*course.outline.assignments, course.unpublished)
    order = list(dict.fromkeys(name for each in assignments for name in each.items))
    versions = (snapshot.compiled or abort(404)).versions
    steps = steps_of([course.items[name] for name in order], lambda item: versions[item.id])
    links = [Link(step.item.title, url_for(".item", item_id=step.item.id)) for step in steps]
    index = step_index(steps, course.items[item_id])
    is_held = steps[index].item.id != item_id
    return [None, *links][index + is_held], [*links, None][index + 1]
