"""Saves what a form made of `course.yaml`, unless that brings a new error."""

from collections import Counter
from collections.abc import Callable

from sqlalchemy import select

from ardoise.accounts.people import Account
from ardoise.authoring.importing.names import numbered, slug
from ardoise.base.wording import Declined, say
from ardoise.publishing.editing.catalogue import list_items
from ardoise.publishing.editing.course_text import assignment_titles
from ardoise.publishing.editing.edits import WorkingCopy, editing_files, reading_files
from ardoise.publishing.editing.item_text import as_saved
from ardoise.publishing.editing.scratch import edits_of, scratch_folder
from ardoise.publishing.editing.yaml_patch import BeyondForm
from ardoise.publishing.editing.yaml_writing import after_key
from ardoise.runtime.site import Site
from ardoise.storage.models import WorkRow
from ardoise_graders.items.course_file import GRADEBOOK_COLUMNS, CourseFile
from ardoise_graders.items.folder import COURSE_FILE


def course_text(copy: WorkingCopy) -> str:
    """For a course that has no such file, one that says the same. Raises `BeyondForm`."""
    file, outline = copy.read(COURSE_FILE), copy.context.course.outline
    if file.content is not None and file.is_text:
        return file.text
    if file.content is not None or outline.has_course_file:
        raise BeyondForm(say("This file has an error that must be corrected in its text."))
    items = [each.id for each in list_items(copy)]
    practice = {"id": "practice", "title": "Practice", "items": items}
    return f"title:{after_key(outline.title, 0)}\nassignments:{after_key([practice], 0)}\n"


def free_assignment_id(copy: WorkingCopy, title: str) -> str:
    """Never that of a removed assignment, whose answers it would inherit."""
    worked_on = select(WorkRow.assignment_id).filter_by(course_id=copy.course_id).distinct()
    taken = {*GRADEBOOK_COLUMNS, *copy.session.scalars(worked_on)}
    taken |= {each.id for each in copy.context.course.outline.assignments}
    taken |= set(assignment_titles(course_text(copy)))
    return next(name for name in numbered(slug(title, "assignment")) if name not in taken)


def change_course(
    site: Site, viewer: Account, course_id: str, change: Callable[[WorkingCopy, str], str]
) -> None:
    """`change` gives the new text from the present one. Raises `Declined`."""
    with reading_files(site, viewer, course_id) as copy:
        file, old, edits = copy.read(COURSE_FILE), course_text(copy), edits_of(copy)
        files, course_id = {each.id: each.path for each in list_items(copy)}, copy.course_id
        new = change(copy, old)
    if new == old:
        return

    def errors(text: str) -> Counter[str]:
        with scratch_folder(site, course_id, {**edits, COURSE_FILE: text.encode()}) as folder:
            course_file = CourseFile(folder)
            course_file.outline(files, course_id)
        return Counter(each.text for each in course_file.problems if not each.is_warning)

    if (found := errors(new)) and (added := found - errors(old)):
        raise Declined(*(say("Not saved: {problem}", problem=text) for text in added))
    with editing_files(site, viewer, course_id) as copy:
        copy.write({COURSE_FILE: as_saved(new, file)}, {COURSE_FILE: file.stamp})
