"""Late penalties. They are worked out afresh, so they follow the present deadline and score."""

from collections import defaultdict
from dataclasses import dataclass

from nbgrader.plugins import LateSubmissionPlugin
from traitlets import TraitError
from traitlets.config import Config
from traitlets.utils.importstring import import_item

from autograde.errors import UserError
from autograde.gradebook.sheets import Sheet


@dataclass(frozen=True)
class LatePolicy:
    plugin: LateSubmissionPlugin

    def penalties(self, student: str, sheet: Sheet) -> dict[str, float]:
        """By notebook, as nbgrader asks for them and keeps them."""
        scores: dict[str, float] = defaultdict(float)
        for key, entry in sheet.entries.items() if sheet.late_by else ():
            scores[key.partition("/")[0]] += entry.points
        seconds = sheet.late_by.total_seconds()
        return {
            notebook: min(max(asked, 0), score)
            for notebook, score in scores.items()
            if (asked := self.plugin.late_submission_penalty(student, score, seconds)) is not None
        }

    def penalty(self, student: str, sheet: Sheet) -> float:
        return float(sum(self.penalties(student, sheet).values()))


def late_policy(config: Config) -> LatePolicy:
    """Whichever the course has set, ours or not."""
    chosen = config.AssignLatePenalties.get("plugin_class", LateSubmissionPlugin)
    try:
        return LatePolicy(
            (import_item(chosen) if isinstance(chosen, str) else chosen)(config=config)
        )
    except (ImportError, TraitError) as error:
        raise UserError(f"Correct the late penalty in nbgrader_config.py: {error}") from None
