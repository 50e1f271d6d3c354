"""Make the students' version of an assignment."""

import io
import logging
import shutil
import tempfile
from copy import deepcopy
from pathlib import Path

from nbconvert.exporters import NotebookExporter
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory

from firstnets.authoring import recording
from firstnets.course import Course, gradebook, masters, scores
from firstnets.errors import CourseError


def release(course: Course, unit: str, register: bool = True, into: Path | None = None) -> None:
    """Write `release/<unit>`, or `into/<unit>`, and `register` the unit in the gradebook.

    nbgrader deletes the old release before it starts, so it works on a scratch copy. A failure then
    costs nothing, and files that exist only in `release/` stay.
    """
    if course.key(unit).is_file():
        recording.record(course, unit)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        shutil.copytree(course.master(unit).parent, Path(scratch, "source", unit))
        _generate(course, unit, scratch)
        if register:
            with gradebook.writing(course) as book:
                scores.register(book, unit, unit, masters.blanked(course, unit))
        target = into / unit if into else course.release(unit).parent
        shutil.copytree(Path(scratch, "release", unit), target, dirs_exist_ok=True)


def _generate(course: Course, unit: str, scratch: str) -> None:
    config = deepcopy(course.config)
    config.SaveCells.enabled = False  # It fails if a cell was added after work came in.
    folders = CourseDirectory(root=scratch, assignment_id=unit, ignore=course.directory.ignore)
    log, logged = logging.Logger("release", logging.ERROR), io.StringIO()
    log.addHandler(logging.StreamHandler(logged))
    generator = GenerateAssignment(coursedir=folders, config=config, log=log)
    generator.exporter_class, generator.no_database = NotebookExporter, True
    try:
        generator.start()
    except NbGraderException as error:
        causes = [line for line in logged.getvalue().splitlines() if "Error: " in line]
        cause = causes[-1].partition("Error: ")[2] if causes else error
        raise CourseError(f"{course.master(unit)} cannot be released: {cause}") from error
