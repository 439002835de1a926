import sqlite3
import subprocess
import sys

import pytest

from ardoise_graders.base.problems import BrokenFiles
from ardoise_graders.base.results import verdict
from ardoise_graders.items.compiler import compile_item
from ardoise_graders.items.version import Version
from ardoise_graders.sandbox.child import Child
from ardoise_graders.values.codec import decode_trusted

from tests.builders.items import HEADER, Exercise, write_all

TABLES = """
CREATE TABLE team (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);
CREATE TABLE player (
  id INTEGER PRIMARY KEY, name TEXT NOT NULL, age INTEGER CHECK (age > 0),
  team_id INTEGER REFERENCES team ON DELETE CASCADE
);
INSERT INTO team VALUES (1, 'Red'), (2, 'Blue');
INSERT INTO player VALUES (1, 'Ann', 41, 1), (2, 'Bo', 22, 2), (3, 'Cy', 41, 1);
"""
DECLARATION = 'q = query("x.sql", database="db.sql", cpu_seconds=0.5)\n'
OLDER = "SELECT name, age FROM player WHERE age >= 30 ORDER BY age DESC, name"
NAMES = "SELECT DISTINCT name FROM player"
SIZES = "SELECT t.name, COUNT(p.id) FROM team t LEFT JOIN player p ON team_id = t.id GROUP BY t.id"
IDLE = "SELECT name FROM team t WHERE NOT EXISTS (SELECT * FROM player WHERE team_id = t.id)"
OLDEST = "SELECT name FROM player WHERE age = (SELECT MAX(age) FROM player)"
AGEING = "UPDATE player SET age = age + 1 WHERE age < 30"
ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "


@pytest.fixture(scope="module")
def sql(sandbox, tmp_path_factory):
    made = {}

    def compiled(reference, more="", tables=TABLES):
        if (key := (reference, more, tables)) not in made:
            files = {
                "item.md": "---\ntype: code\ntitle: T\n---\nWrite it.\n",
                "item.py": HEADER + DECLARATION + more,
                "x.sql": reference,
                "db.sql": tables,
            }
            folder = write_all(tmp_path_factory.mktemp("sql"), files)
            version = Version.from_bytes(compile_item(folder / "item.md", sandbox).to_bytes())
            made[key] = Exercise(version.variants[0].question, sandbox)
        return made[key]

    return compiled


@pytest.mark.parametrize(
    ("reference", "answer"),
    [
        (OLDER, "select name n, age * 1.0 from player where age > 29 order by 2 desc, 1; -- ok"),
        (NAMES, "SELECT name FROM player GROUP BY name ORDER BY name DESC;;"),
        (AGEING, "UPDATE player SET age = CASE WHEN age < 30 THEN 1 + age ELSE age END"),
        ("SELECT name FROM player ORDER BY age", "SELECT name FROM player ORDER BY age, id DESC"),
        *(
            (f"{start} {end}", f"{start}, id DESC {end}")
            for start, end in [
                ("SELECT name FROM player ORDER BY age DESC", "LIMIT 1"),
                ("SELECT name FROM player ORDER BY age", "LIMIT 1 OFFSET 1"),
                ("SELECT name FROM (SELECT * FROM player ORDER BY age", "LIMIT 2)"),
            ]
        ),
        *(
            (
                "SELECT name, COUNT(*) FROM player GROUP BY team_id",
                f"SELECT {one}(name), COUNT(*) FROM player GROUP BY team_id",
            )
            for one in ("MIN", "MAX")
        ),
    ],
)
def test_a_right_answer_passes_whatever_the_reference_leaves_open(sql, reference, answer):
    assert sql(reference).grade(answer).score == 1
    assert sql(reference).grade("SELECT name FROM team WHERE 0").score == 0


@pytest.mark.parametrize(
    ("reference", "answer", "mistake"),
    [
        (OLDER, OLDER.replace(">=", ">"), "bound"),
        (OLDER, OLDER.replace(" DESC", ""), "order"),
        (OLDER, OLDER.replace("DESC, name", "DESC"), "ties"),
        (OLDER, OLDER.replace("name, age", "age, name"), "columns_swapped"),
        (OLDER, OLDER.replace("name, age", "name"), "columns_missing"),
        (OLDER, OLDER.replace("name, age", "*"), "columns_extra"),
        (OLDER, OLDER.replace("30", "10"), None),
        (OLDER, AGEING, "changes_tables"),
        (NAMES, "SELECT name FROM player", "duplicates"),
        (SIZES, SIZES.replace("LEFT ", ""), "lost_by_join"),
        (SIZES, SIZES.replace("p.id", "*"), "nulls"),
        (IDLE, "SELECT name FROM team WHERE id NOT IN (SELECT team_id FROM player)", "nulls"),
        (OLDEST, "SELECT name FROM player WHERE age > 0 ORDER BY age DESC LIMIT 1", "ties"),
        (AGEING, AGEING.replace("<", "<="), "bound"),
        (AGEING, NAMES, "changes_nothing"),
    ],
)
def test_a_wrong_answer_is_diagnosed(sql, reference, answer, mistake):
    part = sql(reference).part(answer)
    assert (part.score, part.mistake) == (0, mistake)
    assert part.message.to("fr") != part.message.to("en")


