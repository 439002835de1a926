"""The bundled course's figures and drawings, against values worked out beforehand."""

import shutil

import pytest
from playwright.sync_api import expect

FIGURES = ["angle-de-projection", "variance-par-direction", "eboulis", "centrage", "unites"]
EXERCISES = ["composante-principale", "recommandation", "analogies"]
LESSON = "---\ntype: lesson\n---\n$x^2$\n\n![[vector]]\n\n![[pipeline-sans-fuite]]\n\n"
PHONE = {"viewport": {"width": 375, "height": 800}, "has_touch": True, "color_scheme": "dark"}


@pytest.fixture(scope="module")
def course(classroom, bundled_course, tmp_path_factory):
    folder = tmp_path_factory.mktemp("figures")
    shutil.copytree(bundled_course / "figures", folder / "figures")
    (folder / "a").mkdir()
    for name in [*EXERCISES, "pipeline-sans-fuite"]:
        for path in bundled_course.glob(f"*/{name}.*"):
            shutil.copy(path, folder / "a")
    (folder / "vector.md").write_text("---\ntype: vector\nanswer: [1, 2]\n---\n$v$ ?")
    images = "\n\n".join(f"![{name}](figures/{name}.js)" for name in FIGURES)
    (folder / "lesson.md").write_text(LESSON + images)
    return classroom(folder)


def open_lesson(page, course):
    course.open(page, "lesson")
    expect(page.locator("[data-state=shown]")).to_have_count(len(FIGURES))
    return [page.get_by_title(name, exact=True).content_frame for name in FIGURES]


def reads(figure, *values):
    """The figure's readouts, with None for any that does not matter."""
    for index, value in enumerate(values):
        if value is not None:
            expect(figure.locator("dd").nth(index)).to_have_text(value)


def slide(figure, value, index=0):
    figure.get_by_role("slider").nth(index).fill(str(value))


def press(figure, name, role="button"):
    figure.get_by_role(role, name=name).press("Space")


def check_projection(figure):
    reads(figure, "21,00", "14,00", "35,00", "30,00", "65,00", "49,00 + 16,00")
    press(figure, "Meilleur axe")
    reads(figure, "30,00", "5,00", "35,00", "30,00", "65,00", "64,00 + 1,00")
    expect(figure.get_by_role("slider").first).to_have_attribute("aria-valuetext", "36,87°")
    slide(figure, 8, index=1)
    reads(figure, None, None, None, None, "40,00", "36,00 + 4,00")
    press(figure, "Pire axe")
    reads(figure, "5,00", "30,00", "35,00")
    slide(figure, 44)
    figure.get_by_role("slider").first.press("ArrowRight")
    reads(figure, "29,50", "5,50", "35,00")
    slide(figure, 90)
    reads(figure, "14,00", "21,00", "35,00")


def check_direction(figure):
    for angle, variance in [(45, "3,500"), (90, "4,000"), (0, "1,000")]:
        slide(figure, angle)
        reads(figure, None, variance, "4,303", "0,697")
    press(figure, "Premier axe")
    reads(figure, "(0,29 ; 0,96)", "4,303")
    press(figure, "plat", "radio")
    press(figure, "Second axe")
    reads(figure, None, "0,000", "2,000", "0,000")


def check_scree(figure):
    for k, *readouts in [(2, "75,56 %", "2,2", "non"), (3, "91,11 %", "0,8", "oui")]:
        slide(figure, k)
        reads(figure, *readouts)
    press(figure, "nuage incliné", "radio")
    reads(figure, "100 %", "0")
    slide(figure, 1)
    reads(figure, "86,06 %", "0,697", "non")
    press(figure, "points alignés", "radio")
    reads(figure, "100 %", "0", "oui")


def check_centring(figure):
    for shift, angle in [(5, "2,6°"), (10, "0,59°"), (2, "31,72°")]:
        slide(figure, shift)
        reads(figure, "73,15°", angle)
    press(figure, "Centrer le nuage")
    reads(figure, "73,15°", "73,15°", "0°")


