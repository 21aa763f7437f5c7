"""Run a submission and score it.

For honest work, the measure is the student's own notebook run from the top. So where a repaired
notebook loses points it is also run as it was written, and each test keeps its better score.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from autograde.errors import Ungradable
from autograde.gradebook.status import Status
from autograde.grading.causes import DISK
from autograde.grading.doubts import doubts, machine_causes, unseen_stages
from autograde.grading.leads import with_leads
from autograde.grading.run import Run, steps_of
from autograde.grading.scoring import Scored, improved, score
from autograde.grading.submission import Submission, read_cells
from autograde.grading.workers import Workers
from autograde.repair.cell import Cells
from autograde.repair.note import Note
from autograde.repair.rebuild import Rebuilt, rebuild
from autograde.repair.template import Template

Files = Mapping[Path, Path]


@dataclass(frozen=True)
class Examined:
    scored: list[Scored]
    notes: list[Note]  # those of the submission, and those that running it gave


def examine(submission: Submission, workers: Workers) -> Examined:
    files = submission.other_notebooks | submission.files
    results = [_examine(work, files, workers) for work in submission.notebooks]
    notes = [*submission.notes, *(note for _, notes in results for note in notes)]
    return Examined([scored for scored, _ in results], notes)


def examine_master(master: Path, template: Template, files: Files, workers: Workers) -> Scored:
    """The model answers, in the released notebook."""
    answers = rebuild(read_cells(master, workers.limits), template).answered
    cells = tuple(template.cell(index, answers.get(index)) for index in range(len(template.slots)))
    return score(_run(cells, template, files, workers), answers.keys(), workers.ignored_stderr)


def _examine(work: Rebuilt, files: Files, workers: Workers) -> tuple[Scored, list[Note]]:
    runs = [_run(work.repaired, work.template, files, workers)]
    scored = score(runs[0], work.answers.keys(), workers.ignored_stderr)
    if hinted := with_leads(runs[0], scored.verdicts.keys(), files, workers):
        scored = score(hinted, work.answers.keys(), workers.ignored_stderr)
    repaired = scored
    notes = []
    if scored.verdicts and work.as_written:
        try:
            runs.append(_run(work.as_written, work.template, files, workers))
            hinted = with_leads(runs[1], repaired.verdicts.keys(), files, workers)
            scored = improved(repaired, hinted or runs[1], workers.ignored_stderr)
        except Ungradable as failure:
            if failure.status != Status.TOO_SLOW:
                raise
            notes.append(Note("The notebook was too slow to be run without repairs too.", True))
    notes += (
        Note(f"`{name}` scored more as the notebook was written, and that score counts.")
        for name, points in scored.points.items()
        if points != repaired.points[name]
    )
    # That the reference cannot be imported is no fault of the machine's.
    if lost := [name for name, v in scored.verdicts.items() if v.mistake != "uses-library"]:
        blamed = machine_causes(runs, lost)
        workers.require_room(suspected=any(cause.what == DISK for cause in blamed))
        notes += doubts(work, runs, lost, blamed)
        notes += unseen_stages(scored.verdicts)
    return scored, notes


def _run(cells: Cells, template: Template, files: Files, workers: Workers) -> Run:
    return Run(template, cells, workers.run(steps_of(cells, template), files))
