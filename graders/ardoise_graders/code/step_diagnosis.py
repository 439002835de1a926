"""Names what is wrong with the first step that differs, without the author's help."""

from collections.abc import Sequence

from ardoise_graders.base.messages import Message, say
from ardoise_graders.code import patterns, text_patterns
from ardoise_graders.code.checked_case import Aspect, CheckedCase, Difference
from ardoise_graders.code.parts import CodePart
from ardoise_graders.code.patterns import Pattern
from ardoise_graders.code.step_comparing import compares_value
from ardoise_graders.code.text_patterns import Failure
from ardoise_graders.sandbox.protocol import Ending
from ardoise_graders.values.codec import Instance, encode

# The others need the cases that pass, to rule out chance. A script's steps are too unlike.
_SCRIPT_PATTERNS = ("nothing_returned", "printed_not_returned", "wrong_type")


def recognise(part: CodePart, shown: Sequence[CheckedCase]) -> Pattern | None:
    failed = [each for each in shown if not each.passed]
    first, difference = failed[0], failed[0].difference
    if difference is None or difference.aspect is Aspect.STOPPED:
        return None
    alike = [e for e in failed if e.difference and e.difference.aspect is difference.aspect]
    note = describe(part, first, difference)
    match difference.aspect:
        case Aspect.EXCEPTION if note:
            name = "missing_exception" if first.returned else "wrong_exception"
            raises = first.case.expected.steps[difference.index].raises
            return Pattern(name, note, (raises,))
        case Aspect.MESSAGE if note:
            return Pattern("wrong_message", note)
        case Aspect.ARGUMENTS if part.keeps_arguments:
            return Pattern("changed_arguments", patterns.changed_arguments_message())
        case Aspect.ARGUMENTS if not any(e.steps[-1].report.changed_arguments for e in alike):
            message = say(
                "The function leaves its arguments as they were. It must change them in place: "
                "returning a new value, or assigning one to a parameter, does not."
            )
            return Pattern("not_in_place", message)
        case Aspect.PRINTED:
            return _in_text(part, alike)
        case Aspect.VALUE if _is_function(difference.got):
            message = say(
                "This gives a function, not its result. A call needs brackets, and a method that "
                "is read without them needs `@property`."
            )
            return Pattern("wrong_type", message)
        case Aspect.VALUE if len(alike) == len(failed):
            return _in_values(part, shown)
    return None


def describe(part: CodePart, checked: CheckedCase, difference: Difference) -> Message | None:
    """What the values that are shown side by side are, unless they are results."""
    expected, report = checked.case.expected.steps[difference.index], checked.steps[-1].report
    match difference.aspect:
        case Aspect.EXCEPTION if report.ending is Ending.RAISED:
            return say(
                "The code must raise `{expected}` here, but it raises `{got}`.",
                expected=expected.raises,
                got=report.error_type,
            )
        case Aspect.EXCEPTION:
            return say(
                "The code must raise `{name}` here, but raises nothing.", name=expected.raises
            )
        case Aspect.MESSAGE:
            return say("The exception is the right one, but its message is not.")
        case Aspect.PRINTED:
            return say("What the code prints is not the expected text.")
        case Aspect.ARGUMENTS if part.keeps_arguments:
            return say("This call changed its arguments.")
        case Aspect.ARGUMENTS:
            return say("After the call, the arguments do not hold the expected values.")
    return None


def _is_function(value: object) -> bool:
    return isinstance(value, Instance) and value.description == "<function>"


def _in_text(part: CodePart, failed: Sequence[CheckedCase]) -> Pattern | None:
    steps = [each.steps[-1] for each in failed]
    if all(not step.output and step.report.value not in (b"", encode(None)) for step in steps):
        return _returned_not_printed()
    expected = [each.case.expected.steps[len(each.steps) - 1].printed for each in failed]
    pairs = zip(steps, expected, strict=True)
    return text_patterns.diagnose([Failure(part.rule, step.output, text) for step, text in pairs])


def _in_values(part: CodePart, shown: Sequence[CheckedCase]) -> Pattern | None:
    failed = [each for each in shown if each.difference]
    if all(_prints_instead(each) for each in failed):
        return _returned_not_printed()
    values = []
    for each in shown:
        last, step = each.case.by_step[len(each.steps) - 1], each.case.expected.steps[0]
        if each.difference:
            values.append(CheckedCase(last, each.steps[-1].report, each.difference.got))
        elif not step.source and compares_value(part, step):
            values.append(CheckedCase(last, each.report, last.expected.value, is_right=True))
    pattern = patterns.recognise(part.rule, values)
    has_scripts = any(each.case.is_script for each in shown if not each.passed)
    return pattern if pattern and (not has_scripts or pattern.name in _SCRIPT_PATTERNS) else None


def _prints_instead(checked: CheckedCase) -> bool:
    """Whether the reference only prints, at a step where the student's code only returns."""
    expected = checked.case.expected.steps[len(checked.steps) - 1]
    return expected.value is None and bool(expected.printed) and not checked.steps[-1].output


def _returned_not_printed() -> Pattern:
    message = say("The code returns its result instead of printing it. Use `print`.")
    return Pattern("returned_not_printed", message)
