import pytest

from ardoise.authoring.checking import check_path
from ardoise.base.errors import CannotProceed
from ardoise_graders.items.compiler import compile_course

FRENCH = "Quelle est la valeur du nombre ? {#4.303}"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_any_names_give_distinct_files_inside_the_folder(import_text, tmp_path, sandbox):
    names = ["Été", "ete", "ETE", "../../x", "x" * 500, "x" * 501, "数学", "...", "NUL", "a\x1b[2J"]
    bank = "$CATEGORY: ../../.git\n\n" + "\n\n".join(f"::{name}::Q {{T}}" for name in names)
    report = import_text(bank, into=tmp_path / "course")
    assert [kept.path.stem for kept in report.kept] == [
        *("ete", "ete-2", "ete-3", "x", "x" * 60, "x" * 60 + "-2"),
        *("question", "question-2", "nul-question", "a-2j"),
    ]
    assert {kept.path.parent for kept in report.kept} == {tmp_path / "course/category/category/git"}
    assert check_path(tmp_path / "course", sandbox).problems == ()


def test_importing_again_changes_nothing(import_text, tmp_path):
    bank, folder = f"{FRENCH}\n\n{FRENCH}", tmp_path / "course"
    import_text(bank, into=folder)
    before = contents(folder)
    assert [kept.is_new for kept in import_text(bank, into=folder).kept] == [False, False]
    assert contents(folder) == before


def test_files_and_ids_already_in_the_course_are_left_alone(import_text, tmp_path):
    folder = tmp_path / "course"
    (folder / "new").mkdir(parents=True)
    (folder / "course.yaml").write_text("language: fr\n")
    (folder / "other.md").write_text("---\ntype: lesson\nid: q\n---\n")
    (folder / "new/q-2.md").write_text("Notes")
    (folder / "new/q-3.py").write_text("")
    before = contents(folder)
    report = import_text("::Q::What is it? {T}", into=folder / "new")
    assert (report.kept[0].path.name, report.language, report.needs_listing) == (
        "q-4.md",
        "fr",
        True,
    )
    assert before.items() < contents(folder).items()


def test_nothing_is_written_through_a_link(import_text, tmp_path):
    for name in ("course", "elsewhere"):
        (tmp_path / name).mkdir()
    (tmp_path / "course/algebra").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(CannotProceed, match="symbolic link"):
        import_text("$CATEGORY: Algebra\n\nQ {T}", into=tmp_path / "course")
    assert contents(tmp_path / "elsewhere") == {}


def test_a_french_bank_makes_a_french_course_with_its_items_in_practice(item, sandbox):
    number = item(FRENCH)
    assert number.score("4,303") == 1
    [practice] = compile_course(number.path.parent, sandbox).outline.assignments
    assert (practice.id, practice.items) == ("practice", (number.path.stem,))


def test_the_language_can_be_chosen(item):
    assert item(FRENCH, language="en").result("4,303").status == "invalid"
    assert item("What is the number? {#4.303}", language="fr").score("4,303") == 1


def test_the_language_of_a_course_is_never_changed(import_text, tmp_path):
    import_text("What is it? {T}", into=tmp_path / "course")
    assert import_text(FRENCH, into=tmp_path / "course").language == "en"
    with pytest.raises(CannotProceed, match="new folder"):
        import_text(FRENCH, into=tmp_path / "course", language="fr")
