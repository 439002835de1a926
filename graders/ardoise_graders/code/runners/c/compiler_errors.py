"""The first error of gcc or clang, with its line, and in plain words if it is a common one."""

import re

from ardoise_graders.base.messages import N_, Message, say
from ardoise_graders.base.results import Raised
from ardoise_graders.code.explanations import first_that_fits, stopped_by
from ardoise_graders.code.runners.c.building import CASES, SOURCE, Build
from ardoise_graders.code.runners.c.tokens import tokens

_LONGEST = 300
_SUSPECTS = 4
_DIAGNOSTIC = re.compile(
    r"^(?:\./)?([^\s:]+):(\d{1,9}):(?:\d+:)? (?:fatal )?([eE]rror|warning): (.{0,600})",
    re.MULTILINE,
)
_UNDEFINED = re.compile(r"undefined (?:reference to [`']|symbol: )(\w+)'?")
_NO_AMPERSAND = re.compile(
    r"(?:expects argument of|specifies) type '[\w ]+ \*'.* has type '[\w ]+'(?! \*)"
)
_HEADER_HINT = re.compile(r"include (?:the header )?'?<([\w/.]+)>|'<([\w/.]+)>'; did you forget")
_QUOTED = re.compile(r"'([^']+)'")
_PASTED = "‘’“”«»–—−"

BAD_CALLS = N_(
    "The statements that call the code do not compile. Keep the names, parameters and types that "
    "are asked for."
)
MISSING_AMPERSAND = N_("`scanf` needs the address of the variable: write `&` before its name.")
# `name` is the first one that the compiler quotes.
_COMMON = {
    r"^expected (?:.* or )?';'|^expected ';'": N_(
        "A `;` is missing here, or at the end of the line before."
    ),
    r"at end of input|^expected '}'": N_("A `{{` is never closed by its `}}`."),
    r"^expected '[)\]]'": N_("A bracket is opened, and not closed where it should be."),
    r"missing terminating": N_("A quote is opened, and not closed on the same line."),
    r"undeclared \(first use|undeclared here|undeclared identifier": N_(
        "`{name}` is not declared. Check its spelling, and declare it before it is used."
    ),
    r"implicit(ly)? declar|call to undeclared": N_(
        "The function `{name}` is not known here. Check its spelling, and that its `#include` or "
        "its declaration comes first."
    ),
    r"unknown type name": N_(
        "`{name}` is not a known type. Check its spelling, and any missing `#include`."
    ),
    r"No such file or directory|file not found": N_(
        "There is no such header here. Check the name that follows `#include`."
    ),
    r"Permission denied": N_("Only the standard headers and the exercise's files can be included."),
    r"unused (variable|parameter)|set but not used": N_(
        "`{name}` is declared but never used. Use it, or remove it."
    ),
    r"uninitialized": N_("The variable `{name}` is read before it is given a value."),
    r"^format (specifies|'%)|more '%' conversions|arguments for format|data argument not": N_(
        "The format does not fit its arguments. Each `%` needs one value, of its own type: "
        "`%d` for an `int`, `%c` for a `char`, `%lf` for a `double`."
    ),
    r"too (few|many) arguments to function": N_(
        "A function is called with more, or fewer, arguments than it takes."
    ),
    r"conflicting types|redefinition of|redeclar": N_(
        "`{name}` is declared twice, or in two different ways."
    ),
    r"end of non-void function|non-void function": N_(
        "This function must `return` a value, whichever way it ends."
    ),
    r"assignment used as truth|result of an assignment as a condition": N_(
        "`=` gives a value to a variable. To compare, write `==`."
    ),
    r"lvalue required|not assignable|assignment to expression with array": N_(
        "What is left of `=` cannot be given a value. To compare, write `==`. To copy a string, "
        "use `strcpy`."
    ),
    r"C\+\+ style comments|// comments are not allowed": N_(
        "This version of C has no `//` comments. Write `/* … */`."
    ),
    r"mixed declarations|mixing declarations|loop initial decl|declaration in for loop": N_(
        "In this version of C, variables are declared at the start of a block."
    ),
    r"pointer (from|and) integer|integer from pointer|(integer|pointer) conversion": N_(
        'A pointer and a number are mixed up. Look for a missing `&` or `*`, or for `"a"` '
        "in place of `'a'`."
    ),
    r"'else' without a previous": N_(
        "This `else` follows no `if`. Look for a `;` after the condition, or for missing braces."
    ),
    r"-Werror": N_("In this exercise, the compiler's warnings count as errors."),
}


