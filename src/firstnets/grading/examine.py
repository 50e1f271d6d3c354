"""From one submission's files, as bytes, to its executed notebook.

`examine` touches neither the course's folders nor the gradebook, so it runs the same in a thread
here and on a cluster's worker.
"""

from dataclasses import dataclass
from pathlib import PurePosixPath
from threading import Event

from firstnets.errors import CourseError
from firstnets.execution.limits import Limits
from firstnets.execution.runner import Run, Runner
from firstnets.execution.sandbox import sandbox
from firstnets.files import Contents
from firstnets.notebook import markup
from firstnets.notebook.cells import (
    Cell,
    exercise_of,
    grade_id,
    is_answer,
    is_code,
    is_demo,
    is_test,
    is_theirs,
)
from firstnets.notebook.choosing import choose, is_notebook
from firstnets.notebook.outputs import cleaned, errors, figures

SYNTAX_ERRORS = ("SyntaxError", "IndentationError", "TabError")


@dataclass(frozen=True)
class PreparedUnit:
    """What is the same for the whole class."""

    name: str
    skeleton: list[Cell]
    files: Contents
    limits: Limits


@dataclass(frozen=True)
class Examined:
    cells: list[Cell]
    repairs: list[str]
    diagnoses: dict[str, str]
    """By exercise. A student's code can choose this text, so it is checked before it is kept."""


def examine(unit: PreparedUnit, files: Contents, cancelled: Event | None = None) -> Examined:
    """Raises `CourseError` if no fair score can be given."""
    choice = choose(files, unit.name, unit.skeleton)
    if choice.repaired is None:
        raise CourseError(choice.problem)
    name, cells = choice.names[0], choice.repaired.cells
    beside = _beside(name, files) | unit.files
    unsaved = [place for place, cell in enumerate(cells) if _is_unsaved_picture(cell)]
    runner = Runner(cells, lambda: sandbox(beside, unit.limits), unit.limits, cancelled, unsaved)
    run = runner.with_tests()
    _take_outputs(cells, run)
    _draw_figures(cells, runner, run, skipped=[p for p in unsaved if p not in run.outputs])

    notes = [f"graded the file: {name}"] * (name != f"{unit.name}.ipynb")
    stops = [
        f"stopped {grade_id(cells[place]) or 'a cell of their own'}: {why}"
        for place, why in run.stopped.items()
    ]
    return Examined(cells, notes + choice.repaired.notes + run.notes + stops, _diagnoses(cells))


def _take_outputs(cells: list[Cell], run: Run) -> None:
    """Give each cell the outputs that the marker sees, and make the student's text safe."""
    for place, cell in enumerate(cells):
        if is_test(cell):  # nbgrader counts a warning as a failure.
            ran = cleaned(run.outputs.get(place))
            cell["outputs"] = [output for output in ran if output.get("name") != "stderr"]
        elif is_code(cell):
            saved = cleaned(cell["outputs"])
            if figures(saved):
                cell["metadata"]["firstnets"]["figures"] = figures(saved)
            # Where a cell did not run to its end here, the marker sees what the student saw.
            finished = place in run.outputs and place not in run.stopped
            cell["outputs"] = ([] if finished else saved) + cleaned(run.outputs.get(place))
        elif is_theirs(cell):
            markup.make_safe(cell)


def _draw_figures(cells: list[Cell], runner: Runner, run: Run, skipped: list[int]) -> None:
    """Draw, for their feedback, the figures that the student did not save.

    Figures from the run with hidden tests could leak their inputs, so this is a run without tests.
    """
    missing = skipped + [
        place
        for place, cell in enumerate(cells)
        if not is_test(cell) and figures(cell.get("outputs", []))
        if "figures" not in cell["metadata"]["firstnets"]
    ]
    if not missing:
        return
    apart = runner.as_far_as(missing, tests=False)
    for place in missing:
        drawn = cleaned(apart.outputs.get(place))
        cells[place]["metadata"]["firstnets"]["figures"] = figures(drawn)
        if place not in run.outputs:
            cells[place]["outputs"] = drawn
    # Where a wrong answer left no picture, the marker gets the one that its stand-in gives.
    bare = [place for place in missing if not figures(cells[place]["outputs"])]
    if bare and _diagnoses(cells):
        again = runner.as_far_as(bare, tests=True)
        for place in bare:
            cells[place]["outputs"] = cleaned(again.outputs.get(place))


def _is_unsaved_picture(cell: Cell) -> bool:
    given = is_code(cell) and not (is_theirs(cell) or is_test(cell) or is_demo(cell))
    draws = given and "firstnets.plots" in cell["source"]
    return draws and not figures(cleaned(cell["outputs"]))


def _beside(notebook: str, files: Contents) -> Contents:
    """The student's other files, laid out as the notebook saw them."""
    inside = notebook.removesuffix(PurePosixPath(notebook).name)
    ordered = sorted(files, key=lambda name: name.startswith(inside))
    return {n.removeprefix(inside): files[n] for n in ordered if not is_notebook(n, files[n])}


def _diagnoses(cells: list[Cell]) -> dict[str, str]:
    """Why each exercise first failed."""
    found: dict[str, str] = {}
    unparsed = set()
    for cell in cells:
        name = exercise_of(cell)
        for problem in errors(cell.get("outputs", []))[:1]:
            if is_answer(cell) and problem["ename"] in SYNTAX_ERRORS:
                unparsed.add(name)
            elif is_test(cell) and name not in found:
                code = problem["evalue"].removeprefix(f"{name}/")
                found[name] = "syntax" if name in unparsed else code
    return found
