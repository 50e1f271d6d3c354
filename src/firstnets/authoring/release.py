"""Make the students' version of an assignment."""

import io
import logging
import shutil
import tempfile
from pathlib import Path

from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory

from firstnets.authoring import recording
from firstnets.course import Course, gradebook
from firstnets.errors import CourseError


def release(course: Course, unit: str, register: bool = True, into: Path | None = None) -> None:
    """Write `release/<unit>`, or `into/<unit>`, and `register` the unit in the gradebook.

    nbgrader deletes the old release before it starts, so it is given a scratch folder to work in:
    a failure then costs nothing, and files that exist only in `release/` stay.
    """
    if course.key(unit).is_file():
        recording.record(course, unit)  # Here first, where its message reaches the user whole.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folders = CourseDirectory(config=course.config)
        folders.assignment_id, folders.release_directory = unit, scratch
        if not register:
            folders.db_url = f"sqlite:///{scratch}/gradebook.db"
        log, logged = logging.Logger("release", logging.ERROR), io.StringIO()
        log.addHandler(logging.StreamHandler(logged))
        generator = GenerateAssignment(coursedir=folders, config=course.config, log=log)
        try:
            with gradebook.writing(Course.of(generator)):  # Made here, it is ready sooner.
                generator.start()
        except NbGraderException as error:
            causes = [line for line in logged.getvalue().splitlines() if "Error: " in line]
            cause = causes[-1].partition("Error: ")[2] if causes else error
            raise CourseError(f"{course.master(unit)} cannot be released: {cause}") from error
        target = (into or course.root / "release") / unit
        shutil.copytree(Path(scratch, unit), target, dirs_exist_ok=True)
