"""`program`: an exercise that reads its standard input, and is graded on what it prints."""

import inspect
from collections.abc import Callable, Iterable
from typing import Any

from ardoise_graders.authors import Declaration, declare, declare_file, run_options
from ardoise_graders.comparators import AnyOrder, Close, Exact, Text
from ardoise_graders.source_rules import as_list
from ardoise_graders.values.terminal import printed

RUNNER_BY_EXTENSION = {".py": "program", ".c": "c_program"}

TextCheck = Callable[[str, str, str], object]


def program(
    file: str | Callable[[], object] | None = None,
    /,
    *,
    examples: Iterable[str] = (),
    cases: Iterable[str] = (),
    secret: Iterable[str] = (),
    inputs: Callable[[Any, int], str] | None = None,
    draws: int = 40,
    compare: Text | Close | AnyOrder | Exact | TextCheck | None = None,
    forbid: Iterable[str] = (),
    require: Iterable[str] = (),
    files: Iterable[str] = (),
    flags: Iterable[str] = (),
    cpu_seconds: float = 2,
) -> Callable[..., Any]:
    """Marks the function, or names the file, that does what students' programs must do."""
    if not (file is None or isinstance(file, str) or callable(file)):
        raise ValueError('Name the options of `program`, as in program(examples=["3\\n7"]).')
    listed = [_texts("examples", examples), _texts("cases", cases), _texts("secret", secret)]
    options = {**run_options(forbid, require, files, cpu_seconds), "flags": _flags(flags)}
    declaration = Declaration(
        runner=_runner(file) if isinstance(file, str) else "program",
        options=options,
        examples=listed[0] if any(listed) or inputs else [("",)],
        cases=listed[1],
        secret=listed[2],
        inputs=_drawn_texts(inputs) if inputs is not None else None,
        draws=draws,
        compare=_on_text(compare),
        compares_text=True,
    )
    if options["flags"] and declaration.runner != "c_program":
        raise ValueError("`flags` are for the compiler, so they need a .c file.")
    if isinstance(file, str):
        return declare_file(file, declaration)
    mark = declare(declaration)

    def checked(function: Callable[[], object]) -> Callable[[], object]:
        if inspect.signature(function).parameters:
            raise ValueError("A @program function takes no argument: it reads with input().")
        return mark(function)

    return checked if file is None else checked(file)


def functions(
    file: str,
    /,
    *,
    examples: Iterable[str] = (),
    cases: Iterable[str] = (),
    secret: Iterable[str] = (),
    inputs: Callable[[Any, int], str] | None = None,
    draws: int = 40,
    compare: Text | Close | AnyOrder | Exact | TextCheck | None = None,
    forbid: Iterable[str] = (),
    require: Iterable[str] = (),
    files: Iterable[str] = (),
    flags: Iterable[str] = (),
    cpu_seconds: float = 2,
) -> Callable[..., Any]:
    """Names a file of C functions. Each case is statements that call them, and print."""
    if not (isinstance(file, str) and file.lower().endswith(".c")):
        raise ValueError("`functions` takes a .c file. Mark a Python function with @reference.")
    declaration = Declaration(
        runner="c_function",
        options={**run_options(forbid, require, files, cpu_seconds), "flags": _flags(flags)},
        examples=_texts("examples", examples),
        cases=_texts("cases", cases),
        secret=_texts("secret", secret),
        inputs=_drawn_texts(inputs) if inputs is not None else None,
        draws=draws,
        compare=_on_text(compare),
        compares_text=True,
    )
    if not declaration.has_cases:
        raise ValueError("""`functions` needs cases, as in examples=['printf("%d", f(3));'].""")
    return declare_file(file, declaration)


def _flags(given: Iterable[str]) -> list[str]:
    listed = as_list(given)
    if not all(isinstance(each, str) for each in listed):
        raise ValueError('`flags` lists strings, such as ["-Wall", "-Werror"].')
    return [flag for each in listed for flag in each.split()]


def _runner(file: str) -> str:
    for extension, runner in RUNNER_BY_EXTENSION.items():
        if file.lower().endswith(extension):
            return runner
    raise ValueError(f'"{file}" is not a program: give a {" or ".join(RUNNER_BY_EXTENSION)} file.')


def _texts(option: str, given: Iterable[str]) -> list[tuple[Any, ...] | str]:
    if isinstance(given, str):
        raise ValueError(f"`{option}` is a list of texts. For one, write [{given[:60]!r}].")
    return [_case(f"Each entry of `{option}` is", text) for text in given]


def _drawn_texts(inputs: Callable[[Any, int], str]) -> Callable[[Any, int], tuple[str]]:
    if not callable(inputs):
        raise ValueError("`inputs` is a function (rng, size) that returns the text of an input.")
    return lambda rng, size: _case("`inputs` must return", inputs(rng, size))


def _case(subject: str, text: object) -> tuple[str]:
    if not isinstance(text, str):
        raise ValueError(f'{subject} the text that is typed, such as "3\\n7", not {text!r:.60}.')
    return (str(text),)


def _on_text(compare: Any) -> Any:
    if compare is None or isinstance(compare, Text | Close | AnyOrder | Exact | type):
        return compare
    if not callable(compare):
        raise ValueError(
            "`compare` of a program is Exact(), Text(...), Close(...), AnyOrder(), "
            "or a function (input, got, expected)."
        )
    return lambda case, got, expected: compare(case[0], printed(got), printed(expected))
