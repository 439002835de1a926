"""One call, laid out for the student."""

from typing import Any

from ardoise_graders.code.explanations import explain
from ardoise_graders.code.function import Case, Function
from ardoise_graders.code.observation import Observation
from ardoise_graders.messages import say, storable
from ardoise_graders.results import Argument, Call
from ardoise_graders.values.codec import decode_trusted
from ardoise_graders.values.display import show, show_both
from ardoise_graders.values.plain import plain
from ardoise_graders.values.python_text import python_text

MAX_CALL_CHARACTERS = 20_000


def show_case(function: Function, case: Case) -> Call:
    arguments = decode_trusted(case.arguments)
    names = [*function.parameters, *map(str, range(len(function.parameters) + 1, 1000))]
    return Call(
        source=_source(function.name, arguments),
        arguments=tuple(
            Argument(name=name, value=show(plain(value)))
            for name, value in zip(names, arguments, strict=False)
        ),
        expected=show(case.expected_value),
    )


def show_observation(function: Function, observation: Observation) -> Call:
    """Only ever for a showable case."""
    fields: dict[str, Any] = {"passed": observation.passed, "printed": observation.record.printed}
    if not observation.returned:
        fields["raised"] = explain(observation.record, function.name, function.cpu_seconds)
    elif observation.is_right:
        fields["got"] = show(observation.value)
    else:
        expected = observation.case.expected_value
        fields["got"], fields["expected"] = show_both(function.rule, observation.value, expected)
    if observation.changed_arguments:
        fields["note"] = say("This call changed its arguments.")
    return show_case(function, observation.case).model_copy(update=fields)


def _source(name: str, arguments: tuple[Any, ...]) -> str | None:
    texts = [python_text(argument, MAX_CALL_CHARACTERS) for argument in arguments]
    source = f"{name}({', '.join(texts)})"
    return storable(source) if len(source) <= MAX_CALL_CHARACTERS else None
