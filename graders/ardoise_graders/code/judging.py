"""From what a student's functions did, to one part each."""

from collections.abc import Sequence
from typing import Any

from ardoise_graders.behaviours import Cause, behaviour
from ardoise_graders.code import known_mistakes, patterns
from ardoise_graders.code.behaviours import unnamed
from ardoise_graders.code.calls import show_observation
from ardoise_graders.code.explanations import OUTCOMES, at_line, explain, explain_ending
from ardoise_graders.code.function import Function, Mistake
from ardoise_graders.code.observation import Observation, Observer
from ardoise_graders.code.trial import Trial
from ardoise_graders.messages import Message, say
from ardoise_graders.results import Outcome, Part, Raised
from ardoise_graders.sandbox.program import Record
from ardoise_graders.sandbox.wire import Ending


def judge(functions: Sequence[Function], trial: Trial, observer: Observer) -> list[Part]:
    if trial.loading.ending is not Ending.RETURNED:
        return [_failed_to_load(function, trial.loading, functions) for function in functions]
    parts = []
    for function in functions:
        if use := trial.forbidden_use(function):
            parts.append(_forbidden(function, *use))
        elif _is_certainly_right(function, trial.records[function.name]):
            parts.append(Part(name=function.name, score=1, outcome=Outcome.CORRECT))
        else:
            records = trial.records[function.name]
            parts.append(judge_one(function, observer.observe(function, function.cases, records)))
    return [_with_culprit(part, parts, trial) for part in parts]


def judge_one(function: Function, observations: Sequence[Observation]) -> Part:
    """A function earns its points only when each of its cases has passed."""
    if len(observations) == len(function.cases) and all(o.passed for o in observations):
        return Part(name=function.name, score=1, outcome=Outcome.CORRECT)
    shown = observations[: len(function.showable)]
    if all(observation.passed for observation in shown):
        return _failed_in_secret(function, observations)
    return _failed_in_the_open(function, shown)


def forbids(name: str, line: int) -> Message:
    return at_line(line, say("This exercise is to be solved without `{name}`.", name=name))


def explain_loading(loading: Record, functions: Sequence[Function]) -> Raised:
    raised = explain(loading, "", max(function.cpu_seconds for function in functions))
    explanation = say(
        "{cause} This happens as the file loads, before any function is tried.",
        cause=raised.explanation,
    )
    return raised.model_copy(update={"explanation": explanation})


def _is_certainly_right(function: Function, records: Sequence[Record]) -> bool:
    clean = [r.value for r in records if r.ending is Ending.RETURNED and not r.changed_arguments]
    return function.float_arrays is not None and function.float_arrays.all_match(clean)


def _forbidden(function: Function, name: str, line: int) -> Part:
    message, alike = forbids(name, line), behaviour(Cause.FAILURE, function.name, "forbidden", name)
    return _failed(function, Outcome.WRONG, message, "forbidden", line=line, behaviour=alike)


def _failed_to_load(function: Function, loading: Record, functions: Sequence[Function]) -> Part:
    raised = explain_loading(loading, functions)
    message = raised.explanation
    if raised.summary:
        message = say("{cause} (`{summary}`)", cause=message, summary=raised.summary)
    # One for the file: its functions all fail for the same reason.
    alike = behaviour(Cause.FAILURE, loading.ending.name, loading.error_type)
    return _failed(function, OUTCOMES[loading.ending], message, line=raised.line, behaviour=alike)


def _failed_in_the_open(function: Function, shown: Sequence[Observation]) -> Part:
    first = next(observation for observation in shown if not observation.passed)
    call = show_observation(function, first)
    name, message, alike = _diagnosis(function, shown)
    if call.raised and not name:
        message = call.raised.explanation
    # A limit is on all the cases together, and a crash leaves no word of which one it was.
    is_to_blame = not first.record.is_last
    return _failed(
        function,
        OUTCOMES[first.record.ending],
        message,
        name,
        counterexample=call if is_to_blame else None,
        line=first.record.line,
        behaviour=alike,
    )


def _diagnosis(function: Function, shown: Sequence[Observation]) -> tuple[str | None, Message, str]:
    """A name, a message and a behaviour."""
    if mistake := known_mistakes.recognise(function, shown):
        return mistake.name, Message.by_author(mistake.say), _declared(function, mistake)
    if pattern := patterns.recognise(function.rule, shown):
        cause = Cause.FAILURE if pattern.name == "nothing_returned" else Cause.PATTERN
        alike = behaviour(cause, function.name, pattern.name, *pattern.traits)
        return pattern.name, pattern.message, alike
    return None, say("The result is not the expected one on this case."), unnamed(function, shown)


def _declared(function: Function, mistake: Mistake) -> str:
    return behaviour(Cause.DECLARED, function.name, mistake.name)


def _failed_in_secret(function: Function, observations: Sequence[Observation]) -> Part:
    """Only the outcome, and at most an author's message, may come out of a secret case."""
    first = next(observation for observation in observations if not observation.passed)
    outcome = OUTCOMES[first.record.ending]
    if mistake := known_mistakes.recognise(function, observations):
        message, alike = Message.by_author(mistake.say), _declared(function, mistake)
        return _failed(function, outcome, message, mistake.name, behaviour=alike)
    alike = behaviour(Cause.SECRET, function.name, outcome.value)
    if outcome is Outcome.MISSING:
        message = explain_ending(Ending.MISSING, function.name, 0)
        return _failed(function, outcome, message, behaviour=alike)
    cause = say("The result is wrong. Think of the special cases that the statement allows.")
    if outcome is not Outcome.WRONG:
        # One wording for each outcome: a choice of wordings would be a channel of its own.
        ending = next(ending for ending in OUTCOMES if OUTCOMES[ending] is outcome)
        cause = explain_ending(ending, function.name, function.cpu_seconds)
    message = say("A secret case fails. {cause}", cause=cause)
    return _failed(function, outcome, message, behaviour=alike)


def _with_culprit(part: Part, parts: Sequence[Part], trial: Trial) -> Part:
    usage = trial.usages.get(part.name)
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
    return part.model_copy(update={"message": message})


def _failed(
    function: Function, outcome: Outcome, message: Message, mistake: str | None = None, **more: Any
) -> Part:
    return Part(
        name=function.name, score=0, outcome=outcome, message=message, mistake=mistake, **more
    )