def check_units(figure):
    reads(figure, "45°", "3", "0,333")
    slide(figure, 5)
    reads(figure, "85,41°", "167,74", "0,596")
    figure.get_by_role("slider").press("End")
    reads(figure, "89,54°", "16\u202f667,73", "0,6", "99,996 %")
    press(figure, "Centrer-réduire", "checkbox")
    reads(figure, "45°", "1,8", "0,2", "90 %")


def check_weight(page, loaded):
    code = [one for name, one in loaded.items() if name.endswith((".js", ".css"))]
    assert any(name.startswith("katex") for name in loaded)
    assert sum(int(reply.headers["content-length"]) for reply in code) < 250_000
    scripts = [page.request.get(reply.url).text() for reply in code if reply.url.endswith(".js")]
    assert not any("cm-content" in script for script in scripts)


def test_a_light_lesson_with_no_editor_has_figures_that_match_the_checkpoints(page, course):
    loaded = {}
    page.on("response", lambda reply: loaded.setdefault(reply.url.rpartition("/")[2], reply))
    figures = open_lesson(page, course)
    check_weight(page, loaded)
    checks = [check_projection, check_direction, check_scree, check_centring, check_units]
    for check, figure in zip(checks, figures, strict=True):
        check(figure)


def test_figures_fit_a_phone_and_answer_a_finger(new_page, course, violations):
    page = new_page(**PHONE)
    projection, *_ = open_lesson(page, course)
    chart = projection.get_by_role("img")
    projection.owner.scroll_into_view_if_needed()
    centre = chart.locator("circle").last.bounding_box()
    chart.tap(
        position={"x": centre["x"] + centre["width"] / 2 - chart.bounding_box()["x"], "y": 30}
    )
    reads(projection, "14,00", "21,00")
    for frame in page.frames:
        assert frame.evaluate("document.documentElement.scrollWidth <= innerWidth")
    for frame in page.frames[1:]:
        frame.frame_element().scroll_into_view_if_needed()
        assert violations(frame) == []


def run(page, source):
    page.locator(".cm-content").fill(source)
    page.evaluate("document.querySelector('.drawing')?.remove()")
    page.keyboard.press("Control+Enter")
    drawing = page.locator(".drawing [data-state=shown] iframe").content_frame
    return [drawing.get_by_role("region", name=name) for name in ("Votre code", "Résultat attendu")]


def test_the_student_s_axis_is_drawn_beside_the_right_one(page, course):
    course.open(page, "composante-principale")
    source = "def covariance(p): return [[1]]\ndef puissance_iteree(S, k): return "
    own, right = run(page, source + "21, [[-1], [0]]")
    expect(own).to_contain_text("λ = 21 et v = (−1,00 ; 0,00), à 0°")
    expect(right).to_contain_text("λ = 30 et v = (0,80 ; 0,60), à 36,87°")
    for result in ("1 / 0", "float('nan'), [1, 0]", "1, [0, 0]", "{'0': '<b>'}"):
        own, right = run(page, source + result)
        expect(own).to_contain_text("Rien à dessiner")
        expect(right).to_contain_text("λ = 30")
    page.fill("[name=expression]", "covariance([])")
    page.press("[name=expression]", "Enter")
    expect(page.locator(".drawing")).to_have_count(0)


def test_the_student_s_ratings_are_drawn_beside_the_right_ones(page, course, violations):
    course.open(page, "recommandation")
    own, right = run(page, "def mise_a_jour(notes, fixes, gamma): return [0] * len(notes)")
    expect(own.locator(".predicted")).to_have_text(["3,05"] * 6)
    gaps = ["1,57", "4,58", "2,66", "3,48", "1,79", "1,18"]
    expect(right.locator(".predicted")).to_have_text(gaps)
    assert violations(page.frames[-1]) == []


def test_the_student_s_words_are_drawn_as_text(page, course, violations):
    course.open(page, "analogies")
    own, right = run(page, "def cosinus(a, b): return b[3]\ndef analogie(*_): return '<b>\"x'")
    expect(own.get_by_role("listitem").first).to_have_text("pomme1,000")
    expect(own).to_contain_text('« <b>"x »')
    expect(right.get_by_role("listitem").first).to_have_text("reine0,973")
    expect(right).to_contain_text("« reine »")
    assert violations(page.frames[-1]) == []
