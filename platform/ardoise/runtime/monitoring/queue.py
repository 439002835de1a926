"""The whole site's queue, read from the database at each scrape."""

from collections.abc import Iterator
from dataclasses import dataclass

from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from sqlalchemy import exists, func, select

from ardoise.base.clock import Clock
from ardoise.base.errors import StorageUnavailable
from ardoise.storage.database import Database
from ardoise.storage.models import ResultRow, SubmissionRow

_UNGRADED = select(func.count(), func.min(SubmissionRow.received_at)).where(
    ~exists().where(ResultRow.submission_id == SubmissionRow.id)
)


@dataclass(frozen=True, eq=False)
class QueueCollector(Collector):
    database: Database
    clock: Clock

    def collect(self) -> Iterator[Metric]:
        try:
            with self.database.reading() as session:
                depth, oldest = session.execute(_UNGRADED).one()
        except StorageUnavailable:
            yield _database_is_up(False)
            return
        yield _database_is_up(True)
        yield GaugeMetricFamily("ardoise_queue_depth", "Submissions with no result yet.", depth)
        age = max(0, (self.clock() - oldest).total_seconds()) if oldest else 0
        yield GaugeMetricFamily("ardoise_queue_age_seconds", "How long the oldest has waited.", age)


def _database_is_up(is_up: bool) -> Metric:
    return GaugeMetricFamily("ardoise_database_up", "Whether the database answers.", int(is_up))
