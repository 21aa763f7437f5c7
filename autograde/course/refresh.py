"""Run lessons and store their outputs: `python -m autograde.course.refresh LESSON.ipynb ...`.

Whatever differs from one run to the next is left out, so an unchanged lesson gives no diff.
"""

import base64
import io
import sys
from pathlib import Path

import nbformat
import numpy as np
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from PIL import Image

from coursekit.errors import NotInstalled

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
PICTURE = "image/png"
UNSEEN = 16  # of 255. Another processor shades a few pixels differently, by less than this.
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def refresh(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    stored = [data[PICTURE] for data in _bundles(notebook) if PICTURE in data]
    client = NotebookClient(
        notebook, record_timing=False, store_widget_state=False, coalesce_streams=True
    )
    try:
        client.execute(cwd=path.parent)
    except CellExecutionError as error:
        if error.ename != NotInstalled.__name__:
            raise
        print(f"{path.name} is left as it was. {error.evalue.splitlines()[0]}")
        return
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        cell.metadata = {"tags": cell.metadata.tags} if cell.metadata.get("tags") else {}
    for data in _bundles(notebook):
        # A stored widget is dead. Without it, viewers fall back on the still picture.
        data.pop(WIDGET_VIEW, None)
        if new := data.get(PICTURE):
            data[PICTURE] = next((old for old in stored if _look_alike(old, new)), new)
    nbformat.write(notebook, path)


def _bundles(notebook: nbformat.NotebookNode) -> list[dict[str, str]]:
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
    return [output.data for output in outputs if "data" in output]


def _look_alike(*pictures: str) -> bool:
    first, second = (
        np.array(Image.open(io.BytesIO(base64.b64decode(picture))).convert("RGB"), dtype=int)
        for picture in pictures
    )
    return first.shape == second.shape and abs(first - second).max() <= UNSEEN


if __name__ == "__main__":
    for name in sys.argv[1:]:
        refresh(Path(name))
