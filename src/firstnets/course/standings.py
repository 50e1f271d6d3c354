"""How each student stands on a unit. Feedback, reports and exports read grades from here."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from pathlib import Path

from nbgrader.preprocessors import AssignLatePenalties

from firstnets.checks.advice import explain
from firstnets.checks.recorded import Exercise
from firstnets.course import Course, gradebook, records
from firstnets.course.gradebook import Entry, Score
from firstnets.course.masters import HEADING
from firstnets.notebook.cells import Cell, exercise_of, grade_id, points_of, role
from firstnets.notebook.reading import read_file


class State(StrEnum):
    GRADED = "graded"
    NEEDS_ATTENTION = "needs attention"
    AWAITS_MARKING = "awaits marking"
    NOT_GRADED = "not graded"


@dataclass(frozen=True)
class ExerciseResult:
    name: str
    """The grade id of its answer cell."""
    title: str
    section: str
    """The part of the lesson that it rests on."""
    earned: float | None
    """With marks and extra credit given by hand. None while it awaits marking."""
    so_far: float
    """The same, but counting whatever part of it has a score already."""
    possible: float
    by_hand: bool
    diagnosis: str | None
    """Where tests lost points: a known mistake's name, or a key of `advice.GENERAL`."""
    advice: str
    """What the diagnosis means, in words that quote no input and no answer."""
    comments: tuple[str, ...]
    """The marker's own."""


@dataclass(frozen=True)
class Standing:
    student: str
    state: State
    reason: str
    """Why it is not simply graded. It may quote a file's name, so escape it."""
    handed_in: bool
    """False for someone who is only in the gradebook, say with an extension."""
    max_score: float
    score: float | None = None
    """Before the late penalty; so far, if it awaits marking. None if it has no valid score."""
    late_penalty: float = 0
    """By today's due date, extension, policy and marks."""
    seconds_late: float = 0
    timestamp: datetime | None = None
    """When it was handed in, in UTC."""
    repairs: tuple[str, ...] = ()
    exercises: tuple[ExerciseResult, ...] = ()
    """In the master's order. Empty when `score` is None."""
    notebook: Path | None = None
    """The autograded notebook. None when `score` is None."""

    @property
    def final(self) -> float | None:
        """The grade to export, or None if there is none yet."""
        if self.state != State.GRADED or self.score is None:
            return None
        return self.score - self.late_penalty


def standings(course: Course, unit: str) -> list[Standing]:
    """One for each student with anything for the unit in submitted/ or the gradebook, by id."""
    cells = [cell for cell in read_file(course.master(unit)) if grade_id(cell)]
    master = records.master_fingerprint(course, unit)
    checks = course.exercises(unit)
    exercises = defaultdict(list)
    for cell in cells:
        exercises[exercise_of(cell)].append(cell)
    max_score = sum(map(points_of, cells))
    policy = LatePolicy(course, unit)
    entries = gradebook.read(course, unit).entries
    handed_in = set(course.students(unit))

    def standing(student: str) -> Standing:
        entry, folder = entries.get(student), course.autograded(unit, student)
        record = records.read(folder)

        def unscored(reason: str, state: State = State.NOT_GRADED) -> Standing:
            return Standing(student, state, reason, student in handed_in, max_score)

        if student not in handed_in:
            return unscored("nothing is handed in")
        if record is None:
            return unscored("it has not been graded yet")
        files = course.files_in(course.submitted(unit, student))
        if record.fingerprint != records.fingerprint(master, files):
            return unscored("the work or the master has changed since it was graded")
        if record.problem:
            return unscored(record.problem, State.NEEDS_ATTENTION)
        if entry is None or entry.id != record.entry or not (folder / f"{unit}.ipynb").is_file():
            return unscored("its grades or its autograded notebook have been removed")
        results = [
            _result(name, group, checks.get(name) or Exercise(name, name), record, entry)
            for name, group in exercises.items()
        ]
        results = [r for r in results if r.possible or r.earned or r.comments]
        waiting = [result.name for result in results if result.earned is None]
        score = sum(result.so_far for result in results)
        return Standing(
            student,
            State.AWAITS_MARKING if waiting else State.GRADED,
            f"to be marked by hand: {', '.join(waiting)}" if waiting else "",
            True,
            max_score,
            score,
            policy.penalty(student, score, entry.seconds_late),
            entry.seconds_late,
            entry.timestamp,
            tuple(record.repairs),
            tuple(results),
            folder / f"{unit}.ipynb",
        )

    return [standing(student) for student in sorted(handed_in | set(entries))]


class LatePolicy:
    """The course's `AssignLatePenalties.plugin_class`, called as nbgrader calls it."""

    def __init__(self, course: Course, unit: str) -> None:
        self.step = AssignLatePenalties(config=course.config)
        self.step.assignment_id = self.step.notebook_id = unit
        self.step.db_url = course.directory.db_url
        self.step.init_plugin()

    def penalty(self, student: str, score: float, seconds_late: float) -> float:
        if seconds_late <= 0:
            return 0
        self.step.student_id = student
        penalty = self.step.plugin_inst.late_submission_penalty(student, score, seconds_late)
        return max(0, min(penalty or 0, score))


def _result(
    name: str,
    cells: list[Cell],
    exercise: Exercise,
    record: records.Record,
    entry: Entry,
) -> ExerciseResult:
    earned, waiting = 0.0, False
    for cell in cells:
        auto, manual, extra = entry.scores.get(grade_id(cell), Score())
        score = auto if manual is None else manual
        waiting |= score is None and points_of(cell) > 0
        earned += 0 if score is None else score + (extra or 0)
    possible = sum(map(points_of, cells))
    code = record.diagnoses.get(name) if earned < possible else None
    heading = next(filter(None, (HEADING.search(cell["source"]) for cell in cells)), None)
    said = (entry.comments.get(grade_id(cell)) for cell in cells)
    return ExerciseResult(
        name,
        heading[1] if heading else exercise.title,
        exercise.section,
        None if waiting else earned,
        earned,
        possible,
        any(points_of(c) and (role(c).get("solution") or role(c).get("task")) for c in cells),
        code,
        explain(exercise, code) if code else "",
        tuple(text for text in said if text and text.strip()),
    )
