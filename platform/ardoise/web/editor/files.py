"""The list of a course's files, and the page that edits one."""

import mimetypes
import posixpath
from urllib.parse import quote

from flask import Response, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ardoise.base.wording import Declined, say
from ardoise.publishing.editing import adding
from ardoise.publishing.editing.catalogue import list_items, open_file
from ardoise.publishing.editing.course_text import assignment_titles, listed_items
from ardoise.publishing.editing.edits import (
    MAX_FILE_BYTES,
    EditConflict,
    editing_files,
    reading_files,
)
from ardoise.publishing.editing.item_text import save_text
from ardoise.publishing.editing.paths import IMAGE_SUFFIXES, beside, suffix_of, with_suffix
from ardoise.web.editor.review import publish_if_harmless
from ardoise.web.editor.routes import EDITOR, blueprint
from ardoise.web.question.block import wants_fragment
from ardoise.web.shared.current import current_site
from ardoise.web.shared.forms import PostedForm, SentField, TextField
from ardoise.web.shared.language import _, language
from ardoise.web.shared.login import viewer
from ardoise.web.shared.security import asset_response
from ardoise_graders.items.folder import COURSE_FILE
from ardoise_graders.items.version import Asset, Download


class TextForm(PostedForm):
    text = SentField()
    seen = SentField()
    base = TextField()
    """The text that the page started from. Its script sends it only after a conflict."""
    do = TextField()


@blueprint.get(EDITOR)
def index(course_id: str) -> str:
    with reading_files(current_site(), viewer(), course_id) as copy:
        context, paths, items = copy.context, copy.paths(), list_items(copy)
        course_file, edited = copy.read(COURSE_FILE), {each.path for each in copy.edits()}
    listed = listed_items(course_file.text, {item.id: item.path for item in items})
    if not edited or not listed:
        listed = {each.id: list(each.items) for each in context.course.outline.assignments}
    by_id = {item.id: item for item in items}
    titles = {each.id: each.title for each in context.course.outline.assignments}
    titles |= assignment_titles(course_file.text)
    sections = [
        ({"id": name, "title": titles.get(name, name)}, [by_id[i] for i in ids if i in by_id])
        for name, ids in listed.items()
    ]
    placed = {item.path for _assignment, rows in sections for item in rows}
    of_items = {with_suffix(item.path, each) for item in items for each in (".md", ".py")}
    return render_template(
        "editor/index.html",
        context=context,
        sections=sections,
        unlisted=[item for item in items if item.path not in placed],
        others=[path for path in paths if path not in of_items],
        edited=edited,
    )


@blueprint.get(f"{EDITOR}/items/<item_id>")
def item(course_id: str, item_id: str) -> ResponseReturnValue:
    with reading_files(current_site(), viewer(), course_id) as copy:
        path = next((each.path for each in list_items(copy) if each.id == item_id), None)
    if path is None:
        flash(_("That item is no longer among your files."))
        return redirect(url_for(".index", course_id=course_id), 303)
    return redirect(url_for(".question", course_id=course_id, path=path, or_text=1))


@blueprint.get(f"{EDITOR}/files/<path:path>")
def file(course_id: str, path: str, **reports: object) -> str:
    site = current_site()
    with reading_files(site, viewer(), course_id) as copy:
        opened = open_file(site, copy, path, request.args.get("item"))
        context, edited = copy.context, {each.path for each in copy.edits()}
    if opened.file.content is None and not reports:
        abort(404)
    return render_template(
        "editor/file.html",
        context=context,
        opened=opened,
        path=path,
        kind=opened.item.kind if opened.item and opened.item.path == path else None,
        is_image=suffix_of(path) in IMAGE_SUFFIXES,
        edited=edited,
        **reports,
    )


@blueprint.post(f"{EDITOR}/files/<path:path>")
def save(course_id: str, path: str) -> ResponseReturnValue:
    site = current_site()
    try:
        with editing_files(site, viewer(), course_id) as copy:
            form = TextForm()
            stamp = save_text(copy, path, form.text.data, form.seen.data, form.base.data or None)
            count = len(copy.edits())
    except Declined as declined:
        return not_saved(course_id, path, form.text.data, declined)
    if wants_fragment():
        return {"stamp": stamp, "edited": count}
    here = url_for(".file", course_id=course_id, path=path, item=request.args.get("item"))
    if form.do.data == "publish":
        return publish_if_harmless(course_id, request.args.get("item", path), here)
    return redirect(here, 303)


@blueprint.get(f"{EDITOR}/raw/<path:path>")
def raw(course_id: str, path: str) -> Response:
    with reading_files(current_site(), viewer(), course_id) as copy:
        content = copy.read(path).content
    if content is None:
        abort(404)
    media_type = mimetypes.guess_type(path)[0] if suffix_of(path) in IMAGE_SUFFIXES else None
    response = asset_response(
        Asset(media_type=media_type, content=content)
        if media_type
        else Download(file_name=posixpath.basename(path), content=content)
    )
    response.headers["Cache-Control"] = "no-store"
    return response


@blueprint.post(f"{EDITOR}/upload/<path:path>")
def upload(course_id: str, path: str) -> ResponseReturnValue:
    """A file to go beside the one at `path`."""
    given = request.files.get("file")
    name, content = (given.filename or "", given.read(MAX_FILE_BYTES + 1)) if given else ("", b"")
    try:
        with editing_files(current_site(), viewer(), course_id) as copy:
            if not name:
                raise Declined(say("Choose a file first."))
            added = adding.add_file(copy, path, name, content)
    except Declined as declined:
        if wants_fragment():
            return _refusal(declined)
        flash(declined.reasons[0].to(language()))
        return redirect(url_for(".index", course_id=course_id), 303)
    if wants_fragment():
        return {"address": quote(added), "is_image": suffix_of(added) in IMAGE_SUFFIXES}
    return redirect(url_for(".file", course_id=course_id, path=beside(path, added)), 303)


def not_saved(course_id: str, path: str, typed: str, why: Declined) -> ResponseReturnValue:
    if isinstance(why, EditConflict):
        if wants_fragment():
            return {"theirs": why.file.text, "stamp": why.file.stamp}, 409
        return file(course_id, path, theirs=why.file, typed=typed), 409
    if wants_fragment():
        return _refusal(why)
    return file(course_id, path, problems=why.reasons, typed=typed), 400


def _refusal(declined: Declined) -> Response:
    return Response(declined.reasons[0].to(language()), 400, mimetype="text/plain")
