"""A semester played by clicks, from a zip to the registrar's file. Its people are samples."""

import io
import re
import zipfile
from datetime import UTC, datetime, timedelta
from fractions import Fraction
from math import floor

from playwright.sync_api import expect

from .clicks import answer, choose_file, download_csv, fill, follow, press, sees, submit

PASSWORD = "a sample password"
COURSE = """\
title: Sample algebra
timezone: Europe/Paris
scale: 20
assignments:
  - {{id: homework, mode: homework, due: '{due}', closes: '{closes}', late_penalty: 10%,
     attempts: 2, weight: 1, items: [trace, why]}}
  - {{id: final, mode: exam, duration: 30, access_code: K7, weight: 2, items: [rank, size]}}
"""
ITEMS = {
    "trace.md": "---\ntype: number\npoints: 4\nanswer: KEY\nsolution: Ten and five.\n---\nTrace?",
    "why.md": "---\ntype: written\npoints: 2\nmarked_by: staff\nrubric: [Idea, Style]\n---\nWhy?",
    "rank.md": "---\ntype: number\npoints: 2\nanswer: 3\n---\nWhat is the rank?",
    "size.md": "---\ntype: number\npoints: 3\nanswer: 9\n---\nWhat is the size?",
}
ZOE, LEO, NAMESAKE = "00123456", "00123458", "00123459"
CLASS_LIST = f"""\
Liste des inscrits;;;;
N° étudiant;NOM;Prénom;Courriel;Labo
{ZOE};EXEMPLE;Zoé;zoe@example.org;TP A
{LEO};MODÈLE;Léo;leo@example.org;TP B
{NAMESAKE};MODÈLE;Léo;leo2@example.org;TP B
""".encode("cp1252")

TWO_DAYS_LATE = 1 - 2 * Fraction(10, 100)
EARNED = {
    # In time through her extension, and right at her first attempt once the key is fixed.
    ZOE: (4 + Fraction(3, 2), 2 + 3),
    # He matched the wrong key, and nobody loses points. Only his saved rank is right.
    LEO: (4 * TWO_DAYS_LATE, 2),
    # Right once the key is fixed. He sat the exam on paper.
    NAMESAKE: (4 * TWO_DAYS_LATE, Fraction(7, 2)),
}


def expected_marks(number):
    """The homework out of 6, the exam out of 5, and the mark out of 20, rounded half up."""
    homework, exam = map(Fraction, EARNED[number])
    total = 20 * (1 * homework / 6 + 2 * exam / 5) / 3
    return [homework, exam, Fraction(floor(100 * total + Fraction(1, 2)), 100)]


def test_a_semester_ends_with_the_marks_computed_here(server, new_page, audit):
    now = datetime.now(UTC).replace(microsecond=0)
    course = COURSE.format(due=now - timedelta(hours=36), closes=now + timedelta(days=3))

    def visitor():
        page = new_page(locale="en-GB")
        page.goto(server.url)
        return page

    made = server.command("account", "prof", "--name", "Sample teacher", "--publisher", "--code")
    teacher = activate(visitor(), made.stdout.strip())
    follow(teacher, "Publish a new course")
    upload(teacher, course, key="14")
    codes = enrol_the_class(teacher, audit)
    zoe, leo, namesake, assistant = (
        activate(visitor(), codes[login])
        for login in ("zoe@example.org", "leo@example.org", "leo2@example.org", "assistant")
    )

    grant_zoe_more_time(teacher)
    do_the_homework(zoe, leo, namesake)
    mark_by_keyboard(assistant, audit)
    fix_the_key(teacher, course, audit)
    follow(zoe, "Ardoise")
    sees(zoe, "Your mark for it went from 0 to 4.")
    follow(leo, "Ardoise")
    sees(leo, "Your mark for it has not changed.")

    sit_through_a_lost_connection(zoe, teacher, audit)
    zoe.close()
    finish_on_another_machine(zoe_elsewhere := visitor())
    leave_without_handing_in(leo)
    release(teacher, zoe_elsewhere, audit)

    # The registrar works in French, with decimal commas.
    teacher.get_by_text("Français").click()
    enter_a_paper_exam(teacher, audit)

    expected = {number: expected_marks(number) for number in EARNED}
    assert marks_on_screen(teacher) == expected
    audit(teacher)
    follow(teacher, "Exporter")
    audit(teacher)
    assert marks_for_excel(teacher) == expected
    assert marks_for_apogee(teacher) == {number: [row[-1], 20] for number, row in expected.items()}


def activate(page, code):
    follow(page, "Activate your account")
    fill(page, {"Activation code": code, "New password": PASSWORD, "The same, again": PASSWORD})
    press(page, "Activate")
    follow(page, "Continue")
    return page


