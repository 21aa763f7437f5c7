"""Run a lesson for the site, so that each output and each frame comes from the code beside it."""

import hashlib
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import nbformat
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

import coursekit
from autograde.course.cells import read_notebook
from autograde.errors import UserError
from autograde.files import digest_of, files_in, short_digest
from autograde.site import frames

RUN = "run.json"  # the lesson with its outputs, beside its frames
CELL_SECONDS = 600
LIBRARY_MISSING = ("ModuleNotFoundError", "NotInstalled")  # Python's error, and coursekit's


@dataclass(frozen=True)
class Lesson:
    name: str  # of its file, without .ipynb
    cells: list[NotebookNode]
    lacks: str = ""  # why it could not be run, if its outputs are the stored ones


def run_lesson(path: Path, notebook: NotebookNode, earlier: Path, folder: Path) -> Lesson:
    """`notebook` is the students' version of `path`. Its frames go into `folder`.

    They are copied from the folder `earlier`, if nothing that they depend on has changed.
    """
    key = _digest(path, notebook)
    if (earlier / key / RUN).is_file():
        shutil.copytree(earlier / key, folder / key)
        return Lesson(path.stem, read_notebook(folder / key / RUN).cells)
    (folder / key).mkdir(parents=True)
    try:
        _execute(path, notebook, folder / key)
    except CellExecutionError as error:
        cause = error.evalue.strip().partition("\n")[0].rstrip(".")[:200]
        if error.ename in LIBRARY_MISSING:
            shutil.rmtree(folder / key)
            return Lesson(path.stem, _with_stored_outputs(path, notebook), lacks=cause)
        raise UserError(
            f"lessons/{path.name} stops with {error.ename} ({cause}); correct it, or give that "
            "cell the tag raises-exception."
        ) from None
    except (CellTimeoutError, DeadKernelError):
        raise UserError(
            f"lessons/{path.name} has a cell that ends its kernel or runs for {CELL_SECONDS} s; "
            "correct it, or give that cell the tag skip-execution."
        ) from None
    nbformat.write(notebook, folder / key / RUN)
    return Lesson(path.stem, notebook.cells)


def _execute(path: Path, notebook: NotebookNode, folder: Path) -> None:
    setup = (
        f"from {frames.__name__} import capture_explorers\n"
        f"capture_explorers({str(folder)!r}, {suggested_values(notebook)})"
    )
    cells = notebook.cells
    notebook.cells = [nbformat.v4.new_code_cell(setup), *cells]
    # With no folders of kernels to search, the kernel is this very Python.
    manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(
        notebook,
        manager,
        timeout=CELL_SECONDS,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
    )
    try:
        with tempfile.TemporaryDirectory() as scratch:  # a lesson may write files
            here = shutil.copytree(path.parent, Path(scratch, "lessons"))
            client.execute(cwd=here, cleanup_kc=True, stderr=subprocess.DEVNULL)
    finally:
        notebook.cells = cells


def suggested_values(notebook: NotebookNode) -> list[float]:
    """The numbers in sentences such as "Try 2, and then 35."."""
    text = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    advice = " ".join(re.findall(r"\b[Tt]ry\b.*?(?:[.?](?!\d)|$)", text, re.MULTILINE))
    return [float(n) for n in re.findall(r"(?<![\w.])-?\d+(?:\.\d+)?", advice.replace("−", "-"))]


def _with_stored_outputs(path: Path, notebook: NotebookNode) -> list[NotebookNode]:
    """From the instructor's copy: the students' lacks those that answer a prediction."""
    stored = (cell for cell in read_notebook(path).cells if cell.cell_type == "code")
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = next(old.outputs for old in stored if old.source == cell.source)
    return notebook.cells


def _digest(path: Path, notebook: NotebookNode) -> str:
    """Of the lesson, the files beside it, and the code that draws."""
    beside = [file for file in files_in(path.parent) if file.suffix != ".ipynb"]
    files = [hashlib.sha256(p.read_bytes()).hexdigest() for p in [*beside, Path(frames.__file__)]]
    cells = [
        (cell.cell_type, cell.source, cell.metadata.get("tags"), cell.get("attachments"))
        for cell in notebook.cells
    ]
    return short_digest([path.name, cells, files, digest_of(Path(coursekit.__file__).parent)])
