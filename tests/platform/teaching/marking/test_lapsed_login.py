"""What staff typed in a form is carried through a new login."""

import pytest

OURS = [{"Sec-Fetch-Site": "same-origin"}, {"Origin": "http://localhost"}]
NOT_KNOWN_TO_BE_OURS = [{}, {"Sec-Fetch-Site": "same-site"}, {"Origin": "null"}]
COMMENT = 'Bien vu : "x < y".\nÀ détailler.'


@pytest.fixture
def marker(teacher):
    return teacher


@pytest.fixture
def sent(send):
    return send("ada", "homework/why", "Because.")


@pytest.fixture
def form(marker, sent):
    page = marker.get(f"/courses/algebra/marking/{sent.id}")
    *points, comment = list(page.fields)[-3:]
    page.fields.update(dict.fromkeys(points, "1") | {comment: COMMENT})
    return page


@pytest.mark.parametrize("headers", OURS)
def test_a_markers_points_and_comment_outlive_the_login(marker, form, headers):
    marker.client.delete_cookie("session")
    page = marker.log_in("teacher", marker.send(form, headers=headers))
    assert "Your form is still here" in page.text
    assert "Marked by" not in marker.get(form.path).text
    marker.send(page)
    marked = marker.get(form.path)
    assert "Marked by Sample Teacher" in marked.text
    assert list(marked.fields.values())[-3:] == ["1", "1", COMMENT]


def test_an_override_outlives_a_login_in_another_tab(marker, people):
    page = marker.get(f"/courses/algebra/marks/{people['ada'].id}/homework")
    marker.log_in("teacher")
    page = marker.send(page, decision="excuse", reason="Was in hospital", headers=OURS[0])
    assert "Was in hospital" in marker.send(page).text


@pytest.mark.parametrize("headers", NOT_KNOWN_TO_BE_OURS)
def test_a_form_that_may_be_another_sites_is_not_offered_again(marker, form, headers):
    page = marker.send(form, csrf_token="", headers=headers)
    assert (page.status, "Bien vu" in page.html) == (400, False)


def test_a_password_is_never_carried(marker):
    page = marker.get("/account")
    marker.client.delete_cookie("session")
    typed = dict.fromkeys(("current", "password", "again"), "never shown again")
    assert "never shown" not in marker.send(page, form=2, headers=OURS[0], **typed).html
