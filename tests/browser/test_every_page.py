"""What must hold on each kind of page: WCAG 2.2 AA, a phone's width, and a light download."""

import pytest

BUDGET_BYTES = 250_000
LONG_FORMULA = " ".join(f"x_{{{index}}}^2" for index in range(60))  # With nowhere to break.
FILES = {
    "course.yaml": "title: Cours\nlanguage: fr\ntimezone: UTC\nassignments:\n"
    "  - {id: practice, title: Bases, items: [lesson, card, number, code]}\n"
    "  - {id: homework, title: Devoir, mode: homework, due: 2099-01-01, items: [other]}\n",
    "lesson.md": f"---\ntype: lesson\ntitle: Leçon\n---\n## Somme\n\n$${LONG_FORMULA}$$\n\n"
    "| a | b |\n|--|--:|\n| 1 | $x$ |\n\n```python\ndef f(x):  # rien\n    return 'a', 1\n```\n",
    "card.md": "---\ntype: card\ntitle: Carte\nsolution: Verso.\n---\nRecto.\n",
    "number.md": "---\ntype: number\ntitle: Nombre\nanswer: 1\nhints: [Un.]\n"
    "solution: $1$\n---\nQue vaut $e^0$ ?",
    "other.md": "---\ntype: number\ntitle: Autre\nanswer: 2\n---\nDeux ?\n",
    "code.md": "---\ntype: code\ntitle: Code\n---\nRenvoyez $M$.\n",
    "code.py": "from ardoise_graders import reference\n"
    "@reference(examples=[([[1, 2], [3, 4]],)])\ndef f(M):\n    return M\n"
    "@reference(examples=[(1,)])\ndef g(x):\n    return x\n",
}
WRONG = "def f(M):\n    print('a')  # b\n    return [[1, 2], [3, 5]]\ndef g(x):\n    return x / 0"


@pytest.fixture(scope="module")
def course(classroom):
    return classroom(FILES)


def press(page, name):
    page.get_by_role("button", name=name).click()
    page.wait_for_selector(".question:not([aria-busy])")


def test_the_doors_are_accessible(page, server, audit):
    for path in ("/login", "/activate", "/nowhere"):
        page.goto(server.url + path)
        audit(page)


def test_a_students_and_a_teachers_pages_are_accessible(page, course, audit):
    course.open(page, "lesson")
    page.wait_for_selector(".arithmatex.display .katex")
    audit(page)
    course.open(page, "card")
    press(page, "Retourner")
    audit(page)
    course.open(page, "number")
    page.get_by_label("Votre réponse").fill("1")
    for name in ("Indice", "Soumettre", "solution"):
        press(page, name)
    audit(page)
    course.open(page, "code")
    page.locator(".cm-content").fill(WRONG)
    for name in ("Soumettre", "Exécuter les exemples"):
        press(page, name)
    audit(page)
    for link in ("Bases", "Cours"):
        page.get_by_role("link", name=link, exact=True).click()
        page.wait_for_load_state()
        audit(page)

    course.log_in(page, "teacher")
    links = [page.get_by_role("link", name=name) for name in ("Voir les notes", "Bases")]
    for link in (*links, page.locator("td a.wrong"), page.locator("a[href*='/submissions/']")):
        link.first.click()
        page.wait_for_load_state()
        audit(page)


def test_a_page_with_no_code_is_light_and_loads_no_editor(page, course):
    course.open(page, "number")
    sizes = page.evaluate(
        "performance.getEntriesByType('resource').map(r => [r.name, r.encodedBodySize])"
    )
    sizes = {name: size for name, size in sizes if name.endswith((".js", ".css"))}
    assert [name for name in sizes if "/code-" in name] == []
    assert any("/katex-" in name for name in sizes)
    assert 0 < min(sizes.values()) < sum(sizes.values()) < BUDGET_BYTES
