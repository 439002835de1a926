"""Procrastinate's tables, and the few things that its API cannot ask of them."""

from importlib.metadata import version

from packaging.version import Version
from procrastinate.jobs import Job
from procrastinate.schema import SchemaManager
from sqlalchemy import text
from sqlalchemy.orm import Session

from ardoise.storage.database import Database

SILENT_SECONDS = 5
"""A worker whose heartbeat is older than this is presumed dead."""
STUCK_MINUTES = 15
"""A job that has run this long has ended, and its worker failed to say so."""

_LIVE_WORKERS = (
    "SELECT id FROM procrastinate_workers"
    f" WHERE last_heartbeat > now() - interval '{SILENT_SECONDS} seconds'"
)
_REMOVE_ABANDONED = f"""
    DELETE FROM procrastinate_jobs WHERE id IN (
        SELECT id FROM procrastinate_jobs AS job
        WHERE status = 'doing' AND (
            NOT EXISTS ({_LIVE_WORKERS} AND id = job.worker_id)
            OR EXISTS (
                SELECT FROM procrastinate_events WHERE job_id = job.id AND type = 'started'
                AND at < now() - interval '{STUCK_MINUTES} minutes'
            )
        )
        FOR UPDATE SKIP LOCKED
    )
    RETURNING queue_name, task_name, priority, lock, args
"""
# Procrastinate has none for waiting jobs, and would read the whole queue to take each one.
_INDEX_LOCKS = "CREATE INDEX ON procrastinate_jobs (lock)"
_DROP_STATEMENTS = """
    WITH here AS (SELECT oid FROM pg_namespace WHERE nspname = current_schema())
    SELECT format('DROP TABLE IF EXISTS %I CASCADE', relname) FROM pg_class, here
    WHERE relnamespace = here.oid AND relkind = 'r' AND starts_with(relname, 'procrastinate_')
    UNION ALL
    SELECT format('DROP FUNCTION IF EXISTS %I CASCADE', proname) FROM pg_proc, here
    WHERE pronamespace = here.oid AND starts_with(proname, 'procrastinate_')
    UNION ALL
    SELECT format('DROP TYPE IF EXISTS %I CASCADE', typname) FROM pg_type, here
    WHERE typnamespace = here.oid AND starts_with(typname, 'procrastinate_job_')
"""


def install_queue(database: Database) -> None:
    """A newer Procrastinate gets new, empty tables: the next sweep queues again what they held."""
    with database.reading() as session:
        if _is_installed(session):
            return
    with database.altering() as session:
        if _is_installed(session):
            return
        label = f"COMMENT ON TABLE procrastinate_jobs IS '{version('procrastinate')}'"
        drops = session.scalars(text(_DROP_STATEMENTS)).all()
        for script in (*drops, SchemaManager.get_schema(), _INDEX_LOCKS, label):
            session.connection().exec_driver_sql(script, execution_options={"no_parameters": True})


def _is_installed(session: Session) -> bool:
    label = text("SELECT obj_description(to_regclass('procrastinate_jobs'), 'pg_class')")
    installed = session.scalar(label)
    return installed is not None and Version(installed) >= Version(version("procrastinate"))


def live_workers(session: Session) -> set[int]:
    return set(session.scalars(text(_LIVE_WORKERS)))


def queued_arguments(session: Session, task_name: str) -> list[dict[str, int]]:
    """Of the jobs that wait or run. Those that have ended are deleted."""
    jobs = text("SELECT args FROM procrastinate_jobs WHERE task_name = :name")
    return list(session.scalars(jobs, {"name": task_name}))


def is_waiting(session: Session, queueing_lock: str) -> bool:
    job = text("SELECT id FROM procrastinate_jobs WHERE queueing_lock = :lock AND status = 'todo'")
    return session.scalar(job, {"lock": queueing_lock}) is not None


def remove_abandoned_jobs(session: Session) -> list[Job]:
    """Returns copies to queue. In one statement, so that only one process gets each."""
    return [
        Job(
            queue=job.queue_name,
            task_name=job.task_name,
            task_kwargs=job.args,
            # They have waited the longest.
            priority=job.priority + 1,
            lock=job.lock,
            queueing_lock=None,
        )
        for job in session.execute(text(_REMOVE_ABANDONED))
    ]
