"""Data folders as past releases left them. If this fails, fix the migration, never the folder."""

import json
import shutil
from pathlib import Path

import pytest

from ardoise.accounts.tokens import account_for_token
from ardoise.coursework.submitting import submit
from ardoise.runtime.course import ItemRef
from ardoise.storage.backup.restoring import restore
from ardoise.storage.backup.saving import back_up
from ardoise.storage.location import Location
from ardoise.teaching.gradebook.cache import rebuild

from tests.platform.storage.old_data.observing import TODAY, observe

OLD_DATA = Path(__file__).parent / "old_data"


@pytest.mark.parametrize("is_restored", [False, True])
@pytest.mark.parametrize("name", ["schema-0001"])
def test_old_data_has_the_same_marks_answers_and_logins(
    name, is_restored, tmp_path, nowhere, open_at, clock
):
    location = Location(shutil.copytree(OLD_DATA / name, tmp_path / "old"))
    expected = json.loads((OLD_DATA / name / "expected.json").read_text(encoding="utf-8"))
    ways_in, seen = expected["ways in"], expected["seen"]
    if is_restored:
        back_up(location, tmp_path / "file")
        restore(location := nowhere, tmp_path / "file")
    clock.now = TODAY
    with open_at(location) as site:
        assert observe(site, ways_in, len(seen["submissions"])) == seen
        rebuild(site, "algebra")
        assert observe(site, ways_in, len(seen["submissions"])) == seen
        site.grader.start_taking_jobs()
        ada = account_for_token(site, ways_in["ada"])
        place, code = ItemRef("algebra", "practice", "mean"), "def mean(v): return sum(v) / len(v)"
        assert submit(site, ada, place, code, wait_seconds=60).result.score == 1
