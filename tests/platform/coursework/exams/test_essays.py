from decimal import Decimal

from ardoise.publishing.publish import publish_folder
from ardoise.teaching.marking.answers import mark_answer, open_answer
from ardoise.teaching.marking.rubrics import Marking


def test_an_essay_that_names_no_marker_is_collected_and_marked(
    site, people, course_folder, edit, start, type_in, at_minute, collected, points
):
    (course_folder / "essay.md").write_text("---\ntype: written\npoints: 4\n---\nWhy?\n")
    edit("course.yaml", "[briefing,", "[essay, briefing,")
    publish_folder(site, course_folder, has_consent=True)
    start()
    type_in("final/essay", "Because.")
    at_minute(65)
    [sent] = collected("final/essay")
    asked = (site, people["teacher"], "algebra", sent.id)
    [part] = open_answer(*asked).parts
    mark_answer(*asked, Marking(parts={part.id: part.given([Decimal(3)])}))
    assert points() == 3