def upload(teacher, course, key):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in {"course.yaml": course, **ITEMS}.items():
            archive.writestr(f"semester/{name}", text.replace("KEY", key))
    choose_file(teacher, "The course, as a zip", "semester.zip", content.getvalue())
    press(teacher, "Check the files")
    press(teacher, "Publish the course")
    sees(teacher, "The course is published.")


def enrol_the_class(teacher, audit):
    """Returns the activation codes, by login."""
    follow(teacher, "Import a list")
    choose_file(teacher, "A CSV or xlsx file", "inscrits.csv", CLASS_LIST)
    press(teacher, "Preview the list")
    sees(teacher, "The file is not UTF-8 text.")
    teacher.get_by_label("Encoding").select_option("cp1252")
    press(teacher, "Update the preview")
    teacher.get_by_label("Labo", exact=True).select_option("group")
    press(teacher, "Update the preview")
    sees(teacher, "3 to enrol")
    audit(teacher)
    press(teacher, "Import this list")
    teacher.set_viewport_size({"width": 1440, "height": 900})
    teacher.get_by_label("Tick everyone on this page").check()
    expect(teacher.locator("[name=person]:checked")).to_have_count(4)
    follow(teacher, "Add a person")
    fill(teacher, {"Last name": "Sample assistant", "Login": "assistant", "Groups": "TP A"})
    teacher.get_by_label("Role").select_option("assistant")
    press(teacher, "Add to the class")
    follow(teacher, "Class", "Print activation codes")
    press(teacher, "Make the slips")
    expect(teacher.locator(".slips li")).to_have_count(4)
    logins = teacher.locator(".slips dd:last-child").all_inner_texts()
    return dict(zip(logins, teacher.locator(".slip-code").all_inner_texts(), strict=True))


def grant_zoe_more_time(teacher):
    zoe = "Zoé EXEMPLE (zoe@example.org)"
    follow(teacher, "Deadlines and exams")
    teacher.get_by_label("Student", exact=True).select_option(label=zoe)
    press(teacher, "Set the extra time")
    sees(teacher, "Take it away")
    follow(teacher, "Homework")
    teacher.get_by_role("combobox", name="Student or group").select_option(label=zoe)
    fill(teacher, {"Days to add": "7"})
    press(teacher, "Grant the extension")
    sees(teacher, "Revoke")


def answer_in_two_tabs(student):
    """With one attempt left. The refusal must outlast the save of the draft."""
    with student.expect_response(lambda reply: "do=save" in (reply.request.post_data or "")):
        answer(student, "16")
    tab = student.context.new_page()
    tab.goto(student.url)
    submit(student, "16", "No attempt left")
    answer(tab, "17")
    tab.keyboard.press("Enter")
    expect(tab.get_by_text("Saved", exact=True)).to_be_visible()
    expect(tab.locator("[data-trouble=refused]")).to_be_visible()
    tab.close()


def do_the_homework(zoe, leo, namesake):
    follow(zoe, "Homework")
    sees(zoe, "You have an extension.")
    follow(zoe, "Trace")
    submit(zoe, "15", "1 attempt left")
    answer_in_two_tabs(zoe)
    follow(zoe, "Homework", "Why")
    submit(zoe, "Because.", "1 attempt left")
    for student, text in ((leo, "14"), (namesake, "15")):
        follow(student, "Homework", "Trace")
        sees(student, "An answer sent now keeps 80% of its points.")
        submit(student, text, "1 attempt left")
        assert "Ten and five" not in student.content()


def mark_by_keyboard(assistant, audit):
    assistant.get_by_text("Français").click()
    assistant.get_by_role("link", name="Corriger 1 réponse").click()
    follow(assistant, "Corriger 1 réponse")
    expect(assistant.get_by_label("Idea")).to_be_focused()
    audit(assistant)
    for text, key in (("1", "Tab"), ("0,5", "Tab"), ("Too short.", "Control+Enter")):
        assistant.keyboard.type(text)
        assistant.keyboard.press(key)
    expect(assistant.locator(".rows .figure")).to_have_text("75 %")
    follow(assistant, "Notes")
    expect(assistant.get_by_role("rowheader")).to_have_text([f"Zoé EXEMPLE {ZOE}"])


def fix_the_key(teacher, course, audit):
    follow(teacher, "Publish")
    upload(teacher, course, key="15")
    follow(teacher, "See what a regrade would change")
    press(teacher, "Preview a regrade")
    up_down_same = teacher.locator(".trends strong")
    expect(up_down_same).to_have_text(["2", "1", "0"])
    audit(teacher)
    teacher.get_by_label("Nobody loses points").check()
    expect(up_down_same).to_have_text(["2", "0", "1"])
    press(teacher, "Confirm the regrade")
    sees(teacher, "1 student kept")


def start_the_exam(student):
    fill(student, {"Access code": "k7"})
    press(student, "Start the exam")
    follow(student, "Rank")


