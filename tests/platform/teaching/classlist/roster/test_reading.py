import io

import openpyxl
import pytest

from ardoise.teaching.classlist.roster.columns import find_layout
from ardoise.teaching.classlist.roster.listing import list_people
from ardoise.teaching.classlist.roster.tables import (
    MAX_FILE_BYTES,
    BadRoster,
    NeedsEncoding,
    read_tables,
)

ZOE = ("zoe@example.org", "Zoé Exemple", "007", ("TP A",))


def read(content, name="class.csv", encoding=None):
    content = content.encode() if isinstance(content, str) else content
    people = list_people(find_layout(read_tables(content, name, encoding))).people
    return [(person.login, person.name, person.number, person.groups) for person in people]


def workbook(*sheets, number_format="General"):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
        sheet["A2"].number_format = number_format
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        "login,name,number,group\nzoe@example.org,Zoé Exemple,007,TP A",
        "\ufeffLogin\tName\tNumber\tGroup\r\n"
        " Zoe@Example.org\u200b\tZoe\u0301  Exemple\t007\tTP A\r\n",
        'sep=|\rlogin|name|number|group\rzoe@example.org|Zoé Exemple|="007"|TP\u00a0A\r',
        "Inscrits, 2027;;\n;;\nN° étudiant;NOM;Prénom;Courriel;Groupe\n"
        "007;Exemple;Zoé;zoe@example.org ;TP A;;\n;;\nTotal;1\nÉdité le 3 mars\n",
        'First name, Last name, ID number, Email address, Groups, Notes\n"Zoé", "Exemple", 007, '
        'zoe@example.org, "TP A", "two, short\nlines, here"\n',
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz\n,,,,,Manual Posting\n"
        '  Points Possible,,,,,20\n"Exemple, Zoé",1,007,zoe@example.org,TP A,\n'
        '"Student, Test",2,,0f3a,TP A,\n',
        "LastName,FirstName,ID,SIS User ID,SIS Login ID,Section\n  Points Possible,,,,,\n"
        "Exemple,Zoé,1,007,zoe@example.org,TP A\nStudent,Test,2,,0f3a,TP A\n",
        "Code de l’étudiant;Nom usuel;Nom patronymique;Prénom(s);Mail tuteur;"
        "Adresse mail universitaire;Groupe de TP\n"
        "007;;Exemple;Zoé;t@example.org;zoe@example.org;TP A\n",
        "Identifiant,Nom complet,Numéro Apogée,Adresse de courriel,Groupe\n"
        "Participant 12,Zoé Exemple,007.0,zoe@example.org,TP A\n",
        "Student's Surname,Full name,Student ID Number,University e-mail,Lab group\n"
        "Exemple,Zoé Exemple,007,zoe@example.org,TP A\n",
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(text):
    assert read(text) == [ZOE]


def test_the_login_falls_back_on_the_address_then_the_number():
    text = "login,email,number,name\nzoe,z@example.org,1,Z\n,y@example.org,2,Y\n,,03,X\n"
    assert [person[0] for person in read(text)] == ["zoe", "y@example.org", "03"]


def test_one_row_for_each_group_is_one_person():
    text = 'login,name,group\nzoe,Zoé,B\nzoe,Zoé,"A, C"\n'
    assert read(text) == [("zoe", "Zoé", "", ("A", "B", "C"))]


def test_a_bare_id_is_the_number_only_when_nothing_else_identifies():
    assert read("ID;Nom\n20 190 001;Zoé\n") == [("20190001", "Zoé", "20190001", ())]
    assert read("ID;Nom;Login\n1;Zoé;zoe\n") == [("zoe", "Zoé", "", ())]


def test_groups_are_read_as_each_platform_words_them():
    assert read("Login\tGroups\nzoe\tNo groups\n") == [("zoe", "", "", ())]
    canvas = 'SIS User ID,Section\n1,A\n2,A and B\n3,"A, B, and C"\n4,Data and Society\n'
    groups = [("A",), ("A", "B"), ("A", "B", "C"), ("Data and Society",)]
    assert [person[3] for person in read(canvas)] == groups


def test_a_workbook_keeps_the_zeros_that_it_shows():
    rows = [["Number", "Email", "Name", "Group"], [7.0, "zoe@example.org", "Zoé Exemple", "TP A"]]
    assert read(workbook([["Read me"]], rows, number_format="000"), "CLASS.XLSX") == [ZOE]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_another_encoding_is_asked_for_and_never_guessed(encoding):
    content = "login,name\nzoe,Zoé\n".encode(encoding)
    with pytest.raises(NeedsEncoding):
        read(content)
    assert read(content, encoding=encoding) == [("zoe", "Zoé", "", ())]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "No row names a column"),
        ("zoe,Zoé\nleo,Léo\n", "Add a header"),
        ("login,name\n", "Nobody is listed"),
        ("login,name,login\na,A,b\n", "Line 1: two columns are named 'login'"),
        ("login,name\na,Exemple, Zoé\n", "Line 2: more cells"),
        ('login,name\na,"A\nb,B\n', "Line 2: a quotation mark"),
        ('login,name\na,"A\nb,"B"\nc,C\n', "Line 2: a quotation mark"),
        ("login,name\na,A\0\n", "Line 2: a NUL character"),
        ("login,name,role\na,A,boss\n", "Line 2: 'boss' is not a role"),
        ("login,name\na,A\nA,B\n", "Line 3: a is also on line 2"),
        ("login,name\na b,A\n", "Line 2: 'a b' cannot be a login"),
        ("email,name\nnone,A\n", "Line 2: 'none' is not an e-mail address"),
        ("email,name\n,Zoé Exemple\n", "Line 2: no login"),
        ("number;name\n2,01E+11;A\n", "Line 2: a spreadsheet rounded"),
        (f"login,name\na,{'A' * 255}\n", "Line 2: a cell is longer"),
    ],
)
def test_a_doubtful_list_is_refused_with_its_cause(text, cause):
    with pytest.raises(BadRoster, match=cause):
        read(text)


def test_a_file_that_is_not_one_list_gets_one_clear_message():
    sheet = [["login"], ["zoe"]]
    for content, name, cause in [
        (workbook(sheet), "class.csv", "This is a workbook"),
        (workbook(sheet, sheet), "class.xlsx", "Several sheets"),
        (workbook(sheet)[:900], "class.xlsx", "not a readable .xlsx"),
        (b"a" * (MAX_FILE_BYTES + 1), "class.csv", "at most 20 MB"),
    ]:
        with pytest.raises(BadRoster, match=cause):
            read(content, name)
