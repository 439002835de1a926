"""Runs that earn nothing: the examples, or a call that the student wrote."""

from collections.abc import Callable, Sequence

from pydantic import JsonValue

from ardoise_graders.code.calls import show_observation
from ardoise_graders.code.explanations import explain
from ardoise_graders.code.function import Function
from ardoise_graders.code.judging import explain_loading, forbids
from ardoise_graders.code.observation import Observer
from ardoise_graders.code.trial import Submitted
from ardoise_graders.messages import storable
from ardoise_graders.results import Call, Run
from ardoise_graders.sandbox.program import Record
from ardoise_graders.sandbox.wire import Ending
from ardoise_graders.values.codec import Malformed, decode
from ardoise_graders.values.display import as_json, show
from ardoise_graders.values.plain import plain


def run_examples(
    submitted: Submitted,
    functions: Sequence[Function],
    observer: Callable[[], Observer],
    drawing: str | None,
) -> Run:
    with submitted:
        if submitted.loading.ending is not Ending.RETURNED:
            return _not_loaded(submitted, functions)
        records = [submitted.call(function, function.examples) for function in functions]
        is_alive = not any(record.is_last for listed in records for record in listed)
        drawn = _drawn(submitted.evaluate(drawing)) if drawing and is_alive else None
    with observer() as observing:
        calls = [
            _with_rule(show_observation(function, observation), function, submitted)
            for function, listed in zip(functions, records, strict=True)
            for observation in observing.observe(function, function.examples, listed)
        ]
    return Run(calls=tuple(calls), printed=submitted.loading.printed, drawing=drawn)


def run_expression(submitted: Submitted, functions: Sequence[Function], expression: str) -> Run:
    """No expected value comes with it: the reference would be an oracle for the secret cases."""
    with submitted:
        if submitted.loading.ending is not Ending.RETURNED:
            return _not_loaded(submitted, functions)
        record = submitted.evaluate(expression)
    call = Call(source=storable(expression), printed=record.printed)
    try:
        if record.ending is Ending.RETURNED:
            call = call.model_copy(update={"got": show(plain(decode(record.value)))})
    except Malformed:
        record = Record(Ending.TOO_LARGE)
    if not call.got:
        seconds = max(function.cpu_seconds for function in functions)
        call = call.model_copy(update={"raised": explain(record, "", seconds)})
    return Run(calls=(call,), printed=submitted.loading.printed)


def _not_loaded(submitted: Submitted, functions: Sequence[Function]) -> Run:
    loading = submitted.loading
    return Run(printed=loading.printed, raised=explain_loading(loading, functions))


def _with_rule(call: Call, function: Function, submitted: Submitted) -> Call:
    """A forbidden name is better learnt here than at the cost of an attempt."""
    usage = submitted.usages.get(function.name)
    if not usage or not usage.forbidden:
        return call
    return call.model_copy(update={"passed": False, "note": forbids(*usage.forbidden)})


def _drawn(record: Record) -> JsonValue:
    try:
        return as_json(plain(decode(record.value))) if record.ending is Ending.RETURNED else None
    except Malformed:
        return None
