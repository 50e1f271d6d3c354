"""Commands that write pages about graded work."""

import click

from firstnets.cli.finding import find


@click.command()
@click.argument("unit")
def feedback(unit: str) -> None:
    """Write a feedback page for each graded student.

    Work without a score gets no page, and is listed.
    """
    from firstnets.course.standings import State
    from firstnets.errors import CourseError
    from firstnets.reports import feedback
    from firstnets.wording import count

    course, [unit] = find(unit)
    standings = feedback.write(course, unit)
    unscored = [standing for standing in standings if standing.score is None]
    if all(standing.state == State.NOT_GRADED for standing in standings):
        raise CourseError(f"{unit} has no up-to-date scores. Run `firstnets grade {unit}` first.")
    written = count(len(standings) - len(unscored), "page")
    click.echo(f"Wrote {written}: {course.feedback(unit, 'STUDENT')}")
    if waiting := sum(standing.state == State.AWAITS_MARKING for standing in standings):
        click.echo(f"Still to mark by hand: {waiting}. Mark them, then run this again.")
    for standing in unscored:
        click.echo(f"No page for {standing.student}: {standing.reason}")


@click.command()
@click.argument("unit")
def report(unit: str) -> None:
    """Write one page on how the class did, and what to teach again."""
    from firstnets.reports import report

    course, [unit] = find(unit)
    click.echo(f"Wrote {report.write(course, unit)}")
