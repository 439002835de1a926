from ardoise.publishing.publish import publish_folder

ADDRESS = "/api/v1/courses/algebra/assignments/practice/exercises/slope/submissions"


def test_a_formula_is_graded_through_the_api(site, course_folder, edit, api):
    (course_folder / "slope.md").write_text(
        "---\ntype: formula\nvariables: [x]\nanswer: 2x + 1\n---\nWhich?\n"
    )
    edit("course.yaml", "[mean, double,", "[slope, mean, double,")
    publish_folder(site, course_folder, has_consent=True)
    right, ambiguous, huge = (
        api("ada").post(ADDRESS, json={"answer": text}) for text in ("1+x+x", "1/2x", "9^9^9^9")
    )
    assert (right.json["score"], right.json["reading"]) == (1, "1 + x + x")
    assert (ambiguous.status_code, ambiguous.json["status"]) == (422, "invalid")
    assert huge.json["status"] == "invalid"
