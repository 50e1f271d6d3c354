"""A student's own folder: copies of the lessons and assignments that are theirs to edit."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from firstnets import material
from firstnets.errors import CourseError
from firstnets.files import write_whole

DEFAULT = "~/firstnets-work"
LEDGER = ".firstnets.json"
"""A digest of each file as we last supplied it, which tells an edit from an old version."""


@dataclass
class Changes:
    written: list[str] = field(default_factory=list)
    set_aside: list[tuple[str, str]] = field(default_factory=list)
    """Edited files that the course has since changed, and where each new version went."""


def update(folder: Path, course: Path = material.ROOT) -> Changes:
    """Add what is missing and refresh what is unedited. An edited file is never written to."""
    if folder.exists() and not folder.is_dir():
        raise CourseError(f"{folder} is a file. Name a folder to work in.")
    folder.mkdir(parents=True, exist_ok=True)
    supplied: dict[str, str] = {}
    with suppress(FileNotFoundError, ValueError, TypeError):  # Then every difference is an edit.
        supplied = dict(json.loads((folder / LEDGER).read_bytes()))

    changes = Changes()
    for name, content in _files(course):
        new, present = _digest(content), None
        if (folder / name).exists():
            present = _digest((folder / name).read_bytes())
        if present != new and present in (None, supplied.get(name)):
            write_whole(folder / name, content)
            changes.written.append(name)
        elif present != new and supplied.get(name) != new:
            aside = f"updates/{new[:8]}/{name}"
            if not (folder / aside).exists():
                write_whole(folder / aside, content)
            changes.set_aside.append((name, aside))
        supplied[name] = new
    write_whole(folder / LEDGER, json.dumps(supplied, indent=1).encode())
    return changes


def start_page(folder: Path) -> str:
    return min(folder.glob("lessons/[0-9]*.ipynb")).relative_to(folder).as_posix()


def _files(course: Path) -> Iterator[tuple[str, bytes]]:
    for theirs, ours in material.STUDENT_FOLDERS.items():
        for path in sorted((course / theirs).rglob("*")):
            inside = path.relative_to(course / theirs)
            if path.is_file() and not any(part.startswith((".", "__")) for part in inside.parts):
                content = path.read_bytes()
                if path.suffix in (".ipynb", ".md"):
                    content = material.relinked(content.decode()).encode()
                yield f"{ours}/{inside.as_posix()}", content


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
