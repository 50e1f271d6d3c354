"""Grades as a plain CSV, or filled into the LMS's own gradebook. Only finished grades go out."""

import csv
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from firstnets.course import Course, deadlines, gradebook, receipts, roster, times
from firstnets.course.gradebook import Person
from firstnets.course.receipts import BRIGHTSPACE, CANVAS, MOODLE, PLAIN
from firstnets.course.standings import LatePolicy, Standing, State
from firstnets.errors import CourseError
from firstnets.lms import gradebooks, matching
from firstnets.lms.gradebooks import Column, LmsGradebook, Row

HEADINGS = "unit student name handed_in_utc raw_score late_penalty score max_score status reason"
EXCUSED = {"ex", "excused", "exempt"}
UPLOAD = {
    CANVAS: "In Canvas, choose “Re-Upload Submissions”. Canvas gives each page the name of the "
    "student's own file, so tell them to rename it to end in .html.",
    MOODLE: "In Moodle, choose “Upload multiple feedback files in a zip”.",
    BRIGHTSPACE: "In Brightspace, choose “Add Feedback Files”.",
}


@dataclass(frozen=True)
class Grade:
    person: Person
    standing: Standing
    lms: str
    label: str
    """What the LMS needs at the start of a feedback file's name."""

    @property
    def why_blank(self) -> str:
        return f"{self.standing.state}: {self.standing.reason}"


@dataclass
class Export:
    written: dict[str, list[Grade]] = field(default_factory=dict)
    """By unit."""
    summary: list[str] = field(default_factory=list)
    left_blank: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def grades(course: Course, unit: str) -> list[Grade]:
    """For everyone who handed something in."""
    standings = deadlines.settle(course, unit)
    ledger, people = receipts.load(course, unit), gradebook.read(course).people
    penalised, found = deadlines.penalises(course, unit), []
    for standing in filter(lambda standing: standing.handed_in, standings):
        who, receipt = standing.student, ledger.get(standing.student)
        late = penalised and receipt and receipt.counting.late and not standing.timestamp
        if late and standing.state == State.GRADED:
            reason = f"Canvas marks it late, but not by how much. {deadlines.GIVE_THE_TIME}"
            standing = replace(standing, state=State.NEEDS_ATTENTION, reason=reason)
        source = receipt.from_lms if receipt else None
        lms, label = (source.lms, source.label) if source else (PLAIN, "")
        found.append(Grade(people[who], standing, lms, label))
    return found


def plain(course: Course, units: Sequence[str], out: Path, only: Sequence[str] = ()) -> Export:
    """A row for each student and unit."""
    result, rows = Export(), [HEADINGS.split()]
    for unit in _with_work(course, units):
        found = [each for each in grades(course, unit) if not only or each.person.id in only]
        rows += [_plain_row(unit, grade) for grade in found]
        done = [grade for grade in found if grade.standing.final is not None]
        waiting = [grade for grade in found if grade.standing.final is None]
        result.written[unit] = done
        result.summary.append(f"{unit}: {len(done)} of {len(found)} grades written.")
        result.left_blank += [f"{unit}, {grade.person}: {grade.why_blank}" for grade in waiting]
    # Without the byte-order mark, Excel garbles accents.
    with out.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(rows)
    return result


def into(
    course: Course,
    units: Sequence[str],
    path: Path,
    out: Path,
    column: str | None = None,
    points: float | None = None,
    matches: Mapping[str, str] | None = None,
) -> Export:
    """`column`, `points` and `matches` settle what the gradebook leaves in doubt."""
    sheet, candidates = gradebooks.read(path), _with_work(course, units)
    if matches:
        _remember(course, candidates, sheet, matches)
    if sheet.lms == MOODLE and len(candidates) > 1:
        candidates = _on_worksheet(course, candidates, sheet) or candidates
    columns = matching.columns_for(sheet, candidates, course.units, column)
    if points and len(columns) > 1:
        raise CourseError("--points is for one unit's column. Choose the unit with --unit.")
    result, came_from = Export(), roster.origins(course)
    changes: dict[int, dict[int, str]] = defaultdict(dict)
    for unit, chosen in columns.items():
        # A week's export must not undo what was adjusted in the LMS in the weeks before.
        overwrite = bool(units) or len(columns) == 1
        found = _unless_late_on(sheet, course, unit, grades(course, unit))
        rows = matching.rows_for(sheet, [grade.person for grade in found], came_from)
        cells = _fill(unit, found, rows, sheet, chosen, points, overwrite, result)
        if not (column or sheet.lms == MOODLE or matching.names(chosen.title, unit)):
            _require_unused(unit, sheet, chosen, cells)
        for line, cell in cells.items():
            changes[line][chosen.position] = cell
    result.notes += [
        f"No column is named for {unit}. Export it with --unit and --column."
        for unit in candidates
        if unit not in columns
    ]
    out.write_bytes(sheet.filled(changes))
    return result


