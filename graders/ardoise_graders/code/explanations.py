"""Why a program stopped, in plain words."""

import re
from collections.abc import Mapping

from ardoise_graders.base.messages import N_, Message, say
from ardoise_graders.base.results import Outcome, Raised
from ardoise_graders.sandbox import limits
from ardoise_graders.sandbox.protocol import Ending
from ardoise_graders.sandbox.python_file import RunReport

OUTCOMES = {
    Ending.RETURNED: Outcome.WRONG,
    Ending.TOO_LARGE: Outcome.WRONG,
    Ending.RAISED: Outcome.EXCEPTION,
    Ending.MISSING: Outcome.MISSING,
    Ending.TIMEOUT: Outcome.TIMEOUT,
    Ending.ASLEEP: Outcome.TIMEOUT,
    Ending.MEMORY: Outcome.MEMORY,
    Ending.FOLDER_FULL: Outcome.MEMORY,
    Ending.EXITED: Outcome.CRASH,
    Ending.CRASHED: Outcome.CRASH,
    Ending.GARBLED: Outcome.CRASH,
}
"""The outcome of a case that failed, by how its call ended."""

_QUOTED = re.compile(r"'([^']+)'")
_METHOD_CALL = re.compile(r"\w+\.\w+\(\) takes (\d\d?) positional arguments? but (\d\d?) \w+ given")


def stopped_by(cause: Message, line: int | None = None, summary: str = "") -> Raised:
    return Raised(summary=summary, explanation=at_line(line, cause), line=line)


def exception_summary(name: str, message: str) -> str:
    return ": ".join(filter(None, (name, message)))


def at_line(line: int | None, cause: Message) -> Message:
    return say("Line {line}. {cause}", line=line, cause=cause) if line else cause


def explain_ending(ending: Ending, name: str, seconds: float) -> Message:
    if ending not in _ENDINGS:
        return say("The code raises an exception.")
    room = limits.FOLDER_BYTES if ending is Ending.FOLDER_FULL else limits.MEMORY_BYTES
    amounts = {"megabytes": room // limits.MIB, "count": limits.FOLDER_ENTRIES}
    return say(_ENDINGS[ending], name=name, seconds=float(seconds), **amounts)


def explain_exception(report: RunReport) -> Message:
    kind, text = report.error_type, report.error_text
    quoted = _QUOTED.findall(text) or ["?"]
    if kind == "FileNotFoundError" and not report.line:
        return say("This file does not exist. The code must have written it by now.")
    if kind == "AttributeError" and "NoneType" not in text:
        return say("This value has no attribute or method `{name}`.", name=quoted[-1])
    if kind == "TypeError" and _lacks_self(text):
        return say(
            "This method is given one more argument than it takes. It needs `self` first, "
            "then one parameter for each argument."
        )
    known = first_that_fits(_EXCEPTIONS, f"{kind}: {text}", name=quoted[0])
    return known or say("The code raises `{kind}`.", kind=kind)


def first_that_fits(templates: Mapping[str, str], error: str, **values: object) -> Message | None:
    """`templates` has our words for an error, by the pattern that finds it in a tool's."""
    fitting = (pattern for pattern in templates if re.search(pattern, error, re.DOTALL))
    return next((say(templates[pattern], **values) for pattern in fitting), None)


def _lacks_self(text: str) -> bool:
    counts = _METHOD_CALL.fullmatch(text)
    return counts is not None and int(counts[2]) == int(counts[1]) + 1


_ENDINGS = {
    Ending.MISSING: N_("No function is named `{name}`. Keep the name that is asked for."),
    Ending.TIMEOUT: N_(
        "The code was still running after {seconds} s. Look for a loop that never ends, or for a "
        "faster method."
    ),
    Ending.ASLEEP: N_("The code waits without computing. Remove `sleep`, or whatever blocks it."),
    Ending.MEMORY: N_(
        "The code needs more than {megabytes} MB of memory. Look for a list that grows without end."
    ),
    Ending.FOLDER_FULL: N_(
        "The code writes more than {megabytes} MB, or more than {count} files. Look for a loop "
        "that writes without end."
    ),
    Ending.TOO_LARGE: N_("The result is far too large, is nested too deep, or contains itself."),
    Ending.EXITED: N_("The code stops abruptly, or crashes Python itself."),
    Ending.CRASHED: N_("The code crashes Python itself, perhaps through a very deep recursion."),
    Ending.GARBLED: N_("The code interferes with the grader, so no result could be read."),
}
_EXCEPTIONS = {
    "^NameError:": N_(
        "The name `{name}` is not defined. Check its spelling, and any missing `import`."
    ),
    "^UnboundLocalError:": N_("The variable `{name}` is read before it is given a value."),
    "^(Type|Attribute)Error:.*NoneType": N_(
        "A value is `None` here. It may be a missing entry, or come from a function or a method "
        "that returns nothing."
    ),
    r"^TypeError: \w+\(\) takes no arguments$": N_(
        "This class takes no arguments. Give it a method `__init__`, with two underscores on each "
        "side."
    ),
    "^TypeError:.*unexpected keyword argument": N_("The function has no parameter named `{name}`."),
    "^TypeError:.*is not an iterator$": N_(
        "`next` needs an iterator, such as a generator: a function with `yield`."
    ),
    "^TypeError:.*object is not callable$": N_(
        "A value of type `{name}` is called like a function. Look for brackets too many, or a "
        "variable with the name of a function."
    ),
    r"^TypeError:.*(takes .*positional argument|missing \d+ required)": N_(
        "A function is called with more, or fewer, arguments than it takes."
    ),
    "^TypeError:": N_("An operation is given a value of a type that it does not accept."),
    "^ModuleNotFoundError:": N_("The module `{name}` is not available in this course."),
    "^UFuncTypeError:.*Cannot cast ufunc": N_(
        "An array of integers cannot hold this result. Create it with `dtype=float`."
    ),
    "^(Value|Axis)Error:.*(broadcast|shape|dimension)": N_(
        "The shapes of these arrays do not fit the operation. Print their `.shape`."
    ),
    "^ValueError:.*closed file": N_("The file is already closed. Use it inside its `with` block."),
    "^ValueError:": N_("An operation is given a value that it cannot work with."),
    "^FileNotFoundError:": N_(
        "There is no such file here. Use the name that the exercise gives, not a path on your own "
        "computer."
    ),
    "^UnsupportedOperation: not (readable|writable)$": N_(
        "The file was not opened for this. Check the mode that is given to `open`."
    ),
    "^RuntimeError:.*thread": N_(
        "Threads cannot be started here. Call the functions one after the other."
    ),
    "^ZeroDivisionError:": N_("The code divides by zero."),
    "^IndexError:": N_("An index is out of range. Valid ones run from 0 to the length minus 1."),
    "^KeyError:": N_("The code looks up a key that is not there."),
    "^OverflowError:": N_("A number has grown too large for a float."),
    "^RecursionError:": N_(
        "The recursion goes too deep. Check that it always reaches its base case."
    ),
    "^AssertionError:": N_("An `assert` does not hold."),
    "^ImportError:": N_("This import fails. Check the name that it asks for."),
    "^EOFError:": N_("Nobody can answer `input()` here. The data come as arguments."),
    "^SystemExit:": N_("`exit()` ends the whole program. Use `return` to give a result."),
    "^SyntaxError:": N_("This is not valid Python. Check its brackets, commas and quotes."),
    "^(Permission|OS|BlockingIO)Error:": N_(
        "Files other than the exercise's, the network, processes and threads are not available "
        "here."
    ),
}
