"""nbgrader's settings that can change a score. Each is honoured, or named in a warning."""

import copy
import re

from traitlets.config import Config
from traitlets.config.loader import LazyConfigValue

from autograde.errors import UserError

_EXECUTION = (
    *("allow_errors", "interrupt_on_timeout", "timeout_func", "extra_arguments", "kernel_name"),
    *("kernel_manager_class", "skip_cells_with_tag", "enabled"),
)
_NOT_HONOURED = {
    "Execute": _EXECUTION,
    "ExecutePreprocessor": _EXECUTION,
    "Autograde": ("preprocessors", "pre_convert_hook", "post_convert_hook"),
    "CourseDirectory": ("include", "max_file_size", "notebook_id"),
    "LimitOutput": ("max_lines",),
    "OverwriteCells": ("enabled",),
    "OverwriteKernelspec": ("enabled",),
    "SaveAutoGrades": ("enabled",),
}
_PIPELINES = ("sanitize_preprocessors", "autograde_preprocessors")


def ignored_stderr(config: Config) -> str:
    """The pattern of warnings that cost a test no points, or nothing."""
    settings = config.get("IgnorePattern", {})
    pattern = settings.get("pattern", "") if settings.get("enabled") else ""
    try:
        re.compile(pattern)
    except (re.error, TypeError) as error:
        raise UserError(
            f"Correct c.IgnorePattern.pattern in nbgrader_config.py: {error}."
        ) from None
    return pattern


def not_honoured(config: Config) -> list[str]:
    """The names of those that are set, and that only `nbgrader autograde` applies."""
    names = [
        f"c.{section}.{name}"
        for section, names in _NOT_HONOURED.items()
        for name in names
        if name in config.get(section, {})
    ]
    pipelines = config.get("Autograde", {})
    return names + [f"c.Autograde.{p}" for p in _PIPELINES if _is_custom(pipelines.get(p))]


def _is_custom(pipeline: object) -> bool:
    """Whether it was replaced, or has gained a step that is not ours."""
    if isinstance(pipeline, LazyConfigValue):
        steps = copy.deepcopy(pipeline).get_value([])  # which would otherwise keep this value
        return any(not str(step).startswith("autograde.") for step in steps)
    return pipeline is not None
