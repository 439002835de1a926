import json

import pytest
from sqlalchemy import update

from ardoise.accounts.passwords import set_password
from ardoise.storage.models import Base, WorkRow
from ardoise.teaching.privacy.ownership import own_rows, signatures

from tests.builders.rows import dump, fill_every_table, marker

# A new table must be reached from `accounts`, or be listed here once it is sure to name nobody.
# Commits do name their authors, and stay: erasing says so.
ABOUT_NOBODY = set(
    """cached_courses cancellations course_commits course_files courses git_objects join_codes
    lms_columns lms_keys lms_links lms_nonces lms_platforms login_settings publications
    published_items regrades releases remarks secrets sent_forms sign_on_providers tries
    similarity_analyses versions""".split()
)
PERSONAL = set(Base.metadata.tables) - ABOUT_NOBODY


def tables_with(label, text):
    return {name for name in Base.metadata.tables if marker(label, name) in text}


def rows_of(site):
    """The notes that other rows' changes leave are not in question."""
    return {name: rows for name, rows in dump(site.database).items() if name != "stale_marks"}


def test_every_table_is_followed_or_known_to_name_nobody():
    assert {table.name for table in own_rows(1)} == PERSONAL
    assert set(Base.metadata.tables) >= ABOUT_NOBODY


def test_only_what_staff_sign_outlives_a_person():
    names = "author_id cancelled_by confirmer_id granted_by marker_id restored_by revoked_by"
    assert {column.name for column in signatures()} == {*names.split(), "accepted_by", "giver_id"}


def test_erasure_takes_all_of_one_person_and_nothing_of_another(site, people, command):
    fill_every_table(site.database, "kept", signed_by=people["teacher"].id)
    before = rows_of(site)
    fill_every_table(site.database, "gone", signed_by=people["teacher"].id)
    assert "submissions: 1" in command("person", "erase", "gone").stderr
    assert len(rows_of(site)["submissions"]) == 2
    assert command("person", "erase", "GONE", "--yes").exit_code == 0
    for name, rows in rows_of(site).items():
        assert len(rows) == len(before[name]) + (name in ABOUT_NOBODY), name
        assert set(rows) >= set(before[name]), name


def test_decisions_outlive_their_author_s_name(site, people, command):
    set_password(site, people["teacher"], "a sample password")
    fill_every_table(site.database, "kept", signed_by=people["teacher"].id)
    before = rows_of(site)
    assert "nameless account" in command("person", "erase", "teacher", "--yes").stderr
    after = rows_of(site)
    assert {name for name in after if after[name] != before[name]} == {"accounts", "enrolments"}
    [left] = [row for row in after["accounts"] if row.id == people["teacher"].id]
    assert left.password_hash is None
    assert "teacher" not in str(left).lower()
    assert "cannot be a login" in command("account", left.login, "--code").stderr


def test_erased_text_leaves_the_files(on_postgres, site, data, send, command):
    if on_postgres:
        pytest.skip("PostgreSQL's files are its own affair")
    send("ada", "practice/mean", "# Dear diary\n" * 2000)
    with site.database.writing() as session:
        # As most builds of SQLite have it.
        session.connection().exec_driver_sql("PRAGMA secure_delete = OFF")
        session.execute(update(WorkRow).values(draft='"shorter"'))
    command("person", "erase", "ada", "--yes")
    files = b"".join(path.read_bytes() for path in data.iterdir()).lower()
    assert b"sample bob" in files
    assert b"dear diary" not in files
    assert b"sample ada" not in files


def test_classmates_keep_their_marks(send, command):
    for login in ("ada", "bob"):
        send(login, "homework/trace", "15")
    heading, _, bob = command("grades", "algebra").stdout.splitlines()
    command("person", "erase", "ada", "--yes")
    assert command("grades", "algebra").stdout.splitlines() == [heading, bob]


def test_an_export_has_each_table_of_one_person(site, people, command):
    for label in ("asking", "other"):
        fill_every_table(site.database, label, signed_by=people["teacher"].id)
    exported = command("person", "export", "asking").stdout
    caches = {name for name, table in Base.metadata.tables.items() if table.info.get("cache")}
    # A file is exported whole, under "uploads". A pair is another student's affair too.
    left_out = caches | {"upload_chunks", "dismissed_pairs"}
    assert set(json.loads(exported)["tables"]) == PERSONAL - left_out
    assert tables_with("other", exported) == set()
    assert tables_with("asking", command("person", "export", "teacher").stdout) == set()


def test_an_export_has_answers_as_typed_and_no_secret(site, people, send, command):
    set_password(site, people["ada"], "a sample password")
    command("token", "ada")
    send("ada", "homework/trace", "15,0")
    exported = command("person", "export", "ada").stdout
    tables, stored = json.loads(exported)["tables"], dump(site.database)
    assert (tables["submissions"][0]["answer"], tables["results"][0]["score"]) == ("15,0", 1)
    assert stored["tokens"][0].digest not in exported
    assert "argon2" not in exported


@pytest.mark.parametrize("verb", ["export", "erase"])
def test_an_unknown_login_is_a_message(command, verb):
    assert "No account has the login 'eve'" in command("person", verb, "eve").stderr
