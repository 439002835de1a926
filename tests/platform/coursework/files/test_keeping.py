import base64
import io
import json
import random
import zipfile
from contextlib import closing
from datetime import timedelta

import pytest
from sqlalchemy import func, select
from werkzeug.http import parse_options_header

from ardoise.coursework.files import uploading
from ardoise.coursework.files.stored import CHUNK_BYTES, files_of
from ardoise.storage.backup.restoring import restore
from ardoise.storage.backup.saving import back_up
from ardoise.storage.models import SubmissionRow
from ardoise.storage.models.uploads import UploadChunkRow, UploadRow
from ardoise.teaching.answers.archive import whole_archive, zip_chunks
from ardoise.teaching.privacy.erasing import erase_person
from ardoise.teaching.privacy.exporting import export_person
from ardoise_graders.question import Unreadable

from tests.builders.files import pdf
from tests.builders.pages import attached

REPORT, PROJECT = "homework/report", "homework/project"
LARGE = pdf() + random.Random(0).randbytes(2 * CHUNK_BYTES)


@pytest.fixture
def count(site):
    def count(table=UploadRow):
        with site.database.reading() as session:
            return session.scalar(select(func.count()).select_from(table))

    return count


def test_a_file_is_a_download_that_cannot_run(hand_in, visit):
    script = b"<script>alert(1)</script>"
    names = ["a.html", "a.svg", "a.js", "a.css", "é ;x='%0a.txt"]
    sent, teacher = hand_in("ada", PROJECT, dict.fromkeys(names, script)), visit("teacher")
    for number, name in enumerate(names, start=1):
        reply = teacher.get(f"/submissions/{sent.id}/files/{number}")
        headers = reply.headers
        disposition = parse_options_header(headers["Content-Disposition"])
        assert (reply.data, disposition) == (script, ("attachment", {"filename": name}))
        wanted = "image/svg+xml" if name == "a.svg" else "application/octet-stream"
        assert headers["Content-Type"] == wanted
        assert headers["Content-Security-Policy"].startswith("default-src 'none'")
        assert headers["Content-Security-Policy"].endswith("; sandbox")
        assert (headers["X-Content-Type-Options"], headers["Cache-Control"]) == (
            "nosniff",
            "no-store",
        )
    for number in (0, 6):
        assert teacher.get(f"/submissions/{sent.id}/files/{number}").status == 404


def test_no_ordinary_page_reads_the_bytes(hand_in, visit, statements):
    hand_in("ada", REPORT, {"a.pdf": LARGE})
    statements.clear()
    assert "a.pdf" in visit("ada").open(REPORT).text
    for path in ("grades", "marking", "marking/homework/report", "insight/homework/report"):
        visit("teacher").read(path)
    assert statements
    assert not [each for each in statements if "upload" in each]


def test_an_interrupted_file_is_not_handed_in_and_can_be_sent_again(
    site, hand_in, visit, count, monkeypatch
):
    writing = site.database.writing

    def failing(**options):
        if count(UploadChunkRow) == 1:
            raise ConnectionError
        return writing(**options)

    monkeypatch.setattr(site.database, "writing", failing)
    with pytest.raises(ConnectionError):
        hand_in("ada", REPORT, {"a.pdf": LARGE})
    monkeypatch.setattr(site.database, "writing", writing)
    assert (count(UploadChunkRow), count(SubmissionRow)) == (1, 0)
    sent = hand_in("ada", REPORT, {"a.pdf": LARGE})
    assert visit("ada").get(f"/submissions/{sent.id}/files/1").data == LARGE


def test_the_quota_counts_submitted_files_and_frees_replaced_ones(
    hand_in, visit, clock, count, monkeypatch
):
    monkeypatch.setattr(uploading, "quota_of", lambda _: 300_000)
    ada, path = visit("ada"), "open/report"
    first = hand_in("ada", path, {"a.pdf": pdf("First", 100_000)})
    for number in range(5):
        file = attached(pdf(f"Draft {number}", 100_000), "a.pdf")
        assert "Not accepted" not in ada.open(path).press("Save the draft", file=file).text
    assert count() == 3
    clock.now += timedelta(hours=2)
    hand_in("ada", path, {"a.pdf": pdf("Second", 100_000)})
    with pytest.raises(Unreadable, match="would take 400 kB, and the limit is 300 kB"):
        hand_in("ada", path, {"a.pdf": pdf("Third", 100_000)})
    assert ada.get(f"/submissions/{first.id}/files/1").data == pdf("First", 100_000)


def test_files_are_in_a_persons_export_and_erasure(site, hand_in, visit, count):
    hand_in("ada", REPORT, {"a.pdf": LARGE})
    bobs = hand_in("bob", REPORT, {"a.pdf": LARGE})
    [upload] = json.loads(export_person(site, "ada"))["tables"]["uploads"]
    assert base64.b64decode(upload["content"]["base64"]) == LARGE
    erase_person(site, "ada", has_consent=True)
    assert (count(), count(UploadChunkRow)) == (1, 3)
    assert visit("bob").get(f"/submissions/{bobs.id}/files/1").data == LARGE


def test_files_come_back_from_a_backup(hand_in, location, nowhere, tmp_path):
    sent = hand_in("ada", REPORT, {"a.pdf": LARGE})
    back_up(location, tmp_path / "backup")
    restore(nowhere, tmp_path / "backup")
    with closing(nowhere.connect()) as database, database.reading() as session:
        work_id = session.get(SubmissionRow, sent.id).work_id
        assert list(files_of(session, work_id, sent.answer)) == [("a.pdf", LARGE)]


def test_the_zip_of_answers_holds_the_files_under_safe_names(site, hand_in, at):
    hand_in("ada", PROJECT, {"../../a.tar.gz": b"one", "Makefile": b"two"})
    content = b"".join(zip_chunks(site, whole_archive(site, at(PROJECT))))
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        files = {name.split("/", 1)[-1]: archive.read(name) for name in archive.namelist()}
    del files["index.csv"]
    assert files == {"project/a.tar.gz": b"one", "project/Makefile": b"two"}
