"""Gives each part its score, outcome and message."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from ardoise_graders.base.behaviours import Cause, behaviour, cause_of
from ardoise_graders.base.messages import Message, say
from ardoise_graders.base.results import Outcome, Part, Raised
from ardoise_graders.code import kept_state, known_mistakes, result_types, step_diagnosis
from ardoise_graders.code.channels import CHANNELS
from ardoise_graders.code.checked_case import CheckedCase
from ardoise_graders.code.comparing import compare
from ardoise_graders.code.explanations import OUTCOMES
from ardoise_graders.code.figures import with_figures
from ardoise_graders.code.grouping import unnamed
from ardoise_graders.code.parts import CodePart, Mistake
from ardoise_graders.code.rule_messages import broken_rule
from ardoise_graders.code.runners.base import Prepared, Runner
from ardoise_graders.code.running import forbidden_use
from ardoise_graders.code.showing import show_checked
from ardoise_graders.sandbox.authors_python import AuthorsPython
from ardoise_graders.sandbox.protocol import Ending
from ardoise_graders.sandbox.python_file import RunReport


def judge(
    runner: Runner,
    python: AuthorsPython,
    source: str,
    parts: Sequence[CodePart],
    prepared: Prepared,
    reports: Mapping[str, Sequence[RunReport]],
) -> list[Part]:
    if prepared.loading.ending is not Ending.RETURNED:
        return [_failed_to_load(runner, part, prepared.loading) for part in parts]
    judged = []
    for part in parts:
        if use := forbidden_use(prepared, part):
            judged.append(_forbidden(part, *use))
        elif _is_certainly_right(part, reports[part.name]):
            judged.append(Part(name=part.name, score=1, outcome=Outcome.CORRECT))
        else:
            checked = _checked(runner, python, part, reports[part.name])
            verdict = _judge_one(runner, part, checked)
            if verdict.counterexample and cause_of(verdict.behaviour or "") is not Cause.DECLARED:
                verdict = _with_kept_state(runner, python, prepared, parts, verdict, checked)
            if failed := next((each.case for each in checked if not each.passed), None):
                verdict = with_figures(runner, python, source, part, failed, verdict)
            judged.append(verdict)
    return [_with_failing_helper(part, judged, prepared) for part in judged]


def _checked(
    runner: Runner, python: AuthorsPython, part: CodePart, reports: Sequence[RunReport]
) -> list[CheckedCase]:
    """Secret cases add nothing to the verdict once a showable one has failed."""
    checked = compare(runner, python, part, part.showable, reports)
    if all(each.passed for each in checked):
        checked += compare(runner, python, part, part.secret, reports[len(part.showable) :])
    return checked


def _judge_one(runner: Runner, part: CodePart, checked: Sequence[CheckedCase]) -> Part:
    """A part earns its points only when each of its cases has passed."""
    if len(checked) == len(part.cases) and all(each.passed for each in checked):
        return Part(name=part.name, score=1, outcome=Outcome.CORRECT)
    shown = checked[: len(part.showable)]
    if all(each.passed for each in shown):
        return _failed_on_secret(runner, part, checked)
    return _failed_on_showable(runner, part, shown)


def _with_kept_state(
    runner: Runner,
    python: AuthorsPython,
    prepared: Prepared,
    parts: Sequence[CodePart],
    verdict: Part,
    checked: Sequence[CheckedCase],
) -> Part:
    position, part = next((n, part) for n, part in enumerate(parts) if part.name == verdict.name)
    index = next(index for index, each in enumerate(checked) if not each.passed)
    earlier = [(other, case) for other in parts[:position] for case in other.showable]
    earlier += [(part, case) for case in part.showable[:index]]
    kept = kept_state.recognise(runner, python, prepared, part, earlier, checked[index])
    if not kept or not verdict.counterexample:
        return verdict
    return verdict.but(
        message=kept.message,
        mistake=kept_state.NAME,
        behaviour=behaviour(Cause.PATTERN, part.name, kept_state.NAME),
        counterexample=verdict.counterexample.but(source=kept.script),
    )


def explain_loading(runner: Runner, loading: RunReport) -> Raised:
    raised = runner.explain(loading, "", runner.longest_seconds)
    explanation = say(
        "{cause} This happens as the file loads, before any function is tried.",
        cause=raised.explanation,
    )
    return raised.but(explanation=explanation)


def _is_certainly_right(part: CodePart, reports: Sequence[RunReport]) -> bool:
    clean = [r.value for r in reports if r.ending is Ending.RETURNED and not r.changed_arguments]
    return (
        not part.exact_type and part.float_arrays is not None and part.float_arrays.all_match(clean)
    )


def _forbidden(part: CodePart, name: str, line: int) -> Part:
    message, alike = broken_rule(name, line), behaviour(Cause.FAILURE, part.name, "forbidden", name)
    return _failed(part, Outcome.WRONG, message, "forbidden", line=line or None, behaviour=alike)


def _failed_to_load(runner: Runner, part: CodePart, loading: RunReport) -> Part:
    raised = explain_loading(runner, loading)
    message = raised.explanation
    if raised.summary:
        message = say("{cause} (`{summary}`)", cause=message, summary=raised.summary)
    # One for the file: its functions all fail for the same reason.
    alike = behaviour(Cause.FAILURE, loading.ending.name, loading.error_type)
    return _failed(part, OUTCOMES[loading.ending], message, line=raised.line, behaviour=alike)


def _failed_on_showable(runner: Runner, part: CodePart, shown: Sequence[CheckedCase]) -> Part:
    first = next(each for each in shown if not each.passed)
    call = show_checked(runner, part, first)
    name, message, alike = _diagnosis(runner, part, shown)
    if call.raised and not name:
        message = call.raised.explanation
    elif call.note and not name:
        message = call.note
    # A child that was killed, or crashed, did not say where it was: it gives no line.
    is_located = runner.knows_last_case or first.report.line is not None
    is_to_blame = is_located or not first.report.is_last
    if is_to_blame and first.report.ending is Ending.TIMEOUT:
        note = say("The time, which is for all the cases together, ran out during this one.")
        call = call.but(note=note)
    return _failed(
        part,
        OUTCOMES[first.report.ending],
        message,
        name,
        counterexample=call if is_to_blame else None,
        line=first.report.line,
        behaviour=alike,
    )


def _diagnosis(
    runner: Runner, part: CodePart, shown: Sequence[CheckedCase]
) -> tuple[str | None, Message, str]:
    """A name, a message and a behaviour."""
    if mistake := known_mistakes.recognise(runner, part, shown):
        return mistake.name, Message.by_author(mistake.say), _declared(part, mistake)
    pattern = result_types.recognise(part.rule, shown) if part.exact_type else None
    if not pattern and part.by_steps:
        pattern = step_diagnosis.recognise(part, shown)
    elif not pattern:
        pattern = CHANNELS[runner.channel].pattern(part.rule, shown)
    if pattern:
        gave_nothing = pattern.name in ("nothing_returned", "nothing_printed")
        cause = Cause.FAILURE if gave_nothing else Cause.PATTERN
        alike = behaviour(cause, part.name, pattern.name, *pattern.traits)
        return pattern.name, pattern.message, alike
    alike = unnamed(part, shown, partial(CHANNELS[runner.channel].essence, part.rule))
    return None, say("The result is not the expected one on this case."), alike


def _declared(part: CodePart, mistake: Mistake) -> str:
    return behaviour(Cause.DECLARED, part.name, mistake.name)


def _failed_on_secret(runner: Runner, part: CodePart, checked: Sequence[CheckedCase]) -> Part:
    """Only the outcome, and at most an author's message, may come out of a secret case."""
    first = next(each for each in checked if not each.passed)
    outcome = OUTCOMES[first.report.ending]
    if mistake := known_mistakes.recognise(runner, part, checked):
        message, alike = Message.by_author(mistake.say), _declared(part, mistake)
        return _failed(part, outcome, message, mistake.name, behaviour=alike)
    alike = behaviour(Cause.SECRET, part.name, outcome.value)
    if outcome is Outcome.MISSING:
        message = runner.explain(RunReport(Ending.MISSING), part.name, 0).explanation
        return _failed(part, outcome, message, behaviour=alike)
    cause = say("The result is wrong. Think of the special cases that the statement allows.")
    if outcome is not Outcome.WRONG:
        # One wording for each outcome: code could use a choice of wordings to leak the case.
        ending = next(ending for ending in OUTCOMES if OUTCOMES[ending] is outcome)
        cause = runner.explain_ending(ending, part.name, part.cpu_seconds)
    message = say("A secret case fails. {cause}", cause=cause)
    return _failed(part, outcome, message, behaviour=alike)


def _with_failing_helper(part: Part, parts: Sequence[Part], prepared: Prepared) -> Part:
    usage = prepared.usages.get(part.name)
    failing = [
        other.name for other in parts if usage and other.name in usage.reaches and not other.score
    ]
    if not failing or not part.message:
        return part
    message = say(
        "{cause} This function relies on `{other}`, which fails too: start with that one.",
        cause=part.message,
        other=failing[0],
    )
    return part.but(message=message)


def _failed(
    part: CodePart, outcome: Outcome, message: Message, mistake: str | None = None, **more: Any
) -> Part:
    return Part(name=part.name, score=0, outcome=outcome, message=message, mistake=mistake, **more)
