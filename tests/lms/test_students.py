"""Whose work it is: rosters, late adds and drops, anonymous marking and teams."""

import csv
import io

import pytest

from autograde.errors import UserError
from autograde.lms.export import export, filled_worksheet
from autograde.pages.feedback import write_feedback
from tests.lms.downloads import CANVAS_ROSTER, WORKSHEET, doubts, holders, solved_text, submitted

CLASS = "username,name,user id,section\n" + "".join(
    f"s{n},Student 00{n},{n}{n},{'AB'[n > 2]}\n" for n in range(1, 5)
)
TEAMS = "username,group\ns1,Team Red\ns2,Team Red\ns3,Blue\ns4,Blue\n"


def moodle(*names):
    return {f"{name}_assignsubmission_file/ps1.ipynb": name for name in names}


def without(roster, *ids):
    return "".join(line for line in roster.splitlines(True) if line.split(",")[0] not in ids)


def test_a_late_add_is_flagged_until_a_roster_names_them(room, take):
    take({"x_11_1_ps1.ipynb": "a"}, CANVAS_ROSTER)
    found = take({"y_33_2_ps1.ipynb": "b"})
    assert (found.not_submitted, found.newcomers) == (["s002"], ["33"])
    assert "not on the roster" in doubts(room)["33"]
    assert any("flagged" in line and "33" in line for line in export(room.course, "csv")[1])
    take({"y_33_2_ps1.ipynb": "b"}, CANVAS_ROSTER + '"003, Student",33,,s003,A')
    assert (submitted(room), doubts(room)) == ({"s001": "a", "33": "b"}, {})
    assert '"003, Student",33,,s003,A,' in export(room.course, "canvas")[0]


def test_a_dropped_student_is_left_out_and_their_work_is_kept(room, take):
    files = {"a_11_1_ps1.ipynb": "a", "b_22_2_ps1.ipynb": "b"}
    take(files, CLASS)
    assert take(files, without(CLASS, "s2", "s3")).dropped == ["s2", "s3"]
    with room.course.gradebook() as gradebook:
        gradebook.remove_student("s2")
    take(files)
    assert (holders(room), submitted(room)) == ({"s1": "s1", "s4": None}, {"s1": "a", "s2": "b"})
    assert "Left out: 2 whom the roster has dropped." in export(room.course, "csv")[1]
    take({"b_22_3_ps1.ipynb": "new"})
    assert "not on the roster" in doubts(room)["s2"]
    take(files, CLASS)
    assert (len(holders(room)), doubts(room)) == (4, {})


@pytest.mark.parametrize("partial", [without(CLASS, "s3", "s4"), "username\ns1", WORKSHEET])
def test_a_partial_roster_drops_nobody(room, take, partial):
    take({"a_11_1_ps1.ipynb": "a"}, CLASS)
    found = take({"a_11_1_ps1.ipynb": "a"}, partial)
    assert (found.dropped, found.not_dropped[-2:]) == ([], ["s3", "s4"])
    assert list(holders(room)) == ["s1", "s2", "s3", "s4"]


def test_a_user_id_is_not_taken_for_another_students_number(room, take):
    take({"a_22_1_ps1.ipynb": "a"}, "username,student number,user id\ns1,22,11")
    assert holders(room) == {"22-2": "22-2", "s1": None}


def test_moodle_namesakes_are_told_apart_only_by_the_worksheet(room, take):
    files = {f"Student X_{n}_assignsubmission_file/ps1.ipynb": str(n) for n in (7, 8)}
    roster = "First name,Last name,Email address\nStudent,X,a@example.org\nStudent,X,b@example.org"
    assert ["worksheet" in line for line in take(files, roster).unplaced] == [True, True]
    worksheet = "Identifier,Full name,Email address\n"
    worksheet += "Participant 8,Student X,a@example.org\nParticipant 7,Student X,b@example.org"
    take(files, worksheet)
    assert take(files).unplaced == []
    assert submitted(room) == {"a@example.org": "8", "b@example.org": "7"}


def test_a_moodle_name_may_begin_with_a_group(room, take):
    take(moodle("Lab A-1-Student 001_24", "002 Student_25"), CLASS)
    assert (sorted(submitted(room)), doubts(room)) == (["s1", "s2"], {})


def test_blind_marking_keeps_the_same_students_and_can_be_unmasked(room, take):
    files, blind = moodle("Participant_7", "Participant_8"), "Identifier,Grade\n"
    for _ in range(2):
        take(files, blind + "Participant 7,\nParticipant 8,\nParticipant 9,\n")
        assert list(holders(room)) == list(doubts(room)) == ["participant-7", "participant-8"]
    named = {n.replace("Participant", f"Student 00{int(n[12]) - 6}"): t for n, t in files.items()}
    take(named, WORKSHEET)
    assert holders(room) == {"s1@example.org": "participant-7", "s2@example.org": "participant-8"}


