"""`firstnets check`: repair and run a notebook as the marker will, with the visible checks."""

import os
from contextlib import chdir
from pathlib import Path

from firstnets.checks import recorded
from firstnets.checks.diagnosis import PASSED, Verdict
from firstnets.checks.display import progress
from firstnets.checks.session import session
from firstnets.errors import CourseError
from firstnets.execution.kernel import kernel
from firstnets.execution.limits import Limits
from firstnets.execution.runner import Run, Runner
from firstnets.files import LITTER
from firstnets.material import RELEASE, units_in
from firstnets.notebook.cells import (
    Cell,
    exercise_of,
    grade_id,
    is_answer,
    is_marked_by_hand,
    is_test,
    is_theirs,
)
from firstnets.notebook.choosing import belongs, text_of, unit_of
from firstnets.notebook.outputs import errors
from firstnets.notebook.reading import read_file
from firstnets.notebook.repair import repair


def assignments_under(folder: Path) -> list[Path]:
    """The notebooks that hold checks, and damaged ones beside an assignment's checks."""
    found = []
    for parent, folders, files in os.walk(folder):
        folders[:] = [f for f in folders if not f.startswith(".") and not LITTER.fullmatch(f)]
        for path in (Path(parent, name) for name in files if name.endswith(".ipynb")):
            try:
                _identify(path)
            except (CourseError, OSError):
                if not path.with_name(recorded.file_name(path.stem)).is_file():
                    continue
            found.append(path)
    if not found:
        raise CourseError(
            f"There is no assignment in {folder.resolve()} or below it. "
            "Go to your course folder, or name a notebook."
        )
    return sorted(found)


def check(path: Path, limits: Limits | None = None) -> bool:
    """Print each diagnosis and the progress. True if every check passes."""
    limits, folder = limits or Limits(), path.resolve().parent
    unit, cells, skeleton = _identify(path)
    with chdir(folder):
        exercises = recorded.find(unit).exercises
    repaired = repair(cells, skeleton)
    run = Runner(repaired.cells, lambda: kernel(folder, limits), limits).with_tests()

    print(f"{path}\n")
    if notes := repaired.notes + run.notes:
        print("Repaired for this run, as it will be for grading:", *notes, sep="\n  ", end="\n\n")
    verdicts = session(unit).verdicts
    verdicts.clear()
    for place, cell in enumerate(repaired.cells):
        name, problems = exercise_of(cell), errors(run.outputs.get(place, []))
        if is_test(cell) and name in exercises and name not in verdicts:
            code = problems[0]["evalue"].rpartition("/")[2] if problems else PASSED
            verdicts[name] = Verdict(code if code != PASSED or not problems else "raises")
            if place in run.stopped:
                print(f"✗ {name}: its check was stopped, because {run.stopped[place]}.\n")
            elif problems:
                print(*problems[0]["traceback"], sep="\n", end="\n\n")
        elif is_theirs(cell):
            _tell_of_trouble(cell, place, run)
    with chdir(folder):
        progress(unit)
    blank = {slot["source"] for slot in skeleton if is_marked_by_hand(slot)}
    for cell in filter(is_marked_by_hand, repaired.cells):
        if cell["source"] in blank:
            print(f"The answer {grade_id(cell)}, which is marked by hand, is still blank.")
    return all(verdicts.get(name) == Verdict(PASSED) for name in exercises)


def _tell_of_trouble(cell: Cell, place: int, run: Run) -> None:
    first_line = cell["source"].strip().partition("\n")[0][:50]
    which = f"Your cell that starts `{first_line}`"
    if place in run.stopped:
        print(f"! {which} was stopped, because {run.stopped[place]}.\n")
        return
    for problem in errors(run.outputs.get(place, []))[:1]:
        if problem["ename"] != "NotImplementedError":
            print(f"! {which} raised {problem['ename']}: {problem['evalue'][:200]}\n")


def _identify(path: Path) -> tuple[str, list[Cell], list[Cell]]:
    """A notebook's unit, whatever the file is called, with its cells and its skeleton."""
    cells = read_file(path)
    named = unit_of(text_of(cells))
    for unit in sorted(units_in(RELEASE), key=lambda unit: unit != named):
        released = RELEASE / unit / recorded.file_name(unit)
        beside = path.with_name(released.name)
        if belongs(cells, skeleton := read_file(RELEASE / unit / f"{unit}.ipynb")):
            # Other checks than those installed mean that the instructor has changed the unit.
            if not beside.is_file() or _lines(beside) == _lines(released):
                return unit, cells, skeleton
            break
    if named and any(map(is_test, cells)):
        return named, cells, _own_skeleton(cells)
    raise CourseError(f"{path} is not one of the course's assignments. Is it a lesson?")


def _own_skeleton(cells: list[Cell]) -> list[Cell]:
    """With no release to go by, the notebook's own labelled cells, each once, answers blank."""
    labelled = {grade_id(cell): cell for cell in cells if grade_id(cell)}.values()
    return [{**cell, "source": ""} if is_answer(cell) else cell for cell in labelled]


def _lines(path: Path) -> list[bytes]:
    return path.read_bytes().splitlines()
