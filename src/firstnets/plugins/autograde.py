"""Our grading, for `nbgrader autograde` and the formgrader's button."""

from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbgrader.converters import NbGraderException

from firstnets.course import Course, gradebook
from firstnets.errors import CourseError
from firstnets.grading.batch import grade
from firstnets.grading.summary import summary


class GradeUnits(NotebookExporter):
    """As `Autograde.exporter_class`, grades the course's units and takes them off nbgrader's list.

    A preprocessor would come too late. Before it calls one, nbgrader has skipped changed work that
    has no timestamp, and given 0 for a renamed file. It makes its exporter before any of that.
    Assignments of another shape than the course's stay on the list, for nbgrader to grade.
    """

    parent: Any

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        autograde = self.parent
        course, wanted = Course.of(autograde), autograde.coursedir.assignment_id
        try:
            whole = [self.grade(course, unit) for unit in course.units if fnmatchcase(unit, wanted)]
        except CourseError as error:
            autograde.log.error("%s", error)
            raise NbGraderException(str(error)) from error
        if autograde.assignments:
            autograde.log.warning(
                "These are not units of the course, and run without its protections."
            )
        if not all(whole):
            raise NbGraderException("Some submissions need attention: see the log.")

    def grade(self, course: Course, unit: str) -> bool:
        autograde, wanted = self.parent, course.directory.student_id
        students = [s for s in course.students(unit) if s == wanted or fnmatchcase(s, wanted)]
        if not students:
            return True
        if not autograde.config.Execute.get("enabled", True):
            raise CourseError(
                "--no-execute would give full marks for cleared outputs. Leave it out."
            )
        unknown = sorted(set(students) - set(gradebook.read(course).people))
        if unknown and not autograde.create_student:
            raise CourseError(f"Not in the gradebook: {', '.join(unknown)}.")
        graded = grade(
            course, unit, students=students, force=autograde.force, warn=autograde.log.warning
        )
        done = {course.submitted(unit, student) for student in students}
        autograde.assignments = {
            path: found for path, found in autograde.assignments.items() if Path(path) not in done
        }
        for line in summary(unit, graded):
            autograde.log.info("%s", line)
        return all(standing.score is not None for standing in graded.standings)
