"""The three people whom Ardoise serves, on the bundled course."""

import csv
import re
import shutil

import pytest
from playwright.sync_api import expect

UNCENTRED = """import numpy as np

def covariance(points):
    X = np.array(points, dtype=float)
    return X.T @ X / len(X)

def puissance_iteree(S, iterations):
    return inconnu
"""
RIGHT = """import numpy as np

def covariance(points):
    X = np.array(points, dtype=float)
    X = X - X.mean(axis=0)
    return X.T @ X / len(X)

def puissance_iteree(S, iterations):
    S, v = np.array(S), np.ones(len(S))
    for _ in range(iterations):
        v = S @ v / np.linalg.norm(S @ v)
    return v @ S @ v, v
"""
NEW_ITEM = "---\ntype: number\ntitle: Une trace\nanswer: 15\n---\nQue vaut $10 + 5$ ?\n"


@pytest.fixture
def course(classroom, bundled_course, tmp_path_factory):
    """The bundled files that these journeys use, as one practice assignment."""
    stems = ("composante-principale", "plus-grande-valeur-propre")
    folder = tmp_path_factory.mktemp("journeys")
    shutil.copytree(bundled_course / "figures", folder / "figures")
    (folder / "a").mkdir()
    for path in (path for stem in stems for path in bundled_course.glob(f"*/{stem}.*")):
        shutil.copy(path, folder / "a")
    listed = f"assignments:\n  - {{id: practice, title: ACP, items: [{', '.join(stems)}]}}\n"
    (folder / "course.yaml").write_text(f"title: Cours\nlanguage: fr\n{listed}")
    return classroom(folder)


def submit_code(page, source):
    page.locator(".cm-content").fill(source)
    page.get_by_role("button", name="Soumettre").click()


def submit_number(page, course, text):
    course.open(page, "plus-grande-valeur-propre")
    page.get_by_label("Votre réponse").fill(text)
    page.keyboard.press("Enter")
    page.wait_for_selector(".verdict")


def test_a_student_goes_from_a_mistake_to_full_marks(page, course):
    course.log_in(page)
    page.get_by_role("link", name="Commencer").click()
    page.wait_for_selector("[data-ready] .katex")
    loads = []
    page.on("load", loads.append)

    submit_code(page, UNCENTRED)
    covariance, power = page.locator(".part").nth(0), page.locator(".part").nth(1)
    expect(covariance).to_contain_text("centrés")
    expect(covariance.locator(".got .array mark").first).to_contain_text("diffère")
    expect(power).to_contain_text("NameError")
    expect(page.locator(".failing-line")).to_have_text("    return inconnu")

    covariance.get_by_role("button", name="Exécuter ce cas").click()
    expect(page.locator(".run .got")).to_be_visible()
    expect(page.get_by_label("propre appel")).to_have_value(re.compile(r"covariance\(\[\["))

    page.locator(".cm-content").fill(RIGHT)
    page.keyboard.press("Control+Enter")
    expect(page.locator(".run header")).to_contain_text(re.compile(r"(\d) sur \1"))
    page.get_by_role("button", name="Soumettre").click()
    expect(page.locator(".verdict.right")).to_contain_text("100")
    assert loads == []

    page.get_by_text("2 soumissions").click()
    page.locator(".history a").last.click()
    page.get_by_role("button", name="Remplacer mon brouillon").click()
    expect(page.locator("[data-ready] form .cm-content")).to_contain_text("inconnu")

    submit_number(page, course, "14,0")
    page.get_by_role("link", name="Cours").click()
    expect(page.get_by_text("Vous êtes à jour")).to_be_visible()


def test_a_teacher_opens_a_cell_and_downloads_the_marks(new_page, course):
    student, teacher = new_page(), new_page()
    course.open(student, "composante-principale")
    submit_code(student, RIGHT.replace("return v @ S @ v, v", "return 0, v"))
    student.wait_for_selector(".verdict.partial")

    course.log_in(teacher, "teacher")
    teacher.get_by_role("link", name="Voir les notes").click()
    teacher.get_by_role("link", name="Exporter").click()
    teacher.check("[name=layout][value='grades.csv']")
    with teacher.expect_download() as download:
        teacher.get_by_role("button", name="Télécharger", exact=True).click()
    teacher.go_back()
    [row] = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert row["name"] == "Sample student"
    expect(teacher.locator("td.total")).to_have_text(row["total"].replace(".", ","))
    assert float(row["total"]) > 0

    teacher.locator("td a.partial").click()
    teacher.locator("a[href*='/submissions/']").first.click()
    expect(teacher.locator(".cm-content")).to_contain_text("return 0, v")
    expect(teacher.locator(".counterexample")).to_contain_text("Attendu")


def test_staff_add_an_exercise_with_no_restart_and_a_broken_one_changes_nothing(page, classroom):
    course = classroom({"first.md": NEW_ITEM.replace("Une trace", "La première")})
    course.log_in(page)
    page.locator(".rows a").click()
    titles = page.locator(".rows .title")

    (course.folder / "trace.md").write_text(NEW_ITEM, encoding="utf-8")
    assert course.server.command("publish", course.folder).returncode == 0
    page.reload()
    expect(titles).to_have_text(["La première", "Une trace"])

    broken = NEW_ITEM.replace("Une trace", "Autre").replace("15", "15\ntolerence: 1")
    (course.folder / "trace.md").write_text(broken, encoding="utf-8")
    refused = course.server.command("publish", course.folder)
    assert refused.returncode == 1
    assert re.search(r'trace.md:5: .*"tolerance"', refused.stderr)
    page.reload()
    titles.get_by_text("Une trace").click()
    page.locator("[data-ready] .typed input").fill("15")
    page.keyboard.press("Enter")
    expect(page.locator(".verdict.right")).to_be_visible()
