"""Installed as etc/jupyter/nbgrader_config.py, which nbgrader reads wherever it starts.

On its own, nbgrader finds a course only in the working folder. This points it at the course above
that, or connects a student's folder to the exchange.
"""

from pathlib import Path

c = get_config()  # type: ignore[name-defined]  # noqa: F821

for folder in (Path.cwd(), *Path.cwd().parents):
    if (folder / "nbgrader_config.py").is_file() and (folder / "source").is_dir():
        c.CourseDirectory.root = str(folder)  # nbgrader then reads the configuration there.
        break
    if (folder / ".firstnets.json").is_file():
        from firstnets.material import ROOT

        # Version 0.1 changed a link in a locked cell, which Validate would blame on the student.
        c.Validator.ignore_checksums = not any(folder.glob("lessons/lesson_*"))
        c.CourseDirectory.course_id = "firstnets"
        c.Exchange.assignment_dir = str(folder / "assignments")
        if (ROOT / "source").is_dir():  # Installed from a clone. A hub names its own exchange.
            c.Exchange.root = str(ROOT / "exchange")
        c.ExchangeFactory.list = "firstnets.plugins.exchange.List"
        c.ExchangeFactory.fetch_assignment = "firstnets.plugins.exchange.FetchAssignment"
        c.ExchangeFactory.submit = "firstnets.plugins.exchange.Submit"
        c.ExchangeFactory.fetch_feedback = "firstnets.plugins.exchange.FetchFeedback"
        break
