"""Has the sandbox parse sources. One that stops its child does not stop the others."""

from collections import deque
from collections.abc import Sequence

import numpy as np

from ardoise_graders.base.messages import storable
from ardoise_graders.sandbox import profiles
from ardoise_graders.sandbox.errors import SandboxUnavailable
from ardoise_graders.sandbox.limits import MIB
from ardoise_graders.sandbox.pool import Sandbox
from ardoise_graders.sandbox.protocol import Ending
from ardoise_graders.sandbox.python_file import PythonFile, RunReport, SyntaxFault
from ardoise_graders.similar import limits
from ardoise_graders.similar.fragments import FRAGMENT, CodeAspect, Parsed
from ardoise_graders.values.codec import decode, encode

Job = tuple[str, str, bool]
"""A text, its language, and whether it is a starter."""

_ENTRY = "from ardoise_graders.similar.syntax.reading import read"
_REPLY_BYTES = 2 * MIB


def parse(jobs: Sequence[Job], sandbox: Sandbox, *, in_background: bool) -> list[Parsed | None]:
    """None for a source that is too long, or on which the parser fails."""
    parsed: dict[Job, Parsed | None] = dict.fromkeys(jobs)
    waiting = deque(job for job in parsed if len(job[0]) <= limits.SOURCE_CHARACTERS)
    while waiting:
        with sandbox.child(profile=profiles.PARSING) as child:
            if not in_background:
                child.on_slow = lambda: None
            file = PythonFile(child, _ENTRY)
            if (
                isinstance(file.compile({}), SyntaxFault)
                or file.load(limits.PARSE_SECONDS).ending is not Ending.RETURNED
            ):
                raise SandboxUnavailable("The sandbox could not load its parsers.")
            for _ in range(min(len(waiting), limits.SOURCES_PER_CHILD)):
                text, language, is_starter = job = waiting.popleft()
                arguments = encode((storable(text), language, is_starter))
                (report,) = file.call(
                    ("function", "read"), [arguments], [_REPLY_BYTES], limits.PARSE_SECONDS
                )
                parsed[job] = _checked(report)
                if report.is_last:
                    break
    return [parsed[job] for job in jobs]


def _checked(report: RunReport) -> Parsed | None:
    if report.ending is not Ending.RETURNED:
        return None
    try:
        rows, tokens, comments, is_broken = decode(report.value)
        parsed = Parsed(
            np.frombuffer(rows, FRAGMENT),
            int(tokens),
            {int(key): storable(str(text)) for key, text in comments},
            bool(is_broken),
        )
    except (ValueError, TypeError):
        return None
    return parsed if (parsed.fragments["aspect"] < len(CodeAspect)).all() else None
