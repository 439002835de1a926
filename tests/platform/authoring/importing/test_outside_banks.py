"""Other teachers' banks. Keys are read here with none of the importer's code."""

import html
import re
from xml.etree import ElementTree

import pytest

from ardoise.authoring.checking import check_path
from ardoise.authoring.importing.importer import import_bank

COVERED = "multichoice truefalse numerical shortanswer matching ordering essay description cloze"
COVERED += " calculatedmulti stack"


def letters(markup):
    return re.sub(r"\W", "", html.unescape(re.sub("<[^<>]*>", "", markup)))


def id_of(entries, written):
    [id] = [entry.id for entry in entries if letters(entry.text.html) == letters(written)]
    return id


def ids_at(question, is_right):
    """By place, since some options are only an image."""
    assert len(question.options) == len(is_right)
    return [option.id for option, right in zip(question.options, is_right, strict=True) if right]


def is_covered(element):
    if element.get("type") != "coderunner":
        return element.get("type") in COVERED.split()
    if element.findtext("coderunnertype") in ("c_function", "c_program"):
        return True
    if "scipy" in (element.findtext("answer") or ""):
        return False  # A new course lists no package.
    is_plain = not element.findtext("template") and element.findtext("twigall") != "1"
    return element.findtext("coderunnertype") == "python3" and is_plain


def xml_key(element, question):
    answers = [
        (a.findtext("text"), float(a.get("fraction") or 0)) for a in element.findall("answer")
    ]
    match element.get("type"):
        case "multichoice" | "calculatedmulti":
            floor = 0 if element.findtext("single") == "false" else 99
            return ids_at(question, [fraction > floor for _, fraction in answers])
        case "numerical" | "shortanswer":
            return next(text for text, fraction in answers if fraction == 100)
        case "ordering":
            return [id_of(question.steps, text) for text, _ in answers]
        case "matching":
            pairs = [
                (s.findtext("text"), s.findtext("answer/text")) for s in element.iter("subquestion")
            ]
            return {id_of(question.prompts, a): id_of(question.matches, b) for a, b in pairs}
        case "cloze":
            keys = re.findall(r"NUMERICAL:=([^:]+):", element.findtext("questiontext/text"))
            return {f"gap{number}": key for number, key in enumerate(keys, 1)}
        case "stack":
            return element.findtext("questionvariables/text").partition(":")[2]
        case "coderunner":
            return element.findtext("answer")
    return None


def gift_key(body, question):
    marked = re.findall(r"([=~])(?:%([-.\d]+)%)?([^=~#]*)", body)
    if body.startswith("#"):
        return re.search(r"(?:^#|=|%100%)(-?\d+(\.\d+)?)", body)[1]
    if body.startswith("FALSE"):
        return [id_of(question.options, "False")]
    if "~" in body:
        right = [
            sign == "=" if "=" in body else float(weight or 0) > 0 for sign, weight, _ in marked
        ]
        return ids_at(question, right)
    if "->" in body:
        pairs = [text.split("->") for _, _, text in marked]
        return {id_of(question.prompts, a): id_of(question.matches, b) for a, b in pairs}
    return marked[0][2].strip()


@pytest.fixture
def imported(outside_files, tmp_path, sandbox):
    def imported(pattern):
        banks = sorted((outside_files / "banks").glob(pattern))
        assert banks
        for bank in banks:
            report = import_bank(bank, tmp_path / bank.name, sandbox)
            assert not report.kept or check_path(tmp_path / bank.name, sandbox).errors == []
            yield bank, report

    return imported


def test_every_covered_xml_question_imports_and_its_key_earns_full_marks(imported, compiled):
    for bank, report in imported("*/*.xml"):
        elements = [
            q for q in ElementTree.parse(bank).findall("question") if q.get("type") != "category"
        ]
        assert len(report.kept) + len(report.left_out) == len(elements)
        # The bank does not hold the key of a draw.
        as_written = [one for one in report.kept if "drawn once" not in "".join(one.notes)]
        for element, kept in zip(filter(is_covered, elements), as_written, strict=True):
            item = compiled(kept)
            assert item.version.title == element.findtext("name/text").strip()
            if element.get("type") not in ("essay", "description"):
                assert item.score(xml_key(element, item.variant.question)) == 1, kept.path


def test_every_gift_question_imports_and_its_key_earns_full_marks(imported, compiled):
    for bank, report in imported("*/*.gift"):
        text = re.sub(r"\\[\\~=#{}:]", "?", bank.read_text(encoding="utf-8"))
        assert report.left_out == ()
        for body, kept in zip(re.findall(r"\{([^{}]*)\}", text), report.kept, strict=True):
            item = compiled(kept)
            assert item.score(gift_key(body.strip(), item.variant.question)) == 1, kept.path
