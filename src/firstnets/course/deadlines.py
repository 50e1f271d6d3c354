"""Due dates and extensions, in nbgrader's own fields.

Nothing is regraded when one changes: `standings` works a penalty out each time it is asked.
"""

from datetime import datetime, timedelta

from firstnets.course import Course, gradebook, masters, receipts, roster, times
from firstnets.course.scores import Scores, register
from firstnets.course.standings import LatePolicy, Standing, standings
from firstnets.errors import CourseError

GIVE_THE_TIME = "Give the time of each: firstnets collect UNIT DOWNLOAD --student ID --at WHEN"


def set_due(course: Course, unit: str, when: datetime | None) -> list[str]:
    """Extensions keep their dates. Returns the students whose extension this overtakes."""
    promised = gradebook.read(course, unit).extensions
    kept = {student: date - when for student, date in promised.items() if when and date > when}
    with gradebook.writing(course) as book:
        assignment = book.update_or_create_assignment(unit)
        assignment.duedate = when
        for submission in assignment.submissions:
            submission.extension = kept.get(submission.student_id)
        book.db.commit()
    return [student for student in promised if student not in kept]


def extend(course: Course, unit: str, typed: str, until: datetime | None) -> None:
    """`typed` is a student's id or name."""
    date, student = gradebook.read(course, unit).due, roster.find(course, unit, typed)
    if student is None:
        raise CourseError(
            f"No student is known as {typed!r}. An extension counts just the same if given after "
            "collecting. To give it before, add the student: nbgrader db student add ID"
        )
    if date is None:
        raise CourseError(
            f"{unit} has no deadline to extend. Set one: firstnets deadline {unit} WHEN"
        )
    if until and until <= date:
        shown = times.shown(date, times.course_zone(course.config))
        raise CourseError(f"An extension must end after the deadline, {shown}.")
    with gradebook.writing(course) as book:
        # Once a unit has a submission, nbgrader will not add its notebook to the gradebook.
        register(book, unit, unit, masters.blanked(course, unit))
        book.update_or_create_student(student)
        with book.db.no_autoflush:  # Or SQLAlchemy warns of nbgrader's half-built rows.
            book.update_or_create_submission(unit, student, extension=until and until - date)


def has_policy(course: Course, unit: str) -> bool:
    return LatePolicy(course, unit).penalty("", 100, timedelta(days=365).total_seconds()) > 0


def penalises(course: Course, unit: str) -> bool:
    return has_policy(course, unit) and gradebook.read(course, unit).due is not None


def require_zone(course: Course, unit: str) -> None:
    """Nobody loses points on a guess about which clock the LMS keeps."""
    if times.course_zone(course.config) is None and has_policy(course, unit):
        raise CourseError(
            f"The LMS's times name no zone, and the late policy needs one: {times.SET_THE_ZONE}."
        )


def settle(course: Course, unit: str) -> list[Standing]:
    """The standings by today's zone and policy. The gradebook's penalties are made to agree."""
    ledger, zone = receipts.load(course, unit), times.course_zone(course.config)
    if any(receipt.counting.lms_clock for receipt in ledger.values()):
        require_zone(course, unit)
    places = [(receipt, course.submitted(unit, who)) for who, receipt in ledger.items()]
    if sum(receipt.restamp(folder, zone) for receipt, folder in places):
        receipts.save(course, unit, ledger)
    found = standings(course, unit)
    write_penalties(course, unit, found)
    return found


def write_penalties(course: Course, unit: str, found: list[Standing]) -> None:
    entries = gradebook.read(course, unit).entries
    if penalties := {entries[s.student].id: s.late_penalty for s in found if s.score is not None}:
        with gradebook.writing(course) as book:
            Scores(book, unit).penalise(penalties)
