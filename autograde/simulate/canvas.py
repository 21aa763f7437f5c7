"""A Canvas bulk download and gradebook for a simulated class, with every usual kind of accident."""

import io
import json
import zipfile
from pathlib import Path

from autograde.course.directory import Course
from autograde.simulate.notebooks import DAMAGE, new_cell, simulated_notebook

FIRST_USER_ID = 5000


def write_class(course: Course, assignment: str, size: int, download: Path, roster: Path) -> None:
    """`size` students submit. One more is on the roster, and does not."""
    with zipfile.ZipFile(download, "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(1, size + 1):
            name, data = _upload(course, assignment, number)
            late = "_LATE" if number % 25 == 0 else ""
            prefix = f"student{number:03}{late}_{FIRST_USER_ID + number}_{90000 + number}"
            archive.writestr(f"{prefix}_{name}", data)
    rows = ["Student,ID,SIS User ID,SIS Login ID,Section", "    Points Possible,,,,"]
    rows += [f"student-{n:03},{FIRST_USER_ID + n},,student-{n:03},A" for n in range(1, size + 2)]
    roster.write_text("\n".join(rows) + "\n", encoding="utf-8")


def _upload(course: Course, assignment: str, number: int) -> tuple[str, bytes]:
    notebook = simulated_notebook(course, assignment, number)
    name = f"{assignment}.ipynb"
    if number % 5 == 0:
        DAMAGE[number // 5 % len(DAMAGE)](notebook)
    if number == 7:
        notebook["cells"].insert(2, new_cell("import os\nos._exit(0)"))
    if number == 8:
        written = next(
            c for c in reversed(notebook["cells"]) if c["metadata"]["nbgrader"]["solution"]
        )
        notebook["cells"].append(new_cell(written["source"], "markdown"))
        written["source"] = "YOUR ANSWER HERE"
    data = json.dumps(notebook).encode()
    if number == 9:
        return f"{assignment} (1).ipynb", b"\xef\xbb\xbf" + data
    if number == 11:
        return name, data[: len(data) // 2]
    if number == 12:
        return f"{assignment}.pdf", b"%PDF-1.7\n"
    if number == 13:
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            archive.writestr(f"my work/{name}", data)
            archive.writestr(f"__MACOSX/my work/._{name}", b"")
        return "work.zip", packed.getvalue()
    return name, data