def line_of_missing_ampersand(messages: str, source: str) -> int | None:
    own = (found for found in _DIAGNOSTIC.finditer(messages) if found[1] == SOURCE)
    suspects = [int(found[2]) for found in own if _NO_AMPERSAND.search(found[4])]
    return next((line for line in suspects[:_SUSPECTS] if _is_in_scanf(source, line)), None)


def explain_build(failed: Build, source: str) -> Raised:
    if failed.is_too_costly:
        cause = say(
            "The code takes too much time or room to compile. Look for a very large array, or "
            "for a macro or an `#include` that never ends."
        )
        return stopped_by(cause)
    line, text, cause = _first_error(failed.messages, source)
    told = say("{cause} The compiler says: `{text}`", cause=cause, text=text[:_LONGEST])
    return stopped_by(told, line)


def _first_error(messages: str, source: str) -> tuple[int | None, str, Message]:
    errors = (found for found in _DIAGNOSTIC.finditer(messages) if found[3] != "warning")
    if (error := next(errors, None)) is None:
        return _link_error(messages, source)
    file, text = error[1], error[4]
    if file == CASES:
        return None, text, say(BAD_CALLS)
    if file != SOURCE:
        included = re.findall(rf"from (?:\./)?{SOURCE}:(\d{{1,9}})", messages[: error.start()])
        return int(included[-1]) if included else None, text, _cause(text, "")
    lines = source.rstrip().split("\n")
    line = min(max(int(error[2]), 1), len(lines))
    if _NO_AMPERSAND.search(text) and _is_in_scanf(source, line):
        return line, text, say(MISSING_AMPERSAND)
    if re.search("stray|Unicode", text) and re.search("[\u00a0\u202f]", lines[line - 1]):
        return line, text, say("C does not take a no-break space. Type an ordinary one here.")
    signs = (each.text for each in tokens(lines[line - 1]) if each.kind == "sign")
    if pasted := next((sign for sign in signs if sign in _PASTED), None):
        cause = say("`{sign}` comes from a word processor. Type it again here.", sign=pasted)
        return line, text, cause
    notes = messages[error.end() :].partition("error: ")[0]
    return line, text, _cause(text, notes)


def _cause(text: str, notes: str) -> Message:
    name = (_QUOTED.findall(text) or ["?"])[0][:60]
    if header := _HEADER_HINT.search(notes):
        return say(
            "`{name}` needs `#include <{header}>` at the top of the file.",
            name=name,
            header=header[1] or header[2],
        )
    return first_that_fits(_COMMON, text, name=name) or say("This is not valid C.")


def _link_error(messages: str, source: str) -> tuple[int | None, str, Message]:
    if not (undefined := _UNDEFINED.search(messages)):
        errors = [line for line in messages.splitlines() if re.search("rror|ld: ", line)]
        return None, errors[0] if errors else messages.strip(), say("This is not valid C.")
    name = undefined[1][:60]
    if name == "main":
        return None, undefined[0], say("The program has no `main` function.")
    line = next((each.line for each in tokens(source) if each.text == name), None)
    cause = say("`{name}` is used, but defined nowhere. Check its spelling.", name=name)
    return line, undefined[0], cause


def _is_in_scanf(source: str, line: int) -> bool:
    """`printf("%s", 3)` gets the same warning."""
    names = [each.text for each in tokens(source) if each.line <= line]
    calls = [name for name in names if name.endswith(("scanf", "printf"))]
    return bool(calls) and calls[-1].endswith("scanf")
