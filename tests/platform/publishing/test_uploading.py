import io
import random
import zipfile

import pytest

from ardoise.publishing.publish import publish_folder
from ardoise.publishing.uploading import UPLOAD_LIFETIME

from .test_archive import zipped
from tests.builders.pages import attached

TAB = "/courses/algebra/publish"


@pytest.fixture
def folder_zip(course_folder):
    def folder_zip(*more):
        files = ((f"algebra/{path.name}", path.read_bytes()) for path in course_folder.iterdir())
        return attached(zipped(*files, *more), "course.zip")

    return folder_zip


@pytest.fixture
def upload(teacher, folder_zip):
    return lambda *more: teacher.get(TAB).press("Check the files", file=folder_zip(*more))


@pytest.fixture
def live(site):
    def live(course_id="algebra"):
        with site.database.reading() as session:
            return site.course_cache.course(session, course_id)

    return live


def downloaded(user):
    with zipfile.ZipFile(io.BytesIO(user.client.get(f"{TAB}/sources.zip").data)) as file:
        return {name: file.read(name) for name in file.namelist()}


def test_every_problem_is_shown_with_its_file_and_line(upload, edit, live):
    before = live()
    edit("trace.md", "answer: 15", "answr: 15")
    edit("course.yaml", "[trace, mean]", "[trace, meen]")
    page = upload()
    assert page.status == 422
    assert 'course.yaml line 12 · Error No item has the id "meen"' in page.words
    assert 'trace.md line 5 · Error "answr"' in page.words
    assert live() == before


def test_a_corrected_key_goes_live_once_confirmed_and_leads_to_a_regrade(upload, edit, live, send):
    send("ada", "homework/trace", "16")
    before = live()
    edit("trace.md", "answer: 15", "answer: 16")
    review = upload(("algebra/unused.bin", random.randbytes(2_100_000)))
    assert "Changed items trace" in review.words
    assert "trace changed after 1 student answered it" in review.words
    assert live() == before
    assert "See what a regrade would change" in review.press("Publish the course").words
    assert send("bob", "homework/trace", "16").result.score == 1
    published = live()
    assert "See what a regrade would change" in review.press("Publish the course").words
    assert review.press("Publish the course", form_id="another tab").status == 409
    assert live() == published


def test_dates_that_would_give_solutions_away_are_pointed_out(teacher, upload, edit):
    warning = "students would see the solutions at once: Homework."
    edit("course.yaml", "attempts: 2", "attempts: 3")
    review = upload()
    assert "Homework Homework 3 attempts per exercise" in review.words
    assert warning not in review.words
    edit("course.yaml", "due: 2027-03-12", "due: 2027-03-02")
    review = upload()
    assert warning in review.words
    review.press("Publish the course")
    assert warning not in upload().words
    assert warning in teacher.get(TAB).press("Check the new course", id="next-year").words


def test_consent_holds_only_for_the_effects_that_were_shown(upload, edit, live, send):
    before = live()
    edit("course.yaml", "[trace, mean]", "[mean]")
    review = upload()
    send("ada", "homework/trace", "15")
    review = review.press("Publish the course")
    assert "trace is removed, and 1 student answered it" in review.words
    assert live() == before
    send("bob", "homework/trace", "15")
    review.press("Accept this and publish")
    assert live().assignment("homework").items == ("mean",)


def test_a_publication_made_meanwhile_is_not_overwritten_unseen(upload, edit, site, course_folder):
    review = upload()
    edit("welcome.md", "Welcome", "Hello")
    publish_folder(site, course_folder)
    page = review.press("Publish the course")
    assert (page.status, "Changed items welcome" in page.words) == (409, True)


def test_an_upload_is_its_teachers_alone_and_does_not_last(upload, rival, clock):
    review = upload()
    assert rival.get(review.path).status == 409
    review.press("Discard this upload")
    assert review.press("Publish the course").status == 409
    review = upload()
    clock.now += UPLOAD_LIFETIME
    assert review.press("Publish the course").status == 409