def sit_through_a_lost_connection(zoe, teacher, audit):
    follow(zoe, "Go to the exam")
    sees(zoe, "You will have 40 min.")
    audit(zoe)
    start_the_exam(zoe)
    expect(zoe.get_by_role("timer")).to_have_text(re.compile(r"^3[6-9]:"))
    zoe.context.set_offline(True)
    answer(zoe, "3")
    sees(zoe, "The server cannot be reached")
    follow(teacher, "Deadlines and exams", "Exam room")
    press(teacher, "Add for the room")
    sees(teacher, "Added: 10 min")
    zoe.context.set_offline(False)
    expect(zoe.get_by_text("Saved", exact=True)).to_be_visible()
    expect(zoe.get_by_role("timer")).to_have_text(re.compile(r"^4[6-9]:"))
    audit(zoe)
    audit(teacher)
    sees(teacher, "1 exercise begun")


def finish_on_another_machine(zoe):
    fill(zoe, {"Login": "zoe@example.org", "Password": PASSWORD})
    press(zoe, "Log me in")
    follow(zoe, "Final", "Rank")
    expect(zoe.get_by_role("textbox")).to_have_value("3")
    zoe.get_by_role("link", name="Next").click()
    sees(zoe, "What is the size?")
    expect(zoe.get_by_role("timer")).to_be_visible()
    answer(zoe, "9")
    zoe.get_by_role("link", name="Review and hand in").click()
    sees(zoe, "Answered: 2 of 2")
    zoe.get_by_text("Hand in now").click()
    press(zoe, "End my exam")
    sees(zoe, "The exam is over.")
    assert "Mark:" not in zoe.content()


def leave_without_handing_in(leo):
    follow(leo, "Go to the exam")
    start_the_exam(leo)
    answer(leo, "3")
    expect(leo.get_by_text("Saved", exact=True)).to_be_visible()
    leo.close()


def release(teacher, zoe, audit):
    follow(teacher, "Rules, extensions and release of marks")
    teacher.get_by_label("Release the marks all the same").check()
    audit(teacher)
    press(teacher, "Release the marks")
    sees(teacher, "Released by Sample teacher")
    # Her page asks the server by itself, and this spares the wait for its next turn.
    zoe.evaluate("dispatchEvent(new Event('online'))")
    sees(zoe, "Mark: 5 / 5")


def enter_a_paper_exam(teacher, audit):
    follow(teacher, "Notes")
    teacher.get_by_role("row", name=NAMESAKE).get_by_role("link").nth(2).click()
    fill(teacher, {"Points, sur 5": "3,5", "Motif": "Rendu sur papier"})
    press(teacher, "Enregistrer l’ajustement")
    expect(teacher.locator(".headline")).to_contain_text("3,5 / 5")
    audit(teacher)
    follow(teacher, "Léo MODÈLE")
    total = f"{float(expected_marks(NAMESAKE)[-1]):g}".replace(".", ",")
    expect(teacher.locator(".headline")).to_contain_text(f"{total} / 20")
    audit(teacher)
    follow(teacher, "Notes")


def figures(cells):
    """As French writes them: a decimal point fails."""
    texts = list(cells)
    assert all(re.fullmatch(r"\d+(,\d+)?", text) for text in texts), texts
    return [Fraction(text.replace(",", ".")) for text in texts]


def marks_on_screen(teacher):
    expect(teacher.locator("td.total")).to_have_count(len(EARNED))
    rows = {number: teacher.get_by_role("row", name=number) for number in EARNED}
    first_text = "links => links.map(link => link.textContent.match(/[\\d.,]+/)[0])"
    return {n: figures(row.locator("td a").evaluate_all(first_text)) for n, row in rows.items()}


def marks_for_excel(teacher):
    teacher.get_by_label("CSV pour Excel en français").check()
    header, *rows = download_csv(teacher, "Télécharger")
    columns = [header.index(title) for title in ("Homework (/6)", "Final (/5)", "Total (/20)")]
    return {row[header.index("Numéro")]: figures(row[i] for i in columns) for row in rows}


def fill_in_for_apogee(teacher, numbers):
    lines = ["Code_etudiant;Note;Bareme", *(f"{number};;" for number in numbers)]
    choose_file(teacher, "Fichier CSV d’Apogée", "apogee.csv", "\n".join(lines).encode())
    press(teacher, "Remplir le fichier")


def marks_for_apogee(teacher):
    fill_in_for_apogee(teacher, ["1"])
    sees(teacher, "Aucun de vos étudiants")
    follow(teacher, "Notes", "Exporter")
    fill_in_for_apogee(teacher, EARNED)
    sees(teacher, "Tous les étudiants ont été retrouvés.")
    _, *rows = download_csv(teacher, "Télécharger le fichier rempli")
    return {number: [Fraction(mark), Fraction(scale)] for number, mark, scale in rows}
