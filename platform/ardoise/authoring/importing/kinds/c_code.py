"""CodeRunner's C programs and C functions. The bank's code is built and run in the sandbox."""

import hashlib
import json
import re

from ardoise.authoring.importing.bank import BankQuestion, CodeTest, NotCarried
from ardoise.authoring.importing.kinds import code_source
from ardoise.authoring.importing.kinds.keys import Keys
from ardoise.authoring.importing.prose.writer import Writer
from ardoise.base.text import unix_lines
from ardoise_graders.code.runners.base import DoesNotCompile, Input, Spec
from ardoise_graders.code.runners.registry import runner_class
from ardoise_graders.sandbox import limits
from ardoise_graders.sandbox.errors import AuthorsError
from ardoise_graders.sandbox.pool import Sandbox
from ardoise_graders.sandbox.protocol import Ending
from ardoise_graders.values.codec import decode_trusted, encode

_DECLARATIONS = {"c_program": "program", "c_function": "functions"}
"""By CodeRunner's type, which is our runner's name too."""
_JOBE_FLAGS = ["-Wall", "-Werror", "-std=c99"]


def is_c(question: BankQuestion) -> bool:
    is_coderunner = question.type == "coderunner"
    return is_coderunner and question.settings.get("coderunnertype") in _DECLARATIONS


def coderunner_c(question: BankQuestion, writer: Writer, sandbox: Sandbox) -> tuple[Keys, str]:
    """The front matter, and the Python file. The reference joins the writer's files."""
    kind = question.settings["coderunnertype"]
    if obstacle := _obstacle(question, kind):
        raise NotCarried(obstacle)
    source = unix_lines(question.settings["answer"]).rstrip() + "\n"
    cases = [_case(test, kind) for test in question.tests]
    seconds = code_source.cpu_seconds(question, writer)
    spec = Spec(name="answer", cpu_seconds=seconds if seconds > 0 else 2, flags=_flags(question))
    _require_expected(question, kind, spec, source, cases, sandbox)
    code_source.note_changes(question, writer)
    file = f"reference-{hashlib.sha256(source.encode()).hexdigest()[:12]}.c"
    writer.files[file] = source.encode()
    keys = {"type": "code", "starter": question.settings.get("answerpreload")}
    return keys, _python(question, kind, file, spec, cases)


def _obstacle(question: BankQuestion, kind: str) -> str | None:
    settings = question.settings
    if question.is_on("prototypetype"):
        return "It is a CodeRunner prototype, not a question."
    sources = [question.statement.source, settings.get("answer", "")]
    sources += [test.code + test.stdin + test.expected for test in question.tests]
    # `{{1, 2}, {3, 4}}` is C.
    if question.is_on("twigall") and re.search(r"\{%|\{\{\s*[A-Za-z_]", "\n".join(sources)):
        return "It is randomised by a Twig template, which is never run."
    if code_source.has_own_grader(question):
        return "It is graded by a template or a grader of its own."
    if kind == "c_function" and any(test.stdin for test in question.tests):
        return "Its tests both call a function and feed the standard input."
    if "answer" not in settings:
        return "It has no sample answer, which is needed as the reference."
    return None if question.tests else "It has no test."


def _case(test: CodeTest, kind: str) -> str:
    if kind == "c_function":
        return unix_lines(test.code).strip().removesuffix(";") + ";"
    return code_source.typed(test)


def _flags(question: BankQuestion) -> tuple[str, ...]:
    try:
        given = json.loads(question.settings.get("sandboxparams", "{}"))
        flags = " ".join(given.get("compileargs", _JOBE_FLAGS))
    except (ValueError, TypeError, AttributeError):
        raise NotCarried("Its sandbox parameters cannot be read.") from None
    return tuple(re.sub(r"-x ?c\b", "", flags).split())


def _require_expected(
    question: BankQuestion, kind: str, spec: Spec, source: str, cases: list[str], sandbox: Sandbox
) -> None:
    runner = runner_class(kind)((spec,), (), {})
    inputs = [Input(encode((case,)), limits.PROGRAM_OUTPUT_BYTES) for case in cases]
    try:
        with runner.prepare(source, sandbox) as prepared:
            reports = prepared.run(spec, inputs)
    except AuthorsError as error:
        raise NotCarried(error.text) from None
    except DoesNotCompile as error:
        cause = error.raised.explanation.to("en").text
        raise NotCarried(f"Its answer does not compile. {cause}") from None
    for test, case, report in zip(question.tests, cases, reports, strict=False):
        if report.ending is not Ending.RETURNED:
            cause = runner.explain(report, spec.name, spec.cpu_seconds).explanation.to("en").text
            raise NotCarried(f"Its answer fails on {case!r:.80}. {cause}")
        printed = decode_trusted(report.value)
        if not _is_expected(question, test, printed):
            raise NotCarried(
                f"The test {case!r:.80} expects {test.expected.strip()!r:.80}, "
                f"but its own answer gives {printed!r:.80}."
            )


def _is_near(question: BankQuestion) -> bool:
    return question.settings.get("grader") == "NearEqualityGrader"


def _is_expected(question: BankQuestion, test: CodeTest, printed: str) -> bool:
    if _is_near(question):
        return printed.lower().split() == test.expected.lower().split()
    return code_source.is_expected(test, printed)


def _python(question: BankQuestion, kind: str, file: str, spec: Spec, cases: list[str]) -> str:
    lists: dict[str, list[str]] = {"examples": [], "cases": [], "secret": []}
    for test, case in zip(question.tests, cases, strict=True):
        lists[code_source.list_of(test)].append(f"        {case!r},")
    declaration = _DECLARATIONS[kind]
    imported = f"Text, {declaration}" if _is_near(question) else declaration
    lines = [f"from ardoise_graders import {imported}", "", f"{declaration}(", f"    {file!r},"]
    for name, entries in lists.items():
        lines += [f"    {name}=[", *entries, "    ],"] if entries else []
    if _is_near(question):
        lines.append("    compare=Text(ignore_case=True, ignore_spacing=True),")
    lines += [f"    flags={list(spec.flags)},", f"    cpu_seconds={spec.cpu_seconds:g},", ")", ""]
    return "\n".join(lines)
