"""What a person does on a page, by the words that they read there."""

import csv

from playwright.sync_api import expect


def follow(page, *links):
    for name in links:
        page.get_by_role("link", name=name, exact=True).first.click()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def fill(page, fields):
    for label, text in fields.items():
        page.get_by_label(label, exact=True).fill(text)


def choose_file(page, label, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.get_by_label(label).set_input_files(file)


def sees(page, text):
    expect(page.get_by_text(text).first).to_be_visible()


def download_csv(page, button):
    with page.expect_download() as started:
        press(page, button)
    lines = started.value.path().read_text(encoding="utf-8-sig").splitlines()
    return list(csv.reader(lines, delimiter=";"))


def answer(student, text):
    student.wait_for_selector(".question[data-ready]")
    student.get_by_role("textbox").fill(text)


def submit(student, text, attempts_left):
    answer(student, text)
    press(student, "Submit")
    sees(student, attempts_left)
