"""Adding, copying, importing, moving and deleting, and starting a course."""

from zoneinfo import available_timezones

from flask import abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from wtforms import Form

from ardoise.authoring import scaffold
from ardoise.base.wording import Declined, say
from ardoise.policy.courses import courses_of, may_start_course
from ardoise.publishing.editing import adding, moving
from ardoise.publishing.editing.course_text import assignment_titles
from ardoise.publishing.editing.edits import editing_files, reading_files
from ardoise.publishing.editing.starting import start_course
from ardoise.web.editor.routes import EDITOR, blueprint, previews
from ardoise.web.shared.current import current_site
from ardoise.web.shared.forms import PostedForm, SentField, TextField
from ardoise.web.shared.language import _
from ardoise.web.shared.login import viewer
from ardoise_graders.base.names import TITLE_LENGTH
from ardoise_graders.base.translations import LANGUAGES
from ardoise_graders.items.folder import COURSE_FILE


class AddForm(PostedForm):
    example = SentField()
    title = TextField()
    assignment = TextField()


class CopyForm(PostedForm):
    source = SentField()
    item = SentField()
    assignment = TextField()


class MoveFileForm(PostedForm):
    name = SentField()
    folder = TextField()


class StartForm(Form):
    title = SentField()
    id = TextField()
    language = SentField()
    zone = SentField()


@blueprint.route("/new-course", methods=["GET", "POST"])
def start() -> ResponseReturnValue:
    if not may_start_course(current_site(), viewer()):
        abort(403)
    zones = sorted(available_timezones())
    if request.method != "POST":
        return render_template("editor/start.html", form=StartForm(), zones=zones)
    form = StartForm(request.form)
    try:
        title = _title(form.title.data)
        language = next((each for each in LANGUAGES if each == form.language.data), None)
        if not (title and language and form.zone.data in zones):
            raise Declined(say("Give the course a title, a language and a time zone."))
        course_id = start_course(
            current_site(), viewer(), title, form.id.data, language, form.zone.data
        )
    except Declined as declined:
        return render_template(
            "editor/start.html", form=form, zones=zones, problems=declined.reasons
        ), 400
    flash(_("Your course is ready. Add items here, then your students in the Class tab."))
    return redirect(url_for(".index", course_id=course_id), 303)


@blueprint.route(f"{EDITOR}/add", methods=["GET", "POST"])
def add(course_id: str) -> ResponseReturnValue:
    if request.method != "POST":
        return _page("add", course_id, examples=scaffold.examples())
    form = AddForm()
    try:
        with editing_files(current_site(), viewer(), course_id) as copy:
            if form.example.data not in scaffold.examples():
                raise Declined(say("Choose a kind of item."))
            title = _title(form.title.data)
            path = adding.add_example(copy, form.example.data, title, form.assignment.data)
    except Declined as declined:
        return _page("add", course_id, examples=scaffold.examples(), problems=declined.reasons), 400
    return _open(course_id, path)


@blueprint.route(f"{EDITOR}/copy", methods=["GET", "POST"])
def copy_item(course_id: str) -> ResponseReturnValue:
    site, account = current_site(), viewer()
    taught = [each.course for each in courses_of(site, account) if each.member.role == "teacher"]
    if request.method != "POST":
        return _page("copy", course_id, courses=taught)
    form = CopyForm()
    try:
        path = adding.copy_item(
            site, account, course_id, form.source.data, form.item.data, form.assignment.data
        )
    except Declined as declined:
        return _page("copy", course_id, courses=taught, problems=declined.reasons), 400
    return _open(course_id, path)


@blueprint.route(f"{EDITOR}/import", methods=["GET", "POST"])
def import_bank(course_id: str) -> ResponseReturnValue:
    megabytes = adding.MAX_BANK_BYTES // 10**6
    if request.method != "POST":
        return _page("import", course_id, megabytes=megabytes)
    try:
        if not (given := request.files.get("file")):
            raise Declined(say("Choose a file first."))
        name, content = given.filename or "", given.read(adding.MAX_BANK_BYTES + 1)
        assignment_id = request.form.get("assignment", "")
        report = adding.add_bank(current_site(), viewer(), course_id, name, content, assignment_id)
    except Declined as declined:
        return _page("import", course_id, megabytes=megabytes, problems=declined.reasons), 400
    return _page("imported", course_id, report=report)


@blueprint.route(f"{EDITOR}/move/<path:path>", methods=["GET", "POST"])
def move(course_id: str, path: str) -> ResponseReturnValue:
    if request.method != "POST":
        return _move_page(course_id, path)
    site, account = current_site(), viewer()
    version = previews().item(site, account, course_id, path).version
    try:
        with editing_files(site, account, course_id) as copy:
            form = MoveFileForm()
            new = moving.move(copy, path, form.folder.data, form.name.data, version)
    except Declined as declined:
        return _move_page(course_id, path, problems=declined.reasons), 400
    return _open(course_id, new)


@blueprint.post(f"{EDITOR}/delete/<path:path>")
def delete(course_id: str, path: str) -> ResponseReturnValue:
    site, account = current_site(), viewer()
    version = previews().item(site, account, course_id, path).version
    try:
        with editing_files(site, account, course_id) as copy:
            moving.remove(copy, path, version)
    except Declined as declined:
        return _move_page(course_id, path, problems=declined.reasons), 400
    flash(_("%(name)s is deleted from your files.") % {"name": path})
    return redirect(url_for(".index", course_id=course_id), 303)


def _title(typed: str) -> str:
    title = " ".join(typed.split())
    if len(title) > TITLE_LENGTH or not title.isprintable():
        raise Declined(say("A title takes at most {limit} plain characters.", limit=TITLE_LENGTH))
    return title


def _open(course_id: str, path: str) -> ResponseReturnValue:
    return redirect(url_for(".question", course_id=course_id, path=path, or_text=1), 303)


def _page(name: str, course_id: str, **values: object) -> str:
    with reading_files(current_site(), viewer(), course_id) as copy:
        context, assignments = copy.context, assignment_titles(copy.read(COURSE_FILE).text)
    return render_template(
        f"editor/{name}.html", context=context, assignments=assignments, **values
    )


def _move_page(course_id: str, path: str, **reports: object) -> str:
    with reading_files(current_site(), viewer(), course_id) as copy:
        context, stakes = copy.context, moving.stakes_of(copy, path)
    return render_template("editor/move.html", context=context, path=path, stakes=stakes, **reports)
