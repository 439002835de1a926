import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from ardoise.cli import main

MANUAL = Path(__file__).parents[3] / "docs/author/importing.md"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(content):
        Path("bank.gift").write_bytes(content)
        return CliRunner().invoke(main, ["import", "bank.gift", "--into", "algebra"])

    return run


def test_the_manuals_example_gives_what_it_shows(run):
    bank, output, item = re.findall(r"```(?:text|markdown).*\n([^`]*)```", MANUAL.read_text())
    result = run(bank.encode())
    assert (result.exit_code, result.stdout) == (0, output)
    assert Path("algebra/matrices/trace.md").read_text() == item
    assert CliRunner().invoke(main, ["check", "algebra"]).exit_code == 0


def test_it_fails_if_nothing_is_imported(run):
    result = run(b"How many? {#two}")
    assert result.exit_code == 1
    assert '"two" is not a number' in result.stdout


def test_another_encoding_gets_a_message(run):
    result = run("Été ? {T}".encode("cp1252"))
    assert result.exit_code == 1
    assert "Save it as UTF-8" in result.stderr
