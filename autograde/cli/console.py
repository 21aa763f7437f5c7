"""What the commands print. Names come from students, so nothing is read as markup."""

import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Column, Table
from rich.text import Text

from autograde.gradebook.status import Status

if TYPE_CHECKING:
    from autograde.course.upgrade import Upgraded
    from autograde.grading.batch import Batch
    from autograde.lms.collect import Collected
    from autograde.lms.extend import Extended, Extension
    from autograde.pages.feedback_zip import Packed
    from autograde.pages.report import Report


def say(text: str) -> None:
    print(_printable(text))


def _printable(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", "?", text)


@contextmanager
def progress_bar(label: str, transient: bool = False) -> Iterator[Callable[[int, int], None]]:
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(
        *columns,
        console=Console(stderr=True),
        refresh_per_second=4,
        transient=transient,
        redirect_stdout=sys.stdout.isatty(),
    ) as bar:
        task = bar.add_task(label, total=None, visible=False)
        yield lambda done, total: bar.update(task, completed=done, total=total, visible=True)


def _list(title: str, items: Sequence[str]) -> None:
    if items:
        say(f"{title} ({len(items)}): {', '.join(items)}")


def show_collected(found: "Collected") -> None:
    say(
        f"Collected {len(found.students)} submissions from a {found.lms} download; "
        f"{len(found.changed)} are new or changed."
    )
    if found.zone:
        say(f"Times were read as {found.zone}; --timezone names another zone.")
    _list("Several attempts, of which the latest with a notebook counts", found.several_attempts)
    _list(f"Late by {found.lms}'s word, with no time, so not penalised here", found.late)
    _list("Shared", [f"{holder} (for {' and '.join(ids)})" for holder, ids in found.shared.items()])
    _list("New students, whom no roster lists", found.newcomers)
    _list("Dropped by this roster, and left out of reports and exports", found.dropped)
    _list("Not on this roster, but kept, as it may be of a part of the class", found.not_dropped)
    _list("Not submitted", found.not_submitted)
    _list("Teams of one whose name is not that of exactly one person's work", found.idle_teams)
    _list("Given an extension, but nobody here has the id", found.unknown_extended)
    for doubt, students in found.flagged.items():
        say(f"Flagged {', '.join(students)}: {doubt}")
    for line in found.unplaced:
        say(f"Not placed: {line}.")


def show_upgraded(done: "Upgraded") -> None:
    _list("Replaced", done.replaced)
    _list("Added", done.added)
    _list("Left as you changed them; the stock versions are in stock-updates/", done.edited)
    for name, files in done.held.items():
        say(
            f"Left {name} as it is, since it is released or partly yours; "
            f"`mlcourse upgrade {name}` would bring in {', '.join(files)}."
        )
    if done.replaced or done.added:
        say("Now run `mlcourse verify`, and `mlcourse grade --dry-run` on what is already graded.")
    elif not (done.edited or done.held):
        say("The course has every correction already.")


def show_released_again(assignment: str) -> None:
    say(f"Released {assignment} again, as it had changed since its last release.")


def show_change(student: str, change: str) -> None:
    say(f"Score changed for {student}: {change}")


def show_batch(batch: "Batch") -> None:
    counts = Counter(result.status for result in batch.results.values())
    failed = counts.total() - counts[Status.GRADED]
    say(f"Graded {counts[Status.GRADED]}; {failed} without a score; {batch.unchanged} unchanged.")
    if batch.results:
        say(f"Students' code was confined by {batch.sandbox or 'nothing: it had all your rights'}.")
    if batch.changes:
        say(f"Scores that changed, as listed above: {len(batch.changes)}.")
    for student, result in sorted(batch.results.items()):
        if result.status != Status.GRADED:
            say(f"  {student}: {result.status}. {result.cause}")
    doubtful = [s for s, r in batch.results.items() if any(x.doubtful for x in r.notes)]
    _list("Flagged, for reasons that `mlcourse report` gives", sorted(doubtful))
    _list(
        "Warning: the model answers fail these tests here. Do they need the network, another "
        "program, or a file outside the assignment's folder?",
        batch.suspect_tests,
    )
    _list(
        "Warning: only `nbgrader autograde` applies these settings, so its scores may differ",
        batch.ignored_settings,
    )


def show_extensions(extensions: Sequence["Extension"]) -> None:
    for one in extensions:
        say(_extension(one))
    if not extensions:
        say("Nobody has an extension.")


def show_extended(done: "Extended") -> None:
    from autograde.late import in_words

    say(_extension(done.extension))
    for name, (before, now) in done.effects.items():
        facts = []
        if now.extension > done.extension.length:
            facts.append(
                f"{in_words(now.extension)} from another extension, theirs or their team's"
            )
        if now.deadline:
            facts.append(f"due {now.deadline:%Y-%m-%d %H:%M} UTC")
        elif now.score is not None:
            facts.append("no deadline is set, so nothing is late")
        if before.score != now.score:
            facts.append(f"score {before.score:g} -> {now.score:g}")
        if facts:
            say(f"  {name}: {'; '.join(facts)}.")


def _extension(one: "Extension") -> str:
    from autograde.gradebook.extensions import EVERY
    from autograde.late import in_words

    length = f"{in_words(one.length)} more" if one.length else "no extension of their own"
    unknown = "" if one.is_known else " No roster or work has this id yet, so check its spelling."
    what = "every assignment" if one.assignment == EVERY else one.assignment
    return f"{one.student} has {length} for {what}.{unknown}"


def show_packed(packed: "Packed") -> None:
    for parcel in packed.parcels:
        say(f"Wrote {parcel.path}, {parcel.contents}: {parcel.advice}.")
    for warning in packed.warnings:
        say(warning)


def _table(title: str, headers: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    if rows:
        table = Table(
            *(Column(h, overflow="fold") for h in headers), title=title, title_justify="left"
        )
        for row in rows:
            table.add_row(*(Text(_printable(str(value))) for value in row))
        Console().print(table)


def show_report(report: "Report") -> None:
    say(
        f"{report.assignment}: {len(report.scores)} graded, median {report.median:g} of "
        f"{report.most:g}; {len(report.unmarked)} with answers to mark."
    )
    success = [
        (row.heading.title, f"{row.mean_share:.0%}", f"{row.full} of {row.judged}")
        for row in report.success()
        if not (row.heading.cell.by_hand and report.unmarked)
    ]
    _table("Success by exercise", ("Exercise", "Mean share", "Full marks"), success)
    mistakes = [
        (
            row.count,
            row.heading.title,
            row.in_words,
            row.heading.lesson.number if row.heading.lesson else "",
        )
        for row in report.mistakes()[:5]
    ]
    _table(
        "Commonest mistakes", ("Students", "Exercise", "What they were told", "Lesson"), mistakes
    )
    _list("Without a score", [f"{one.student.id} ({one.status})" for one in report.failed])
    _list("Flagged", [one.student.id for one in report.doubtful])
    if report.failed or report.doubtful:
        say(f"Once you have looked at one, `mlcourse settle {report.assignment} ID` clears it.")
    _list("Late", [one.student.id for one in report.late])
    _list("Alike, as the page shows", [" & ".join(students) for students in report.alike])
    _list("Not submitted", [one.student.id for one in report.missing])
