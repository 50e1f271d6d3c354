"""Store what a class and a student would have after a week with some release of the course.

    python tests/upgrade/store.py CLONE format-N.zip

CLONE is a clean clone of that release, in which `make env` has been run. `format-1.zip` is from
commit abc7d7c. Never make it again with a later one. Every student in it is simulated.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from nbgrader.api import Gradebook

UNIT = "01_perceptron"
SETTINGS = 'c.NbGraderAPI.timezone = "America/New_York"\nc.LatePenalty.percent_per_day = 10\n'
PIXEL = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg"
    "=="
)
SKETCH = {
    "source": "No plane need exist, even if x<y. ![sketch](attachment:my%20sketch.png)",
    "attachments": {"my sketch.png": {"image/png": PIXEL}},
}
WRONG = {"source": "def fires(X, w, threshold):\n    return X @ w > threshold"}
CLASS = {  # The day of March on which each handed in, and how their cells differ from the solution.
    "ada": (11, {"giving_up": SKETCH}),
    "bo": (13, {"fires": WRONG}),
    "cy": (14, {}),
    "dee": (12, {}),
}
MARKS = [("ada", "giving_up", 1.5), ("bo", "giving_up", 2), ("cy", "giving_up", 1)]
MARKS += [("bo", "fires-hidden", 0.5)]


def firstnets(clone, folder, *words):
    subprocess.run([clone / ".venv/bin/firstnets", *words], cwd=folder, check=False)


def load(path):
    """A notebook without its outputs, which would only make the zip large."""
    notebook = json.loads(path.read_bytes())
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    return notebook


def solved(clone, blank, changes):
    worked = load(clone / "solutions" / blank.stem / blank.name)["cells"]
    notebook, answers = load(blank), {cell["id"]: cell["source"] for cell in worked}
    for cell in notebook["cells"]:
        if cell["metadata"].get("nbgrader", {}).get("solution"):
            cell.update({"source": answers[cell["id"]]} | changes.get(cell["id"], {}))
    return json.dumps(notebook, indent=1)


def study(clone, work):
    firstnets(clone, work.parent, "learn", "--no-lab", work.name)
    for path in work.glob("lessons/*.ipynb"):
        notebook = load(path)
        note = {"cell_type": "markdown", "id": "mine", "metadata": {}, "source": "My own note."}
        notebook["cells"].append(note)
        path.write_text(json.dumps(notebook, indent=1), encoding="utf-8")
    for path in work.glob("assignments/*/*.ipynb"):
        path.write_text(solved(clone, path, {}), encoding="utf-8")


def teach(clone, course):
    shutil.copytree(clone / "source" / UNIT, course / "source" / UNIT)
    (course / "keys").mkdir()
    shutil.copy(clone / "keys" / f"{UNIT}.toml", course / "keys")
    shutil.copytree(clone / "release" / UNIT, course / "release" / UNIT)
    config = (clone / "nbgrader_config.py").read_text(encoding="utf-8")
    (course / "nbgrader_config.py").write_text(config + SETTINGS, encoding="utf-8")
    (download := course / "download").mkdir()
    for who, (day, changes) in CLASS.items():
        notebook = solved(clone, course / "release" / UNIT / f"{UNIT}.ipynb", changes)
        name = f"HW1_{who}_attempt_2027-03-{day}-20-00-00_work.ipynb"
        (download / name).write_text(notebook, encoding="utf-8")
    (download / "HW1_eve_attempt_2027-03-12-20-00-00_work.ipynb").write_bytes(b'{"cells": [')
    firstnets(clone, course, "deadline", UNIT, "2027-03-12 23:59")
    firstnets(clone, course, "collect", UNIT, "download")
    firstnets(clone, course, "deadline", UNIT, "2027-03-15 17:00", "--student", "cy")
    firstnets(clone, course, "grade", UNIT)
    with Gradebook(f"sqlite:///{course}/gradebook.db", "firstnets") as book:
        for who, cell, score in MARKS:
            grade = book.find_grade(cell, UNIT, UNIT, who)
            grade.manual_score, grade.needs_manual_grade = score, False
        book.find_comment("giving_up", UNIT, UNIT, "ada").manual_comment = "Say which plane."
        book.db.commit()
    firstnets(clone, course, "export", "--out", "exported.csv")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        study(Path(sys.argv[1]).resolve(), Path(scratch, "student"))
        teach(Path(sys.argv[1]).resolve(), Path(scratch, "course"))
        shutil.make_archive(sys.argv[2].removesuffix(".zip"), "zip", scratch)
