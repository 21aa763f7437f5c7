"""How a verdict looks in a notebook, the student's own or a graded one."""

import html
import re

from coursekit.checks.varied_check import NO_LOGIN
from coursekit.checks.verdict import Verdict


def message(verdict: Verdict, name: str, points: float | None) -> dict[str, str]:
    """A verdict as a notebook output's data."""
    is_judged = verdict.attempted and verdict != NO_LOGIN
    colour = "#009E73" if verdict.passed else "#D55E00" if is_judged else "#888888"
    parts = [f"<b>{html.escape(verdict.headline(name, points))}</b>"]
    if verdict.problem:
        parts.append(
            f'<pre style="margin: 0.5em 0; word-break: normal">{html.escape(verdict.problem)}</pre>'
        )
    if verdict.hint:
        hint = re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(verdict.hint))
        parts.append(f"<div style='white-space: pre-line'><b>Hint:</b> {hint}</div>")
    style = f"border-left: 4px solid {colour}; padding: 0.3em 0.8em"
    return {
        "text/plain": verdict.text(name, points),
        "text/html": f'<div style="{style}">{"".join(parts)}</div>',
    }
