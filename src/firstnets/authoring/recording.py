"""Run the right answer and each known mistake on the visible cases, and keep only the numbers."""

import dataclasses
import hashlib
import inspect
import io
import json
import linecache
import os
import re
import subprocess
import sys
from contextlib import redirect_stdout
from pathlib import Path
from types import FunctionType
from typing import Any

from IPython.core.interactiveshell import InteractiveShell

from firstnets.authoring import completing, keys, trails
from firstnets.checks import trial
from firstnets.checks.diagnosis import PASSED, judge
from firstnets.checks.names import rebound, words
from firstnets.checks.recorded import Exercise, Mistake, Recorded, UnitChecks
from firstnets.checks.values import layout_of
from firstnets.course import Course, masters
from firstnets.errors import CourseError
from firstnets.notebook.cells import grade_id, is_demo, is_test


def stamp(course: Course, unit: str) -> str:
    """Changes whenever the master's text or the key does."""
    cells = [cell.source for cell in masters.read(course.master(unit)).cells]
    key = course.key(unit).read_text(encoding="utf-8", errors="replace")
    return hashlib.sha256(json.dumps([cells, key]).encode()).hexdigest()[:16]


def is_current(course: Course, unit: str) -> bool:
    path = course.checks_file(unit)
    return path.is_file() and stamp(course, unit).encode() in path.read_bytes()


def record(course: Course, unit: str, force: bool = False) -> None:
    """Bring the master up to date, and then `<unit>.checks.json`, in a process that may run it."""
    completing.update(course, unit)
    if is_current(course, unit) and not force:
        return
    run = subprocess.run(
        [sys.executable, "-P", "-m", __name__, str(course.root), unit],
        cwd=course.master(unit).parent,
        env={**os.environ, "MPLBACKEND": "agg", "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    if run.returncode:
        raise CourseError((run.stderr.strip() or f"{unit}: its master crashed.").splitlines()[-1])


def _write(course: Course, unit: str) -> None:
    master = masters.read(course.master(unit))
    bare = {exercise.name: exercise for exercise in masters.exercises(master, unit)}
    unit_key = keys.read(course, unit)
    shell = InteractiveShell.instance()
    names: dict[str, Any] = {"get_ipython": lambda: shell}
    exercises = []
    texts = {grade_id(cell): cell.source for cell in master.cells}
    for cell in master.cells:
        shows = is_demo(cell) or "firstnets.progress(" in cell.source
        if cell.cell_type == "code" and not (is_test(cell) or shows):
            name, before = grade_id(cell), dict(names)
            _run(shell.transform_cell(cell.source), names, f"{unit}: the cell {name}")
            if name in unit_key:
                task = texts.get(f"{name}-task", "") + cell.source.partition("### BEGIN")[0]
                exercises.append(_exercise(unit, bare[name], unit_key[name], task, names, before))
    written = [exercise.title for exercise in bare.values() if not exercise.tests]
    given = [name for name, value in names.items() if inspect.isfunction(value)]
    head = json.dumps(
        {"unit": unit, "stamp": stamp(course, unit), "written": written, "given": given}
    )
    lines = ",\n".join(json.dumps(dataclasses.asdict(exercise)) for exercise in exercises)
    text = f'{head[:-1]}, "exercises": [\n{lines}\n]}}\n'  # A line each keeps diffs readable.
    course.checks_file(unit).write_text(text, encoding="utf-8", newline="\n")


def _run(source: str, names: dict[str, Any], what: str) -> dict[str, Any]:
    try:
        with redirect_stdout(io.StringIO()):
            # As in a notebook, the source can be looked up.
            file = f"<cell {len(linecache.cache)}>"
            linecache.cache[file] = (len(source), None, source.splitlines(True), file)
            exec(compile(source, file, "exec"), names)
    except Exception as error:
        raise CourseError(f"{what} raised {error!r}.") from error
    return names


def _exercise(
    unit: str,
    bare: Exercise,
    key: keys.Key,
    task: str,
    names: dict[str, Any],
    before: dict[str, Any],
) -> Exercise:
    where = f"keys/{unit}.toml, [{bare.name}]"
    if bare.name not in names:
        raise CourseError(f"{unit}: the answer cell {bare.name} must define that name.")
    answer = names[bare.name]
    parameters = list(inspect.signature(answer).parameters) if callable(answer) else None
    exercise = dataclasses.replace(bare, parameters=parameters, **key.settings)
    if callable(answer) and not exercise.cases:
        raise CourseError(f"{where} needs `cases`.")
    exercise.layouts.extend(_layout(where, exercise, answer, case) for case in exercise.cases)
    exercise.expected.extend(_outcomes(exercise, answer))

    alone = UnitChecks(unit, {bare.name: exercise}, [])
    rights = [answer]
    for variant in key.variants:
        place = f"{where}, {variant.name}"
        other = _run(variant.source, _copied(before, names), place).get(bare.name)
        if variant.right:
            rights.append(other)
        else:
            exercise.mistakes[variant.name] = Mistake(
                variant.advice,
                _outcomes(exercise, other),
                _quoted(variant.advice, other, task),
            )
        verdict = judge(alone, exercise, other)
        if variant.right and verdict.code != PASSED:
            raise CourseError(f"{place} is listed as right, but {verdict.seen}.")
        if not variant.right and verdict.code != variant.name:
            told = "a right answer" if verdict.code == PASSED else verdict.code
            raise CourseError(f"{place}: no case tells it from {told}. Add one that does.")
    if parameters is not None:
        exercise.further.extend(trails.further(exercise, rights))
        exercise.trails.extend(trails.trails(exercise, rights))
    return exercise


def _copied(before: dict[str, Any], master: dict[str, Any]) -> dict[str, Any]:
    """A notebook of its own for a variant, to which the functions so far then belong."""
    names = dict(before)
    for name, value in before.items():
        if isinstance(value, FunctionType) and value.__globals__ is master:
            names[name] = rebound(value, names)
    return names


def _quoted(advice: str, wrong: Any, task: str) -> list[str]:
    """The words that advice quotes from a mistake's code, beyond those in the task."""
    if not callable(wrong):
        return []
    used, read = words(wrong), {"np", *re.findall(r"\w+", task)}
    quotes = (set(re.findall(r"[A-Za-z_]\w*|[-+*/]=", q)) for q in re.findall("`(.+?)`", advice))
    return sorted({word for quote in quotes if quote <= used for word in quote} - read)


def _layout(where: str, exercise: Exercise, answer: Any, case: str) -> Any:
    try:
        names = trial.case_names(exercise) | {exercise.name: trial.watch(exercise, answer)}
        return layout_of(trial.evaluate(case, names))
    except (Exception, trial.Fault) as error:
        raise CourseError(f"{where}: the master's answer fails on {case}: {error!r}.") from error


def _outcomes(exercise: Exercise, answer: Any) -> list[Recorded]:
    if not exercise.cases:
        return [{"digest": exercise.digest(answer)}]
    return [outcome.record() for outcome in trial.run_cases(exercise, answer)]


if __name__ == "__main__":
    try:
        _write(Course(Path(sys.argv[1])), sys.argv[2])
    except CourseError as problem:
        sys.exit(" ".join(str(problem).split()))
