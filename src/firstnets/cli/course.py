"""Commands that make a clone one instructor's course, and keep it from term to term."""

import click

from firstnets.cli.finding import find


@click.command()
def settings() -> None:
    """Start course.toml, or check it and show what is in force."""
    from firstnets.course import times
    from firstnets.course.lateness import LatePolicy
    from firstnets.settings import FILE, start

    course, _ = find()
    if not (course.root / FILE).exists():
        start(course.root)
        click.echo(f"Started {course.root / FILE}. Edit it, and run this again to check it.")
    late = ", ".join(f"{name} = {value}" for name, value in course.config.LatePenalty.items())
    shown = {
        "Name": course.settings.name,
        "Units": ", ".join(course.units),
        "Address": course.settings.address or "none",
        "Time zone": times.course_zone(course.config) or "none",
        "Late penalty": (late or "yes") if LatePolicy(course, "").exists else "none",
    }
    click.echo("\n".join(f"{label}: {value}" for label, value in shown.items()))
