from ardoise.publishing.publish import publish_folder

from .test_uploading import folder_zip, upload  # noqa: F401


def test_the_review_says_that_practice_leaves_the_total(site, course_folder, edit, upload):  # noqa: F811
    edit("course.yaml", "id: practice", "id: practice\n    in_total: true")
    publish_folder(site, course_folder)
    edit("course.yaml", "\n    in_total: true", "")
    assert "practice: practice no longer counts in the total" in upload().text
