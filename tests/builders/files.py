"""A course whose students hand in files, and files to hand in."""

import io

import pytest

from ardoise.coursework.files.submitting import submit_files

OUTLINE = """
title: Algebra
language: en
timezone: UTC
assignments:
  - {id: homework, mode: homework, due: 2027-03-12 18:00, attempts: 2, items: [report, project]}
  - {id: open, mode: homework, due: 2027-03-12 18:00, items: [report]}
  - {id: pairs, mode: homework, due: 2027-03-12 18:00, teams: {size: 2}, items: [report]}
  - {id: exam, mode: exam, due: 2027-03-10 18:00, items: [paper]}
"""
REPORT = """\
---
type: file
title: Report
extensions: pdf
max_size: 5 MB
points: 6
rubric: [{text: Method, points: 2}, Conclusion]
---
Hand in your report.
"""
PROJECT = "---\ntype: file\ntitle: Project\nmax_files: 6\nmax_size: 1 MB\n---\nHand it all in.\n"
FILES = {"course.yaml": OUTLINE, "report.md": REPORT, "paper.md": REPORT, "project.md": PROJECT}


def pdf(text="Sample", size=0, pages=1, script=""):
    """Each page has a line of text and a blue square. A comment pads it to `size` bytes."""
    drawing = f"BT /F 24 Tf 72 720 Td ({text}) Tj ET 0 0 1 rg 72 400 200 200 re f"
    kids = " ".join(f"{5 + page} 0 R" for page in range(pages))
    action = f"/OpenAction <</S/JavaScript/JS({script})>>" if script else ""
    page = "<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 3 0 R"
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{action}>>",
        f"<</Type/Pages/Kids[{kids}]/Count {pages}>>",
        f"<</Length {len(drawing)}>>\nstream\n{drawing}\nendstream",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
        *[f"{page}/Resources<</Font<</F 4 0 R>>>>>>"] * pages,
    ]
    body, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, content in enumerate(objects, start=1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    count = len(objects) + 1
    trailer = f"trailer\n<</Size {count}/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF\n"
    return f"{body}xref\n0 {count}\n{table}{trailer}".encode().ljust(size, b"%")


@pytest.fixture(scope="session")
def files_site(prepare_site):
    return prepare_site(FILES, None)


@pytest.fixture
def hand_in(site, people, at):
    """Submits {name: content}, and waits for the result."""

    def hand_in(login, path, files, **options):
        sent = [(name, io.BytesIO(content)) for name, content in files.items()]
        submission = submit_files(site, people[login], at(path), sent, **options)
        site.grader.wait_for(submission.id, 60)
        return submission

    return hand_in