def test_anonymous_canvas_work_finds_its_student_by_its_file(room, take):
    take({"LATE_anon_aB3xZ_5_ps1.ipynb": "a", "anon_12345_6_ps1.ipynb": "b"}, CANVAS_ROSTER)
    assert list(doubts(room)) == ["anon-12345", "anon-aB3xZ"]
    assert "anon" not in export(room.course, "canvas")[0]
    take({"x_LATE_11_5_ps1.ipynb": "a", "y_22_6_ps1.ipynb": "b"})
    assert (holders(room), doubts(room)) == ({"s001": "anon-aB3xZ", "s002": "anon-12345"}, {})


def test_a_moodle_team_is_graded_and_marked_once_for_every_member(room, take):
    worksheet = "Identifier,Full name,Username,Group\nParticipant 7,Student 001,s1,Blue\n"
    worksheet += "Participant 8,Student 002,s2,Team_Red\nParticipant 9,Student 003,s3,Team_Red\n"
    files = {"Team Red_7_assignsubmission_file/ps1.ipynb": solved_text(room)}
    take(files)
    assert "If that is a team" in doubts(room)["team-red"]
    room.grade()
    room.mark("team-red", 2, "Well put.")
    assert take(files, worksheet).changed == []
    assert doubts(room) == {}
    rows = csv.DictReader(io.StringIO(export(room.course, "csv")[0]))
    assert {row["student_id"]: row["score"] for row in rows} == {
        "s1": "",
        "s2": "32.0",
        "s3": "32.0",
    }
    pages = write_feedback(room.course, "ps1", "")
    assert [page.parts[-3] for page in pages] == ["s2", "s3"]
    assert all("Well put." in p.read_text() and "def sigmoid" in p.read_text() for p in pages)


def test_a_teams_number_is_not_taken_for_a_participants(room, take):
    take(moodle("Otters_7"), WORKSHEET)
    assert list(submitted(room)) == list(doubts(room)) == ["otters"]


def test_a_canvas_group_may_come_under_any_members_id(room, take):
    take({"otters_11_1_ps1.ipynb": "a"}, CLASS)
    assert "If that is a team" in doubts(room)["s1"]
    take({"otters_22_2_ps1.ipynb": "b"}, teams=TEAMS.replace("Team Red", "Otters"), day=2)
    assert (submitted(room), doubts(room)) == ({"s1": "b"}, {})
    assert holders(room) == {"s1": "s1", "s2": "s1", "s3": None, "s4": None}


@pytest.mark.parametrize(
    ("files", "roster"),
    [
        ({"s1+s2.ipynb": "a"}, None),
        ({"s1 & s2/ps1.ipynb": "a"}, CLASS),
        ({"s1.ipynb": "a"}, TEAMS),
        ({"s1.ipynb": "a", "s2.ipynb": "a"}, TEAMS),
    ],
)
def test_a_pair_shares_one_notebook(room, take, files, roster):
    for _ in range(2):
        assert take(files, roster).shared == {"s1": ["s2"]}
    assert (submitted(room), holders(room)["s2"], doubts(room)) == ({"s1": "a"}, "s1", {})


def test_a_login_that_a_team_shares_is_flagged_only_if_an_outsider_has_it_too(room, take):
    files = dict.fromkeys(["s1.ipynb", "s2.ipynb"], solved_text(room))
    take(files, TEAMS)
    room.grade()
    assert doubts(room) == {}
    room.submit("s3", solved_text(room).encode())
    room.grade()
    assert "`someone` is also in the submission of `s3`" in doubts(room)["s2"]


def test_partners_who_hand_in_different_work_keep_their_own_and_are_flagged(room, take):
    take({"s1.ipynb": "a", "s2.ipynb": "b", "s3.ipynb": "c"}, TEAMS)
    assert holders(room) == {"s1": "s1", "s2": "s2", "s3": "s3", "s4": "s3"}
    assert list(doubts(room)) == ["s1", "s2", "s4"]


def test_groups_share_nothing_where_most_work_alone(room, take):
    take({f"s{n}.ipynb": str(n) for n in range(1, 6)}, TEAMS + "s5,Green\ns6,Green\n")
    assert (holders(room)["s6"], doubts(room)) == (None, {})


def test_teams_can_be_turned_off_for_an_assignment(room, take):
    take({"s1.ipynb": "a"}, TEAMS, teams="username\ns1")
    take({"s1.ipynb": "a"})
    assert holders(room)["s2"] is None


def test_work_under_a_nickname_is_given_to_its_student_as_a_team_of_one(room, take):
    take(moodle("Nick Name_7"), CLASS)
    take(moodle("Nick Name_7"), teams="username,team\ns1,Nick Name")
    assert (holders(room)["s1"], len(holders(room)), doubts(room)) == ("nick-name", 4, {})


