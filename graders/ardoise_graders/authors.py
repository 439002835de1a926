"""The decorators of a code exercise. They only annotate: a function stays an ordinary callable."""

import inspect
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from ardoise_graders.comparators import Comparator, Exact, Text, Tolerance
from ardoise_graders.source_rules import as_list, rule_options

MAX_CPU_SECONDS = 60
MAX_DRAWS = 1000
METHOD_WRAPPERS = (property, staticmethod, classmethod)
_ATTRIBUTE = "__ardoise_reference__"
_LINE = "__ardoise_line__"

Function = TypeVar("Function", bound=Callable[..., Any])
Arguments = tuple[Any, ...] | str
"""A case: the arguments of a call, or a script."""
Exceptions = type[BaseException] | Iterable[type[BaseException]]


@dataclass(frozen=True)
class DeclaredMistake:
    function: Callable[..., Any]
    say: str


@dataclass(frozen=True)
class Declaration:
    runner: str
    """A name in `code.runners.registry`."""
    options: dict[str, Any]
    """Fields of the `Spec` that the runner is given."""
    draws: int
    examples: Sequence[Arguments] = ()
    cases: Sequence[Arguments] = ()
    secret: Sequence[Arguments] = ()
    inputs: Callable[[Any, int], Arguments] | None = None
    compare: Comparator = None
    files: list[str] = field(default_factory=list)
    """Relative to the item. The version keeps them, and the runner is given them."""
    mistakes: list[DeclaredMistake] = field(default_factory=list)
    compares_text: bool = False
    compare_by_name: dict[str, Comparator] = field(default_factory=dict)

    @property
    def has_cases(self) -> bool:
        return bool(self.examples or self.cases or self.secret or self.inputs)


def declaration_of(function: object) -> Declaration | None:
    # Its own only: the subclasses and instances of a marked class are not marked.
    declaration = getattr(unwrapped(function), "__dict__", {}).get(_ATTRIBUTE)
    return declaration if isinstance(declaration, Declaration) else None


def unwrapped(member: Any) -> Any:
    """The function behind a property, a static method or a class method."""
    if isinstance(member, property):
        return member.fget
    is_wrapped = isinstance(member, staticmethod | classmethod) or inspect.ismethod(member)
    return member.__func__ if is_wrapped else member


def line_of(marked: type) -> int | None:
    """Of its decorator. Python keeps no line for a class."""
    line: int | None = vars(marked).get(_LINE)
    return line


def reference(
    *misplaced: object,
    examples: Iterable[Arguments] = (),
    cases: Iterable[Arguments] = (),
    secret: Iterable[Arguments] = (),
    inputs: Callable[[Any, int], Arguments] | None = None,
    draws: int = 40,
    compare: Comparator = None,
    raises: Exceptions = (),
    same_message: bool = False,
    prints: bool = False,
    keeps_arguments: bool = False,
    exact_type: bool = False,
    forbid: Iterable[str] = (),
    require: Iterable[str] = (),
    files: Iterable[str] = (),
    cpu_seconds: float = 2,
) -> Callable[[Function], Function]:
    """Marks a function, class or method that students must write, and says how to try theirs."""
    declaration = Declaration(
        runner="function",
        options={
            "raises": _exception_names(raises, same_message),
            "same_message": bool(same_message),
            "prints": bool(prints),
            "keeps_arguments": bool(keeps_arguments),
            "exact_type": bool(exact_type),
            **run_options(forbid, require, files, cpu_seconds),
        },
        examples=_argument_tuples("examples", examples),
        cases=_argument_tuples("cases", cases),
        secret=_argument_tuples("secret", secret),
        inputs=inputs,
        draws=draws,
        compare=compare,
        compares_text=True,
    )
    if misplaced or not declaration.has_cases:
        raise ValueError(
            "@reference needs `examples=`, `cases=`, `secret=` or `inputs=`, "
            "as in @reference(examples=[([1, 2],)])."
        )
    return declare(declaration)


def declare(declaration: Declaration) -> Callable[[Function], Function]:
    """Checks the options that all runners share, and gives the decorator."""
    _check_options(declaration)

    def mark(function: Function) -> Function:
        setattr(unwrapped(function), _ATTRIBUTE, declaration)
        _note_line(function)
        return function

    return mark