def feedback_zip(course: Course, export: Export, out: Path) -> str:
    """The pages of the last unit exported, named as its LMS needs. Returns how to upload them."""
    unit, finished = max(export.written.items())  # An LMS takes one assignment's at a time.
    if not finished:
        raise CourseError(f"No work on {unit} has a final grade, so {out} was not written.")
    with ZipFile(out, "w", ZIP_DEFLATED) as archive:
        for grade in finished:
            start = grade.label or f"{grade.person.id}_"
            page = course.feedback(unit, grade.person.id)
            archive.write(page, f"{start}{unit}-feedback.html")
    systems = [grade.lms for grade in finished if grade.label]
    if not systems:
        return f"It holds each student's page on {unit}, for you to send on."
    by_hand = ", ".join(grade.person.id for grade in finished if not grade.label)
    advice = f"It holds the pages on {unit}. {UPLOAD[systems[0]]}"
    return advice + f" Send these on yourself: {by_hand}." * bool(by_hand)


def _with_work(course: Course, units: Sequence[str]) -> list[str]:
    found = [unit for unit in units or course.units if course.students(unit)]
    if not found or len(found) < len(units):
        which = f" for {', '.join(sorted(set(units) - set(found)))}" if units else ""
        raise CourseError(f"Nothing is handed in{which}. Start with firstnets collect.")
    return found


def _on_worksheet(course: Course, units: list[str], sheet: LmsGradebook) -> list[str]:
    """Moodle numbers its participants afresh for each assignment, which tells the unit."""
    ids = {row.ids[0] for row in sheet.rows}
    return [unit for unit in units if ids & set(course.students(unit))]


def _unless_late_on(
    sheet: LmsGradebook, course: Course, unit: str, found: list[Grade]
) -> list[Grade]:
    """Hold back work that was collected with no time, where Moodle's worksheet shows it late."""
    clocks, book = {}, gradebook.read(course, unit)
    due = book.due
    if sheet.lms != MOODLE or not due or all(grade.standing.timestamp for grade in found):
        return found
    with suppress(CourseError):  # A translated worksheet gives no times, and `collect` said so.
        clocks = gradebooks.hand_in_times(sheet)
    zone, extended = times.course_zone(course.config), book.extensions
    policy = LatePolicy(course, unit)
    reason = f"{sheet.path.name} shows it late. Collect again with --worksheet, and grade."

    def checked(grade: Grade) -> Grade:
        who, standing = grade.person.id, grade.standing
        if who in clocks and standing.final and not standing.timestamp:
            late = times.in_utc(clocks[who], zone) - extended.get(who, due)
            if policy.penalty(who, standing.final, late.total_seconds()):
                standing = replace(standing, state=State.NEEDS_ATTENTION, reason=reason)
        return replace(grade, standing=standing)

    return [checked(grade) for grade in found]


def _remember(
    course: Course, units: list[str], sheet: LmsGradebook, matches: Mapping[str, str]
) -> None:
    students = {who for unit in units for who in course.students(unit)}
    ids = {matching.id_key(each) for row in sheet.rows for each in row.ids if each}
    for who, lms_id in matches.items():
        if who not in students:
            raise CourseError(f"--match {who}={lms_id}: nobody with the id {who!r} handed work in.")
        if matching.id_key(lms_id) not in ids:
            raise CourseError(f"--match {who}={lms_id}: nobody in {sheet.path} has that id.")
    roster.remember(course, dict(matches))


