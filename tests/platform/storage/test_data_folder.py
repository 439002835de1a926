import stat

import pytest

from ardoise.errors import CannotProceed
from ardoise.site import open_site


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_everything_is_private_to_its_owner(tmp_path, sandbox):
    folder = tmp_path / "made by hand ?%#"
    folder.mkdir(mode=0o755)
    with open_site(folder, sandbox):
        assert mode(folder) == 0o700
        assert [mode(path) for path in folder.iterdir()] == [0o600] * 4


def test_a_folder_that_holds_other_things_keeps_its_mode(tmp_path, sandbox):
    (tmp_path / "notes.txt").touch()
    tmp_path.chmod(0o755)
    with open_site(tmp_path, sandbox):
        assert mode(tmp_path) == 0o755


def test_each_folder_keeps_a_key_of_its_own(tmp_path, sandbox):
    def key(name):
        with open_site(tmp_path / name, sandbox) as site:
            return site.secret_key

    assert key("one") == key("one") != key("other")


def test_an_emptied_key_is_never_used(data, sandbox):
    (data / "secret-key").write_text("")
    with pytest.raises(CannotProceed, match="damaged"), open_site(data, sandbox):
        pass
