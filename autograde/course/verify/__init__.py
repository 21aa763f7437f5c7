"""`mlcourse verify`: the tests that the stock course passes, for any course.

Everything is released and graded in a scratch folder, so the course itself is only read.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from autograde.course.cells import read_notebook
from autograde.course.declarations import declarations
from autograde.course.directory import Course
from autograde.course.handout import handout_contents
from autograde.course.release import release
from autograde.course.verify import checks, quotes, secrecy, text
from autograde.errors import UserError
from autograde.sandbox.launcher import Launcher


@dataclass(frozen=True)
class Fault:
    where: str  # an assignment, or a file of the hand-out
    cause: str  # which names the exercise, if there is one


def verify(course: Course, launcher: Launcher, only: str | None = None) -> Iterator[Fault]:
    if only:
        course.require(only)
    declarations(course.root)
    with course.rehearsal("release", "submitted", "autograded", copied=False) as trial:
        released = []
        for name in [only] if only else course.assignments():
            try:
                release(trial, name)
                released.append(name)
                yield from (Fault(name, cause) for cause in text.false_statements(trial, name))
                yield from (Fault(name, cause) for cause in checks.faults(trial, name, launcher))
            except UserError as error:
                yield Fault(name, str(error))
        contents = handout_contents(trial, released)
        for found in (text.dead_links(trial, contents), secrecy.leaks(trial, contents)):
            yield from (Fault(file, cause) for file, cause in found)
    for path in sorted((course.root / "lessons").glob("[!.]*.ipynb")):
        causes = quotes.misquotations(read_notebook(path))
        yield from (Fault(f"lessons/{path.name}", cause) for cause in causes)
