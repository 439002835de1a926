import csv
import io
import json
from zipfile import ZipFile

import pytest

from ardoise.runtime.course import ItemRef
from ardoise.teaching.answers.answer_files import answer_files
from ardoise.teaching.answers.archive import whole_archive, zip_chunks
from ardoise.teaching.answers.file_names import safe_name
from ardoise.teaching.classlist.roster.importing import import_people
from ardoise.teaching.classlist.roster.listing import RosterPerson
from ardoise_graders.base.results import Status
from ardoise_graders.code.runners.registry import RUNNERS

RIGHT = "def mean(v):\n    return sum(v) / len(v)  # é\n"
WRONG = "def mean(v):\n    return 0\n"


def unzipped(content):
    with ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name).decode("utf-8-sig") for name in archive.namelist()}


def test_each_student_s_folder_has_the_answer_that_counts(send, visit, command, tmp_path):
    for answer in (RIGHT, WRONG):
        send("ada", "homework/mean", answer)
    send("bob", "homework/trace", "15,0")
    send("bob", "homework/mean", "def mean(:")
    send("teacher", "homework/trace", "15")

    def files(who, query):
        return unzipped(visit(who).get(f"exports/answers?of={query}").data)

    whole = files("teacher", "homework")
    index = list(csv.DictReader(io.StringIO(whole["index.csv"])))
    assert {row["file"]: whole[row["file"]] for row in index} == {
        "Sample_Ada_ada/mean.py": RIGHT,
        "Sample_Bob_bob/trace.txt": "15,0\n",
        "Sample_Bob_bob/mean.py": "def mean(:",
    }
    assert list(index[0].values())[-3:] == ["1", "2027-03-10T13:00:00+01:00", "1"]
    assert set(files("teacher", "homework/trace")) == {"Sample_Bob_bob/trace.txt", "index.csv"}
    for hers in (files("assistant", "homework"), files("teacher", "homework&group=A")):
        assert set(hers) == {"Sample_Ada_ada/mean.py", "index.csv"}
        assert "bob" not in hers["index.csv"]
    assert visit("assistant").get("exports/answers?of=homework&group=B").status == 404
    every = files("teacher", "homework&attempts=on")
    assert every["Sample_Ada_ada/other-attempts/mean-2.py"] == WRONG

    saved = tmp_path / "saved.zip"
    command("answers", "algebra", "homework", "--all-attempts", "--output", saved)
    assert unzipped(saved.read_bytes()) == every
    assert "It has: trace, mean." in command("answers", "algebra", "homework", "nope").stderr
    assert "It has: practice, homework" in command("answers", "algebra", "nope").stderr


def test_folders_stay_apart_and_answers_are_read_as_the_zip_is_sent(
    site, people, members, store, statements
):
    names = {"a.b": "Sample", "a/b": "SAMPLE", "../up": "../../etc"}
    import_people(site, "algebra", [RosterPerson(0, *each) for each in names.items()])
    people.update({login: member.account for login, member in members().items()})
    for login in names:
        store(login, "homework/trace", Status.GRADED, 0)
    chunks = zip_chunks(site, whole_archive(site, ItemRef("algebra", "homework", "")))
    statements.clear()
    first = next(chunks)
    assert sum("submissions.answer" in each for each in statements) == 1
    assert set(unzipped(first + b"".join(chunks))) == {
        "etc_up/trace.txt",
        "Sample_a_b/trace.txt",
        "SAMPLE_a_b~2/trace.txt",
        "index.csv",
    }


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("E\u0301lise d’Arc", "Élise_d_Arc"),
        ("..\\..\\a:b", "a_b"),
        ("-rf", "rf"),
        ("NUL", "NUL_"),
        ("…", "_"),
        ("李" * 254, "李" * 26),
    ],
)
def test_a_name_is_safe_on_any_system(text, name):
    assert safe_name(text) == name


ONE, TWO = "{id: x, text: One}", "{id: y, text: Two}"


@pytest.mark.parametrize(
    ("kind", "keys", "answer", "texts"),
    [
        ("vector", "answer: [1, 2]", [1, 3], ["[1 ; 3]"]),
        ("formula", "answer: 2x\nvariables: [x]", "x + x", ["x + x"]),
        ("written", "marked_by: staff", "Because.", ["Because."]),
        ("choice", f"options: [{ONE}, {{id: y, text: Two, correct: true}}]", ["x"], ["One"]),
        ("ordering", f"steps: [{ONE}, {TWO}]\nin_order: true", ["y", "x"], ["Two\nOne"]),
        (
            "matching",
            f"pairs: [{{id: p, text: P, match: {ONE}}}, {{id: q, text: Q, match: {TWO}}}]",
            {"p": "y"},
            ["P → Two"],
        ),
        (
            "parts",
            "parts: [{id: p, type: number, answer: 1}, {id: q, type: text, answer: word}]",
            {"p": "2", "q": "other"},
            ["2", "other"],
        ),
    ],
)
def test_every_kind_reads_as_it_was_shown(question_of, kind, keys, answer, texts):
    files = list(answer_files(question_of(kind, keys), answer))
    assert [file.content.decode().strip() for file in files] == texts
    assert len({file.suffix for file in files}) == len(files)


def test_code_has_its_language_s_extension(site):
    with site.database.reading() as session:
        item = site.course_cache.course(session, "algebra").items["mean"]
    question = site.course_cache.version(item.version_id).variants[0].question

    def extension(runner, answer="x"):
        [file] = answer_files(question.model_copy(update={"runner_name": runner}), answer)
        return file.extension

    assert extension("function", json.dumps({"cells": []})) == ".ipynb"
    assert {extension(runner) for runner in RUNNERS} == {".py", ".c", ".sql"}