def declare_file(path: str, declaration: Declaration) -> Callable[[], None]:
    """For a reference that is a file beside the item, which becomes `Spec.source_file`.

    Call it straight from the function that the author calls. It puts a marked function, named as
    the file is, among the author's globals, and returns it for `@mistake`.
    """

    def stand_in() -> None:
        raise TypeError(f"{path} is a file: it cannot be called.")

    author = sys._getframe(2)
    name = path.rpartition("/")[2]
    if name in author.f_globals:
        raise ValueError(f"{name} is declared twice. Give all its cases in one call.")
    stand_in.__code__ = stand_in.__code__.replace(co_firstlineno=author.f_lineno)
    options = declaration.options | {"source_file": path}
    declaration = replace(declaration, options=options, files=[path, *declaration.files])
    author.f_globals[name] = declare(declaration)(stand_in)
    return stand_in


def mistake(of: Callable[..., Any], say: str) -> Callable[[Function], Function]:
    """Marks a wrong solution. A student whose results match its results is told `say`."""
    declaration = declaration_of(of)
    if declaration is None:
        raise ValueError(
            "The first argument of @mistake must be a @reference, @variables or a program."
        )
    if not isinstance(say, str) or not say.strip():
        raise ValueError("The second argument of @mistake is what to tell the student.")

    def mark(function: Function) -> Function:
        if inspect.isclass(of) and not inspect.isclass(function):
            raise ValueError(
                f"A @mistake of the class {of.__name__} is a class too. "
                "It can inherit from the reference, and replace one method."
            )
        declaration.mistakes.append(DeclaredMistake(unwrapped(function), inspect.cleandoc(say)))
        _note_line(function)
        return function

    return mark


def run_options(
    forbid: Iterable[str], require: Iterable[str], files: Iterable[str], cpu_seconds: float
) -> dict[str, Any]:
    """Those that most runners take, for a `Declaration`'s options."""
    rules, names = rule_options(forbid, require), as_list(files)
    if not all(isinstance(name, str) for name in names):
        raise ValueError('`files` lists names as strings, such as ["fruits.csv"].')
    return {**rules, "files": names, "cpu_seconds": cpu_seconds}


def _note_line(marked: object) -> None:
    if inspect.isclass(marked):
        setattr(marked, _LINE, sys._getframe(2).f_lineno)


def _exception_names(raises: Exceptions, same_message: bool) -> list[str]:
    listed: list[Any] = list(raises) if isinstance(raises, tuple | list | set) else [raises]
    if not all(inspect.isclass(each) and issubclass(each, BaseException) for each in listed):
        raise ValueError("`raises` is a class of exception, or a tuple: raises=ValueError.")
    if same_message and not listed:
        raise ValueError("`same_message` compares exceptions, so it needs `raises=`.")
    return sorted(each.__name__ for each in listed)


def _argument_tuples(option: str, given: Iterable[Arguments]) -> list[Arguments]:
    if isinstance(given, str):
        raise ValueError(f"`{option}` is a list of cases. Put the script in brackets.")
    listed = list(given)
    for arguments in listed:
        if not isinstance(arguments, tuple | str):
            shown = repr(arguments)[:60]
            raise ValueError(
                f"Each entry of `{option}` is a tuple of arguments, or a script. "
                f"For one argument, add a comma: ({shown},)."
            )
    return listed


def _check_options(declaration: Declaration) -> None:
    if declaration.inputs is not None and not callable(declaration.inputs):
        raise ValueError("`inputs` is a function (rng, size) that returns one case.")
    if not isinstance(declaration.draws, int) or not 1 <= declaration.draws <= MAX_DRAWS:
        raise ValueError(f"`draws` is a whole number from 1 to {MAX_DRAWS}.")
    seconds = declaration.options["cpu_seconds"]
    if not isinstance(seconds, int | float) or not 0 < seconds <= MAX_CPU_SECONDS:
        raise ValueError(f"`cpu_seconds` is a number above 0, and {MAX_CPU_SECONDS} at most.")
    if not all(isinstance(name, str) and name for name in declaration.options["forbid"]):
        raise ValueError('`forbid` lists names as strings, such as ["sort", "sorted"].')
    if not (declaration.compares_text and isinstance(declaration.compare, Text)):
        check_comparator(declaration.compare)


def check_comparator(compare: object) -> None:
    if isinstance(compare, tuple):
        for element in compare:
            check_comparator(element)
    elif isinstance(compare, type):
        raise ValueError(f"`compare` needs {compare.__name__}(), with its parentheses.")
    elif not (compare is None or isinstance(compare, Tolerance | Exact) or callable(compare)):
        raise ValueError(
            "`compare` is Close(), Exact(), UpToSign(), AnyOrder(), "
            "a function (arguments, got, expected), or a tuple of those."
        )
