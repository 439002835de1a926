import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from ardoise.cli import main
from ardoise_graders.sandbox.python_file import PythonFile

CODE = """\
# Calculé à la main, sans bibliothèque
def median(values):
    ordered = sorted(values)
    middle = len(ordered) // 2
    if len(ordered) % 2 == 1:
        return ordered[middle]
    for value in ordered[:middle]:
        print("écart", abs(value - ordered[middle]))
    return (ordered[middle - 1] + ordered[middle]) / 2
"""


@pytest.fixture
def similar(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def similar(files, *arguments):
        for name, content in files.items():
            (tmp_path / name).write_bytes(content)
        return CliRunner().invoke(main, ["similar", *arguments])

    return similar


def test_json_has_each_pair_with_its_paths_as_given_however_files_were_saved(similar, caplog):
    cells = [{"cell_type": "code", "source": ["%matplotlib inline\n", CODE]}]
    alike = {
        "./a.py": CODE.encode(),
        'b "é".PY': CODE.replace("\n", "\r\n").encode("cp1252"),
        "c.py": CODE.encode("utf-16"),
        "d.ipynb": json.dumps({"cells": cells}).encode("utf-8-sig"),
    }
    files = alike | {"empty.py": b"", "damaged.ipynb": b"{", "report.pdf": b"%PDF"}
    result = similar(files, *files, "a.py", "--json")
    names = list(alike)
    assert result.exit_code == 0
    assert [json.loads(line) for line in result.stdout.splitlines()] == [
        {"a": a, "b": b, "similarity": 1, "flagged": True}
        for place, a in enumerate(names)
        for b in names[place + 1 :]
    ]
    assert "damaged.ipynb is left out" in result.stderr
    assert "report.pdf is left out" in result.stderr
    assert "decoded" not in caplog.text


def test_the_text_shows_lines_and_comments_but_not_the_starter(similar):
    files = dict.fromkeys(["a.py", "b.py", "starter.py"], CODE.encode())
    shown = similar(files, "a.py", "b.py").stdout
    assert "100%  a.py  b.py\n      lines 2-9 = 2-9\n" in shown
    assert "same comment: 'Calculé à la main, sans bibliothèque'" in shown
    result = similar(files, "a.py", "b.py", "--starter", "starter.py")
    assert result.stdout == "Files: 2. Flagged pairs: 0.\n"
    assert "too short" in result.stderr


def test_the_parsers_are_loaded_only_in_their_own_sandbox(sandbox):
    check = "import sys; assert not [name for name in sys.modules if 'tree_sitter' in name]"
    subprocess.run([sys.executable, "-c", f"import ardoise.cli.similar; {check}"], check=True)
    with sandbox.child() as child:
        file = PythonFile(child, check)
        file.compile({})
        assert file.load(5).ending == "returned"
