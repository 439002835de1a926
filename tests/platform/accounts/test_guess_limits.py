import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta

import pytest

from ardoise.accounts import password_login
from ardoise.accounts.guess_limits import Limit, Throttled, refund, spend_try
from ardoise.accounts.password_login import Browser, browser_mark, change_password, log_in
from ardoise.accounts.passwords import set_password
from ardoise.accounts.rate_limits import RateLimit, RateLimiter
from ardoise.runtime.site import open_site

LIMIT = Limit("sample", tries=3, period=timedelta(minutes=1))
PASSWORD = "a sample password"
ROOM = Browser("192.0.2.1")

# Prints by how many MB the process's peak grows while a room's worth of threads hash.
CROWD = """
import re
from concurrent.futures import ThreadPoolExecutor
from ardoise.accounts.passwords import is_password
peak = lambda: int(re.search(r"VmHWM:\\s+(\\d+)", open("/proc/self/status").read())[1]) // 1024
before = peak()
list(ThreadPoolExecutor(16).map(is_password, [None] * 16, "x" * 16))
print(peak() - before)
"""


@pytest.fixture
def attempt(site, people, monkeypatch):
    """Whether a password logs in. Hashes are made cheap, as these tests guess a lot."""
    for login in ("ada", "bob"):
        set_password(site, people[login], PASSWORD)
    return lambda login, password, browser=ROOM: bool(
        log_in(site, login, password, browser, site.clock())
    )


def test_parallel_tries_on_two_servers_share_one_limit(site, data, sandbox, clock):
    def try_on(server):
        with suppress(Throttled):
            return spend_try(server, LIMIT, "ada")

    with open_site(data, sandbox, clock=clock) as other, ThreadPoolExecutor(8) as threads:
        assert sum(map(bool, threads.map(try_on, [site, other] * 4))) == 3


def test_a_try_counts_for_one_period_unless_refunded_or_refused(site, clock):
    refund(site, spend_try(site, LIMIT, 1))
    for _ in range(3):
        spend_try(site, LIMIT, 1)
        clock.now += timedelta(seconds=10)
    with pytest.raises(Throttled, match="Wait 30 s"):
        spend_try(site, LIMIT, 1)
    spend_try(site, LIMIT, 2)
    clock.now += timedelta(seconds=30)
    spend_try(site, LIMIT, 1)
    with pytest.raises(Throttled, match="Wait 10 s"):
        spend_try(site, LIMIT, 1)


def test_a_rooms_mistakes_lock_nobody_else_out(attempt):
    assert not any(attempt(f"student-{number}", "a typo") for number in range(120))
    assert all(attempt("bob", PASSWORD) for _ in range(12))


@pytest.mark.parametrize("login", ["ada", "nobody"])
def test_respelling_a_login_earns_no_more_guesses_whether_or_not_it_exists(attempt, login):
    assert not any(attempt(" " * number + login.upper(), "a guess") for number in range(10))
    with pytest.raises(Throttled):
        attempt(login, PASSWORD)


def test_one_address_cannot_lock_out_another(attempt):
    for _ in range(40):
        with suppress(Throttled):
            attempt("ada", "a guess")
    assert attempt("ada", PASSWORD, Browser("192.0.2.2"))


def test_many_addresses_are_stopped_but_not_her_own_browser(attempt, site, people):
    former = browser_mark(site, people["ada"])
    set_password(site, people["ada"], PASSWORD)
    for number in range(30):
        attempt("ada", "a guess", Browser(f"198.51.100.{number}"))
    for mark in ("", "forgé.00", former, browser_mark(site, people["bob"])):
        with pytest.raises(Throttled):
            attempt("ada", PASSWORD, Browser(ROOM.address, mark))
    assert attempt("ada", PASSWORD, Browser(ROOM.address, browser_mark(site, people["ada"])))


def test_an_open_login_is_no_way_to_guess_the_password(attempt, site, people):
    assert not any(change_password(site, people["ada"], "a guess", PASSWORD) for _ in range(10))
    with pytest.raises(Throttled):
        change_password(site, people["ada"], PASSWORD, PASSWORD)


def test_a_reset_during_the_check_wins(attempt, site, people, monkeypatch):
    check = password_login.is_password

    def check_then_reset(*arguments):
        assert check(*arguments)
        set_password(site, people["ada"], "a newer password")
        return True

    monkeypatch.setattr(password_login, "is_password", check_then_reset)
    assert not attempt("ada", PASSWORD)


@pytest.mark.slow
def test_a_crowd_takes_the_memory_of_two_hashes():
    grown = subprocess.run([sys.executable, "-c", CROWD], capture_output=True, check=True).stdout
    assert 19 <= int(grown) < 3 * 19


def test_a_pace_allows_a_burst_then_a_rate_to_each_account():
    seconds, pace = [0], RateLimit("sample", burst=3, per_second=0.5)
    pacer = RateLimiter(lambda: seconds[0], [pace])

    def accepted(account_id):
        for count in range(10):
            try:
                pacer.count(pace, account_id)
            except Throttled as throttled:
                return count, throttled.wait_seconds
        return None

    assert accepted(1) == accepted(2) == (3, 2)
    seconds[0] = 4
    assert accepted(1) == (2, 2)
    seconds[0] = 1000
    assert accepted(1) == (3, 2)