def test_a_later_roster_knows_a_student_who_came_with_a_groups_name(room, take):
    for roster in (None, CLASS):
        take(moodle("Group A-Student 001_24"), roster)
    assert (len(holders(room)), doubts(room)) == (4, {})


def test_a_worksheets_group_whose_times_differ_is_no_team(room, take):
    worksheet = "Identifier,Full name,Username,Group,Last modified (submission)\n"
    worksheet += "Participant 7,Student 001,s1,A,15 January 2027 9:05\n"
    worksheet += "Participant 8,Student 002,s2,A,-\n"
    take(moodle("A-Student 001_7"), worksheet)
    assert (holders(room), doubts(room)) == ({"s1": "s1", "s2": None}, {})


def test_a_copy_still_counts_where_most_teams_differ_and_gives_way_to_later_work(room, take):
    roster = TEAMS + "s5,Green\ns6,Green\n"
    files = {f"s{n}.ipynb": str(max(n, 2)) for n in range(1, 7)}
    take(files, roster)
    assert holders(room)["s2"] == "s1"
    take(files | {"s2.ipynb": "later"}, day=2)
    assert (holders(room)["s2"], submitted(room)["s2"]) == ("s2", "later")


def renumbered(first, second):
    return WORKSHEET.replace("t 7,", f"t  {first},").replace("t 8,", f"t {second},")


@pytest.mark.parametrize("numbers", [(17, 18), (8, 7)])
@pytest.mark.parametrize("first", [None, WORKSHEET])
def test_another_assignments_worksheet_is_refused(room, take, tmp_path, numbers, first):
    files, path = moodle("Student 001_7"), tmp_path / "other.csv"
    path.write_text(other := renumbered(*numbers))
    with pytest.raises(UserError, match=f"Student 001 is participant {numbers[0]} there, and 7"):
        take(files, other)
    assert submitted(room) == {}
    take(files, first)
    for use in (
        lambda: take({"s9.ipynb": "a"}, other),
        lambda: export(room.course, "moodle", roster=path),
        lambda: filled_worksheet(room.course, "ps1", path),
    ):
        with pytest.raises(UserError, match="another assignment's worksheet"):
            use()


def test_a_worksheet_that_its_download_bears_out_replaces_the_one_before(room, take):
    take(moodle("Student 001_17"), renumbered(17, 18))
    take(moodle("Student 001_7"), WORKSHEET, day=2)
    rows = csv.DictReader(io.StringIO(filled_worksheet(room.course, "ps1", None)[0]))
    assert [row["Identifier"] for row in rows] == ["Participant 7", "Participant 8"]


NAMESAKES = "username,name\ns1,Student X\ns2,Student X\n"
DOWNLOADS = {
    "brightspace": lambda n: {f"{n}-7 - Student X - Jan 14, 2027 900 AM/ps1.ipynb": n},
    "canvas": lambda n: {f"studentx_{n}_{n}_ps1.ipynb": n},
    "moodle": lambda n: {f"Student X_{n}_assignsubmission_file/ps1.ipynb": n},
    "blackboard": lambda n: {
        f"ps1_u{n}_attempt_2027-01-14-09-00-00_ps1.ipynb": n,
        f"ps1_u{n}_attempt_2027-01-14-09-00-00.txt": f"Name: Student X (u{n})",
    },
}
BOTH = DOWNLOADS["brightspace"]("103") | DOWNLOADS["brightspace"]("104")


@pytest.mark.parametrize("lms", DOWNLOADS)
@pytest.mark.parametrize("teams", [None, "username,team\ns1,Student X"])
@pytest.mark.parametrize("together", [True, False])
def test_a_name_never_joins_two_users(room, take, lms, teams, together):
    one, other = map(DOWNLOADS[lms], ("103", "104"))
    for day, files in enumerate([one | other] if together else [one, other], start=1):
        found = take(files, teams=teams, day=day)
    assert sorted(submitted(room).values()) == (["103"] if found.unplaced else ["103", "104"])


def test_namesakes_are_called_so_and_their_name_gives_the_work_to_neither(room, take):
    take(BOTH, NAMESAKES)
    assert take(BOTH, teams="username,team\ns1,Student X").idle_teams == ["Student X"]
    assert holders(room) == {"103": "103", "104": "104", "s1": None, "s2": None}
    assert "may belong to s1 or s2. Add a column `UserId`" in doubts(room)["103"]


@pytest.mark.parametrize(
    "remedy",
    [
        {"roster": "UserId,username,name\n104,s1,Student X\n103,s2,Student X"},
        {"teams": "username,team\ns1,104\ns2,103"},
    ],
)
def test_user_ids_give_namesakes_their_own_work(room, take, remedy):
    take(BOTH, NAMESAKES)
    for options in (remedy, remedy, {}):
        found = take(BOTH, **options)
        assert found.dropped == found.not_dropped == found.changed == []
        assert (holders(room), doubts(room)) == ({"s1": "104", "s2": "103"}, {})
