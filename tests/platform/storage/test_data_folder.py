import stat

import pytest

from ardoise.base.errors import StorageUnavailable
from ardoise.runtime.site import open_site
from ardoise.storage.secret_key import secret_key


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_everything_is_private_to_its_owner(tmp_path, sandbox):
    folder = tmp_path / "made by hand ?%#"
    folder.mkdir(mode=0o755)
    with open_site(folder, sandbox):
        assert mode(folder) == 0o700
        assert [mode(path) for path in folder.iterdir()] == [0o600] * 3


def test_a_folder_that_holds_other_things_keeps_its_mode(tmp_path, sandbox):
    (tmp_path / "notes.txt").touch()
    tmp_path.chmod(0o755)
    with open_site(tmp_path, sandbox):
        assert mode(tmp_path) == 0o755


def test_a_copy_that_others_could_read_becomes_private(data, sandbox):
    (data / "ardoise.sqlite3").chmod(0o664)
    with open_site(data, sandbox):
        assert {mode(path) for path in data.iterdir()} == {0o600}


def test_each_site_keeps_a_key_of_its_own(location, nowhere, open_at):
    def key(where):
        with open_at(where) as site:
            return site.secret_key

    assert key(nowhere) == key(nowhere) != key(location)


def test_nothing_is_accepted_into_a_file_that_has_gone(data, sandbox):
    with open_site(data, sandbox) as site:
        away = data.rename(data.with_name("away"))
        with pytest.raises(StorageUnavailable, match="moved"), site.database.writing():
            pass
        away.rename(data)
        assert secret_key(site.database) == site.secret_key
