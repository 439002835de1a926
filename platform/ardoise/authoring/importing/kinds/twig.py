"""A CodeRunner question that Twig randomises becomes one of its draws."""

import inspect
from dataclasses import replace

from ardoise.authoring.importing.bank import BankQuestion, BankText, NotCarried
from ardoise.authoring.importing.kinds import twig_probe
from ardoise_graders.sandbox.authors_python import AuthorsPython
from ardoise_graders.sandbox.errors import AuthorsError
from ardoise_graders.sandbox.pool import Sandbox

_SETTINGS = ("answer", "answerpreload")
_NOTE = "Twig's random values were drawn once: every student gets the same question."


def with_twig_filled(question: BankQuestion, sandbox: Sandbox) -> BankQuestion:
    """Raises `NotCarried`."""
    settings = question.settings
    if not question.is_on("twigall"):
        return question
    sources = {question.statement.source, *(settings.get(name, "") for name in _SETTINGS)}
    feedback = question.texts.get("generalfeedback", BankText())
    sources.add(feedback.source)
    for test in question.tests:
        sources.update((test.code, test.stdin, test.expected))
    templates = sorted(source for source in sources if "{{" in source or "{%" in source)
    if not templates:
        return question
    if settings.get("templateparamslang", "twig").lower() not in ("twig", "none"):
        raise NotCarried("Its Twig parameters come from a program, which is never run.")
    drawn = _filled(settings.get("templateparams", ""), templates, sandbox)
    text = {source: source for source in sources} | dict(zip(templates, drawn, strict=True))
    filled = {name: text[settings[name]] for name in _SETTINGS if name in settings}
    return replace(
        question,
        statement=replace(question.statement, source=text[question.statement.source]),
        texts={
            **question.texts,
            "generalfeedback": replace(feedback, source=text[feedback.source]),
        },
        settings={**settings, **filled, "twigall": "0"},
        tests=tuple(
            replace(one, code=text[one.code], stdin=text[one.stdin], expected=text[one.expected])
            for one in question.tests
        ),
        notes=(*question.notes, _NOTE),
    )


def _filled(parameters: str, templates: list[str], sandbox: Sandbox) -> list[str]:
    try:
        with AuthorsPython(sandbox, inspect.getsource(twig_probe), ("jinja2",)) as probe:
            [found] = probe.ask(("function", "filled"), [(parameters, templates)], "It", False)
    except AuthorsError as error:
        found = error.text
    if isinstance(found, str):
        raise NotCarried(f"Its Twig template cannot be filled in: {found.rstrip('.')}.")
    return list(found)
