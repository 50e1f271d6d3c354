"""nbgrader's exchange, as plug-ins for `ExchangeFactory`. It trusts no student's folder."""

import os
import shutil
import stat
from collections import defaultdict
from pathlib import Path
from typing import Any

from nbgrader.exchange import default
from nbgrader.utils import find_owner, ignore_patterns, parse_utc

from firstnets.course import Course, gradebook
from firstnets.files import write_whole
from firstnets.student import workspace


class Root(default.Exchange):
    """The exchange's top folder is made when needed, and only the instructor writes in it.

    nbgrader opens it to everyone, which would let a student put their own folder in the course's
    place and receive the others' work.
    """

    def ensure_root(self) -> None:
        try:
            Path(self.root).mkdir(parents=True, exist_ok=True)
        except OSError as error:
            self.fail(f"The exchange {self.root} cannot be made: {error.strerror}.")
        if not os.access(self.root, os.R_OK | os.X_OK):
            self.fail(f"You have no access to the exchange {self.root}. Ask your instructor.")


class List(Root, default.ExchangeList):
    pass


class ReleaseAssignment(Root, default.ExchangeReleaseAssignment):
    pass


class FetchAssignment(Root, default.ExchangeFetchAssignment):
    def do_copy(self, src: str, dest: str) -> None:
        """In a student's folder, with a link to the lesson that works there."""
        theirs, folder = set(Path(dest).glob("*.ipynb")), Path(dest).parent.parent
        super().do_copy(src, dest)
        if (folder / workspace.LEDGER).is_file():
            for path in set(Path(dest).glob("*.ipynb")) - theirs:
                write_whole(path, workspace.relinked(path, workspace.lesson_prefix(folder)))


class Submit(Root, default.ExchangeSubmit):
    pass


class FetchFeedback(Root, default.ExchangeFetchFeedback):
    pass


class Collect(Root, default.ExchangeCollect):
    """Takes each student's latest genuine submission. A bad one stops nobody else's."""

    def init_src(self) -> None:
        folders, unit = self.coursedir, self.coursedir.assignment_id
        inbound = Path(self.root, folders.course_id, "inbound")
        if not os.access(inbound, os.R_OK | os.X_OK):
            self.fail(f"{inbound} cannot be read. Release {unit} first, as the same user.")
        attempts = defaultdict(list)
        for path in inbound.glob(f"{folders.student_id or '*'}+{unit}+*"):
            try:
                record = self.examined(path)
            except (ValueError, OverflowError, OSError) as problem:
                self.log.warning("Refused %s: %s", path.name, problem)
            else:
                attempts[record["username"]].append(record)
        due = gradebook.read(Course.of(self), unit).due if self.before_duedate else None
        self.inbound_path = str(inbound)
        self.src_records = [
            max(records, key=lambda r: (bool(due and r["timestamp"] <= due), r["timestamp"]))
            for records in attempts.values()
        ]

    def examined(self, path: Path) -> dict[str, Any]:
        """What nbgrader needs to copy a submission, or an error that says why it must not."""
        student, _, time = path.name.rsplit("+", 3)[:3]
        if path.is_symlink() or not path.is_dir() or not os.access(path, os.R_OK | os.X_OK):
            raise ValueError("it is not a readable folder")
        if self.check_owner and (owner := _owner(path)) != student:
            raise ValueError(f"it is in the name of {student}, but belongs to {owner}")
        if self.get_size(path) > 1000 * self.coursedir.max_dir_size:
            raise ValueError(f"it is over {self.coursedir.max_dir_size / 1000:g} MB")
        return {"username": student, "filename": path.name, "timestamp": parse_utc(time)}

    def do_copy(self, src: str, dest: str, log: Any = None) -> None:
        """Only plain files. With the instructor's rights, a link could fetch the master."""
        folders = self.coursedir
        ignore = ignore_patterns(folders.ignore, folders.include, folders.max_file_size, self.log)
        # The student can still change the folder, so what is checked is what has been opened.
        for parent, inner, names, opened in os.fwalk(src):
            ignored = ignore(parent, inner + names)
            inner[:] = [name for name in inner if name not in ignored]
            target = Path(dest, os.path.relpath(parent, src))
            target.mkdir(exist_ok=True)
            for name in (name for name in names if name not in ignored):
                try:
                    _copy_plain_file(name, opened, target)
                except OSError:
                    self.log.warning("Left out %s: not a plain, readable file", Path(parent, name))


def _owner(path: Path) -> str:
    try:
        return str(find_owner(path))
    except KeyError:
        return f"user number {path.stat().st_uid}"


def _copy_plain_file(name: str, folder: int, into: Path) -> None:
    flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
    with os.fdopen(os.open(name, flags, dir_fd=folder), "rb") as file:
        if not stat.S_ISREG(os.fstat(file.fileno()).st_mode):
            raise OSError(f"{name} is not a plain file")
        with (into / name).open("wb") as copy:
            shutil.copyfileobj(file, copy)
