"""The demo, as commit 3334168 left it. If this fails, fix the code, never the files.

Its sample class had done a homework with marked essays, an extension and overrides, and an exam
that two students were still sitting. The teacher then regraded `dm-variance` and cancelled
`cc-erreur`, both with "Nobody loses points", and released the exam. `expected.json` is what that
commit's API replied. Every secret in these files is a sample.
"""

import json
import lzma
import tarfile
from collections import Counter
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

import pytest

from ardoise.accounts.tokens import account_for_token
from ardoise.coursework.history import view_submission
from ardoise.storage.backup.restoring import restore
from ardoise.storage.backup.saving import back_up
from ardoise.storage.location import Location
from ardoise.teaching.gradebook.cache import rebuild, refresh
from ardoise.teaching.gradebook.cells import class_cells
from ardoise.web.app import create_app
from ardoise_graders.grading import grade

FILES = Path(__file__).parent / "old_data" / "demo-3334168"
COURSE = "reduction-de-dimension"
# Their scores come from a marker, and from a later version than the one that was answered.
ESSAY, REGRADED = "dm-pourquoi-centrer", "dm-variance"
# That commit gave the cancelled question's points to this student, who never sat the exam.
ABSENT, EXAM = "student", "controle-1"


@pytest.fixture(scope="module")
def expected():
    return json.loads(lzma.decompress((FILES / "expected.json.xz").read_bytes()))


@pytest.fixture
def open_old(tmp_path, nowhere, open_at, clock, expected):
    """A data folder reaches PostgreSQL as the manual says: through a new backup of it."""

    @contextmanager
    def open_old(source):
        clock.now, location = datetime.fromisoformat(expected["now"]), nowhere
        if source == "backup":
            restore(nowhere, FILES / "demo.backup")
        else:
            with tarfile.open(FILES / "data.tar.xz") as archive:
                archive.extraction_filter = lambda member, _: member
                archive.extractall(tmp_path / "old")
            location = Location(tmp_path / "old")
            if nowhere.url:
                back_up(location, tmp_path / "moving")
                restore(location := nowhere, tmp_path / "moving")
        with open_at(location) as site:
            yield site

    return open_old


@pytest.mark.slow
@pytest.mark.parametrize("source", ["data folder", "backup"])
def test_the_old_demo_has_the_same_marks_and_answers(source, open_old, expected):
    with open_old(source) as site:
        client = create_app(site, {"TESTING": True}).test_client()
        client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {expected['token']}"

        def marks():
            rows = client.get(f"/api/v1/courses/{COURSE}/grades").json["students"]
            return by_login(rows)

        corrected = by_login(expected["students"])
        name, own, _ = corrected[ABSENT]
        corrected[ABSENT] = (name, own | {EXAM: None}, 0)
        assert marks() == corrected
        refresh(site, COURSE)
        with site.database.reading() as session:
            cached = class_cells(session, COURSE, EXAM).values()
        assert Counter(cell.points and float(cell.points) for cell in cached) == Counter(
            own[EXAM] for _, own, _ in corrected.values()
        )
        rebuild(site, COURSE)
        assert marks() == corrected
        # The next test reads every one.
        for old in expected["submissions"][::10]:
            reply = client.get(f"/api/v1/submissions/{old['id']}").json
            assert {name: reply[name] for name in old} == old


@pytest.mark.slow
def test_stored_versions_grade_stored_answers_as_they_did(open_old, expected):
    """New defaults wait for a course's next publication."""
    with open_old("backup") as site:
        teacher, scores = account_for_token(site, expected["token"]), {}
        for old in expected["submissions"]:
            stored = view_submission(site, teacher, old["id"])
            assert stored.answer == old["answer"]
            assert (stored.result and stored.result.score) == old["score"]
            if stored.place.item_id not in (ESSAY, REGRADED):
                key = (stored.version.id, stored.variant.parameters, repr(stored.answer))
                if key not in scores:
                    scores[key] = grade(stored.variant.question, stored.answer, site.sandbox).score
                assert scores[key] == old["score"], old


def by_login(rows):
    return {row["login"]: (row["name"], row["marks"], row["total"]) for row in rows}
