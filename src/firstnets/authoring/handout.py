"""The zip that a class gets: an installable copy of the course with only the units handed out.

A later unit's given code answers an earlier unit's exercises, so units wait their turn.
"""

import re
import shutil
import zipfile
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from firstnets.course import CONFIG, Course
from firstnets.errors import CourseError
from firstnets.files import LITTER, write_all
from firstnets.notebook.fetching import addressed

TOP = "firstnets-course"


def location(course: Course) -> Path:
    return course.root / "handout" / f"{TOP}.zip"


def address(course: Course) -> str:
    """Where the instructor posts the zip, for notebooks to fetch it by themselves, or ""."""
    for name, value in course.config.Handout.items():
        if name != "address" or not re.fullmatch(r"(https?://[!-~]+)?", str(value)):
            raise CourseError(
                f"{CONFIG}: c.Handout.{name} = {value!r} cannot be used. Write "
                f'c.Handout.address = "https://.../{TOP}.zip", as a browser copies the link.'
            )
    return str(course.config.Handout.get("address", ""))


def handed_out(course: Course) -> set[str]:
    if not zipfile.is_zipfile(location(course)):
        return set()
    with zipfile.ZipFile(location(course)) as archive:
        paths = [PurePosixPath(name) for name in archive.namelist()]
    return {path.parent.name for path in paths if path.match(f"{TOP}/release/*/*.ipynb")}


def write(course: Course, new_units: Iterable[str], to: Path | None = None) -> list[str]:
    """Add units to those in the zip, and return them all. `to` is another place for the result."""
    root, at, to = course.root, address(course), to or location(course)
    wanted = handed_out(course) | set(new_units)
    units = [unit for unit in course.units if unit in wanted]
    files = [root / "pyproject.toml", root / "LICENSE", *root.glob("notebooks/*.md")]
    for pattern in ["src/firstnets/**/*", "data/*"]:
        files += root.glob(pattern)
    for unit in units:
        for pattern in [f"notebooks/{unit}.ipynb", f"questions/{unit}.py", f"release/{unit}/**/*"]:
            files += root.glob(pattern)

    to.parent.mkdir(exist_ok=True)
    alone = {}  # Colab opens one notebook at a time, so these are to post beside the zip.
    partial = to.with_suffix(".partial")
    with zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        archive.write(root / "docs" / "students.md", f"{TOP}/README.md")
        for path in sorted(files):
            inside = path.relative_to(root)
            if path.is_dir() or any(map(LITTER.fullmatch, inside.parts)):
                continue
            name = f"{TOP}/{inside.as_posix()}"
            if path.suffix == ".ipynb" and path.stem in units:
                archive.writestr(name, notebook := addressed(path.read_bytes(), at))
                alone["lesson_" * (inside.parts[0] == "notebooks") + path.name] = notebook
            else:
                archive.write(path, name)
    partial.replace(to)
    shutil.rmtree(to.parent / "notebooks", ignore_errors=True)
    write_all(to.parent / "notebooks", alone)
    return units
