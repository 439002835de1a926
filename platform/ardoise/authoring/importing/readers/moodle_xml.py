"""Moodle XML, with the defaults of Moodle's `qformat_xml`."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from html import escape
from xml.etree.ElementTree import Element, ParseError, tostring

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from ardoise.authoring.importing import limits
from ardoise.authoring.importing.bank import (
    Answer,
    BankQuestion,
    BankRecord,
    BankText,
    CodeTest,
    Format,
    NotCarried,
    category_path,
    number,
)
from ardoise.base.errors import CannotProceed

_ALIASES = {"match": "matching", "multianswer": "cloze"}
_RECORDS = ("input", "prt", "prt/node")


def read_xml(content: bytes, file_name: str) -> Iterator[BankQuestion]:
    category: tuple[str, ...] = ()
    for element in _quiz(content, file_name).iter("question"):
        kind = element.get("type", "").strip().lower()
        if kind == "category":
            category = category_path(_source(element.find("category")))
            continue
        known = BankQuestion(_ALIASES.get(kind, kind), _source(element.find("name")), category)
        try:
            yield _filled(known, element)
        except NotCarried as reason:
            yield replace(known, fault=str(reason))


def _quiz(content: bytes, file_name: str) -> Element:
    try:
        root = fromstring(content)
    except DefusedXmlException:
        cause = "declares XML entities, which Moodle never does. Remove its DOCTYPE."
        raise CannotProceed(f"{file_name} {cause}") from None
    except (ParseError, LookupError, ValueError) as error:
        remedy = "Correct it, check that it is saved as UTF-8, or export it again."
        raise CannotProceed(f"{file_name} is not valid XML ({error}). {remedy}") from None
    if root.tag != "quiz":
        raise CannotProceed(f"{file_name} is not Moodle XML, which starts with <quiz>.")
    level = [root]
    for _ in range(limits.NESTING):
        level = [child for element in level for child in element]
    if level:
        raise CannotProceed(f"{file_name} nests its elements over {limits.NESTING} deep.")
    return root


def _filled(known: BankQuestion, element: Element) -> BankQuestion:
    statement = _statement(element)
    usual = statement.format
    rich = [child for child in element if child.find("text") is not None]
    answers = element.findall("subquestion" if known.type == "matching" else "answer")
    return replace(
        known,
        statement=statement,
        answers=tuple(_answer(answer, usual) for answer in answers),
        settings=_settings(element),
        texts={child.tag: _text(child, usual) for child in rich},
        hints=tuple(_hint(hint, usual) for hint in element.findall("hint")),
        units=_units(element),
        tests=tuple(map(_test, element.findall("testcases/testcase"))),
        datasets=dict(map(_dataset, element.findall("dataset_definitions/dataset_definition"))),
        records={path: _records(element, path, usual) for path in _RECORDS},
        notes=tuple(_notes(element)),
    )


def _settings(element: Element) -> dict[str, str]:
    return {child.tag: value for child in element if (value := (child.text or "").strip())}


def _records(element: Element, path: str, usual: Format) -> tuple[BankRecord, ...]:
    return tuple(
        BankRecord({child.tag: _text(child, usual) for child in one})
        for one in element.findall(path)
    )


def _dataset(element: Element) -> tuple[str, tuple[str, ...]]:
    def place(item: Element) -> Decimal:
        return number(_source(item.find("number")) or "0", "The number of a set of values")

    items = sorted(element.findall("dataset_items/dataset_item"), key=place)
    return _source(element.find("name")), tuple(_source(item.find("value")) for item in items)


def _source(element: Element | None) -> str:
    """Hand-written banks leave out `<text>`, or put HTML in it with no CDATA."""
    if element is None:
        return ""
    if (text := element.find("text")) is None:
        return (element.text or "").strip()
    if len(text) == 0:
        return (text.text or "").strip()
    tags = "".join(tostring(child, "unicode", method="html") for child in text)
    return (escape(text.text or "") + tags).strip()


def _text(element: Element | None, usual: Format) -> BankText:
    if element is None:
        return BankText()
    files = {
        (file.get("path", "/") + file.get("name", "")).lstrip("/"): file.text or ""
        for file in element.findall("file")
    }
    written = element.get("format", "")
    return BankText(_source(element), Format(written) if written in set(Format) else usual, files)


def _statement(element: Element) -> BankText:
    text = _text(element.find("questiontext"), Format.HTML)
    # Moodle 1.9 kept one image beside the text.
    if name := (element.findtext("image") or "").strip().replace("/", "_"):
        content = (element.findtext("image_base64") or "").strip()
        source = f'{text.source} <img src="@@PLUGINFILE@@/{escape(name)}">'
        return BankText(source, text.format, {**text.files, **({name: content} if content else {})})
    return text


def _answer(element: Element, usual: Format) -> Answer:
    fraction = number(element.get("fraction") or "0", "The fraction") / 100
    if old_style := (element.findtext("fraction") or "").strip():
        fraction = number(old_style, "The fraction")
    return Answer(
        text=_text(element, usual),
        fraction=fraction,
        feedback=_text(element.find("feedback"), usual),
        tolerance=_source(element.find("tolerance")),
        match=_source(element.find("answer")),
        settings=_settings(element),
    )


def _hint(element: Element, usual: Format) -> BankText:
    old_style = element.find("hintcontent")
    return _text(element if old_style is None else old_style, usual)


def _units(element: Element) -> tuple[str, ...]:
    def is_multiple(unit: Element) -> bool:
        return number(_source(unit.find("multiplier")) or "1", "The unit's multiplier") != 1

    units = [unit for unit in element.findall("units/unit") if _source(unit.find("unit_name"))]
    names = [_source(unit.find("unit_name")) for unit in sorted(units, key=is_multiple)]
    return ("", *names) if units and all(map(is_multiple, units)) else tuple(names)


def _test(element: Element) -> CodeTest:
    return CodeTest(
        code=_source(element.find("testcode")),
        expected=element.findtext("expected/text") or "",
        stdin=_source(element.find("stdin")),
        is_example=element.get("useasexample") == "1",
        is_hidden=_source(element.find("display")) in ("HIDE", "HIDE_IF_FAIL"),
    )


def _notes(element: Element) -> Iterator[str]:
    if any(element.find(f"hint/{tag}") is not None for tag in ("shownumcorrect", "clearwrong")):
        yield "Hints show their text only: they neither count right answers nor clear wrong ones."
    if element.find("testcases/file") is not None:
        yield "The tests' support files are left out."
    if _source(element.find("hidden")) == "1":
        yield "It was hidden in Moodle. Delete it if it is obsolete."
