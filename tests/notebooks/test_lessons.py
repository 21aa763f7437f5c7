import re

import nbformat
import pytest

from autograde.course.refresh import refresh
from tests.classroom import REPOSITORY, run

LESSONS = sorted((REPOSITORY / "course" / "lessons").glob("*.ipynb"))
MASTERS = sorted((REPOSITORY / "course" / "source").glob("*/*.ipynb"))


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.stem)


def cells(path, kind):
    return [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == kind]


@each(LESSONS[1:])
def test_a_lesson_has_every_part(path):
    text, code = "\n".join(cell.source for cell in cells(path, "markdown")), cells(path, "code")
    pictures = [o for cell in code for o in cell.outputs if "image/png" in o.get("data", {})]
    assert len(pictures) >= 3
    assert all(picture.metadata["image/png"]["alt"] for picture in pictures)
    assert any(re.search(r"explore_|FourClasses", cell.source) for cell in code)
    assert text.count("<details>") >= 2
    assert "## Summary" in text
    assert "reference" in code[-1].metadata.tags
    assert "assert" in code[-1].source
    assert path.stat().st_size < 600_000


@each(LESSONS)
def test_no_lesson_cell_is_exempt_from_nbval_and_every_line_is_proved(path):
    assert not re.search(r"nbval[-_]", path.read_text(), re.IGNORECASE)
    assert "Checked at 12 points" not in path.read_text()


@each(MASTERS)
def test_a_master_is_stored_without_outputs(path):
    assert not any(cell.outputs for cell in cells(path, "code"))


@each(LESSONS + MASTERS)
def test_links_lead_somewhere(path):
    text = "\n".join(cell.source for cell in cells(path, "markdown"))
    links = re.findall(r"\]\((?!https?:)([^)#]+\.\w+)", text)
    assert links
    assert [link for link in links if not (path.parent / link).exists()] == []


def nbval_after(change, original, tmp_path):
    notebook = nbformat.read(original, as_version=4)
    change([cell for cell in notebook.cells if cell.cell_type == "code"])
    nbformat.write(notebook, tmp_path / "changed.ipynb")
    return run("pytest", "-x", "--nbval", "--nbval-current-env", cwd=tmp_path, fails=True).stdout


def test_a_corrupted_derivation_line_fails_nbval(tmp_path):
    def corrupt(code):
        cell = next(cell for cell in code if "derive(" in cell.source)
        cell.source = cell.source.replace("\n    = ", "\n    = 1 + ", 1)

    assert "Line 2 is false" in nbval_after(corrupt, LESSONS[1], tmp_path)


def test_a_changed_output_fails_nbval(tmp_path):
    def corrupt(code):
        next(o for cell in code for o in cell.outputs if o.output_type == "stream").text += "1"

    assert "Cell outputs differ" in nbval_after(corrupt, LESSONS[1], tmp_path)


def test_a_wrong_model_answer_fails_nbval(tmp_path):
    def corrupt(code):
        cell = next(cell for cell in code if cell.id == "sigmoid")
        cell.source = cell.source.replace("-z", "z")

    assert "model answer to sigmoid does not pass" in nbval_after(corrupt, MASTERS[0], tmp_path)


def test_refreshing_twice_leaves_no_diff(tmp_path):
    (lesson := tmp_path / "lesson.ipynb").write_bytes(LESSONS[0].read_bytes())
    refresh(lesson)
    once = lesson.read_bytes()
    refresh(lesson)
    assert lesson.read_bytes() == once
    lesson.write_text(lesson.read_text().replace("[1, 2, 7]", "[1, 2, 8]"))
    refresh(lesson)
    pictures = [
        re.findall('"image/png": "(.*)"', text) for text in (once.decode(), lesson.read_text())
    ]
    assert [old == new for old, new in zip(*pictures, strict=True)] == [True, False, False]
