import pytest

from autograde.errors import UserError
from autograde.lms.identity import Identity
from autograde.lms.roster import read_roster

CLEAN = 'id,first name,last name,email\n007,Student,"É, 001",s1@example.org\n'
PERSON = Identity(("007",), "Student", "É, 001", "s1@example.org")


def read(tmp_path, data):
    (tmp_path / "roster.csv").write_bytes(data if isinstance(data, bytes) else data.encode())
    return [row.who for row in read_roster(tmp_path / "roster.csv").rows]


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("É", "E\u0301"),
        CLEAN.replace("007", '="007"'),
        f"Class list,,,\n,,,\n{CLEAN},,,\n\n",
        "sep=;\nID;First Name;Last Name;E-mail\n007;Student;É, 001;s1@example.org",
        "Email\t Surname \tGiven name\tStudent ID\tYear\ns1@example.org\tÉ, 001\tStudent\t007\t2",
    ],
)
def test_a_roster_reads_the_same_however_it_was_saved(tmp_path, saved):
    assert read(tmp_path, saved) == [PERSON]


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        ("", "no column of ids"),
        (b"PK\x03\x04\x00\xff", "no column of ids"),
        ("id,name\n", "lists nobody"),
        ("id,name\n1,a\n1,b", "line 3 repeats the id"),
        ("id,name\n1,a,b", "line 2 has more fields"),
        ("id,name\n,a", "line 2 has no id"),
        ("id,name\n1.23457E+11,a", "spreadsheet has reformatted"),
        ("id,id\n1,2", "twice"),
    ],
)
def test_a_bad_roster_is_refused_with_the_cause(tmp_path, saved, cause):
    with pytest.raises(UserError, match=cause):
        read(tmp_path, saved)


@pytest.mark.parametrize(
    "saved",
    [
        "Identifier,Full name,Email address\nParticipant 7,Student 001,s1@example.org",
        "Identifiant;Nom complet;Adresse de courriel\nParticipant7;Student 001;s1@example.org",
        "ID,Vollständiger Name,E-Mail-Adresse\nTeilnehmer/in7,Student 001,s1@example.org",
        "识别码,全名,邮箱,最后修改 (提交),最后修改 (成绩)\n参与者7,Student 001,s1@example.org,-,-",
    ],
)
def test_a_worksheet_reads_the_same_in_any_language(tmp_path, saved):
    who = Identity(last_name="Student 001", email="s1@example.org", participant="7")
    assert read(tmp_path, saved) == [who]


def test_canvas_has_rows_that_are_no_students(tmp_path):
    saved = "Student,ID,SIS Login ID,Section,ps1 (5)\n,,,,Manual Posting\n Points Possible,,,,33\n"
    saved += '"001, Student",11,s1,A,\n"Student, Test",99,f00,A,\n'
    who = Identity(("s1",), "Student", "001", lms_user_id="11", username="s1")
    assert read(tmp_path, saved) == [who]
