"""Read a master, and refuse one whose parts do not fit together."""

import ast
import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader import preprocessors
from nbgrader.nbgraderformat import MetadataValidator, ValidationError

from firstnets.checks.recorded import Exercise
from firstnets.course import Course
from firstnets.errors import CourseError
from firstnets.notebook.cells import grade_id, is_answer, is_test, points_of
from firstnets.notebook.code import python

HEADING = re.compile(r"^#+ (Exercise .*?) \((\d+(?:\.\d+)?) points?\)\s*$", re.MULTILINE)
MARKER = re.compile(r"^[ \t]*#+ (BEGIN|END) SOLUTION[ \t]*(\n|$)", re.MULTILINE)


def read(path: Path) -> NotebookNode:
    try:
        return nbformat.read(path, as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise CourseError(f"{path} is not a readable notebook: {error}") from error


def worked(source: str) -> str:
    """An answer cell as a student who solved it would have it."""
    return MARKER.sub("", source).rstrip()


def answers(master: NotebookNode) -> dict[str, str]:
    return {grade_id(cell): worked(cell.source) for cell in filter(is_answer, master.cells)}


def exercises(master: NotebookNode, unit: str) -> list[Exercise]:
    """Each exercise runs from a heading `Exercise ... (n points)` to the next."""
    groups: list[tuple[re.Match[str], list[NotebookNode]]] = []
    for cell in master.cells:
        if cell.cell_type == "markdown" and (heading := HEADING.search(cell.source)):
            groups.append((heading, []))
        elif groups:
            groups[-1][1].append(cell)
        elif is_answer(cell) or is_test(cell):
            raise CourseError(f"{unit}: {grade_id(cell)} comes before any exercise's heading.")
    return [_exercise(unit, heading, cells) for heading, cells in groups]


def _exercise(unit: str, heading: re.Match[str], cells: list[NotebookNode]) -> Exercise:
    title, stated = heading[1], float(heading[2])
    answers = [cell for cell in cells if is_answer(cell)]
    if len(answers) != 1:
        raise CourseError(f"{unit}: “{title}” has {len(answers)} answer cells, and needs one.")
    points = sum(map(points_of, cells))
    if points != stated:
        raise CourseError(
            f"{unit}: “{title}” says {stated:g} points, but its cells add up to {points:g}."
        )
    name, answer = grade_id(answers[0]), worked(answers[0].source)
    code = [cell.source for cell in cells if cell.cell_type == "code" and not is_answer(cell)]
    for source in code:
        if "@firstnets.stand_in" in source and _function(source, name) != _function(answer, name):
            raise CourseError(
                f"{unit}: the stand-in for {name} differs from its answer. "
                f"Copy the answer into the hidden region of the cell {name}-hints."
            )
    tests = sum(len(re.findall(r"firstnets\.(check|hidden_test)\(", source)) for source in code)
    return Exercise(name, title, points=points, tests=tests)


def _function(source: str, name: str) -> str | None:
    """A function's parameters and steps, whatever its layout, docstring and decorators."""
    for node in ast.parse(python(source) or "").body:
        if isinstance(node, ast.FunctionDef) and node.name == name:
            body = node.body[1:] if ast.get_docstring(node) else node.body
            return "\n".join(map(ast.unparse, [node.args, *body]))
    return None


def blanked(course: Course, unit: str) -> NotebookNode:
    """The master as nbgrader stores it: without answers, with hidden tests and mark schemes."""
    master = read(course.master(unit))
    try:
        MetadataValidator().validate_nb(master)
        return through(
            course, master, "LockCells", "ClearSolutions", "ClearOutput", "ComputeChecksums"
        )
    except (ValidationError, RuntimeError) as error:
        cause = str(error).partition("\n")[0]
        raise CourseError(f"{course.master(unit)} cannot be used: {cause}") from error


def through(course: Course, notebook: NotebookNode, *steps: str) -> NotebookNode:
    for step in steps:
        notebook, _ = getattr(preprocessors, step)(config=course.config).preprocess(notebook, {})
    return notebook