LESSONS = """
CREATE TABLE lesson (
  id INTEGER PRIMARY KEY, is_open BOOLEAN NOT NULL, start TIME NOT NULL, day DATE NOT NULL,
  paid DATE NOT NULL, price DECIMAL(6, 2) NOT NULL, town TEXT, after INT REFERENCES lesson,
  level TEXT NOT NULL CHECK (level IN ('A', 'B', 'C'))
);
CREATE VIEW dear AS SELECT id FROM lesson WHERE price >= 90;
INSERT INTO lesson VALUES (1, 1, '08:30', '2024-03-05', '2024-03-09', 20, 'Lyon', NULL, 'A'),
  (2, 0, '14:00', '2024-05-10', '2024-07-20', 135, 'Pau', 1, 'B');
"""


@pytest.mark.parametrize(
    ("reference", "right", "wrong"),
    [
        ("is_open = 1", "is_open", "NOT is_open"),
        ("start > '12:00'", "time(start) > '12:00:00'", "start > '13:00'"),
        ("level <> 'A'", "level IN ('B', 'C')", "level = 'B'"),
        ("price > 30", "NOT price <= 30", "price >= 31"),
        ("price * 2 > 500", "price > 250", "price >= 250"),
        ("CAST(id AS NUMERIC) / 2 = 1", "id IN (2, 3)", "id = 2"),
        ('town IN ("Nice", "Pau")', "town IN ('Pau', 'Nice')", "town = 'Pau'"),
        ("id IN (SELECT id FROM dear)", "price >= 90", "price > 90"),
        ("strftime('%Y', day) = '2024'", "day LIKE '2024%'", "day >= '2024-01-01'"),
        ("day LIKE '2024-03%'", "substr(day, 1, 7) = '2024-03'", "day LIKE '%-03-%'"),
        (
            "julianday(paid) - julianday(day) > 14",
            "paid > date(day, '+14 days')",
            "paid >= date(day, '+14 days')",
        ),
    ],
)
def test_drawn_values_fit_their_column_and_reach_its_bounds(sql, reference, right, wrong):
    start = "SELECT id FROM lesson WHERE "
    exercise = sql(start + reference, tables=LESSONS)
    assert [exercise.grade(start + each).score for each in (right, wrong)] == [1, 0]


@pytest.mark.parametrize(
    ("reference", "answer", "mistake"),
    [
        (
            "SELECT id FROM lesson l WHERE NOT EXISTS (SELECT 1 FROM lesson WHERE after = l.id)",
            "SELECT id FROM lesson WHERE id NOT IN (SELECT after FROM lesson)",
            "nulls",
        ),
        (
            "SELECT id, (SELECT COUNT(*) FROM lesson WHERE after = l.id) FROM lesson l",
            "SELECT a.id, COUNT(*) FROM lesson a JOIN lesson b ON b.after = a.id GROUP BY a.id",
            "lost_by_join",
        ),
        (
            "SELECT RANK() OVER (ORDER BY price) FROM lesson",
            "SELECT ROW_NUMBER() OVER (ORDER BY price) FROM lesson",
            "ties",
        ),
        ("SELECT id FROM lesson ORDER BY id LIMIT 3", "SELECT id FROM lesson ORDER BY id", "limit"),
    ],
)
def test_a_mistake_is_named_however_the_reference_is_written(sql, reference, answer, mistake):
    assert sql(reference, tables=LESSONS).part(answer).mistake == mistake


def test_the_counterexample_is_the_smallest_database(sql):
    result = sql(OLDER).grade(OLDER.replace(">=", ">"))
    shown = verdict(result, "en")["parts"][0]["counterexample"]
    ((_, name, _, _),) = shown["tables"]["player"]
    assert shown == {"tables": shown["tables"] | {"team": []}, "expected": [[name, 30]], "got": []}


def test_drawn_databases_keep_the_constraints(sql):
    cases = sql(SIZES).question.parts[0].cases
    assert len(cases) >= 50
    for case in cases:
        connection = sqlite3.connect(":memory:")
        connection.executescript(TABLES.partition("INSERT")[0])
        for name, table in decode_trusted(case.input)[0].items():
            marks = ",".join("?" * len(table["columns"]))
            connection.executemany(f"INSERT INTO {name} VALUES ({marks})", table["rows"])
        assert not connection.execute("PRAGMA foreign_key_check").fetchall()
        connection.close()


