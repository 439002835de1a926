from contextlib import ExitStack, closing

from sqlalchemy import text

from tests.builders.processes import call, eventually, scrape
from tests.platform.runtime.crashes.client import Client
from tests.platform.runtime.crashes.course import enrol
from tests.platform.runtime.crashes.load import Load, audit, await_results
from tests.platform.runtime.crashes.services import Server, Service, stop

BUSY_WORKERS = text(
    "SELECT count(DISTINCT worker_id) FROM procrastinate_jobs WHERE task_name = 'grade' AND NOT"
    " EXISTS (SELECT FROM results WHERE submission_id = (args ->> 'submission_id')::integer)"
)


def test_two_servers_and_two_workers_outlive_one_worker(queueing_site, location, sandbox, tmp_path):
    def start(kind, name, *arguments):
        return stack.enter_context(closing(kind(location, tmp_path / name, *arguments)))

    def kill_one_with_work_in_hand():
        # No result can be recorded meanwhile, so what it holds can only be taken over.
        with queueing_site.database.writing() as session:
            if session.scalar(BUSY_WORKERS) == 2:
                victim.process.kill()
                return victim.process.wait()
        return None

    with ExitStack() as stack:
        servers = [start(Server, name, "--no-grading") for name in ("one", "other")]
        victim, survivor = (start(Service, name, "worker") for name in ("victim", "survivor"))
        tokens = enrol(location, sandbox)
        for each in (*servers, victim, survivor):
            each.await_ready()
        client = Client([each.port for each in servers])
        with closing(Load(client, tokens, clients=4)) as load:
            eventually(kill_one_with_work_in_hand)
            load.await_more(8)
            load.finish()
        victim.await_no_orphan()
        assert await_results(location) == 0
        assert [call(each.port, "/healthz")[0] for each in servers] == [200, 200]
        metrics = scrape(survivor.metrics_port)
        stop(*servers, survivor)
    assert (audit(location, load), client.sent_again) == (0, 0)
    assert metrics["ardoise_queue_depth"] == 0 < metrics["ardoise_results_total graded"]
    last = load.acknowledged[-1].reply["id"]
    assert f"Stored as submission {last}\n" in "".join(each.log.read_text() for each in servers)
    assert f"[submission {last}]" in survivor.log.read_text()
