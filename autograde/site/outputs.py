"""A code cell's outputs, as Markdown."""

import base64
import hashlib
import html
import io
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nh3
from nbformat import NotebookNode
from PIL import Image

from autograde.files import write_whole
from autograde.site.frames import CONTROLS
from autograde.site.templating import raw_html, render

SUFFIXES = {"image/png": "png", "image/jpeg": "jpg", "image/gif": "gif", "image/svg+xml": "svg"}
UNDESCRIBED = "A figure drawn by the code above."
_COLOUR_CODES = re.compile(r"\x1b\[[\d;]*m")


@dataclass(frozen=True)
class Picture:
    file: str  # from the site's root
    description: str
    size: tuple[int, int] | None
    controls: dict[str, Any] | None = None

    def html(self, root: str) -> str:
        kind = self.controls["kind"] if self.controls else "still"
        return raw_html(render(f"{kind}.html", picture=self, root=root, **self.controls or {}))


def picture_in(output: NotebookNode, site: Path, description: str) -> Picture | None:
    """Write it into `site`. `description` is for a picture that brings none of its own."""
    data = output.get("data", {})
    kind = next((kind for kind in SUFFIXES if kind in data), None)
    if kind is None:
        return None
    is_svg = kind == "image/svg+xml"
    contents = data[kind].encode() if is_svg else base64.b64decode(data[kind])
    size = None if is_svg else Image.open(io.BytesIO(contents)).size
    file = f"figures/{hashlib.sha256(contents).hexdigest()[:16]}.{SUFFIXES[kind]}"
    write_whole(site / file, contents)
    own = output.get("metadata", {}).get(kind, {}).get("alt")
    return Picture(file, own or description or UNDESCRIBED, size, data.get(CONTROLS))


def words_in(output: NotebookNode) -> str:
    if output.output_type == "stream":
        # Warnings and progress bars name the builder's own folders, and teach nothing.
        return _printed(output.text) if output.name == "stdout" else ""
    if output.output_type == "error":
        return _printed(f"{output.ename}: {output.evalue}")
    for kind in ("text/markdown", "text/latex"):
        if kind in output.data:
            return str(output.data[kind])
    if "text/html" in output.data:
        return raw_html(f"<div>{nh3.clean(output.data['text/html'])}</div>")
    return _printed(output.data.get("text/plain", ""))


def _printed(text: str) -> str:
    text = html.escape(_COLOUR_CODES.sub("", text).rstrip())
    return raw_html(f'<pre class="printed">{text}</pre>') if text else ""
