import pytest
from click.testing import CliRunner

from ardoise.cli import main


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs `ardoise` in the test's folder, after writing `files` there."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, files=None):
        for name, content in (files or {}).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return CliRunner().invoke(main, arguments)

    return run