def test_the_download_is_the_live_course_and_nothing_beside_it(
    teacher, upload, edit, course_folder
):
    def on_disk():
        return {path.name: path.read_bytes() for path in course_folder.iterdir()}

    assert downloaded(teacher) == on_disk()
    edit("course.yaml", "title:", "# A remark\ntitle:")
    review = upload(("algebra/class.csv", "login\nzoe"))
    assert "students would see no change" in review.words
    review.press("Publish the course")
    assert downloaded(teacher) == on_disk()


def test_next_year_is_a_new_course_with_the_uploader_alone(teacher, live, members, upload, edit):
    before = live(), members()
    page = teacher.get(TAB).press("Check the new course", id=" algèbre 2028 ")
    assert "No student yet" in page.press("Publish the course").words
    assert live("algèbre 2028").items == live().items
    assert {login: m.role for login, m in members("algèbre 2028").items()} == {"teacher": "teacher"}
    assert (live(), members()) == before


def test_nobody_overwrites_a_course_that_they_do_not_teach(rival, user, folder_zip, edit, live):
    before = live()
    edit("course.yaml", "title: Algebra", "id: algebra\ntitle: Mine")
    page = rival.get("/publish").press("Check the files", file=folder_zip())
    assert "A course already has the id 'algebra'" in page.words
    assert "no slash" in page.press("Check the files", file=folder_zip(), id="../algebra").words
    for someone, status in ((rival, 404), (user("assistant"), 403), (user("ada"), 403)):
        assert someone.post(TAB, file=folder_zip()).status == status
        assert someone.post(f"{TAB}/again", id="copy").status == status
        assert someone.get(f"{TAB}/sources.zip").status == status
    page = rival.get("/courses/other/publish").press("Check the files", file=folder_zip())
    page.press("Publish the course")
    assert (live("other").outline.title, live()) == ("Mine", before)


def test_an_id_taken_since_the_upload_is_not_overwritten(teacher, rival, members):
    def check(someone):
        one = ("one.md", "---\ntype: number\ntitle: One\nanswer: 1\n---\nOne?\n")
        file = attached(zipped(one), "wanted.zip")
        return someone.get("/publish").press("Check the files", file=file)

    first, second = check(teacher), check(rival)
    first.press("Publish the course")
    assert "already has the id" in second.press("Publish the course").words
    assert list(members("wanted")) == ["teacher"]


def test_a_first_course_needs_the_right_that_the_command_gives(command, user, members):
    command("account", "zoe", "--code")
    assert user("zoe").get("/publish").status == 403
    command("account", "zoe", "--publisher", "--code")
    zoe = user("zoe")
    assert 'href="/publish"' in zoe.get("/").html
    file = attached(zipped(("m/a.md", "---\ntype: lesson\ntitle: A\n---\nRead.\n")), "sent.zip")
    zoe.get("/publish").press("Check the files", file=file).press("Publish the course")
    assert members("m")["zoe"].role == "teacher"


def test_a_lost_course_file_is_refused_before_any_review(upload, course_folder, teacher):
    (course_folder / "course.yaml").unlink()
    assert "this folder has none" in upload().words
    assert "Choose a zip file first" in teacher.get(TAB).press("Check the files").words


def test_the_review_shows_the_dates_of_a_group_that_is_left_behind(
    upload, edit, site, course_folder
):
    edit("course.yaml", "attempts: 2", "attempts: 2\n    groups: {B: {due: 2027-03-15 18:00}}")
    publish_folder(site, course_folder)
    edit("course.yaml", "due: 2027-03-12", "due: 2027-03-19")
    review = " ".join(upload().words.split())
    assert "Group B Mar 1, 2027, 8:00 AM Mar 15, 2027, 6:00 PM" in review
    assert "stays at Mar 15, 2027, 6:00 PM, while the others move to Mar 19" in review
