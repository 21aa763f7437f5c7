import pytest

from autograde.errors import UserError
from autograde.gradebook.marks import Item
from autograde.gradebook.status import Status
from autograde.gradebook.students import Student
from autograde.lms.standings import ClassStanding
from autograde.marking.names import Names, pseudonym, without_names
from autograde.marking.sheet import Refused, given_in, read_rows

HEADER = "student_id,exercise,points,comment\n"


@pytest.fixture
def read(tmp_path):
    def read(data):
        path = tmp_path / "marks.csv"
        path.write_bytes(data if isinstance(data, bytes) else data.encode())
        return [given_in(row, 3, "typist") for row in read_rows(path)]

    return read


@pytest.mark.parametrize(
    "data",
    [
        f'{HEADER}s,q,2.5,"Très bien, ½"\n',
        f'\ufeff{HEADER}s,q,"2,5","Très bien, ½"\r\ns,r,,\r\n,,,\r\n',
        "sep=;\nStudent ID;Exercise;Points;Comment\ns;q;2,50;Très bien, ½".encode("cp1252"),
        "Marks\n\nname\tcomment\tpoints\texercise\tid\nx\tTrès bien, ½\t2.5\tq\ts".encode("utf-16"),
        f'{HEADER}s, q, 2.5, "Très bien, ½"\n{HEADER}'.replace("\n", "\r"),
    ],
)
def test_a_sheet_reads_the_same_however_it_was_saved(read, data):
    assert [(one.points, one.comment) for one in read(data)] == [(2.5, "Très bien, ½")]


def test_a_pages_row_keeps_its_rubric_and_its_comment_loses_the_formula_guard(read):
    header = "student_id,exercise,points,comment,out_of,rubric,marker,revision,answer_digest\n"
    (given,) = read(header + 's,q,1,\'=1+1,3,"[x] 1: a: b\r\n[ ] -0.5: c",marker-1@x,4,v1-0')
    assert given.rubric == (Item(1, "a: b", True), Item(-0.5, "c", False))
    assert (given.comment, given.marker, given.revision) == ("=1+1", "marker-1@x", 4)
    with pytest.raises(Refused, match="marked out of 4, and is now worth 3"):
        read(header + "s,q,1,,4")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ("3.01,", "outside its 0 to 3"),
        ("-1,", "outside its 0 to 3"),
        *((f"{text},", "not a number") for text in ("nan", "inf", "1e0", "2/3", "50%", "#REF!")),
        ("=1+1,", "is a formula"),
        ("2,5", "split a field"),
        ("2,Good, but short", "split a field"),
        ("2,#NAME?", "took the comment for a formula"),
    ],
)
def test_a_row_that_could_be_misread_is_refused(read, fields, cause):
    with pytest.raises(Refused, match=cause):
        read(f"{HEADER}s,q,{fields}\n")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        ("s,q,1\n", "no header"),
        (b"PK\3\4", "save the sheet as CSV"),
        (b"<!doctype html>", "press S"),
        ("student_id,exercise,points,score\n", "two columns for points"),
        (f'{HEADER}s,q,1,ok\ns,q,1,"open\nt,q,2,\n', "line 3, cannot be read"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(read, data, cause):
    with pytest.raises(UserError, match=cause):
        read(data)


def standing(id, *details):
    return ClassStanding(Student(id, *details), Status.GRADED, holder=id)


IDS = ("0012345", "007", "7", "student-001")
NAMES = Names("ps1", [*map(standing, IDS), standing("s2", None, None, "s2@example.org")])


@pytest.mark.parametrize(
    ("id", "spellings"),
    [
        ("0012345", ("12345", "12345.0", "12,345", "'0012345", '="0012345"')),
        ("007", ("007",)),
        ("7", ("#7",)),
        ("student-001", ("Student-001", pseudonym("ps1", "student-001"))),
        ("s2", ("S2@example.org",)),
    ],
)
def test_an_id_is_found_after_a_spreadsheet(id, spellings):
    assert {NAMES.find(one).student.id for one in spellings} == {id}


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("7", "could be (007 or 7|7 or 007)"),
        ("1.23E+04", "has rounded"),
        ("student-1", "nobody"),
        ("", "nobody"),
        (pseudonym("ps2", "student-001"), "another assignment"),
    ],
)
def test_an_id_is_never_guessed(written, cause):
    with pytest.raises(Refused, match=cause):
        NAMES.find(written)


def test_a_signature_is_hidden_without_its_accents_and_so_is_any_address():
    text = "Premiere Derniere, student-005@example.org. So W@x is a score."
    assert without_names(text, [standing("5", "Première", "Dernière")]) == (
        "(name hidden), (name hidden). So W@x is a score."
    )


def test_a_signature_is_hidden_and_the_answer_is_not():
    owners = [standing("12345", "First", "Last"), standing("odds"), standing("5")]
    text = "first last (12345): at first the odds are 0.12345 at 5 kg"
    assert without_names(text, owners) == (
        "(name hidden) ((name hidden)): at first the odds are 0.12345 at 5 kg"
    )
