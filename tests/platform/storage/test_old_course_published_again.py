"""New defaults wait for a publication, which names them."""

import shutil
import tarfile
from pathlib import Path

import pytest

from ardoise.accounts.people import members_of
from ardoise.base.errors import NeedsConsent
from ardoise.publishing.editing.catalogue import list_items
from ardoise.publishing.editing.edits import reading_files
from ardoise.publishing.publish import publish_folder
from ardoise.storage.backup.restoring import restore
from ardoise_graders.values.comparison import matches

from tests.builders.courses import live_versions

FILES = Path(__file__).parent / "old_data" / "demo-3334168"
COURSE = "reduction-de-dimension"
CODE, ESSAY, NUMBER = "projeter-et-reconstruire", "trois-demonstrations", "part-du-premier-axe"
OUTLINE = f"""
language: fr
assignments:
  - {{id: composantes-principales, items: [{CODE}, {NUMBER}]}}
  - {{id: final, mode: exam, items: [{ESSAY}]}}
"""


@pytest.fixture
def folder(tmp_path):
    """Three of the demo's items, byte for byte."""
    (folder := tmp_path / COURSE).mkdir()
    with tarfile.open(FILES / "data.tar.xz") as archive:
        for member in archive:
            if (path := Path(member.name)).stem in (CODE, ESSAY, NUMBER):
                with (folder / path.name).open("wb") as file:
                    shutil.copyfileobj(archive.extractfile(member), file)
    (folder / "course.yaml").write_text(OUTLINE)
    return folder


def takes_a_doubled_small_entry(version):
    return matches(version.variants[0].question.parts[0].rule, [8e8, 0.04], [8e8, 0.02])


@pytest.mark.slow
def test_unchanged_files_get_the_new_defaults_once_accepted(folder, nowhere, open_at, monkeypatch):
    restore(nowhere, FILES / "demo.backup")
    with open_at(nowhere) as site:
        before = live_versions(site, COURSE)
        assert takes_a_doubled_small_entry(before[CODE])
        assert before[ESSAY].points == 0
        with pytest.raises(NeedsConsent):
            publish_folder(site, folder)

        practice, tolerance, essay, *_ = publish_folder(site, folder, has_consent=True).effects
        assert practice.startswith("composantes-principales: practice no longer counts")
        assert tolerance.startswith(f"{CODE}: each number of an answer is now checked")
        assert essay.startswith(f"{ESSAY}: written answers are now collected")
        after = live_versions(site, COURSE)
        assert not takes_a_doubled_small_entry(after[CODE])
        assert after[ESSAY].points == 1
        assert after[NUMBER].id == before[NUMBER].id
        # Compiling anything now fails, even the item that kept its old id.
        monkeypatch.setattr("ardoise_graders.items.build.ItemCompiler", None)
        assert not publish_folder(site, folder).has_changed


@pytest.mark.slow
def test_an_old_course_can_be_edited_before_it_is_published_again(nowhere, open_at):
    restore(nowhere, FILES / "demo.backup")
    with open_at(nowhere) as site:
        with site.database.reading() as session:
            members = members_of(session, COURSE)
        teacher = next(each.account for each in members if each.role == "teacher")
        with reading_files(site, teacher, COURSE) as copy:
            paths = {item.id: item.path for item in list_items(copy)}
            assert paths.keys() == copy.context.course.items.keys()
            text = copy.read(paths[NUMBER]).text
        assert text == live_versions(site, COURSE)[NUMBER].markdown
