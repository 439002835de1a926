"""CodeRunner's Python functions. The bank's code is parsed and run in the sandbox alone."""

import inspect
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from ardoise.authoring.importing.bank import BankQuestion, CodeTest, NotCarried, number
from ardoise.authoring.importing.kinds import code_probe
from ardoise.authoring.importing.kinds.keys import Keys, plain_number
from ardoise.authoring.importing.prose.writer import Writer
from ardoise_graders.authors import MAX_CPU_SECONDS
from ardoise_graders.sandbox.authors_python import AuthorsPython
from ardoise_graders.sandbox.errors import AuthorsError
from ardoise_graders.sandbox.pool import Sandbox

_TYPES = ("python3", "python3_w_input")
_GRADERS = ("EqualityGrader", "NearEqualityGrader")
_LISTS = ("examples", "cases", "secret")

_Cases = Mapping[str, Mapping[str, Sequence[str]]]
"""The sources of argument tuples, by function and then by list."""
_Run = tuple[str, Sequence[tuple[str, str]]]


def coderunner(
    question: BankQuestion, writer: Writer, sandbox: Sandbox, packages: tuple[str, ...]
) -> tuple[Keys, str]:
    """The front matter, and the Python file."""
    if obstacle := _obstacle(question):
        raise NotCarried(obstacle)
    solution = re.sub(r"\r\n?", "\n", question.settings["answer"])
    starts, runs = _examined(solution, question.tests, sandbox, packages)
    cases = _cases(question.tests, runs)
    _note_changes(question, len(cases), writer)
    keys = {"type": "code", "starter": question.settings.get("answerpreload")}
    return keys, _decorated(solution, starts, cases, _cpu_seconds(question, writer))


def _obstacle(question: BankQuestion) -> str | None:
    settings = question.settings
    if (language := settings.get("coderunnertype", "none")) not in _TYPES:
        return f'Its CodeRunner type is "{language:.40}". Only Python and C are covered.'
    if question.is_on("prototypetype"):
        return "It is a CodeRunner prototype, not a question."
    sources = [question.statement.source, settings.get("answer", "")]
    sources += [test.code + test.expected for test in question.tests]
    if question.is_on("twigall") and re.search(r"\{[{%]", "\n".join(sources)):
        return "It is randomised by a Twig template, which is never run."
    if "template" in settings or settings.get("grader", _GRADERS[0]) not in _GRADERS:
        return "It is graded by a template or a grader of its own."
    if any(test.stdin for test in question.tests):
        return "Its tests feed the standard input, and are not plain calls."
    if "answer" not in settings:
        return "It has no sample answer, which is needed as the reference."
    return None if question.tests else "It has no test."


def _examined(
    solution: str, tests: Sequence[CodeTest], sandbox: Sandbox, packages: tuple[str, ...]
) -> tuple[Mapping[str, int], Sequence[_Run]]:
    try:
        with AuthorsPython(sandbox, inspect.getsource(code_probe), packages) as probe:
            arguments = (solution, [test.code for test in tests])
            found = probe.ask(("function", "examine"), [arguments], "Its answer", False)[0]
    except AuthorsError as error:
        raise NotCarried(error.text) from None
    if isinstance(found, str):
        raise NotCarried(found)
    starts, runs = found
    return starts, runs


def _cases(tests: Sequence[CodeTest], runs: Sequence[_Run]) -> _Cases:
    cases: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for test, (printed, calls) in zip(tests, runs, strict=True):
        if _lines(printed) != _lines(test.expected):
            raise NotCarried(
                f"The test `{test.code:.80}` expects {test.expected.strip()!r:.80}, "
                f"but its own answer gives {printed!r:.80}."
            )
        listed = "examples" if test.is_example else "secret" if test.is_hidden else "cases"
        for function, arguments in calls:
            cases[function][listed].append(arguments)
    return cases


def _lines(output: str) -> list[str]:
    return [line.rstrip() for line in output.rstrip().splitlines()]


def _note_changes(question: BankQuestion, function_count: int, writer: Writer) -> None:
    writer.note("Results are compared by value, and no longer as printed text.")
    if function_count > 1:
        writer.note("Each function now has an equal share of the points.")
    if not question.is_on("allornothing", default=True):
        writer.note("Tests no longer earn marks one by one: a function must pass them all.")
    if re.search("[1-9]", question.settings.get("penaltyregime", "")):
        writer.note("Trying again costs no penalty. Set `attempts` on the assignment instead.")


def _cpu_seconds(question: BankQuestion, writer: Writer) -> float:
    """Zero if the question sets no limit of its own."""
    seconds = plain_number(number(question.settings.get("cputimelimitsecs", "0"), "The time limit"))
    if seconds > MAX_CPU_SECONDS:
        writer.note(f"Its time limit is now {MAX_CPU_SECONDS} s, which is the longest.")
    return min(seconds, MAX_CPU_SECONDS)


def _decorated(solution: str, starts: Mapping[str, int], cases: _Cases, seconds: float) -> str:
    lines = solution.split("\n")
    for function in sorted(cases, key=lambda name: -starts[name]):
        lines.insert(starts[function] - 1, _decorator(cases[function], seconds))
    futures = [at for at, line in enumerate(lines, 1) if line.startswith("from __future__ ")]
    at = max(futures, default=0)
    gap = "" if lines[at].startswith(("import ", "from ")) else "\n\n"
    lines.insert(at, f"from ardoise_graders import reference{gap}")
    return "\n".join(lines) + "\n"


def _decorator(lists: Mapping[str, Sequence[str]], seconds: float) -> str:
    lines = ["@reference("]
    for name in filter(lists.__contains__, _LISTS):
        short = f"    {name}=[{', '.join(lists[name])}],"
        long = [f"    {name}=[", *(f"        {case}," for case in lists[name]), "    ],"]
        lines += [short] if len(short) <= 100 else long
    if seconds > 0:
        lines.append(f"    cpu_seconds={seconds},")
    return "\n".join([*lines, ")"])
