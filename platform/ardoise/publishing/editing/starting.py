"""A course from nothing: one assignment with one lesson, live at once, for an empty class."""

import json

from ardoise.accounts.people import Account
from ardoise.authoring.importing.names import slug
from ardoise.base.wording import say
from ardoise.publishing.confirming import review_upload
from ardoise.publishing.sources import zipped
from ardoise.publishing.uploading import Zip, upload_new
from ardoise.runtime.site import Site
from ardoise.storage.models.history import PublishedFrom
from ardoise_graders.base.translations import Language
from ardoise_graders.items.folder import COURSE_FILE

_COURSE = """\
title: {title}
language: {language}
timezone: {zone}
assignments:
  - id: {week_id}
    title: {week}
    mode: practice
    items: [{welcome_id}]
"""


def start_course(
    site: Site, viewer: Account, title: str, typed_id: str, language: Language, zone: str
) -> str:
    """Returns its id. Raises `Declined`."""
    week, welcome = say("Week 1").to(language), say("Welcome").to(language)
    text = say("This is the first page of your course. Replace this text with your own.")
    course = _COURSE.format(
        title=json.dumps(title, ensure_ascii=False),
        language=language,
        zone=zone,
        week_id=slug(week, "week-1"),
        week=week,
        welcome_id=(welcome_id := slug(welcome, "welcome")),
    )
    lesson = f"---\ntype: lesson\ntitle: {welcome}\n---\n{text.to(language)}\n"
    files = zipped({COURSE_FILE: course.encode(), f"{welcome_id}.md": lesson.encode()})
    key = upload_new(site, viewer, typed_id or slug(title, "course"), Zip("course.zip", files))
    review = review_upload(site, viewer, key)
    return review_upload(site, viewer, key, review.fingerprint, PublishedFrom.EDITOR).change.new.id
