"""The `firstnets` command. Each command imports what it needs when it runs, to start quickly."""

import sys
from typing import Any

import click

from firstnets.cli import authoring, course, grading, lms, marking, quiz, reports, student
from firstnets.errors import CourseError


class Commands(click.Group):
    """Lists commands in the order of use, and turns a user's error into one line."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except CourseError as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            raise
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{where}{error.strerror or error}") from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="firstnets")
def main() -> None:
    """First Nets: neural networks from first principles.

    Students need learn and check. The rest are for instructors, inside a clone of the course.
    """
    # nbformat imports jsonschema, which builds this optional parser of web addresses if it can.
    # No notebook's schema uses it, and it would add 0.7 s to each of the instructor's commands.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]


for command in (
    *(student.learn, student.check, authoring.release, authoring.generate, lms.deadline),
    *(lms.collect, grading.grade, marking.mark, reports.feedback, reports.report),
    *(reports.copies, lms.export, quiz.quiz, lms.demo),
    *(course.settings, authoring.new, course.merge, course.archive),
):
    main.add_command(command)
