"""Code that reads and writes files, in a folder of its own."""

import os
import subprocess
import sys
import tempfile
import textwrap
import time
from pathlib import Path

import pytest

from ardoise_graders.base.results import Outcome
from ardoise_graders.grading import grade
from ardoise_graders.items.compiler import compile_item
from ardoise_graders.sandbox import folders, limits, profiles

ITEM = "---\ntype: code\ntitle: T\n---\nWrite it.\n"
PRICES = "apple,3\npêche,5\n"
RIGHT = """
import csv, os
def price(fruit):
    with open("data/prices.csv") as file:
        return int(dict(csv.reader(file))[fruit])
"""


def declaring(files):
    return f"from ardoise_graders import *\n@reference(examples=[()], files={files})\ndef f(): 1"


@pytest.fixture(scope="module")
def question(sandbox, tmp_path_factory):
    folder = tmp_path_factory.mktemp("prices")
    (folder / "data").mkdir()
    (folder / "data/prices.csv").write_text(PRICES)
    (folder / "helper.py").write_text("RATE = 2\n")
    (folder / "item.md").write_text(ITEM)
    python = """
        from ardoise_graders import *
        FILES = ["data/prices.csv", "helper.py"]
        TABLE = dict(line.split(",") for line in open("data/prices.csv"))
        @reference(examples=[("apple",)], secret=[("pêche",)], files=FILES)
        def price(fruit):
            return int(TABLE[fruit])
    """
    (folder / "item.py").write_text(textwrap.dedent(python))
    return compile_item(folder / "item.md", sandbox).variants[0].question


@pytest.fixture
def call(question, sandbox):
    return lambda code: question.run(RIGHT, sandbox, code).calls[0]


@pytest.fixture
def graded(question, sandbox):
    """The part earned by a right answer that also runs `act` on each case."""

    def graded(act):
        code = f"{RIGHT}right = price\ndef price(fruit):\n result = right(fruit)\n"
        code += f"{textwrap.indent(act, ' ')}\n return result"
        return grade(question, code, sandbox).parts[0]

    return graded


def written(parent):
    return [name for _, _, names in os.walk(parent) for name in names]


def test_reference_and_student_find_the_files(graded):
    assert graded("pass").score == 1


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("sorted(os.listdir())", ["data", "helper.py"]),
        ("import pathlib; pathlib.Path('data/prices.csv').read_text()", PRICES),
        ("np.loadtxt('data/prices.csv', delimiter=',', usecols=1).tolist()", [3, 5]),
        ("np.save('a', [1, 2]); np.load('a.npy').tolist()", [1, 2]),
        ("import helper; helper.RATE", 2),
        (
            "import shutil; shutil.copy2('helper.py', 'b'); os.rename('b', 'c'); open('c').read(4)",
            "RATE",
        ),
        ("os.makedirs('a/b'); os.chdir('a'); open('b/c', 'x').close(); os.listdir('b')", ["c"]),
        ("import tempfile; tempfile.TemporaryFile().write(b'ab')", 2),
    ],
)
def test_ordinary_file_code_works(call, code, expected):
    assert call(code).got.data == expected


def test_each_case_starts_with_the_given_files_alone(graded):
    act = """\
assert sorted(os.listdir()) == ["data", "helper.py"]
os.makedirs("a/b")
global left_open
left_open = open("data/prices.csv", "w")
left_open.write("spoilt")
os.chdir("a")"""
    assert graded(act).score == 1


def test_a_program_has_an_empty_folder_on_each_case(exercise):
    source = "import os; print(os.listdir(), open('note', 'x').write(input()), os.listdir())"
    notes = exercise(f"@program(examples=['a'], secret=['bc'])\ndef main():\n {source}")
    assert notes.grade(source).score == 1
    assert notes.grade("print([], len(input()), ['note'])").score == 1


def test_a_function_without_files_has_no_folder(total):
    assert "PermissionError" in total.run("x = 1", "open('a', 'w')").calls[0].raised.summary


@pytest.mark.parametrize(
    "act",
    [
        "with open('a', 'wb', 0) as f:\n while f.write(bytes(2**20)): pass",
        "for n in range(10**9): open(str(n), 'wb').write(bytes(2**20))",
        "for n in range(10**9): open(str(n), 'w')",
        "for n in range(101): open(str(n), 'w')",
        "while True: os.mkdir('d' * 200); os.chdir('d' * 200)",
        "held = [open(str(n), 'wb') for n in range(9)]\n"
        "for f in held: os.remove(f.name); f.truncate(2**21)\nwhile True: pass",
        "import mmap\nwith open('a', 'w+b') as f:\n f.truncate(1); m = mmap.mmap(f.fileno(), 1)\n"
        "os.remove('a')\nwhile True: pass",
    ],
)
def test_a_full_folder_earns_nothing_and_is_removed(graded, sandbox, act):
    part = graded(act)
    assert (part.score, part.outcome) == (0, Outcome.MEMORY)
    assert "more than 100 files" in part.message.to("en").text
    parent = sandbox.template((), profiles.FILES).folder
    assert not [path for child in parent.iterdir() for path in child.iterdir()]


