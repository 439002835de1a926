from playwright.sync_api import expect

COURSE = {
    "course.yaml": """\
timezone: Europe/Paris
assignments:
  - {id: final, mode: exam, duration: 30, access_code: K7, due: 2999-01-01, items: [rank, trace]}
""",
    "rank.md": "---\ntype: number\nanswer: 3\n---\nWhat is the rank?\n",
    "trace.md": "---\ntype: number\nanswer: 15\n---\nWhat is the trace?\n",
}


def test_an_exam_outlives_a_lost_connection_and_picks_up_added_time(classroom, new_page, audit):
    room = classroom(COURSE)
    course = f"{room.server.url}/courses/{room.id}"
    student, teacher = new_page(locale="en-GB"), new_page(locale="en-GB")
    student.goto(f"{course}/assignments/final")
    room.log_in(student)
    audit(student)
    student.get_by_label("Access code").fill("k7")
    student.get_by_role("button", name="Start the exam").click()
    student.get_by_role("link", name="Rank").click()
    expect(student.get_by_role("timer")).to_contain_text("29:")

    student.context.set_offline(True)
    student.locator(".typed input").fill("3")
    expect(student.get_by_text("The server cannot be reached")).to_be_visible()
    teacher.goto(f"{course}/exams/final/room")
    room.log_in(teacher, "teacher")
    teacher.get_by_role("button", name="Add for the room").click()
    expect(teacher.get_by_text("Added: 10 min")).to_be_visible()
    student.context.set_offline(False)
    expect(student.get_by_text("Saved", exact=True)).to_be_visible()
    expect(student.get_by_role("timer")).to_contain_text("39:")
    audit(student)
    audit(teacher)
    expect(teacher.get_by_text("1 exercise begun")).to_be_visible()

    student.get_by_role("link", name="Next").click()
    expect(student.get_by_text("What is the trace?")).to_be_visible()
    expect(student.get_by_role("timer")).to_be_visible()
    student.locator(".typed input").fill("15")
    student.get_by_role("link", name="Final").click()
    expect(student.get_by_text("Answered: 2 of 2")).to_be_visible()
    student.get_by_text("Hand in now").click()
    student.get_by_role("button", name="End my exam").click()
    expect(student.get_by_text("The exam is over.")).to_be_visible()

    teacher.get_by_role("link", name="release of marks").click()
    audit(teacher)
    teacher.get_by_role("button", name="Release the marks").click()
    expect(teacher.get_by_text("Released by Sample teacher")).to_be_visible()
    student.evaluate("dispatchEvent(new Event('online'))")
    expect(student.get_by_text("Mark: 2 / 2")).to_be_visible()
