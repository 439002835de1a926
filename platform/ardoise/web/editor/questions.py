"""A choice, number or text question, filled in as a form."""

from flask import abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ardoise.base.wording import Declined, say
from ardoise.publishing.editing.catalogue import open_file
from ardoise.publishing.editing.edits import editing_files, reading_files
from ardoise.publishing.editing.item_text import save_text
from ardoise.publishing.editing.paths import with_suffix
from ardoise.publishing.editing.question_form import read_question, with_fields
from ardoise.publishing.editing.yaml_patch import BeyondForm
from ardoise.web.editor import files
from ardoise.web.editor.review import publish_if_harmless
from ardoise.web.editor.routes import EDITOR, blueprint
from ardoise.web.question.block import wants_fragment
from ardoise.web.shared.current import current_site
from ardoise.web.shared.forms import PostedForm, SentField, TextField
from ardoise.web.shared.language import language
from ardoise.web.shared.login import viewer
from ardoise.web.shared.size_limits import TooLarge
from ardoise_graders.items.limits import TEXT_BYTES


class QuestionEditorForm(PostedForm):
    """The other fields depend on the kind of question."""

    original = SentField()
    """The text that the page was made from. Each save applies all the fields to it."""
    seen = SentField()
    do = TextField()


@blueprint.get(f"{EDITOR}/form/<path:path>")
def question(course_id: str, path: str) -> ResponseReturnValue:
    """With `?or_text`, a file that is beyond the form opens as text with no message."""
    site = current_site()
    with reading_files(site, viewer(), course_id) as copy:
        opened, edited = open_file(site, copy, path), {each.path for each in copy.edits()}
    if opened.file.content is None:
        abort(404)
    try:
        if not (opened.item and opened.item.path == path and opened.file.is_text):
            raise BeyondForm(say("Only choice, number and text questions have a form."))
        if with_suffix(path, ".py") in opened.paths:
            raise BeyondForm(say("This question has a Python file, so it is edited as text."))
        fields = read_question(opened.file.text)
    except BeyondForm as beyond:
        if "or_text" not in request.args:
            flash(beyond.reasons[0].to(language()))
        return redirect(url_for(".file", course_id=course_id, path=path))
    return render_template(
        "editor/question_form.html",
        context=copy.context,
        opened=opened,
        path=path,
        kind=fields.kind,
        edited=edited,
        fields=fields,
    )


@blueprint.post(f"{EDITOR}/form/<path:path>")
def save_question(course_id: str, path: str) -> ResponseReturnValue:
    site = current_site()
    with reading_files(site, viewer(), course_id):
        form = QuestionEditorForm()
    text = original = form.original.data.replace("\r\n", "\n")
    if len(original) > TEXT_BYTES:
        raise TooLarge(say("A file edited here takes at most {size} kB.", size=TEXT_BYTES // 1000))
    try:
        text = with_fields(original, request.form)
        with editing_files(site, viewer(), course_id) as copy:
            stamp = save_text(copy, path, text, form.seen.data, None)
            count = len(copy.edits())
    except Declined as declined:
        return files.not_saved(course_id, path, text, declined)
    if wants_fragment():
        return {"stamp": stamp, "edited": count}
    here = url_for(".question", course_id=course_id, path=path)
    if form.do.data == "publish":
        return publish_if_harmless(course_id, path, here)
    return redirect(here, 303)
