"""The templates of the site's pages and figures, and what puts other text into Markdown."""

import functools
import re
from pathlib import Path
from typing import Any

import jinja2


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


def as_text(words: str) -> str:
    """Markdown that shows these words, whatever signs they hold."""
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", words)


def fenced(language: str, text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"


def raw_html(html: str) -> str:
    """Markdown that passes this through, blank lines and all."""
    return fenced("{raw} html", html)


@functools.cache
def _environment() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=jinja2.select_autoescape(["html"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
