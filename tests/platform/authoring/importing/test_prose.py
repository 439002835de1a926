import base64

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from ardoise.authoring.checking import check_path
from ardoise.authoring.importing.bank import BankText, Format
from ardoise.authoring.importing.prose.writer import Writer
from ardoise_graders.items.embeds import held_ids
from ardoise_graders.items.markup import Markup

PNG = b"\x89PNG\r\n\x1a\n and so on"
SIGNS = [
    *"*_`[]()<>#!|\\&~-+.:=1ab {}\n",
    "$ ",
    "<<x>>",
    "{{ x }}",
    "&amp;",
    "```",
    "    ",
    "![[x]]",
]


def file(name, content):
    return f'<file name="{name}" encoding="base64">{base64.b64encode(content).decode()}</file>'


@pytest.fixture(scope="module")
def markup():
    return Markup()


@pytest.mark.parametrize(
    ("form", "source", "markdown"),
    [
        ("html", "<p>A <b>bold </b>word<br></p><p><br></p>", "A **bold** word"),
        ("html", '<span style="font-weight: bold">x</span><sup>2</sup>', "**x**<sup>2</sup>"),
        ("html", "<ul><li>a<ol><li>b</li></ol></li></ul>", "- a\n    1. b"),
        ("html", "<pre>if a &lt; b:<br>  $$x$$</pre>", "```\nif a < b:\n  $$x$$\n```"),
        ("html", r"\(a_1*b_2*c &lt; d\) and \( a<b \)", r"\(a_1*b_2*c < d\) and \(a<b\)"),
        ("html", r"\[a &amp; b \\<br> c\]", r"$$a & b \\ c$$"),
        ("html", "[tex]x^2[/tex]", r"\(x^2\)"),
        ("html", "From $5 to $6, or $x$", r"From \$5 to \$6, or \$x\$"),
        ("html", "a<b and c>d, List<T>", "a&lt;b and c>d, List&lt;T>"),
        ("html", "<text font='serif'>{</text><o:p>a</o:p>", "{a"),
        ("moodle_auto_format", "<script> is a tag", "&lt;script> is a tag"),
        ("html", "one\ntwo", "one two"),
        ("moodle_auto_format", "one\n<i>two</i>", "one<br>\n*two*"),
        ("plain_text", "<b>*a*</b>", r"&lt;b>\*a\*&lt;/b>"),
        ("plain_text", "1. First", r"1\. First"),
        ("markdown", r"**a** \(b_1 c_2\) \\(d\\) `$$`", r"**a** \(b_1 c_2\) \(d\) `$$`"),
    ],
)
def test_each_format_becomes_clean_markdown(markup, form, source, markdown):
    assert Writer(markup).markdown(BankText(source, Format(form))) == markdown


@settings(max_examples=150)
@given(st.lists(st.sampled_from(SIGNS), max_size=12).map("".join))
def test_plain_text_is_shown_as_it_was_written(markup, source):
    source = source.replace("\\(", "(").replace("\\[", "[")
    markdown = Writer(markup).markdown(BankText(source, Format.PLAIN))
    page = BeautifulSoup(markup.render(markdown, lambda *_: None).html, "html.parser")
    assert "".join(page.get_text().split()) == "".join(source.split())
    assert {tag.name for tag in page.find_all(True)} <= {"p", "br", "span"}
    assert not page.select(".arithmatex")


@pytest.mark.parametrize("form", list(Format))
def test_text_is_never_a_template(item, xml, sandbox, form):
    text = "![[other]]\n\n<<x>> {{ 7*7 }} {% raw %}\n\n---\n\n!!! note"
    lesson = item(xml("description", text=text, form=form))
    assert held_ids(lesson.version) == []
    assert check_path(lesson.path.parent, sandbox).problems == ()
    for written in ("![[other]]", "<<x>> {{ 7*7 }} {% raw %}", "!!! note"):
        assert written in BeautifulSoup(lesson.statement, "html.parser").get_text()


