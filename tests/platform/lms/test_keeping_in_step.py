"""Marks still arrive when the LMS's columns, tokens or clock change."""

from datetime import timedelta

import pytest

from ardoise.lms.columns import LISTING_PAUSE
from ardoise.lms.messages import DEEP_LINKING
from ardoise.lms.scores import RETRY_DELAYS

from tests.builders.mock_lms import CLAIM, INSTRUCTOR, Reply

pytestmark = pytest.mark.usefixtures("students")

ADA, BOB = ("ada", 1, "FullyGraded"), ("bob", 2, "FullyGraded")


def column(url):
    return {"id": url, "tag": "ardoise", "resourceId": "homework"}


@pytest.mark.parametrize("cause", ["content is chosen", "a mark changes"])
def test_a_recreated_activity_gets_every_mark_unopened(prof, lms, sent, decide, clock, cause):
    decide("ada", "homework", "set", "1")
    assert sent() == [ADA]
    for _ in range(2):
        clock.now += LISTING_PAUSE
        sent()
    if cause == "content is chosen":
        choosing = {
            f"{CLAIM}message_type": "LtiDeepLinkingRequest",
            DEEP_LINKING: {
                "deep_link_return_url": f"{lms.url}/back",
                "accept_types": ["ltiResourceLink"],
                "accept_presentation_document_targets": ["iframe"],
            },
        }
        assert prof.launch("prof", INSTRUCTOR, more=choosing).status == 200
        assert sent() == []
    else:
        decide("bob", "homework", "set", "2")
    lms.columns = [column(f"{lms.url}/new")]
    lms.requests.clear()
    clock.now += LISTING_PAUSE
    assert sent() + sent() == ([ADA] if cause == "content is chosen" else [ADA, BOB])
    assert lms.asked("/scores") == lms.asked("/new/scores")
    assert len(prof.get("/courses/algebra/lms").soup.select(".lms-columns a")) == 1


def test_each_listed_activity_gets_a_mark_once(lms, sent, decide):
    opened = "https://other-name.example/c1/homework?type_id=1"
    lms.columns = [column(opened), column(f"{lms.url}/second")]
    decide("ada", "homework", "set", "1")
    assert sent() + sent() == [ADA, ADA]
    assert (lms.asked("/homework/scores"), lms.asked("/second/scores")) == (1, 1)


def test_a_timestamp_that_canvas_finds_stale_is_sent_again(lms, sent, decide, clock):
    stamp = clock.now.isoformat(timespec="milliseconds")
    message = f"Provided timestamp of {stamp} before last updated timestamp of {stamp}"
    lms.routes["/scores"] = lambda _: Reply({"errors": {"message": message}}, 400)
    decide("ada", "homework", "set", "1")
    assert sent() == []
    lms.routes["/scores"] = lms.keep_score
    clock.now += RETRY_DELAYS[0]
    assert sent() == [ADA]


@pytest.fixture
def token_used(lms, sent, decide):
    """Sends a new mark, and returns the token that the LMS took it with."""
    taken = []

    def issue(_request):
        return Reply({"access_token": str(len(lms.requests)), "expires_in": 3600})

    def take(request):
        if request["token"] in token_used.ended:
            return Reply(status=401)
        taken.append(request["token"])
        return lms.keep_score(request)

    def token_used():
        decide("ada", "homework", "set", f"1.{len(taken)}")
        assert len(sent()) == 1
        return taken[-1]

    token_used.ended = set()
    lms.routes |= {"/mod/lti/token.php": issue, "/scores": take}
    return token_used


def test_a_token_serves_until_it_is_about_to_expire(token_used, clock):
    first = token_used()
    clock.now += timedelta(minutes=58)
    assert token_used() == first
    clock.now += timedelta(seconds=90)
    assert token_used() != first


def test_a_token_that_the_lms_ends_early_delays_no_mark(token_used):
    token_used.ended.add(token_used())
    assert token_used() not in token_used.ended