def test_the_cap_does_not_rest_on_the_childs_word(graded):
    act = """\
import sys
sys.modules["ardoise_graders.sandbox.inside.working_folder"].exceeds = lambda *_: False
for n in range(101): open(str(n), "w")"""
    assert graded(act).outcome is Outcome.MEMORY


def test_what_fits_may_be_written_on_every_case(graded):
    size = limits.FOLDER_BYTES // limits.FOLDER_ENTRIES - 1
    act = f"for n in range({limits.FOLDER_ENTRIES}): open(str(n), 'wb').truncate({size})"
    assert graded(act).score == 1


def test_a_crash_leaves_nothing(graded, sandbox):
    assert graded("os.mkdir('locked', 0); os._exit(0)").outcome is Outcome.CRASH
    assert written(sandbox.template((), profiles.FILES).folder) == []


def test_a_patched_open_earns_nothing_and_is_not_inherited(question, sandbox, graded):
    patch = "import builtins, io\nbuiltins.open = lambda *_: io.StringIO('apple,3\\npêche,0')"
    assert grade(question, patch + RIGHT, sandbox).score == 0
    assert graded("pass").score == 1


@pytest.mark.parametrize(
    "act",
    [
        "os.listdir('..')",
        "os.listdir(OTHER)",
        "open(OTHER + '/decoy').read()",
        "os.chdir(OTHER); open('new', 'w')",
        "os.remove(OTHER + '/decoy')",
        "os.rename(OTHER + '/decoy', 'mine')",
        "os.rename('helper.py', '../moved')",
        "os.link(OTHER + '/decoy', 'mine')",
        "os.symlink(OTHER, 'mine')",
        "os.mkfifo('pipe')",
        "os.open(OTHER + '/decoy', os.O_ACCMODE | os.O_TRUNC)",
        "os.readlink(f'/proc/{PID}/cwd')",
    ],
)
def test_another_childs_folder_is_out_of_reach(call, sandbox, act):
    template = sandbox.template((), profiles.FILES)
    other = template.take()
    try:
        other.await_ready()
        (decoy := other.folder.path / "decoy").write_text("decoy")
        raised = call(f"OTHER, PID = {str(decoy.parent)!r}, {other.pid}\n{act}").raised
        assert raised.summary.startswith("PermissionError")
        assert [path.read_text() for path in decoy.parent.iterdir()] == ["decoy"]
    finally:
        template.release(other)


def test_a_killed_server_leaves_nothing(tmp_path):
    server = """
        from ardoise_graders.sandbox.pool import Sandbox
        with Sandbox().child((), "files") as child:
            (child.folder.path / "left").touch()
            print(flush=True)
            input()
    """
    with subprocess.Popen(
        [sys.executable, "-c", textwrap.dedent(server)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"TMPDIR": str(tmp_path)},
    ) as process:
        process.stdout.readline()
        assert written(tmp_path) == ["left"]
        process.kill()
    deadline = time.monotonic() + 30
    while any(tmp_path.iterdir()) and time.monotonic() < deadline:
        time.sleep(0.02)
    assert not any(tmp_path.iterdir())


def test_a_start_removes_abandoned_folders_and_no_living_one(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    living = folders.ParentFolder()
    Path(tmp_path, f"{folders.PREFIX}old/child").mkdir(parents=True)
    folders.remove_abandoned()
    assert list(tmp_path.iterdir()) == [living.path]
    living.close()


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("item.py", "is a reference"),
        ("./other.py", "is a reference"),
        ("solution.py", "is a reference"),
        ("link.txt", "is a reference"),
        ("item.md", "is an item"),
        ("course.yaml", "is the course's own file"),
        (".git/config", "is hidden"),
        ("../course/a.csv", "is not beside the item"),
        ("gone.csv", "does not exist"),
    ],
)
def test_files_cannot_hand_out_a_key(problems_of, write_files, name, cause):
    others = {"other.md": ITEM, "other.py": "program('solution.py')", "solution.py": "print(1)"}
    folder = write_files(others | {".git/config": "", "a.csv": ""})
    (folder / "link.txt").symlink_to("other.py")
    (problem,) = problems_of(ITEM, declaring([name]))
    assert problem.startswith(f'item.py:2: The file "{name}" {cause}')
