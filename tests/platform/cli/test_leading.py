import multiprocessing
import signal
import time
from contextlib import closing

import pytest

from ardoise.base.process_group import GroupLock, ProcessGroup
from ardoise.cli.leading import leading_in_turn


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_process_that_fails_to_take_over_ends_and_frees_the_lead():
    fork = multiprocessing.get_context("fork")
    is_deputy = fork.Event()

    def fail(_duties):
        raise RuntimeError("can't start new thread")

    def serve():
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        group.join()
        with leading_in_turn(group, fail):
            is_deputy.set()
            time.sleep(10)

    with closing(ProcessGroup(2)) as group:
        group.join()
        with group.holding(GroupLock.LEADER):
            deputy = fork.Process(target=serve)
            deputy.start()
            assert is_deputy.wait(60)
        deputy.join()
        assert deputy.exitcode == -signal.SIGTERM
        assert group.try_acquire(GroupLock.LEADER)
