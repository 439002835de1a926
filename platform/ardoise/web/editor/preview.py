"""What the editor's script asks for as a teacher types: the student's view, and the problems."""

from collections.abc import Iterable
from dataclasses import asdict

from flask import Response, abort, jsonify, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ardoise.web.editor.routes import EDITOR, blueprint, previews
from ardoise.web.lessons.page import lesson_page
from ardoise.web.question.block import QuestionBlock, question_block
from ardoise.web.question.form import read_form
from ardoise.web.question.unstored import answered, preview_block
from ardoise.web.shared.current import current_site
from ardoise.web.shared.login import viewer
from ardoise.web.shared.security import asset_response
from ardoise_graders.base.problems import Problem
from ardoise_graders.items.json_schema import course_schema, item_schema
from ardoise_graders.items.version import Version


@blueprint.get(f"{EDITOR}/preview/<path:path>")
def preview(course_id: str, path: str) -> ResponseReturnValue:
    """With no `html` if the item does not compile."""
    site, account = current_site(), viewer()
    built = previews().item(site, account, course_id, path)
    html = None
    if version := built.version:
        index = _variant_index(version)
        block, lesson = _block(course_id, path, version, index), None
        if version.kind == "lesson":
            held = previews().held(site, account, course_id, version).items()
            lesson = lesson_page(block, [_block(course_id, *each, 0) for each in held])
        html = render_template("editor/preview.html", q=block, lesson=lesson, number=index + 1)
    return {"html": html, "problems": _listed(built.problems)}


@blueprint.post(f"{EDITOR}/preview/<path:path>")
def answer(course_id: str, path: str) -> ResponseReturnValue:
    version = _version(course_id, path)
    block = _block(course_id, path, version, _variant_index(version))
    block = answered(block, read_form(block.question, block.id_mask), current_site().sandbox)
    return question_block(block), {"X-Draft-Stamp": block.stamp}


@blueprint.get(f"{EDITOR}/check/<path:path>")
def check(course_id: str, path: str) -> ResponseReturnValue:
    return {"problems": _listed(previews().check(current_site(), viewer(), course_id, path))}


@blueprint.get(f"{EDITOR}/assets/<path:path>/<name>")
def asset(course_id: str, path: str, name: str) -> Response:
    return asset_response(_version(course_id, path).served(name) or abort(404))


@blueprint.get("/schemas/<any(item, course):name>.json")
def schema(name: str) -> Response:
    """For desktop editors too, which do not log in."""
    response = jsonify(item_schema() if name == "item" else course_schema())
    response.cache_control.max_age = 3600
    return response


def _version(course_id: str, path: str) -> Version:
    """The last that compiled stays on the page, and can still be answered."""
    return previews().shown(current_site(), viewer(), course_id, path) or abort(404)


def _variant_index(version: Version) -> int:
    return (request.args.get("variant", 1, type=int) - 1) % len(version.variants)


def _block(course_id: str, path: str, version: Version, index: int) -> QuestionBlock:
    assets = url_for(".asset", course_id=course_id, path=path, name="_").removesuffix("_")
    url = url_for(".answer", course_id=course_id, path=path, variant=index + 1)
    return preview_block(version, index, assets, url)


def _listed(problems: Iterable[Problem]) -> list[dict[str, object]]:
    return [asdict(each) for each in sorted(set(problems))]
