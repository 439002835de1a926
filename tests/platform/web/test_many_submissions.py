"""An exercise costs the same however much was sent to it, and all of that stays within reach."""

import pytest

from ardoise.coursework.history import LATEST_LISTED, history

PLACE = "practice/mean"


def listed(page):
    return [link["href"] for link in page.soup.select(".history .rows a")]


@pytest.fixture
def sent(send):
    return [f"/submissions/{send('ada', PLACE, f'mean = {n}').id}" for n in range(100, 108)][::-1]


def test_every_submission_is_reached_from_the_exercise_by_paging(sent, visit, monkeypatch):
    monkeypatch.setattr("ardoise.coursework.history.PAGE_SIZE", 3)
    ada = visit("ada")
    page = ada.open(PLACE)
    assert listed(page) == sent[:LATEST_LISTED]
    assert "8 submissions" in page.words
    page, reached = ada.get(page.link("/history")), []
    while following := page.soup.select_one("[rel=next]"):
        reached += listed(page)
        page = ada.get(following["href"])
    assert reached + listed(page) == sent
    assert listed(ada.get(f"{sent[0]}/history?page={10**30}")) == sent[6:]
    assert listed(visit("assistant").get(f"{sent[-1]}/history?page=-1")) == sent[:3]


def test_the_answer_that_counts_is_known_behind_many_unreadable_ones(site, people, at, send):
    readable = send("ada", PLACE, "def mean(values): return 0")
    for number in range(LATEST_LISTED):
        send("ada", PLACE, f"def {number}")
    assert history(site, people["ada"], at(PLACE)).earlier_readable.id == readable.id
