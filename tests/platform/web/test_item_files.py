"""Downloading the files that an item gives to students' code."""

from datetime import timedelta

import pytest

from ardoise.authoring.preview import LiveFolder
from ardoise.publishing.publish import publish_folder
from ardoise.web.preview.views import create_preview

PAGE = "<script>alert(1)</script>"


@pytest.fixture
def folder(course_folder, edit):
    (course_folder / "data").mkdir()
    (course_folder / "data/pêche.html").write_text(PAGE)
    edit("mean.py", "@reference(", "@reference(files=['data/pêche.html'], ")
    return course_folder


def is_saved_and_never_run(reply):
    headers = reply.headers
    return (
        headers["Content-Type"] == "application/octet-stream"
        and headers["X-Content-Type-Options"] == "nosniff"
        and headers["Content-Disposition"].startswith("attachment")
        and headers["Content-Disposition"].endswith("''p%C3%AAche.html")
        and headers["Content-Security-Policy"].endswith("; sandbox")
    )


def test_a_file_is_downloaded_under_its_items_rule(site, folder, ada, stranger, clock):
    publish_folder(site, folder)
    page = ada.open("homework/mean")
    assert "data/pêche.html" in page.text
    file = ada.get(address := page.link("/file-1"))
    assert file.html == PAGE
    assert is_saved_and_never_run(file)
    assert ada.get(address.replace("file-1", "file-2")).status == 404
    assert stranger.get(address).path == "/login"
    clock.now -= timedelta(days=30)
    assert ada.get(address).status == 403


def test_the_preview_offers_it_too(folder, sandbox):
    client = create_preview(LiveFolder(folder, sandbox)).test_client()
    address = "/items/mean/assets/file-1"
    assert f'href="{address}"' in client.get("/items/mean").text
    assert client.get(address).text == PAGE
    assert is_saved_and_never_run(client.get(address))
