import pytest

from ardoise.accounts.rate_limits import RUNS, SUBMISSIONS, RateLimiter

MEAN = "def mean(values):\n    return 0\n"
TRACE = "/api/v1/courses/algebra/assignments/homework/exercises/trace/submissions"


@pytest.fixture
def exhaust(app, people):
    """Spends Ada's whole burst, on a clock that stands still."""
    limiter = app.extensions["rate_limiter"] = RateLimiter(lambda: 0)

    def exhaust(pace):
        for _ in range(pace.burst):
            limiter.count(pace, people["ada"].id)

    return exhaust


def test_a_flood_of_submissions_is_refused_to_its_sender_only_and_spends_nothing(api, ada, exhaust):
    exhaust(SUBMISSIONS)
    reply = api("ada").post(TRACE, json={"answer": "15"})
    assert (reply.status_code, reply.headers["Retry-After"]) == (429, "1")
    assert api("bob").post(TRACE, json={"answer": "15"}).status_code == 201
    assert ada.send(ada.open("homework/trace"), "15", do="submit").status == 429
    page = ada.open("homework/trace")
    assert page.answer == "15"
    assert "2 attempts left" in page.text


def test_a_flood_of_runs_keeps_the_code_and_does_not_stop_a_submission(ada, exhaust):
    exhaust(RUNS)
    assert ada.send(ada.open("practice/mean"), MEAN, do="run").status == 429
    assert ada.send(ada.open("practice/mean"), MEAN, do="step").status == 429
    page = ada.open("practice/mean")
    assert page.answer == MEAN
    assert ada.send(page, do="submit").status == 200
