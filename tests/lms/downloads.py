"""Downloads and rosters to collect, and ways to see what came of them."""

import io
import json
import zipfile

from autograde.lms.standings import class_standings

CANVAS_ROSTER = """Student,ID,SIS User ID,SIS Login ID,Section
    Points Possible,,,,
"001, Student",11,,s001,A
"002, Student",22,,s002,A
"""
WORKSHEET = (
    "Identifier,Full name,Email address,Status,Grade,Maximum grade,Last modified (submission),"
    "Last modified (grade),Feedback comments\n"
    'Participant 7,Student 001,s1@example.org,Submitted,,33.00,"Sunday, 17 January 2027, 9:05 AM",'
    '-,"Two\nlines"\n'
    "Participant 8,Student 002,s2@example.org,No submission,4.00,33.00,-,-,\n"
)


def zipped(files, day=1):
    """As if it was downloaded on that day of a month."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as download:
        for name, data in files.items():
            info = zipfile.ZipInfo(name, (2030, 2, day, 12, 0, 0))
            download.writestr(info, data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def solved_text(room):
    return room.made_their_own(json.dumps(room.solved()).encode(), "someone").decode()


def submitted(room, name="ps1.ipynb"):
    folders = room.root.glob("submitted/*/ps1")
    return {f.parent.name: (f / name).read_text() for f in folders if (f / name).exists()}


def attempts(room):
    return sorted(path.read_text() for path in room.root.glob("attempts/**/ps1.ipynb"))


def doubts(room):
    """Why each flagged student is."""
    found = {
        one.student.id: " ".join(note.text for note in one.notes if note.doubtful)
        for one in class_standings(room.course, "ps1")
    }
    return {id: text for id, text in found.items() if text}


def holders(room):
    """For each student in the report, the folder that holds their work, if there is any."""
    found = class_standings(room.course, "ps1")
    return {one.student.id: None if one.status == "missing" else one.holder for one in found}
