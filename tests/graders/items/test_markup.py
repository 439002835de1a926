import html
import re

import pytest

from ardoise_graders.items.compiler import compile_course
from ardoise_graders.items.version import ASSET_PREFIX

LESSON = "---\ntype: lesson\n---\n"


@pytest.fixture
def render(compile_text):
    return lambda text, **files: compile_text(LESSON + text, **files).variants[0].statement.html


def maths_in(page):
    return [html.unescape(tex) for tex in re.findall(r'class="arithmatex">([^<]*)', page)]


@pytest.mark.parametrize(
    ("text", "maths"),
    [
        ("$a_2 b_8$ and $a*b*c$", [r"\(a_2 b_8\)", r"\(a*b*c\)"]),
        (r"So \(a<b\).", [r"\(a<b\)"]),
        (r"$\begin{pmatrix}1&6\\6&5\end{pmatrix}$", [r"\(\begin{pmatrix}1&6\\6&5\end{pmatrix}\)"]),
        ("$$\na\n- b < c\n$$", ["\\[\na\n- b < c\n\\]"]),
        (r"\[a_1 \\[2pt] b_1\]", [r"\[a_1 \\[2pt] b_1\]"]),
        ("Then\n$$\na_1 &\n- b_1\n$$\nholds.", ["\\[\na_1 &\n- b_1\n\\]"]),
        (r"Then \[a*b*c\] holds.", [r"\[a*b*c\]"]),
        ("$$a$$ and $$b$$", [r"\[a\]", r"\[b\]"]),
        ("| $|x|$ |\n|---|\n| $a|b$ |", [r"\(\vert{}x\vert{}\)", r"\(a\vert{}b\)"]),
        ("`$a$ $$b$$`\n\n```\n$$c$$\n```", []),
        (r"From 5 $ to 6 $, or \$7 and \$8.", []),
    ],
)
def test_maths_reaches_the_renderer_intact(render, text, maths):
    assert maths_in(render(text)) == maths


def test_tables_keep_their_cells_and_need_no_inline_style(render):
    page = render("| a | b |\n|--:|---|\n| $5 | $6 |")
    assert '<td align="right">$5</td>' in page


def test_code_is_highlighted_by_classes(render):
    assert '<span class="k">return</span>' in render("```python\nreturn 1 << n >> m\n```")


def test_a_list_may_follow_text_directly(render):
    assert render("Steps:\n- one\n- two").count("<li>") == 2


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        '<p onclick="alert(1)" style="alert" id="alert">x</p>',
        "[x](javascript:alert(1))",
        "<!-- alert: the answer is 3 -->",
        '<iframe srcdoc="alert"></iframe>',
    ],
)
def test_nothing_active_or_hidden_is_kept(render, text):
    assert "alert" not in render(text)


def test_a_dropped_tag_is_a_warning(write_files, sandbox):
    [warning] = compile_course(write_files({"a.md": LESSON + "\nA list<int>."}), sandbox).warnings
    assert str(warning).startswith("a.md:5: warning: <int> is not allowed")


@pytest.mark.parametrize(
    "text", ["![](f/right%20one.png)", "![](<f/right one.png>)", '<img src="./f/right one.png">']
)
def test_an_image_is_stored_under_a_name_that_tells_nothing(compile_text, text):
    version = compile_text(LESSON + text, files={"f/right one.png": b"pixels"})
    [(name, asset)] = version.assets.items()
    assert (asset.media_type, asset.content) == ("image/png", b"pixels")
    assert f'src="{ASSET_PREFIX}{name}"' in version.variants[0].statement.html
    assert "right" not in version.variants[0].statement.html


def test_a_link_hands_out_data_but_never_an_items_sources(compile_text, problems_of):
    assert "is not served" in problems_of(LESSON + "[b](item.py)", "KEY = 3")[0]
    text = "[a](marks.csv) [c](https://example.org/x.pdf)"
    version = compile_text(LESSON + text, "KEY = 3", files={"marks.csv": "1,2"})
    assert [asset.content for asset in version.assets.values()] == [b"1,2"]
    assert 'href="https://example.org/x.pdf"' in version.variants[0].statement.html


@pytest.mark.parametrize(
    ("address", "told"),
    [
        ("absent.png", "does not exist"),
        ("../outside.png", "outside the course's folder"),
        ("link.png", "outside the course's folder"),
        ("https://example.org/a.png", "not a file of the course"),
        ("course.yaml", "cannot be shown"),
        ("large.png", "limit of 5,000 kB"),
        ("a%00.png", "cannot be read"),
    ],
)
def test_an_unusable_image_is_an_error_at_its_line(problems_of, write_files, address, told):
    folder = write_files({"../outside.png": b"x", "large.png": bytes(5_000_001)})
    (folder / "link.png").symlink_to(folder.parent / "outside.png")
    [problem] = problems_of(f"{LESSON}Text.\n\n![]({address})")
    assert problem.startswith("item.md:6: The image")
    assert told in problem


def test_an_items_files_are_bounded_together(problems_of):
    files = {f"{n}.png": bytes([n]) * 4_500_000 for n in range(5)}
    [problem] = problems_of(LESSON + " ".join(f"![]({name})" for name in files), files=files)
    assert "over 20 MB" in problem


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ('!!! note "Mind"\n    Text', '<p class="admonition-title">Mind</p>'),
        ('<details markdown="1">\n$x$\n</details>', r'<span class="arithmatex">\(x\)</span>'),
        ("\\begin{align}a_1 &= b_1\\end{align}", r"\[\begin{align}a_1 &amp;= b_1\end{align}\]"),
        ("&#91;1](a)", "[1](a)"),
        ("- a\n    - b", "<li>a<ul>"),
    ],
)
def test_the_documented_markdown_works(render, text, shown):
    assert shown in render(text)


@pytest.mark.parametrize(
    ("written", "strict"),
    [
        ("Let $ x^2 $, $ n $ and $a_1 * b_1 $.", "Let $x^2$, $n$ and $a_1 * b_1$."),
        ("5 $ for a_b, 6 $ for c", r"5 \$ for a_b, 6 \$ for c"),
        ("Set $my_name and $other", r"Set \$my_name and \$other"),
        ("Marks:\n| a | b |\n|---|---|\n| 1 | 2 |", "Marks:\n\n| a | b |\n|---|---|\n| 1 | 2 |"),
        ("- a\n  - b\n    - c\n  - d\n- e", "- a\n    - b\n        - c\n    - d\n- e"),
        ("1. a\n   - b\n2. c", "1. a\n    - b\n2. c"),
    ],
)
def test_what_other_editors_accept_is_shown_alike(render, written, strict):
    assert render(written) == render(strict)