def _fill(
    unit: str,
    found: list[Grade],
    rows: Mapping[str, Row | str],
    sheet: LmsGradebook,
    column: Column,
    points: float | None,
    overwrite: bool,
    result: Export,
) -> dict[int, str]:
    """The column's new cells, by line."""
    if all(isinstance(row, str) for row in rows.values()):
        first = found[0].person
        raise CourseError(
            f"Nobody who handed in {unit} could be found in {sheet.path}. Is it this class's"
            f"{', for this assignment' * (sheet.lms == MOODLE)}? {first} {rows[first.id]}"
        )
    own = found[0].standing.max_score
    out_of = points or _points(sheet, column) or own
    if not points and not column.points:
        result.notes.append(
            f"{sheet.path.name} does not say what “{column.heading}” is out of, so scores are "
            f"out of the unit's {own:g}. Scale them with --points."
        )
    spelled = [column.points, *(row.record[column.position] for row in sheet.rows)]
    comma = any("," in text[-3:] and gradebooks.number(text) is not None for text in spelled)
    cells, done = {}, result.written.setdefault(unit, [])
    for grade in found:
        row, score, who = rows[grade.person.id], grade.standing.final, f"{unit}, {grade.person}"
        old = "" if isinstance(row, str) else row.record[column.position]
        had = gradebooks.number(old)
        if score is None:
            stays = f" (the {old} that was there stays)" if had is not None else ""
            result.left_blank.append(f"{who}: {grade.why_blank}{stays}")
            continue
        done.append(grade)
        new = _figure(score * out_of / own if own else score)
        differs = any(map(str.isdigit, old)) and had != float(new)
        if isinstance(row, str):
            result.left_blank.append(f"{who} {row}")
        elif old.casefold() in EXCUSED:
            result.notes.append(f"{who} is excused, and stays so. The grade would be {new}.")
        elif differs and not overwrite:
            result.notes.append(f"{who} keeps {old}. To make it {new}, export with --unit {unit}.")
        else:
            result.notes += [f"{who} had {old}, and now has {new}."] * differs
            same = had is not None and not differs
            cells[row.record.line] = old if same else new.replace(".", "," if comma else ".")
    without = len(sheet.rows) - sum(not isinstance(row, str) for row in rows.values())
    result.summary.append(
        f"{unit}: {len(cells)} of {len(found)} grades written to “{column.heading}”, "
        f"out of {out_of:g}." + f" Other rows, left as they were: {without}." * (without > 0)
    )
    return cells


def _require_unused(unit: str, sheet: LmsGradebook, column: Column, cells: dict[int, str]) -> None:
    """A lone column is taken to be the unit's, unless it is full of other grades."""
    old = {row.record.line: row.record[column.position] for row in sheet.rows}
    other = [at for at in cells if cells[at] != old[at] and gradebooks.number(old[at]) is not None]
    if 2 * len(other) > len(cells):
        raise CourseError(
            f"“{column.heading}” holds other grades, and is not named for {unit}. "
            "If it is the right column, confirm that with --column."
        )


def _points(sheet: LmsGradebook, column: Column) -> float | None:
    points = gradebooks.number(column.points)
    if column.points and not points:
        raise CourseError(
            f"{sheet.path} has “{column.heading}” out of {column.points!r}, which is not a plain "
            "number above 0. Say what it is out of with --points."
        )
    return points


def _plain_row(unit: str, grade: Grade) -> list[str]:
    standing, scores = grade.standing, ["", "", ""]
    if standing.score is not None and standing.final is not None:
        scores = [_figure(each) for each in (standing.score, standing.late_penalty, standing.final)]
    when = f"{standing.timestamp:%Y-%m-%d %H:%M:%S}" if standing.timestamp else ""
    who = [_as_text(text) for text in (unit, grade.person.id, grade.person.name)]
    why = [standing.state.value, _as_text(standing.reason)]
    return [*who, when, *scores, _figure(standing.max_score), *why]


def _figure(score: float) -> str:
    """To two places, halves upward, without trailing zeros."""
    return f"{Decimal(f'{score:.9f}').quantize(Decimal('0.01'), ROUND_HALF_UP).normalize():f}"


def _as_text(text: str) -> str:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