@pytest.mark.parametrize("form", ["html", "moodle_auto_format", "markdown"])
def test_no_script_reaches_a_file(item, xml, form):
    text = (
        '<p onclick="evil()">Hello</p><script>evil()</script><iframe src="/evil"></iframe>'
        '<a href="javascript:evil()">link</a><svg onload="evil()"></svg>'
    )
    lesson = item(xml("description", text=text, form=form))
    assert "evil" not in lesson.path.read_text()
    assert "Hello" in lesson.statement
    assert "<script>" in lesson.notes
    assert "<iframe>" in lesson.notes


def test_a_table_that_markdown_cannot_hold_keeps_its_shape_and_maths(item, xml):
    table = r'<table><tr><td colspan="2">\(|x|\) *a*</td></tr><tr><td>1</td><td>2</td></tr></table>'
    page = BeautifulSoup(item(xml("description", text=table)).statement, "html.parser")
    assert page.select_one("td[colspan='2']").get_text() == r"\(|x|\) *a*"
    assert page.select_one(".arithmatex").get_text() == r"\(|x|\)"


def test_single_dollars_are_maths_on_request(item):
    assert "--dollar-maths" in item("Is $x^2$ even? {T}").notes
    assert r"\(x^2\)" in item("Is $x^2$ even? {T}", reads_dollars=True).statement


@pytest.mark.parametrize(
    ("address", "name"),
    [
        ("@@PLUGINFILE@@/mon%20sch%C3%A9ma.png?time=1", "mon schéma.png"),
        ("@@PLUGINFILE@@/../../escape.png", "../../escape.png"),
        ("@@PLUGINFILE@@/figure.js", "figure.js"),
        (f"data:image/png;base64,{base64.b64encode(PNG).decode()}", "unused"),
    ],
)
def test_an_image_is_saved_beside_its_item_as_an_image(item, xml, address, name):
    lesson = item(xml("description", text=f'<img src="{address}">', files=file(name, PNG)))
    [saved] = (lesson.path.parent / "files").iterdir()
    assert (saved.suffix, saved.read_bytes()) == (".png", PNG)
    assert [asset.content for asset in lesson.version.assets.values()] == [PNG]


@pytest.mark.parametrize(
    ("tag", "name", "content", "note"),
    [
        ('<img src="@@PLUGINFILE@@/f.js">', "f.js", b"draw()", "not of a type"),
        ('<a href="@@PLUGINFILE@@/f.html">f</a>', "f.html", b"<p>", "not of a type"),
        ('<img src="@@PLUGINFILE@@/f.svg">', "f.svg", b"<svg><script/></svg>", "holds a script"),
        ('<img src="../answers.png">', "f.png", PNG, "not in the bank"),
        ('<img src="https://example.org/f.png">', "f.png", PNG, "is now a link"),
    ],
)
def test_a_file_that_cannot_be_kept_is_listed(item, xml, tag, name, content, note):
    lesson = item(xml("description", text=tag, files=file(name, content)))
    assert note in lesson.notes
    assert list(lesson.path.parent.iterdir()) == [lesson.path]


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ('The <span style="color: red">red</span> one', "Colours"),
        ('<span style="text-decoration: overline">AB</span>', "bar over"),
        ('<span style="font-family: Symbol">a</span>', "Greek"),
        ('<font face="Symbol">a</font>', "Greek"),
        ('Well?<span style="display: none">42</span>', "hidden"),
        ('<ol type="a"><li>x</li></ol>', "numbered"),
        ("<math><mi>x</mi></math>", "MathML"),
        (r"\(\ce{H2O}\)", "KaTeX"),
    ],
)
def test_what_a_text_loses_is_listed(item, xml, text, note):
    lesson = item(xml("description", text=text))
    assert note in lesson.notes
    assert "42" not in lesson.statement


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("<div>" * 1000, "nested over"),
        ("[" * 5001, "5,000 tags"),
        ("a " * 100_001 + "b", "200,000 characters"),
    ],
    ids=["deep", "dense", "long"],
)
def test_a_text_beyond_the_limits_is_refused(refusal, xml, text, reason):
    assert reason in refusal(xml("description", text=text))
