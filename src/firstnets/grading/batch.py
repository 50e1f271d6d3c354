"""Grade a class. This process alone writes, to autograded/ and the gradebook."""

import json
import mimetypes
import os
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import islice
from pathlib import Path

import filelock
from nbgrader.api import Gradebook
from nbgrader.utils import rmtree
from sqlalchemy.exc import DBAPIError

from firstnets.authoring import recording
from firstnets.checks.advice import known_code
from firstnets.course import TIMESTAMP, Course, deadlines, gradebook, masters, records, times
from firstnets.course.records import Record
from firstnets.course.scores import Scores, register, written_answers
from firstnets.course.standings import Standing, standings
from firstnets.errors import CourseError
from firstnets.execution.limits import MEGABYTE
from firstnets.files import write_all
from firstnets.grading import master, workers
from firstnets.grading.examine import Examined
from firstnets.notebook.choosing import is_notebook
from firstnets.notebook.reading import MAX_MEGABYTES

MAX_FILES = 2000


@dataclass(frozen=True)
class Graded:
    standings: list[Standing]
    """Of everyone asked for who has handed something in."""
    fresh: list[str]
    """The students whose work was looked at in this run."""


@dataclass(frozen=True)
class Submission:
    student: str
    fingerprint: str
    files: dict[str, bytes]
    timestamp: datetime | None


def grade(
    course: Course,
    unit: str,
    *,
    students: Collection[str] | None = None,
    force: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    warn: Callable[[str], None] = lambda text: None,
    progress: Callable[[Iterable[str], int], Iterable[str]] = lambda done, total: done,
) -> Graded:
    """Grade what is new, changed or needs attention; with `force`, everything."""
    for path in _misplaced(course, unit):
        warn(f"{str(path)!r} is not graded. Work belongs in a folder called {unit}.")
    chosen = _chosen(course, unit, students)
    with _alone(course, unit), gradebook.writing(course) as book:
        writer = Writer(course, unit, book)
        due = [
            standing.student
            for standing in standings(course, unit)
            if standing.student in chosen and (force or standing.score is None)
        ]
        if due:
            ready = writer.prepared
            pool = workers.cluster(ready, scheduler) if scheduler else workers.local(ready, jobs)
            with pool as team:
                for warning in sorted(team.warnings):
                    warn(warning)
                list(progress(_work_through(due, team, writer), len(due)))
        found = [standing for standing in standings(course, unit) if standing.student in chosen]
        deadlines.write_penalties(course, unit, found)
    return Graded(found, due)


class Writer:
    """Reads submissions, and stores what came of them so that a kill at any point does no harm."""

    def __init__(self, course: Course, unit: str, book: Gradebook) -> None:
        if course.key(unit).is_file():
            recording.record(course, unit)
        self.course, self.unit, self.blank = course, unit, masters.blanked(course, unit)
        self.prepared = master.prepared(course, unit, self.blank)
        register(book, unit, unit, self.blank)
        self.scores, self.entries = Scores(book, unit), gradebook.read(course, unit).entries
        self.master = records.master_fingerprint(course, unit)
        self.exercises = course.exercises(unit)

    def paths(self, student: str) -> dict[str, Path]:
        return self.course.files_in(self.course.submitted(self.unit, student))

    def read(self, student: str) -> Submission:
        if student != student.encode(errors="replace").decode():
            raise CourseError("The name of this student's folder is not UTF-8 text. Rename it.")
        os.scandir(self.course.submitted(self.unit, student)).close()  # May we read it?
        paths = self.paths(student)
        size = sum(path.stat().st_size for path in paths.values())
        if len(paths) > MAX_FILES or size > MAX_MEGABYTES * MEGABYTE:
            raise CourseError(
                f"It holds over {MAX_FILES} files or {MAX_MEGABYTES} MB. Remove what is not needed."
            )
        fingerprint = records.fingerprint(self.master, paths)
        files = {name: path.read_bytes() for name, path in paths.items()}
        timestamp = times.read_timestamp(files.get(TIMESTAMP, b""), self.course.config)
        return Submission(student, fingerprint, files, timestamp)

    def store(self, submission: Submission, examined: Examined) -> None:
        folder, old = self.clear(submission.student)
        notebook = {**self.blank, "cells": examined.cells, "nbformat_minor": 5}
        files = {
            name: content
            for name, content in submission.files.items()
            if not (is_notebook(name, content) or name.startswith(records.RECORD) or _is_page(name))
        }
        files |= self.prepared.files | {f"{self.unit}.ipynb": json.dumps(notebook).encode()}
        write_all(folder, files)
        answers = written_answers(examined.cells)
        changed = {
            name for name in answers if old.answers.get(name, answers[name]) != answers[name]
        }
        entry = self.scores.save(submission.student, submission.timestamp, examined.cells, changed)
        repairs = examined.repairs + [
            f"changed since the last grading: {n}" for n in sorted(changed)
        ]
        diagnoses = {
            name: known_code(self.exercises.get(name), code)
            for name, code in examined.diagnoses.items()
        }
        record = Record(submission.fingerprint, entry, "", repairs, diagnoses, answers)
        records.write(folder, record)

    def set_aside(self, student: str, problem: Exception) -> None:
        folder, old = self.clear(student)
        self.scores.withdraw(self.entries[student].id if student in self.entries else None)
        cause = str(problem) if isinstance(problem, CourseError) else f"Grading failed: {problem!r}"
        if isinstance(problem, OSError) and problem.filename:
            cause = f"{problem.filename}: {problem.strerror}."
        fingerprint = records.fingerprint(self.master, self.paths(student))
        records.write(folder, replace(old, fingerprint=fingerprint, problem=cause))

    def clear(self, student: str) -> tuple[Path, Record]:
        """Empty a student's folder, but for what the next run must know if this one is cut off."""
        folder = self.course.autograded(self.unit, student)
        old = Record("", answers=(records.read(folder) or Record("")).answers)
        if folder.exists():
            rmtree(str(folder))
        folder.mkdir(parents=True)
        if old.answers:
            records.write(folder, old)
        return folder, old


