import socket
from datetime import timedelta

from ardoise.base.errors import StorageUnavailable
from ardoise.base.ports import listen
from ardoise.runtime.monitoring.exporter import exporting

from tests.builders.processes import eventually, scrape


def test_metrics_follow_an_answer_from_the_queue_to_its_verdict(site, send, clock, monkeypatch):
    def lost():
        raise StorageUnavailable

    def growth(name):
        return scrape(port)[f"ardoise_{name}"] - before[f"ardoise_{name}"]

    listener = listen("127.0.0.1", 0)
    port = listener.getsockname()[1]
    with exporting(listener, site):
        with monkeypatch.context() as patch:
            patch.setattr(site.grader, "schedule", lambda *_: None)
            patch.setattr(site.grader, "wait_for", lambda *_: None)
            send("ada", "practice/mean", "def mean(values): return 1 / 0")
        clock.now += timedelta(seconds=7)
        before = scrape(port)
        assert (before["ardoise_queue_depth"], before["ardoise_queue_age_seconds"]) == (1, 7)

        site.grader.sweep()
        eventually(lambda: growth("verdict_seconds_count"))
        assert round(growth("verdict_seconds_sum"), 3) == 7
        assert growth("results_total graded") == growth("outcomes_total exception") == 1
        assert (growth("queue_depth"), growth("outcomes_total correct")) == (-1, 0)

        with monkeypatch.context() as patch:
            patch.setattr(site.database, "reading", lost)
            during_an_outage = scrape(port)
        assert (before["ardoise_database_up"], during_an_outage["ardoise_database_up"]) == (1, 0)
        assert "ardoise_queue_depth" not in during_an_outage


def test_a_busy_metrics_port_is_a_message(command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        reply = command("serve", "--port", 0, "--metrics-port", taken.getsockname()[1])
    assert "Cannot listen on 127.0.0.1" in reply.stderr
    assert "--metrics-port" in reply.stderr
