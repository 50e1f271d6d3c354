"""Preprocessors for `GenerateAssignment` and `GenerateSolution`."""

import shutil
from typing import Any

from nbformat import NotebookNode, v4
from nbgrader.preprocessors import (
    NbGraderPreprocessor,
)

from firstnets.authoring import executing, recording
from firstnets.authoring.generate import without_secrets
from firstnets.checks import recorded
from firstnets.checks.display import folded_hints
from firstnets.course import Course, gradebook
from firstnets.course.scores import register
from firstnets.notebook.cells import exercise_of, grade_id, is_answer, is_code, is_demo, is_test

Processed = tuple[NotebookNode, Any]


class RecordChecks(NbGraderPreprocessor):
    """Refresh the recorded checks. An assignment without a key is left to nbgrader."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> Processed:
        course, unit = Course.of(self.parent.parent), resources["nbgrader"]["assignment"]
        if course.key(unit).is_file():
            recording.record(course, unit)
            # nbgrader has already copied the files beside the master.
            shutil.copy(course.checks_file(unit), course.release(unit).parent)
        return nb, resources


class SaveCells(NbGraderPreprocessor):
    """Like nbgrader's, but a master may gain and lose cells after work has come in."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> Processed:
        about = resources["nbgrader"]
        with gradebook.writing(Course.of(self.parent.parent)) as book:
            register(book, about["assignment"], about["notebook"], nb)
        return nb, resources


class RunPastFailures(NbGraderPreprocessor):
    """Let Run All carry on past a blank answer or a failed check, and fold away the plumbing.

    nbgrader's checksums cover neither tags, folds nor outputs.
    """

    def preprocess_cell(self, cell: NotebookNode, resources: Any, index: int) -> Processed:
        if is_code(cell) and (is_answer(cell) or is_test(cell) or is_demo(cell)):
            cell.metadata.tags = [*cell.metadata.get("tags", []), "raises-exception"]
        course, unit = Course.of(self.parent.parent), resources["nbgrader"]["assignment"]
        name, part = exercise_of(cell), grade_id(cell).removeprefix(exercise_of(cell))
        if is_test(cell) and part.startswith(("-hidden", "-hints")) and course.key(unit).is_file():
            cell.metadata.jupyter = {"source_hidden": True}
            if part == "-hints":  # So that they unfold without the cell being run.
                hints = folded_hints(unit, recorded.read(course.checks_file(unit)).exercise(name))
                cell.outputs = [v4.new_output("display_data", hints)]
        return cell, resources


class WorkedAnswers(NbGraderPreprocessor):
    """A solution: the answers, executed, without hidden tests or mark schemes."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> Processed:
        nb = without_secrets(nb)
        executing.execute(nb, Course.find().master(resources["nbgrader"]["assignment"]))
        return nb, resources
