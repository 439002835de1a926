"""One question of a bank, as files that have passed `check`."""

import html
import re
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from ardoise.authoring.checking import CourseChecker
from ardoise.authoring.importing import limits
from ardoise.authoring.importing.bank import BankQuestion, Format, NotCarried, number
from ardoise.authoring.importing.computed.calculated import calculated, calculatedmulti
from ardoise.authoring.importing.computed.table import VariantTable
from ardoise.authoring.importing.item_file import item_text, yaml_text
from ardoise.authoring.importing.kinds import arrangements, choices, numbers, words
from ardoise.authoring.importing.kinds.c_code import coderunner_c, is_c
from ardoise.authoring.importing.kinds.cloze import cloze
from ardoise.authoring.importing.kinds.code import coderunner
from ardoise.authoring.importing.kinds.keys import Convert, Keys, plain_number
from ardoise.authoring.importing.kinds.twig import with_twig_filled
from ardoise.authoring.importing.names import one_line
from ardoise.authoring.importing.prose import tags
from ardoise.authoring.importing.prose.writer import Writer
from ardoise.authoring.importing.readers.gaps import GAP_START, split_gaps
from ardoise_graders.base.names import TITLE_LENGTH
from ardoise_graders.items.course import Settings
from ardoise_graders.items.folder import COURSE_FILE, Folder
from ardoise_graders.items.markup import Markup
from ardoise_graders.sandbox.errors import SandboxUnavailable
from ardoise_graders.sandbox.pool import Sandbox

_MADE_TITLE_LENGTH = 70


@dataclass(frozen=True)
class Converted:
    markdown: str
    python: str | None
    attachments: Mapping[str, bytes]
    notes: tuple[str, ...]

    def files(self, name: str) -> dict[str, bytes]:
        """By path, from the item's folder. The item comes last, so it never lacks a file."""
        python = {f"{name}.py": self.python.encode()} if self.python else {}
        return {**self.attachments, **python, f"{name}.md": self.markdown.encode()}


def title_of(question: BankQuestion) -> str:
    """Its name or, as in Moodle, its first words."""
    if name := one_line(html.unescape(question.name)):
        return name[:TITLE_LENGTH].strip()
    start = GAP_START.split(question.statement.source[:2000])[0]
    if question.statement.format is not Format.PLAIN:
        start = html.unescape(tags.TAG.sub(" ", tags.with_text_escaped(start)))
    if question.statement.format is Format.MARKDOWN:
        start = re.sub("[*`#]", "", start)
    if len(start := one_line(start)) > _MADE_TITLE_LENGTH:
        return start[:_MADE_TITLE_LENGTH].rsplit(" ", 1)[0] + "…"
    return start or "Question"


def _stack(question: BankQuestion, writer: Writer) -> VariantTable:
    # Imported here, as is sympy through it: most banks need none.
    from ardoise.authoring.importing.computed.stack import stack

    return stack(question, writer)


_COMPUTED: dict[str, Callable[[BankQuestion, Writer], VariantTable]] = {
    "calculated": calculated,
    "calculatedsimple": calculated,
    "calculatedmulti": calculatedmulti,
    "stack": _stack,
}


class Converter:
    def __init__(self, settings: Settings, sandbox: Sandbox, reads_dollars: bool) -> None:
        self._settings, self._sandbox, self._reads_dollars = settings, sandbox, reads_dollars
        self._markup = Markup()
        self._converters: dict[str, Convert] = {
            "description": words.description,
            "essay": words.essay,
            "matching": arrangements.matching,
            "multichoice": choices.multichoice,
            "numerical": numbers.numerical,
            "ordering": arrangements.ordering,
            "shortanswer": words.shortanswer,
            "truefalse": partial(choices.truefalse, language=settings.language),
        }

    def convert(self, question: BankQuestion) -> Converted:
        """Raises `NotCarried`."""
        if question.type not in (*self._converters, *_COMPUTED, "cloze", "coderunner"):
            raise NotCarried(f'Questions of the type "{question.type:.40}" are not covered.')
        if question.fault:
            raise NotCarried(question.fault)
        if len(question.answers) > limits.ANSWERS:
            raise NotCarried(f"It has over {limits.ANSWERS} answers.")
        try:
            if question.type == "coderunner" and not is_c(question):
                question = with_twig_filled(question, self._sandbox)
            converted = self._files(question)
            self._check(converted)
        except SandboxUnavailable as error:
            raise NotCarried(f"Its code needs the sandbox, which cannot run. {error}") from None
        except RecursionError:
            self._markup = Markup()
            raise NotCarried("One of its texts is nested too deeply.") from None
        return converted

    def _files(self, question: BankQuestion) -> Converted:
        writer, python = Writer(self._markup, self._reads_dollars), None
        title, table, language = title_of(question), None, self._settings.language
        if question.type in _COMPUTED:
            table = _COMPUTED[question.type](question, writer)
            question, keys, python = table.question, table.keys, table.python(language)
        elif question.type == "cloze":
            statement, gaps = split_gaps(question.statement)
            keys = cloze(question, gaps, writer)
            question = replace(question, statement=statement)
        elif is_c(question):
            keys, python = coderunner_c(question, writer, self._sandbox)
        elif question.type == "coderunner":
            keys, python = coderunner(question, writer, self._sandbox, self._settings.packages)
        else:
            keys = self._converters[question.type](question, writer)
        keys = {"type": None, "title": title, "points": _points(question)} | keys
        keys |= _help(question, writer)
        text = _statement(question, writer)
        if table:
            keys, text = table.filled([keys, text], language)
        notes = (*question.notes, *writer.notes)
        return Converted(item_text(keys, text, notes), python, writer.files, notes)

    def _check(self, converted: Converted) -> None:
        course = {"language": self._settings.language, "packages": list(self._settings.packages)}
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name).resolve()
            (folder / COURSE_FILE).write_text(yaml_text(course), encoding="utf-8")
            for path, content in converted.files("item").items():
                (folder / path).parent.mkdir(exist_ok=True)
                (folder / path).write_bytes(content)
            errors = CourseChecker(Folder(folder), self._sandbox).item(folder / "item.md").errors
        if errors:
            raise NotCarried("It would not pass `check`: " + " ".join(e.text for e in errors[:3]))


def _points(question: BankQuestion) -> int | float | None:
    if question.type == "description":
        return None
    points = number(question.settings.get("defaultgrade", "1"), "The default grade")
    return None if points == 1 else round(plain_number(points), 6)


def _help(question: BankQuestion, writer: Writer) -> Keys:
    hints = list(filter(None, map(writer.markdown, question.hints)))
    if hints and re.search("[1-9]", question.settings.get("penalty", "")):
        writer.note("Hints and further tries cost no penalty.")
    return {"hints": hints, "solution": writer.markdown(question.texts.get("generalfeedback"))}


def _statement(question: BankQuestion, writer: Writer) -> str:
    statement = writer.markdown(question.statement, has_gaps=question.type == "cloze")
    instructions = writer.markdown(question.texts.get("instructions"))
    if template := writer.markdown(question.texts.get("responsetemplate")):
        writer.note("The response template now follows the statement, and the box starts empty.")
    return "\n\n".join(filter(None, [statement, instructions, template]))
