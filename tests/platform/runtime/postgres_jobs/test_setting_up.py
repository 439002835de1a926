import subprocess
import sys
from contextlib import closing
from itertools import pairwise

import pytest
from click.testing import CliRunner

from ardoise.cli import main
from ardoise.storage.backup.restoring import restore
from ardoise.storage.backup.saving import back_up
from ardoise.storage.data_folder import DEMO_MARK
from ardoise.storage.location import URL_VARIABLE, Location

from tests.builders.rows import dump, fill_every_table

NO_FOLDER = {"ARDOISE_DATA": None}


def test_every_table_moves_to_postgresql_and_back(data, cluster, tmp_path):
    places = [
        Location(data),
        Location(None, cluster.url(cluster.create())),
        Location(tmp_path / "b"),
    ]
    with closing(places[0].connect()) as database:
        fill_every_table(database, "moving", signed_by=1)
        before = dump(database)
    for source, destination in pairwise(places):
        back_up(source, tmp_path / "file")
        restore(destination, tmp_path / "file")
        with closing(destination.connect()) as database:
            assert dump(database) == before


@pytest.mark.parametrize("scheme", ["postgres", "postgresql", "postgresql+psycopg"])
def test_a_command_needs_only_the_address(command, location, scheme):
    url = location.url.replace("postgresql", scheme, 1)
    assert "Sample Ada" in command("grades", "algebra", env={**NO_FOLDER, URL_VARIABLE: url}).stdout


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("postgresql://ardoise:hunter2@/missing?{place}", '"missing" does not exist'),
        ("postgresql://ardoise@/missing?{place}&password=hunter2", '"missing" does not exist'),
        ("postgresql://ardoise:a@hunter2@/site?{place}", "write @ as %40"),
        ("postgresql://ardoise:a@b/hunter2@/site?{place}", "write @ as %40"),
        ("postgresql://ardoise:hunter2/site?{place}", "must look like"),
        ("postgresql://ardoise:hunter2@/?{place}", "must look like"),
        ("mysql://ardoise:hunter2@/site", "must look like"),
        ("password=hunter2", "must look like"),
    ],
)
def test_a_bad_address_is_a_message_without_its_password(cluster, url, cause):
    place = cluster.url("").partition("?")[2]
    reply = CliRunner().invoke(main, ["token", "ada"], env={URL_VARIABLE: url.format(place=place)})
    assert cause in reply.stderr
    assert "hunter2" not in reply.output


def test_a_database_that_could_not_hold_all_text_is_refused(command, cluster):
    url = cluster.url(cluster.create(options="ENCODING LATIN1"))
    assert "encoding is LATIN1" in command("token", "ada", env={URL_VARIABLE: url}).stderr


def test_an_upgrade_waits_for_somewhere_to_back_up(command, release_later):
    release_later()
    assert "once with --data DIR" in command("token", "ada", env=NO_FOLDER).stderr


def test_the_demo_s_folder_never_leads_to_a_real_database(command, tmp_path):
    (tmp_path / DEMO_MARK).touch()
    assert "No account has" in command("token", "ada", "--data", tmp_path).stderr


@pytest.mark.parametrize("arguments", [["worker"], ["serve", "--no-grading"]])
def test_workers_need_postgresql(tmp_path, arguments):
    assert "needs PostgreSQL" in CliRunner().invoke(main, [*arguments, "--data", tmp_path]).stderr


def test_the_default_install_runs_and_says_what_postgresql_needs(data):
    script = f"""
import os, sys
sys.modules.update(psycopg=None, procrastinate=None)
import ardoise.cli.worker, ardoise.cli.server
from ardoise.cli import main
main(["grades", "algebra", "--data", {str(data)!r}], standalone_mode=False)
os.environ["ARDOISE_DATABASE_URL"] = "postgresql:///unused?host={data}"
main(["grades", "algebra"])
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "Sample Ada" in run.stdout
    assert "pip install '.[postgres]'" in run.stderr
