"""A question in Moodle's terms, whichever format it came in."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum

_NUMBER = re.compile(
    r"[-+]?(?:[0-9]{1,40}(?:\.[0-9]{0,40})?|\.[0-9]{1,40})(?:[eE][-+]?[0-9]{1,3})?"
)


class NotCarried(Exception):
    """Why one question is left out. The others go on."""


class Format(StrEnum):
    HTML = "html"
    AUTO = "moodle_auto_format"
    """HTML in which a new line is a line break."""
    PLAIN = "plain_text"
    MARKDOWN = "markdown"


@dataclass(frozen=True)
class BankText:
    source: str = ""
    format: Format = Format.HTML
    files: Mapping[str, str] = field(default_factory=dict)
    """In base 64, by the path that follows `@@PLUGINFILE@@/`."""


@dataclass(frozen=True)
class Answer:
    text: BankText
    fraction: Decimal = Decimal(0)
    """The share of the marks, from −1 to 1."""
    feedback: BankText = BankText()
    tolerance: str = ""
    match: str = ""
    settings: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class BankRecord:
    """An element that a question may have several of, such as a STACK input."""

    children: Mapping[str, BankText]

    def text(self, tag: str) -> BankText:
        return self.children.get(tag, BankText())

    def get(self, tag: str) -> str:
        return self.text(tag).source


@dataclass(frozen=True)
class CodeTest:
    code: str
    expected: str
    stdin: str
    is_example: bool
    is_hidden: bool


@dataclass(frozen=True)
class BankQuestion:
    type: str
    name: str = ""
    category: tuple[str, ...] = ()
    line: int | None = None
    statement: BankText = BankText()
    answers: tuple[Answer, ...] = ()
    settings: Mapping[str, str] = field(default_factory=dict)
    """By the name of Moodle's XML tag, such as `single`. Blank ones are absent."""
    texts: Mapping[str, BankText] = field(default_factory=dict)
    """Likewise, such as `generalfeedback`."""
    hints: tuple[BankText, ...] = ()
    units: tuple[str, ...] = ()
    """The answers' own unit comes first."""
    tests: tuple[CodeTest, ...] = ()
    datasets: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The values of each wildcard, in the order of their sets."""
    records: Mapping[str, tuple[BankRecord, ...]] = field(default_factory=dict)
    """By their path in the XML."""
    notes: tuple[str, ...] = ()
    fault: str | None = None
    """Why it could not be read."""

    def is_on(self, setting: str, default: bool = False) -> bool:
        value = self.settings.get(setting)
        return default if value is None else value.lower() not in ("0", "false")


def number(written: str, role: str) -> Decimal:
    """A comma is a decimal one, as in Moodle's gaps."""
    spelt = written.strip().replace(",", ".").replace("−", "-")
    if not _NUMBER.fullmatch(spelt):
        raise NotCarried(f'{role} "{written:.40}" is not a number.')
    return Decimal(spelt)


def category_path(written: str) -> tuple[str, ...]:
    """`$course$/top/A//B/C` is the category `C` within `A/B`."""
    names = [name.strip() for name in re.split(r"(?<!/)/(?!/)", written) if name.strip()]
    for root in (r"\$\w+\$", "top"):
        if names and re.fullmatch(root, names[0]):
            del names[0]
    return tuple(names)
