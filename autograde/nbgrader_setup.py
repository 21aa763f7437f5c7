"""What a course's nbgrader_config.py adds to nbgrader.

Every course directory calls `extend_nbgrader`, so its name and place must stay. Classes are named
as text, so that reading the settings does not import them.
"""

from traitlets.config import Config

from autograde.gradebook.results import RESULT_FILE

_STOCK = "nbgrader.preprocessors."
_OURS = "autograde.course.preprocessors."


def extend_nbgrader(c: Config) -> None:
    c.GenerateAssignment.preprocessors = [
        _STOCK + "IncludeHeaderFooter",
        _STOCK + "InstantiateTests",
        _OURS + "FreezeChecks",
        _STOCK + "LockCells",
        _STOCK + "ClearSolutions",
        _STOCK + "ClearOutput",
        _STOCK + "CheckCellMetadata",
        _STOCK + "ComputeChecksums",
        _OURS + "AdmitChangedCells",
        _STOCK + "SaveCells",
        _STOCK + "ClearHiddenTests",
        _STOCK + "ClearMarkScheme",
        _STOCK + "ComputeChecksums",
        _STOCK + "CheckCellMetadata",
    ]
    # A rubric stands in its question's cell, where the marker sees it and the student never does.
    c.ClearMarkScheme.enforce_metadata = False
    c.GenerateFeedback.preprocessors.prepend(
        [_STOCK + "ClearHiddenTests", _STOCK + "ClearMarkScheme"]
    )
    c.Autograde.autograde_preprocessors.append(_OURS + "Defuse")
    c.AssignLatePenalties.plugin_class = "autograde.late.PerDayPenalty"
    c.CourseDirectory.ignore.append(RESULT_FILE)
