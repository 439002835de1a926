"""CodeRunner's Python questions. The bank's code is parsed and run in the sandbox alone."""

import inspect
from collections import defaultdict
from collections.abc import Mapping, Sequence

from ardoise.authoring.importing.bank import BankQuestion, CodeTest, NotCarried
from ardoise.authoring.importing.kinds import code_probe, code_source
from ardoise.authoring.importing.kinds.code_output import by_output
from ardoise.authoring.importing.kinds.keys import Keys
from ardoise.authoring.importing.prose.writer import Writer
from ardoise.base.text import unix_lines
from ardoise_graders.sandbox.authors_python import AuthorsPython
from ardoise_graders.sandbox.errors import AuthorsError
from ardoise_graders.sandbox.pool import Sandbox

_TYPES = ("python3", "python3_w_input")

_Cases = Mapping[str, Mapping[str, Sequence[str]]]
"""The sources of argument tuples, by function and then by list."""
_Run = tuple[str, Sequence[tuple[str, str]]]


def coderunner(
    question: BankQuestion, writer: Writer, sandbox: Sandbox, packages: tuple[str, ...]
) -> tuple[Keys, str]:
    """The front matter, and the Python file."""
    if obstacle := _obstacle(question):
        raise NotCarried(obstacle)
    seconds = code_source.cpu_seconds(question, writer)
    starter, python = None, None
    try:
        if "answer" in question.settings and not any(test.stdin for test in question.tests):
            python = _by_value(question, writer, sandbox, packages, seconds)
        if python is None:
            starter, python = by_output(question, writer, sandbox, packages, seconds)
    except AuthorsError as error:
        raise NotCarried(error.text) from None
    code_source.note_changes(question, writer)
    return {"type": "code", "starter": question.settings.get("answerpreload", starter)}, python


def _obstacle(question: BankQuestion) -> str | None:
    settings = question.settings
    if (language := settings.get("coderunnertype", "none")) not in _TYPES:
        return f'Its CodeRunner type is "{language:.40}". Only Python and C are covered.'
    if question.is_on("prototypetype"):
        return "It is a CodeRunner prototype, not a question."
    if code_source.has_own_grader(question):
        return "It is graded by a template or a grader of its own."
    return None if question.tests else "It has no test."


def _by_value(
    question: BankQuestion,
    writer: Writer,
    sandbox: Sandbox,
    packages: tuple[str, ...],
    seconds: float,
) -> str | None:
    """None unless each test only prints what functions return on literal arguments."""
    solution = unix_lines(question.settings["answer"])
    with AuthorsPython(sandbox, inspect.getsource(code_probe), packages) as probe:
        arguments = (solution, [test.code for test in question.tests])
        found = probe.ask(("function", "examine"), [arguments], "Its answer", False)[0]
    if found is None:
        return None
    starts, runs = found
    if not all(map(code_source.is_expected, question.tests, (printed for printed, _ in runs))):
        return None
    cases = _cases(question.tests, runs)
    writer.note("Results are compared by value, and no longer as printed text.")
    if len(cases) > 1:
        writer.note("Each function now has an equal share of the points.")
    options = {starts[name]: code_source.options(cases[name], seconds) for name in cases}
    return code_source.with_references(solution, options, "reference")


def _cases(tests: Sequence[CodeTest], runs: Sequence[_Run]) -> _Cases:
    cases: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for test, (_, calls) in zip(tests, runs, strict=True):
        for function, arguments in calls:
            cases[function][code_source.list_of(test)].append(arguments)
    return cases
