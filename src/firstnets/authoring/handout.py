"""The zip that a class gets: an installable copy of the course with only the units handed out.

A later unit's given code answers an earlier unit's exercises, so units wait their turn.
"""

import zipfile
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from firstnets.course import Course
from firstnets.files import LITTER

TOP = "firstnets-course"


def location(course: Course) -> Path:
    return course.root / "handout" / f"{TOP}.zip"


def handed_out(course: Course) -> set[str]:
    if not zipfile.is_zipfile(location(course)):
        return set()
    with zipfile.ZipFile(location(course)) as archive:
        paths = [PurePosixPath(name) for name in archive.namelist()]
    return {path.parent.name for path in paths if path.match(f"{TOP}/release/*/*.ipynb")}


def write(course: Course, new_units: Iterable[str]) -> list[str]:
    """Add units to those in the zip, and return them all."""
    root = course.root
    wanted = handed_out(course) | set(new_units)
    units = [unit for unit in course.units if unit in wanted]
    files = [root / "pyproject.toml", root / "LICENSE", *root.glob("notebooks/*.md")]
    for pattern in ["src/firstnets/**/*", "data/*"]:
        files += root.glob(pattern)
    for unit in units:
        files += [*root.glob(f"notebooks/{unit}.ipynb"), *root.glob(f"release/{unit}/**/*")]

    location(course).parent.mkdir(exist_ok=True)
    partial = location(course).with_suffix(".partial")
    with zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        archive.write(root / "docs" / "students.md", f"{TOP}/README.md")
        for path in sorted(files):
            inside = path.relative_to(root)
            if not path.is_dir() and not any(map(LITTER.fullmatch, inside.parts)):
                archive.write(path, f"{TOP}/{inside.as_posix()}")
    partial.replace(location(course))
    return units
