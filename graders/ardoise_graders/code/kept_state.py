"""Recognises a call that fails because of the calls before it, which a student cannot repeat."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ardoise_graders.base.messages import Message, say
from ardoise_graders.code.checked_case import CheckedCase
from ardoise_graders.code.comparing import compare
from ardoise_graders.code.parts import Case, CodePart
from ardoise_graders.code.runners.base import MAX_INPUT_CHARACTERS, Prepared, Runner
from ardoise_graders.code.runners.function import LoadedModule
from ardoise_graders.sandbox.authors_python import AuthorsPython

NAME = "kept_state"
# Most answers are bare functions, and are spared the second child that a proof takes.
_MAY_KEEP_STATE = re.compile(
    r"^(?!def |import |from |print\(|[\s#)\"']|$)"
    r"|\b(global|nonlocal|hasattr|getattr)\b|\bdef\b[^)]{0,300}=",
    re.MULTILINE,
)


class KeptState(NamedTuple):
    message: Message
    script: str | None
    """The calls that show it."""


def recognise(
    runner: Runner,
    python: AuthorsPython,
    prepared: Prepared,
    part: CodePart,
    earlier: Sequence[tuple[CodePart, Case]],
    failed: CheckedCase,
) -> KeptState | None:
    """Runs the case again, first in a new child. No case here may be secret."""
    calls = [(each, case) for each, case in earlier if not case.is_script]
    if type(prepared) is not LoadedModule or not _MAY_KEEP_STATE.search(prepared.source):
        return None
    if not calls or failed.case.is_script or failed.report.is_last:
        return None
    python.close()
    made = [(part, failed.case), *calls]
    report, places = prepared.run_first([(each.spec, case.for_runner) for each, case in made])
    if not places:
        return None
    (alone,) = compare(runner, python, part, [failed.case], [report])
    if not alone.passed and _outcome(alone) == _outcome(failed):
        return None
    own = [pair for pair in calls if pair[0] is part] or calls
    sources = [runner.show(each.spec, case.input).source for each, case in [*own, made[0]]]
    script = "; ".join(source or "" for source in sources)
    is_whole = all(sources) and len(script) <= MAX_INPUT_CHARACTERS
    return KeptState(_message(places), script if is_whole else None)


def _outcome(checked: CheckedCase) -> object:
    return checked.report.ending, checked.report.error_type, checked.report.value


def _message(places: Sequence[tuple[str, str]]) -> Message:
    kind, name = places[0]
    if kind == "default":
        return say(
            "This call gives another result when it is the first one. The default value of "
            "`{name}` is created only once, so it keeps what earlier calls put in it. Use `None` "
            "as the default, and create the value inside the function.",
            name=name,
        )
    return say(
        "This call gives another result when it is the first one: `{name}` keeps what earlier "
        "calls put in it. Use a variable of the function, which starts afresh at each call.",
        name=name,
    )
