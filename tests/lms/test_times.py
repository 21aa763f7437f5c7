from datetime import datetime

import pytest

from autograde.lms.times import read_clock, read_timestamp

MEANT = datetime(2027, 1, 16, 4)


@pytest.mark.parametrize(
    "typed",
    [
        "2027-01-16 04:00:00.000000 UTC",
        "2027-01-16T04:00:00Z",
        "2027-01-15 20:00 PST",
        "2027-01-15 8:00 p.m. pst",
        "Jan 15, 2027 at 8pm Pacific Time",
        "Friday, January 15th, 2027 11:00 PM (EST)",
        "Fri Jan 15 20:00:00 PST 2027",
        "1/15/2027 23:00 ET",
        "15/01/2027 20:00 America/Los_Angeles",
        "16.01.2027 05:00 CET",
        "2027-01-15T20:00:00-08:00",
        "2027-01-15 20:00 -0800",
        "2027-01-15 20:00 UTC\u22128",
        "2027-01-16 09:30 GMT+5:30",
        "2027-01-16 06:00:00 +02",
        "Fri Jan 15 2027 20:00:00 GMT-0800 (Pacific Standard Time)",
        "2027-01-15 16:00 AoE",
        "1800072000",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_typed_time_gives_what_was_meant(typed, encoding):
    assert read_timestamp(f" {typed}\r\n".encode(encoding)) == (MEANT, "")


@pytest.mark.parametrize(
    ("typed", "time", "doubt"),
    [
        ("2027-01-16 04:00", MEANT, "names no time zone"),
        ("2027-01-15 22:00 CST", MEANT, "zones that are called CST"),
        ("2027-07-15 20:00 PST", datetime(2027, 7, 16, 4), "an hour out"),
        ("01/02/2027 20:00 UTC", None, "the day or the month first"),
        ("15/01/27 20:00 UTC", None, "no year"),
        ("2027-01-15", None, "lacks"),
        ("Jan 15 20:00 UTC", None, "lacks"),
        ("2027-01-15 20:00 XYZ", None, "known time zone"),
        ("2027-01-15 20:00 Mars/Olympus", None, "lateness is unknown"),
        ("2027-13-01 20:00 UTC", None, "lateness is unknown"),
        ("2027-01-15 20:00 UTC\n2027-01-17 09:00 UTC", None, "lateness is unknown"),
        ("2027-01-15 20:00 +9900", None, "lateness is unknown"),
        ("", None, "lateness is unknown"),
    ],
)
def test_a_time_in_doubt_says_why(typed, time, doubt):
    found, said = read_timestamp(typed.encode())
    assert found == time
    assert doubt in said


@pytest.mark.parametrize(
    "printed",
    [
        "Tuesday, 2 March 2027, 8:05 PM",
        "Tuesday, March 2, 2027, 8:05\u202fPM",
        "mardi 2 mars 2027, 20:05",
        "Dienstag, 2. März 2027, 20:05",
        "martes, 2 de marzo de 2027, 20:05",
        "terça-feira, 2 mar. 2027, 20:05",
        "martedì, 2 marzo 2027, 20:05",
        "dinsdag, 2 maart 2027, 20:05",
        "02.03.2027 20:05",
    ],
)
def test_an_lms_prints_times_in_its_users_language(printed):
    assert read_clock(printed) == datetime(2027, 3, 2, 20, 5)
