"""What a course's nbgrader_config.py adds to nbgrader.

Every course directory calls `extend_nbgrader`, so its name and place must stay. Classes are named
as text, so that reading the settings does not import them.
"""

from traitlets.config import Config

VERSION_1_RESULT = "mlcourse.json"  # which release 1.0 left in each autograded folder

_THEIRS = "nbgrader.preprocessors."
_RELEASE = "autograde.course.preprocessors."
_GRADING = "autograde.grading.nbgrader_hooks."


def extend_nbgrader(c: Config) -> None:
    c.GenerateAssignment.preprocessors = [
        _THEIRS + "IncludeHeaderFooter",
        _THEIRS + "InstantiateTests",
        _RELEASE + "FillIn",
        _RELEASE + "FreezeChecks",
        _THEIRS + "LockCells",
        _THEIRS + "ClearSolutions",
        _RELEASE + "AskForLogin",
        _THEIRS + "ClearOutput",
        _THEIRS + "CheckCellMetadata",
        _THEIRS + "ComputeChecksums",
        _RELEASE + "StampEdition",
        _RELEASE + "AdmitChangedCells",
        _THEIRS + "SaveCells",
        _THEIRS + "ClearHiddenTests",
        _THEIRS + "ClearMarkScheme",
        _RELEASE + "DropUnusedAttachments",
        _THEIRS + "ComputeChecksums",
        _THEIRS + "CheckCellMetadata",
    ]
    # A rubric stands in its question's cell, where the marker sees it and the student never does.
    c.ClearMarkScheme.enforce_metadata = False
    c.GenerateFeedback.preprocessors.prepend(
        [_THEIRS + "ClearHiddenTests", _THEIRS + "ClearMarkScheme"]
    )
    c.Autograde.exporter_class = _GRADING + "Exporter"
    c.Autograde.sanitize_preprocessors.prepend([_GRADING + "DropKitCell"])
    c.Autograde.autograde_preprocessors.prepend(
        [_GRADING + "ApplyExtensions", _GRADING + "NoteSettledMarks"]
    )
    c.Autograde.autograde_preprocessors.extend([_GRADING + "KeepSettledMarks", _GRADING + "Finish"])
    c.ExportApp.setdefault("plugin_class", "autograde.lms.nbgrader_export.CurrentScores")
    c.ExchangeFactory.setdefault("release_assignment", "autograde.course.exchange.CurrentRelease")
    c.AssignLatePenalties.plugin_class = "autograde.late.PerDayPenalty"
    c.CourseDirectory.ignore.extend([VERSION_1_RESULT, ".mlcourse"])
