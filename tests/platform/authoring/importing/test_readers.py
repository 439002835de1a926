import unicodedata

import pytest

from ardoise.authoring.importing import limits
from ardoise.base.errors import CannotProceed

GIFT = "// Note\n$CATEGORY: $course$/top/Algèbre/A//B\n\n::Été::Qui est là ? {\n=moi\n~toi\n}\n"


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + GIFT,
        GIFT.replace("\n", "\r\n"),
        GIFT.replace("\n", "\r"),
        GIFT.replace("\n", " \n"),
        unicodedata.normalize("NFD", GIFT),
    ],
    ids=["bom", "crlf", "cr", "spaces", "nfd"],
)
def test_gift_reads_the_same_however_it_is_saved(item, saved):
    path = item(saved).path
    assert path.parts[-3:] == ("algebre", "a-b", "ete.md")
    assert path.read_text() == item(GIFT).path.read_text()


def test_gift_escapes_are_undone(item):
    text = item(r"::a\:b::[plain]\{x\} \# \~ {=\= \\ \:}")
    assert (text.version.title, text.statement) == ("a:b", "<p>{x} # ~</p>")
    assert text.score("= \\ :") == 1


def test_gift_maths_may_be_escaped_or_not(item):
    for maths in (r"\(\frac{1}{2} \neq x = y\)", r"\\(\\frac\{1\}\{2\} \\neq x \= y\\)"):
        assert r"\(\frac{1}{2} \neq x = y\)" in item(f"Is {maths} true? {{T}}").statement


@pytest.mark.parametrize(
    ("written", "maths"),
    [
        (r"$$\nu_n \= \\nu\ne^x\n$$", "u_n = \\nu e^x"),
        (r"\\(\nu_n \\neq 1\\)", "u_n \\neq 1"),
        (r"\(\nu_n \neq \frac{1}{2}\)", r"\nu_n \neq \frac{1}{2}"),
    ],
    ids=["dollars", "brackets", "edited by hand"],
)
def test_a_line_break_in_moodles_own_export_is_no_latex_command(item, written, maths):
    statement = item(f"// question: 12  name: Q\n::Q::[html]<p>{written}</p>{{TRUE}}").statement
    assert " ".join(statement.split('arithmatex">')[1][2:].split()).startswith(maths)


def test_a_missing_word_leaves_a_blank(item):
    assert item("Two is {=even ~odd} here.").statement == "<p>Two is _____ here.</p>"


def test_a_blank_line_among_the_answers_does_not_publish_them(item):
    assert item("Even? {\n~3\n\n=4\n\n~5\n}").score(["b"]) == 1


def test_an_unescaped_sign_in_feedback_is_listed(item):
    assert "starts another answer" in item("Even? {\n~3#3=2+1\n=4\n}").notes


def test_a_broken_question_is_named_by_its_line_and_spares_the_others(import_text):
    report = import_text("One {T}\n\nTwo {=a\n\nThree {F}\n\nFour {T}\nFive {F}")
    assert [kept.path.name for kept in report.kept] == ["one.md", "three.md"]
    assert [(one.title, one.line) for one in report.left_out] == [("Two", 3), ("Four", 7)]


def test_xml_is_read_in_the_encoding_that_it_declares(item, xml):
    bank = '\n<?xml version="1.0" encoding="ISO-8859-1"?>' + xml("description", text="Été")
    assert item(bank.encode("latin-1")).statement == "<p>Été</p>"


def test_html_written_straight_into_the_xml_is_kept(item, xml):
    bank = xml("description").replace("Well?", "A <b>bold</b> word")
    assert item(bank).statement == "<p>A <strong>bold</strong> word</p>"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (GIFT.encode("cp1252"), "bank.txt:2: this is not UTF-8"),
        (GIFT.encode("utf-16"), "not UTF-8"),
        ("Q {T}".encode("utf-16-le"), "not UTF-8"),
        (b"PK\x03\x04", "archive"),
        (b"login,name\nx,y\n", "neither Moodle XML nor GIFT"),
        (b"<quiz></quiz>", "no question"),
        (b"<quiz>\n<question></quiz>", "line 2"),
        (b"<?xml version='1.0'?><html/>", "not Moodle XML"),
        (b'<!DOCTYPE quiz [<!ENTITY a "aaaa">]><quiz>&a;</quiz>', "entities"),
        (b"<quiz>" + b"<a>" * 100 + b"</a>" * 100 + b"</quiz>", "over 60 deep"),
        (b"Q {T}\n\n" * 10_001, "over 10,000 questions"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_bank_is_explained_and_nothing_is_written(
    import_text, tmp_path, content, message
):
    with pytest.raises(CannotProceed, match=message):
        import_text(content, into=tmp_path / "course")
    assert not (tmp_path / "course").exists()


def test_a_bank_that_is_too_large_is_refused(import_text, monkeypatch):
    monkeypatch.setattr(limits, "BANK_BYTES", 1_000_000)
    with pytest.raises(CannotProceed, match="over 1 MB"):
        import_text(" " * 1_000_001)
