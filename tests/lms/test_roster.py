import pytest

from autograde.errors import UserError
from autograde.lms.roster import RosterRow, read_roster

CLEAN = 'id,first name,last name,email\n007,Student,"É, 001",s1@example.org\n'
PERSON = RosterRow(("007",), "Student", "É, 001", "s1@example.org")


def read(tmp_path, data):
    (tmp_path / "roster.csv").write_bytes(data if isinstance(data, bytes) else data.encode())
    return read_roster(tmp_path / "roster.csv")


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
