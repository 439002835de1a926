"""Runs an author's file once, and keeps all that grading will need."""

import math
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

from ardoise_graders.code.function import Case, Function, Misstep, Mistake
from ardoise_graders.code.observation import Observation, Observer, ask_check, changed_arguments
from ardoise_graders.messages import Prose
from ardoise_graders.sandbox.authors_python import AuthorsPython, decode_authors, value_of
from ardoise_graders.sandbox.errors import AuthorsError
from ardoise_graders.sandbox.program import Record
from ardoise_graders.sandbox.wire import Ending
from ardoise_graders.values.codec import decode_trusted
from ardoise_graders.values.comparison import Rule, matches
from ardoise_graders.values.plain import NUMBERS, SEQUENCES, leaves, plain

DRAWS_PER_SIZE = 4


def compile_functions(python: AuthorsPython, item_id: str) -> tuple[tuple[Function, ...], str]:
    """The graded functions, and starter code. Mistakes' messages are not yet rendered."""
    described = python.ask(("describe",), [()], "The file")[0]
    if not described["functions"]:
        raise AuthorsError("No function is marked @reference, so there is nothing to grade.")
    functions = []
    for declared in described["functions"]:
        try:
            functions.append(_compile_function(python, item_id, declared))
        except AuthorsError as error:
            raise AuthorsError(error.text, error.line or declared["line"]) from None
    return tuple(functions), described["starter"]


def _compile_function(python: AuthorsPython, item_id: str, declared: dict[str, Any]) -> Function:
    showable, secret = _arguments(python, item_id, declared)
    name, seconds = declared["name"], declared["cpu_seconds"]
    watch = declared["keeps_arguments"]
    records = python.records(("function", name), showable + secret, seconds, watch=watch)
    cases = {
        arguments: _case(name, arguments, record)
        for arguments, record in zip(showable + secret, records, strict=False)
    }
    function = Function(
        **{key: declared[key] for key in ("name", "line", "parameters", "rule", "forbid")},
        keeps_arguments=watch,
        cpu_seconds=seconds,
        examples=tuple(cases[arguments] for arguments in declared["examples"]),
        showable=tuple(cases[arguments] for arguments in showable),
        secret=tuple(cases[arguments] for arguments in secret),
    )
    _require_rule_fits(python, function)
    mistakes = [_mistake(python, function, *entry) for entry in enumerate(declared["mistakes"])]
    return function.but(mistakes=tuple(mistakes))


def _arguments(
    python: AuthorsPython, item_id: str, declared: dict[str, Any]
) -> tuple[list[bytes], list[bytes]]:
    """The showable cases and the secret ones, each sorted by size and with no repeats."""
    name = declared["name"]
    draws = [
        (f"{item_id}/{name}/{number}", math.ceil(number / DRAWS_PER_SIZE))
        for number in range(1, declared["draws"] + 1)
    ]
    drawn = python.ask(("inputs", name), draws, f"`inputs` of {name}", shows_input=False)
    listed = declared["examples"] + declared["cases"]
    # What the author declared secret stays so, even if a draw falls on it.
    showable = dict.fromkeys(listed + [a for a in drawn[0::2] if a not in declared["secret"]])
    secret = dict.fromkeys(a for a in declared["secret"] + drawn[1::2] if a not in showable)
    size = _size_in(name)
    return sorted(showable, key=size), sorted(secret, key=size)


def _size_in(name: str) -> Callable[[bytes], tuple[int, int]]:
    def size(encoded: bytes) -> tuple[int, int]:
        """How much there is to read, then how large its numbers are."""
        arguments = decode_authors(encoded, f"A case of {name}")
        if type(arguments) is not tuple:
            raise AuthorsError(
                f"`inputs` of {name} must return a tuple of arguments. "
                "For one argument, add a comma: return (values,)."
            )
        atoms = list(leaves(plain(arguments)))
        length = sum(len(atom) if type(atom) in (str, bytes) else 1 for atom in atoms)
        finite = (abs(n) for n in atoms if type(n) in NUMBERS and abs(n) < math.inf)
        return length, sum(map(math.ceil, finite))

    return size


def _case(name: str, arguments: bytes, record: Record) -> Case:
    value_of(record, name, decode_trusted(arguments))
    case = Case(arguments=arguments, expected=record.value)
    if changed_arguments(case, record):
        raise AuthorsError(f"{name} changes its own arguments, yet has keeps_arguments=True.")
    return case


def _require_rule_fits(python: AuthorsPython, function: Function) -> None:
    if not any(_has_shape(function.rule, case.expected_value) for case in function.cases):
        raise AuthorsError(
            f"`compare` is a tuple that does not fit what {function.name} returns. "
            "Give one comparison for each element of the result."
        )
    for case in function.cases if function.rule.needs_author else ():

        def check(path: tuple[int, ...], case: Case = case) -> bool:
            record = ask_check(python, function, case, decode_trusted(case.expected), path)
            label = f"The check of {function.name}"
            if not value_of(record, label, decode_trusted(case.arguments)):
                raise AuthorsError(
                    f"{label} refuses the reference's own result. It is called as "
                    "check(arguments, got, expected), and returns True when `got` is right."
                )
            return True

        matches(function.rule, case.expected_value, case.expected_value, check)


def _has_shape(rule: Rule, value: Any) -> bool:
    return rule.kind != "each" or (type(value) in SEQUENCES and len(value) == len(rule.elements))


def _mistake(
    python: AuthorsPython, function: Function, index: int, declared: dict[str, Any]
) -> Mistake:
    records = python.records(
        ("mistake", function.name, index),
        [case.arguments for case in function.cases],
        function.cpu_seconds,
        watch=function.keeps_arguments,
    )
    if records[-1].is_last:
        arguments = decode_trusted(function.cases[len(records) - 1].arguments)
        value_of(records[-1], f"The mistake {declared['name']}", arguments)
    with Observer(lambda: nullcontext(python)) as observer:
        observations = observer.observe(function, function.cases, records)
    return Mistake(
        name=declared["name"],
        say=Prose(text=declared["say"], html=""),
        line=declared["line"],
        missteps=tuple(map(_misstep, observations)),
    )


def _misstep(observation: Observation) -> Misstep | None:
    if observation.passed:
        return None
    return Misstep(
        result=observation.record.value if observation.record.ending is Ending.RETURNED else None,
        raises=observation.record.error_type,
        changes_arguments=observation.changed_arguments,
    )