def _work_through(due: list[str], team: workers.Workers, writer: Writer) -> Iterator[str]:
    """Yield each student when done. Only a few submissions are in memory at a time."""
    course, unit = writer.course, writer.unit
    trial: Future[Examined] | None = team.submit({"master.ipynb": course.master(unit).read_bytes()})
    waiting = iter(due)
    running: dict[Future[Examined], Submission] = {}
    left = len(due)
    while left:
        for student in islice(waiting, 2 * team.count - len(running)):
            try:
                submission = writer.read(student)
            except (CourseError, OSError) as problem:
                writer.set_aside(student, problem)
                left -= 1
                yield student
            else:
                running[team.submit(submission.files)] = submission
        awaited = [trial] if trial else list(running)
        done = wait(awaited, timeout=5, return_when=FIRST_COMPLETED).done
        if not done:
            team.check()
        elif trial:
            if trial.cancelled() or trial.exception():
                team.check()
                raise CourseError(f"The master of {unit} could not be run: {trial.exception()}")
            master.require_full_marks(course, unit, trial.result())
            trial, done = None, set()
        for future in done:
            submission = running.pop(future)
            try:
                writer.store(submission, future.result())
            except DBAPIError:
                raise
            except Exception as problem:  # Whatever one submission does, the rest are graded.
                team.check()
                writer.set_aside(submission.student, problem)
            left -= 1
            yield submission.student


def _chosen(course: Course, unit: str, students: Collection[str] | None) -> set[str]:
    everyone = set(course.students(unit))
    where = f"{course.directory.submitted_directory}/<student>/{unit}/"
    if not everyone:
        raise CourseError(f"Nothing is handed in: there is no {where}. Run `firstnets collect`.")
    if missing := sorted(set(students or ()) - everyone):
        raise CourseError(f"There is no {where} for {', '.join(missing)}.")
    return set(students or everyone) - set(course.directory.student_id_exclude.split(","))


def _misplaced(course: Course, unit: str) -> list[Path]:
    """What looks like work for the unit, from students who have no folder of the right name."""
    top, number = course.root / course.directory.submitted_directory, unit.partition("_")[0]
    return sorted(
        path.relative_to(course.root)
        for path in top.glob("*/*")
        if (path.name == number or path.name.lower().startswith(unit.lower()))
        and not course.submitted(unit, path.parent.name).is_dir()
    )


def _is_page(name: str) -> bool:
    """The formgrader serves what is in autograded/, and HTML, SVG or XML can hold a script."""
    return (mimetypes.guess_type(name)[0] or "").endswith(("html", "xml"))


@contextmanager
def _alone(course: Course, unit: str) -> Iterator[None]:
    top = course.root / course.directory.autograded_directory
    top.mkdir(parents=True, exist_ok=True)
    try:
        with filelock.FileLock(top / f".{unit}.lock", timeout=10):
            yield
    except filelock.Timeout:
        raise CourseError(
            f"{unit} is being graded already. Wait until that has finished."
        ) from None
