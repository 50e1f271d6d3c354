"""Our feedback page and our Markdown, for nbgrader's commands and the formgrader."""

from pathlib import Path
from typing import Any

from jinja2 import pass_context
from jinja2.runtime import Context
from nbconvert.exporters import HTMLExporter
from nbgrader.converters import GenerateFeedback

from firstnets.course import Course
from firstnets.notebook import markup
from firstnets.reports.feedback import Feedback


@pass_context
def markdown(context: Context, source: str) -> str:
    """For the formgrader, in place of nbconvert's filter `markdown2html`.

    That one keeps `javascript:` links, fails on a lost attachment and leaves formulas to a CDN.
    """
    cell = context.get("cell", {})
    return str(markup.shown(cell) if cell.get("source") == source else markup.prose(source))


class FeedbackPage(HTMLExporter):
    """For `GenerateFeedback.exporter_class`. nbgrader makes a new one for each run."""

    def __init__(self, parent: GenerateFeedback, **options: Any) -> None:
        super().__init__(parent=parent, **options)
        self.course = Course.of(parent)
        self.units: dict[str, Feedback] = {}

    def from_filename(self, filename: str, resources: Any = None, **kw: Any) -> tuple[Any, Any]:
        unit, student = resources["nbgrader"]["assignment"], resources["nbgrader"]["student"]
        if not self.course.master(unit).is_file():
            self.log.warning("%s is not a unit, so its page is nbgrader's, with all tests.", unit)
            return super().from_filename(filename, resources, **kw)
        if unit not in self.units:
            self.units[unit] = Feedback(self.course, unit)
        page = self.units[unit].page(student)
        # nbgrader has copied here whatever lies beside the autograded notebook.
        autograded, folder = Path(filename).parent, self.course.feedback(unit, student).parent
        for path in autograded.rglob("*"):
            if path.is_file():
                (folder / path.relative_to(autograded)).unlink(missing_ok=True)
        self.units[unit].make_folder(student)
        return page, {**resources, "output_extension": ".html"}
