"""The list of a course's files."""

from flask import render_template

from ardoise.publishing.editing.edits import reading_files
from ardoise.web.editor.routes import EDITOR, blueprint
from ardoise.web.shared.current import current_site
from ardoise.web.shared.login import viewer


@blueprint.get(EDITOR)
def index(course_id: str) -> str:
    with reading_files(current_site(), viewer(), course_id) as copy:
        return render_template("editor/index.html", context=copy.context, paths=copy.paths())