def test_changes_are_graded_on_the_tables_afterwards(sql):
    deleting = sql("DELETE FROM team WHERE name = 'Red'")
    assert deleting.grade("DELETE FROM team WHERE name IN ('Red')").score == 1
    assert deleting.run("DELETE FROM team").calls[0].got.data == {"team": [], "player": []}
    inserting = sql("INSERT INTO team (name) VALUES ('Green')")
    assert inserting.grade("INSERT INTO team VALUES (NULL, 'Green')").score == 1
    assert inserting.part("INSERT INTO team VALUES (9, NULL)").outcome == "exception"


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ("SELECT name,\nagee FROM player", "Line 2. No column is named"),
        ("SELECT name, FROM player", "comma"),
        ("SELECT name FROM team, player", "Several tables"),
        ("SELECT name FROM player WHERE COUNT(*) > 1", "HAVING"),
        ("SELECT ‘a’", "word processor"),
        ("-- nothing", "too early"),
        ("SELECT 1; SELECT 2", "one statement"),
        ("SELECT 1\0", "refuses"),
        ("ATTACH ':memory:' AS other", "Only"),
        ("VACUUM INTO 'copy.db'", "Only"),
        ("PRAGMA writable_schema = ON", "Only"),
        ("DROP TABLE player", "Only"),
        ("COMMIT", "Only"),
        ("SELECT load_extension('x')", "Only"),
        ("SELECT random()", "Only"),
    ],
)
def test_what_cannot_be_prepared_is_invalid(sql, answer, words):
    result = sql(OLDER).grade(answer)
    assert result.status == "invalid"
    assert words in result.message.to("en").text


@pytest.mark.parametrize(
    ("answer", "outcome"),
    [
        (ENDLESS + "SELECT i, i FROM n", "wrong"),
        (ENDLESS + "SELECT MAX(i), 1 FROM n", "timeout"),
        ("SELECT zeroblob(900000000), 1", "exception"),
        ("SELECT 1, file FROM pragma_database_list", "exception"),
    ],
)
def test_runaway_statements_get_nowhere(sql, answer, outcome):
    assert sql(OLDER).part(answer).outcome == outcome


def test_the_first_row_is_not_the_maximum(sql):
    part = sql(OLDEST).part("SELECT name FROM player ORDER BY age DESC LIMIT 1")
    assert part.mistake == ("ties" if part.counterexample.expected.data else "nulls")


def test_tables_that_refer_to_each_other_are_drawn(sql):
    tables = """
        CREATE TABLE staff (id INT PRIMARY KEY, pay INT, shop TEXT NOT NULL REFERENCES shop);
        CREATE TABLE shop (code TEXT PRIMARY KEY, head INT REFERENCES staff) WITHOUT ROWID;
        INSERT INTO staff VALUES (1, 50, 'N'), (2, 70, 'N');
        INSERT INTO shop VALUES ('N', 1);
    """
    heads = "SELECT code FROM shop JOIN staff ON head = id WHERE pay > 40"
    assert sql(heads, tables=tables).part(heads.replace(">", ">=")).mistake == "bound"


def test_a_recursive_reference_survives_its_endless_mutants(sql):
    counting = ENDLESS.replace("FROM n)", "FROM n WHERE i < 3)") + "SELECT SUM(i) FROM n, team"
    assert sql(counting).grade("SELECT SUM(6) FROM team").score == 1


def test_the_students_child_is_sent_neither_the_reference_nor_its_results(sql, monkeypatch):
    exercise, sent, exchange = sql("SELECT 'xyzzy' FROM team"), [], Child.exchange

    def recorded(child, request, *limits):
        sent.append(repr(request))
        return exchange(child, request, *limits)

    monkeypatch.setattr(Child, "exchange", recorded)
    assert exercise.grade("SELECT 'xy' || 'zzy' FROM team").score == 1
    assert "zzy" in "".join(sent)
    assert "xyzzy" not in "".join(sent)


def test_any_query_runs_on_the_example_for_free(sql):
    (call,) = sql(OLDER).run("", "SELECT name FROM team ORDER BY id").calls
    assert (call.got.data, call.expected) == ([["Red"], ["Blue"]], None)
    assert sql(OLDER).run(OLDER).calls[0].passed


def test_a_declared_mistake_is_named_and_the_item_is_proved(sql):
    exercise = sql(OLDER, '@mistake(q, "Too young.")\ndef young():\n    return {">=": "<"}\n')
    assert exercise.part(OLDER.replace("age >= 30", "30 > age")).mistake == "young"
    assert exercise.findings() == []


def test_check_reports_a_mutant_that_no_database_catches(sql):
    reference = "SELECT DISTINCT name FROM team"
    (finding,) = sql(reference).findings()
    assert "x.sql:1" in finding.text
    assert sql(f"{reference} -- equivalent: names are unique").findings() == []


@pytest.mark.parametrize(
    ("reference", "tables", "words"),
    [
        ("SELECT nam FROM team", TABLES, "no such column"),
        ("SELECT date('now')", TABLES, "today"),
        ("SELECT name FROM team WHERE 0", TABLES, "No database"),
        (NAMES, "CREATE TABL x", "db.sql fails"),
        (NAMES, TABLES + "INSERT INTO player VALUES (7, 'Di', 5, 9);", "refers to no row"),
    ],
)
def test_an_authors_fault_is_named(sql, reference, tables, words):
    with pytest.raises(BrokenFiles, match=words):
        sql(reference, tables=tables)


def test_grading_does_not_load_sqlglot():
    code = "import sys, ardoise_graders.items.compiler; sys.exit('sqlglot' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
