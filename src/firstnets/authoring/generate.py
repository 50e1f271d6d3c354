"""Rebuild all that is derived from the lessons, masters and keys, without the real gradebook."""

import shutil
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.preprocessors import ClearHiddenTests, ClearMarkScheme, ClearOutput

from firstnets.authoring import executing, recording
from firstnets.authoring.release import release
from firstnets.course import Course, masters
from firstnets.notebook.cells import is_answer


def generate(course: Course, unit: str, force: bool = False) -> None:
    """A notebook is executed only if its code has changed, or to `force` it."""
    recording.record(course, unit, force)
    release(course, unit, register=False)

    lesson = course.root / "notebooks" / f"{unit}.ipynb"
    if lesson.is_file():
        _save_executed(masters.read(lesson), lesson, force)

    solved = course.root / "solutions" / unit / f"{unit}.ipynb"
    notebook = without_secrets(masters.read(course.master(unit)))
    if solved.is_file():
        _reuse_outputs(masters.read(solved), notebook)
    beside = shutil.ignore_patterns("*.ipynb", *course.directory.ignore)
    shutil.copytree(course.master(unit).parent, solved.parent, ignore=beside, dirs_exist_ok=True)
    _save_executed(notebook, solved, force)


def _reuse_outputs(old: NotebookNode, new: NotebookNode) -> None:
    # The closing cell prints the titles and points, so any change of text may change an output.
    if [(c.cell_type, c.source) for c in old.cells] == [(c.cell_type, c.source) for c in new.cells]:
        new.metadata = old.metadata
        code = ([cell for cell in nb.cells if cell.cell_type == "code"] for nb in (old, new))
        for was, cell in zip(*code, strict=True):
            cell.outputs, cell.execution_count = was.outputs, was.execution_count


def _save_executed(notebook: NotebookNode, path: Path, force: bool) -> None:
    if force or not executing.is_current(notebook):
        executing.execute(notebook, path)
    nbformat.write(notebook, path)


def without_secrets(master: NotebookNode) -> NotebookNode:
    for cell in master.cells:
        cell.metadata.pop("firstnets", None)
    for step in (ClearOutput, ClearHiddenTests, ClearMarkScheme):
        master, _ = step().preprocess(master, {})
    for cell in filter(is_answer, master.cells):
        cell.source = masters.worked(cell.source)
    return master
