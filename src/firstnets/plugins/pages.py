"""Our feedback page and our Markdown, for nbgrader's commands and the formgrader."""

import shutil
from pathlib import Path
from typing import Any

from jinja2 import pass_context
from jinja2.runtime import Context
from nbconvert.exporters import HTMLExporter
from nbgrader.converters import GenerateFeedback
from nbgrader.exchange import default
from nbgrader.utils import notebook_hash

from firstnets.course import Course
from firstnets.notebook import markup
from firstnets.plugins.exchange import Root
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


class ReleaseFeedback(Root, default.ExchangeReleaseFeedback):
    """Returns each page to whoever holds its submission's secret, and lists those it cannot."""

    def copy_files(self) -> None:
        course, folders, unit = Course.of(self), self.coursedir, self.coursedir.assignment_id
        top = Path(folders.root, folders.feedback_directory)
        students = {path.name for path in top.glob(folders.student_id or "*")}
        for student in sorted(students - set(folders.student_id_exclude.split(","))):
            folder = course.feedback(unit, student).parent
            for page in folder.glob("*.html"):
                if not (secret := _secret(folder)):
                    self.log.warning("%s did not use the exchange. Send them %s", student, page)
                    continue
                # The student's side looks for a page under the name of each notebook that they
                # handed in, and offers none unless it finds them all.
                others = (
                    course.submitted(unit, student).glob("*.ipynb") if page.stem == unit else []
                )
                for name in {page.stem, *(path.stem for path in others)}:
                    self.publish(page, notebook_hash(secret=secret, notebook_id=name))
                self.log.info("Released feedback on %s to %s", unit, student)

    def publish(self, page: Path, name: str) -> None:
        draft = Path(self.dest_path, f"{name}.part")
        shutil.copyfile(page, draft)
        draft.chmod(0o664 if self.coursedir.groupshared else 0o644)
        draft.replace(draft.with_suffix(".html"))


def _secret(folder: Path) -> str:
    path = folder / "submission_secret.txt"
    return path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
