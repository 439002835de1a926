import shutil

from .power_loss import record, too_early
from .trace import Trace
from tests.builders import missing


def test_no_reply_leaves_before_what_it_tells_is_synced(tmp_path, sandbox):
    if not shutil.which("strace"):
        missing("strace")
    promises, lines, _ = record(tmp_path, sandbox, at_least=5)
    assert too_early(promises, Trace(lines)) == []
    never_synced = Trace(line for line in lines if "sync" not in line[:30])
    assert too_early(promises, never_synced) == promises
