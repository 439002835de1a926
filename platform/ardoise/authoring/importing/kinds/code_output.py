"""CodeRunner's Python questions that are graded on what is printed: programs and scripts."""

import hashlib
import inspect
import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ardoise.authoring.importing.bank import BankQuestion, CodeTest, NotCarried
from ardoise.authoring.importing.kinds import code_source, output_probe
from ardoise.authoring.importing.prose.attachments import FOLDER
from ardoise.authoring.importing.prose.writer import Writer
from ardoise.base.text import unix_lines
from ardoise_graders.sandbox.authors_python import AuthorsPython
from ardoise_graders.sandbox.pool import Sandbox

_NO_KEY = "It has no sample answer, and its expected outputs cannot stand in for one: "
_STAND_IN = "# The question had no sample answer. This only repeats its expected outputs.\n"
_STAND_IN_PROGRAM = """import sys

EXPECTED = {table}
print(EXPECTED[sys.stdin.read()])
"""
_STAND_IN_FUNCTION = """

def {name}(*arguments, **named):
    expected = {table}
    {verb}(_Output(expected[repr((arguments, named))]))
"""
_OUTPUT_CLASS = """class _Output(str):
    def __repr__(self):
        return str(self)
"""
_NO_DEFINITION = '''def tests():
    """The tests name no function or class of the answer."""


'''


def by_output(
    question: BankQuestion,
    writer: Writer,
    sandbox: Sandbox,
    packages: tuple[str, ...],
    seconds: float,
) -> tuple[str | None, str]:
    """The starter, if the default one will not do, and the Python file."""
    with AuthorsPython(sandbox, inspect.getsource(output_probe), packages) as probe:
        probe.use_files({})
        conversion = _Conversion(question, writer, probe, seconds)
        if any(test.code.strip() for test in question.tests):
            return conversion.scripts()
        return None, conversion.program()


class _Conversion:
    def __init__(
        self, question: BankQuestion, writer: Writer, probe: AuthorsPython, seconds: float
    ) -> None:
        self._tests, self._writer = question.tests, writer
        self._probe, self._seconds = probe, seconds
        self._answer = unix_lines(question.settings.get("answer", ""))
        self._echoes = question.settings["coderunnertype"] == "python3_w_input"
        if not self._answer:
            writer.note("It has no sample answer: the expected outputs are the key.")
        elif re.search(r"\binput\(\s*[^\s)]", self._answer):
            writer.note("The prompts given to `input` no longer count.")

    def program(self) -> str:
        solution = self._answer or self._stand_in_program()
        self._verify(solution)
        content = f"{solution.rstrip()}\n".encode()
        path = f"{FOLDER}/answer-{hashlib.sha256(content).hexdigest()[:10]}.py"
        self._writer.files[path] = content
        # Without an answer, nothing tells the prompts from the rest of an expected output.
        compare = "" if self._answer else "Text(with_prompts=True)"
        options = self._options(self._tests, code_source.typed, compare)
        imported = "Text, program" if compare else "program"
        return f'from ardoise_graders import {imported}\n\nprogram(\n    "{path}",\n{options}\n)\n'

    def scripts(self) -> tuple[str | None, str]:
        tests = [test for test in self._tests if test.code.strip()]
        solution = self._answer or self._stand_in_functions(tests)
        if self._verify(solution):
            raise NotCarried("Its answer prints before the test code runs, which is not compared.")
        line = self._ask("first_tested", solution, [test.code for test in tests])
        # The default starter is made of the marked definition.
        starter = None if line and self._answer else "# Write your answer here."
        if not line:
            solution = f"{solution}\n\n\n{_NO_DEFINITION}".rstrip()
            line = solution.count("\n")
        options = self._options(tests, _script, "Text(ignore_values=True)")
        return starter, code_source.with_references(solution, {line: options}, "Text, reference")

    def _verify(self, solution: str) -> bool:
        """Raises `NotCarried` unless it passes each test. True if it prints as it loads."""
        prints_on_loading = False
        for test in self._tests:
            found = self._ask("printed", solution, test.code, code_source.typed(test), self._echoes)
            if isinstance(found, str):
                raise NotCarried(found)
            if not code_source.is_expected(test, printed := "".join(found)):
                raise NotCarried(
                    f"The test `{test.code or test.stdin:.80}` expects {_expected(test)!r:.80}, "
                    f"but its own answer gives {printed.rstrip()!r:.80}."
                )
            prints_on_loading |= bool(found[0].strip())
        return prints_on_loading

    def _stand_in_program(self) -> str:
        if self._echoes and any(test.stdin for test in self._tests):
            raise NotCarried(_NO_KEY + "they repeat what is typed.")
        table = {code_source.typed(test): _expected(test) for test in self._tests}
        return _STAND_IN + _STAND_IN_PROGRAM.format(table=_table(table, ""))

    def _stand_in_functions(self, tests: Sequence[CodeTest]) -> str:
        tables: dict[str, dict[str, str]] = defaultdict(dict)
        verbs = {}
        for test in tests:
            if test.stdin or not (call := self._ask("single_call", test.code)):
                raise NotCarried(_NO_KEY + f"the test `{test.code:.80}` is not a single call.")
            name, arguments, is_bare = call
            tables[name][arguments] = _expected(test)
            verbs[name] = "print" if is_bare else "return "
        functions = (
            _STAND_IN_FUNCTION.format(name=name, table=_table(table, "    "), verb=verbs[name])
            for name, table in tables.items()
        )
        solution = (_STAND_IN + _OUTPUT_CLASS + "".join(functions)).rstrip()
        try:
            self._verify(solution)
        except NotCarried:
            raise NotCarried(_NO_KEY + "its tests do more than show a call's result.") from None
        return solution

    def _options(
        self, tests: Sequence[CodeTest], case_of: Callable[[CodeTest], str], compare: str
    ) -> str:
        lists = defaultdict(list)
        for test in tests:
            lists[code_source.list_of(test)].append(repr(case_of(test)))
        return code_source.options(lists, self._seconds, compare)

    def _ask(self, function: str, *arguments: object) -> Any:
        return self._probe.ask(("function", function), [arguments], "Its answer", False)[0]


def _script(test: CodeTest) -> str:
    typing = (
        f"import io, sys\nsys.stdin = io.StringIO({code_source.typed(test)!r})\n"
        if test.stdin
        else ""
    )
    return typing + unix_lines(test.code)


def _expected(test: CodeTest) -> str:
    return unix_lines(test.expected).rstrip()


def _table(table: Mapping[str, str], indent: str) -> str:
    rows = "".join(f"{indent}    {key!r}: {value!r},\n" for key, value in table.items())
    return f"{{\n{rows}{indent}}}"
